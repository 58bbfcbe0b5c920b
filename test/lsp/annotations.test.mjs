import { expect, test } from "vitest";
import { cli } from "../support/project.mjs";
import { LEAK, onExample, POLICY } from "./support.mjs";

const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

test("inlay hints give each step's decision and context, and are refreshed when the policy changes", async () => {
  const { server } = await onExample({ capabilities: { workspace: { inlayHint: { refreshSupport: true } } } });
  const labels = async () => (await server.about("inlayHint", LEAK, { range: WHOLE })).map(({ label }) => label);
  await server.open(LEAK);
  await server.open(POLICY);
  expect((await labels()).slice(0, 3)).toEqual([
    "allow · untrusted, public",
    "allow · untrusted, private (repo:acme/payroll)",
    "deny · untrusted, private (repo:acme/payroll)",
  ]);
  await server.settled();
  server.requests.length = 0;
  await server.replace(POLICY, "on_leak: deny", "on_leak: ask");
  await server.settled();
  expect([server.requests, (await labels())[3].split(" ")[0]]).toEqual([["workspace/inlayHint/refresh"], "ask"]);
});

test("lenses give a session's tally, and the digest that the command line gives a policy", async () => {
  const { server, folder } = await onExample();
  await server.settled();
  expect((await server.about("codeLens", LEAK)).map(({ command }) => command.title)).toEqual([
    "Preview flow",
    "2 allowed, 2 denied",
  ]);
  expect((await server.about("codeLens", POLICY))[0].command.arguments).toEqual([
    cli(folder, "digest", POLICY).stdout.trim(),
  ]);
});

test("hints survive a half-typed step, and those below it say that they leave it out", async () => {
  const { server } = await onExample();
  await server.open(LEAK);
  await server.replace(LEAK, "path: salaries.csv }", 'path: "sala');
  const hints = await server.about("inlayHint", LEAK, { range: WHOLE });
  expect(hints.map(({ position, label }) => [position.line, label.split(" · ")[0]])).toEqual([
    [9, "allow"],
    [22, "deny without step 2"],
    [26, "allow without step 2"],
  ]);
});

test.each([
  ["assay", "project-files.session.yaml", ["allow", "deny · E_ARG_SCHEMA"]],
  ["agents", "refund-token.session.yaml", ["allow · trusted", "deny · TXN_PARAMS_MISMATCH"]],
])("in the %s example, hints show only what decided", async (example, name, expected) => {
  const { server } = await onExample({}, {}, example);
  await server.open(name);
  const hints = await server.about("inlayHint", name, { range: WHOLE });
  expect(hints.slice(0, 2).map(({ label }) => label)).toEqual(expected);
});

test("a hint stands at the end of its line, or after its step where another follows on that line", async () => {
  const step = '{ "call": "mcp://github/get_me", "expect": "allow" }';
  const { server } = await onExample();
  const textBeforeHints = async (name, steps) => {
    await server.open(name, `labelwright: session/v1\npolicy: github.policy.yaml\nsteps:${steps}\n`);
    const lines = server.textOf(name).split("\n");
    const hints = await server.about("inlayHint", name, { range: WHOLE });
    return hints.map(({ position }) => lines[position.line].slice(0, position.character));
  };
  expect(
    await textBeforeHints("a.session.yaml", `\n  - ${step} # why\n  - call: mcp://github/get_me\n    expect: allow`),
  ).toEqual([`  - ${step} # why`, "  - call: mcp://github/get_me"]);
  expect(await textBeforeHints("b.session.yaml", ` [${step}, ${step}]`)).toEqual([
    `steps: [${step}`,
    `steps: [${step}, ${step}]`,
  ]);
});
