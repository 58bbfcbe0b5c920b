import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { offeredAt } from "./support/completion.mjs";
import { asDocument, findingsIn } from "./support/engine.mjs";
import { answer, SERVER } from "./support/labelling-server.mjs";
import { BIN, cli, project } from "./support/project.mjs";

const TRUST = "io.modelcontextprotocol/trust-annotations";
const OPEN = { sensitive: false, untrusted: false };
const STRICT = { sensitive: true, untrusted: true };
const TOKEN = "tok_4f9Xq2LmZ8vB1nK7wR3s";
const COMMAND = ["--", process.execPath, SERVER];

const sessionOf = (...steps) => ({ labelwright: "session/v1", steps });
const call = (tool, more) => ({ call: `mcp://mock/${tool}`, expect_label: STRICT, ...more });
const answering = (result, expect_label) =>
  call("answer", { arguments: { result: { content: [], ...result } }, expect_label });
const labelled = (label) => ({ _meta: { [TRUST]: label } });
const block = (label) => ({ content: [{ type: "text", text: "a", ...labelled(label) }] });
const DRAFT = { content: [{ type: "text", text: '{"tag_name":"v2","draft":true}' }], ...labelled(OPEN) };

function verify(files, ...args) {
  const folder = project(Array.isArray(files) ? { "s.json": sessionOf(...files) } : files);
  const { status, stdout, stderr } = cli(
    folder,
    "verify",
    ...(Array.isArray(files) ? ["s.json", ...args, ...COMMAND] : args),
  );
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");
  return {
    status,
    stdout,
    stderr,
    json: args.includes("--format=json") && JSON.parse(stdout),
    folder,
    read,
    log: read("server.log").split("\n").filter(Boolean),
  };
}

describe("expect_label", () => {
  const fides = (digest) =>
    labelled({ evidenceRef: { type: "ifc.fides.v1", canonicalization: "jcs/rfc8785", digest } });
  const path = { integrity: "trusted", confidentiality: ["public"] };

  test("is met by a label in any form", () => {
    const { status, json } = verify(
      [
        answering(labelled(OPEN), OPEN),
        answering(labelled({ sensitive: true, untrusted: false }), { sensitive: true }),
        answering(
          { _meta: { ifc: { integrity: "untrusted", confidentiality: "public" } } },
          { ...OPEN, untrusted: true },
        ),
        answering({ _meta: { "com.github.ifc/labels": { $: path } } }, OPEN),
        answering(fides("sha256:1b63b0f828080468ac82705da60721680631437efcad538b6c261e8e0dda021d"), OPEN),
        answering({ ...block(STRICT), ...labelled(OPEN) }, STRICT),
        answering({ ...labelled(STRICT), isError: true }, STRICT),
      ],
      "--format=json",
    );
    expect(json.sessions[0].steps.map((step) => step.expect_label.holds)).toEqual(Array(7).fill(true));
    expect(status).toBe(0);
  });

  test("is met by the older hints, and by a record of the session", () => {
    const digest = "sha256:29fefb6a1c6ecb9289c52757d73df0815e2e8744160f8de14f53922696f1bed1";
    const evidenceRef = { type: "data-class.v1", canonicalization: "jcs/rfc8785", ref: "audit://1", digest };
    const steps = [
      answering({ _meta: { annotations: { privateHint: true, openWorldHint: true } } }, STRICT),
      answering(labelled({ evidenceRef }), { sensitive: true }),
    ];
    const session = { ...sessionOf(...steps), records: { "audit://1": { class: "personal" } } };
    const { json } = verify({ "s.json": session }, "s.json", "--format=json", ...COMMAND);
    expect(json.sessions[0].steps.map((step) => step.expect_label.holds)).toEqual([true, true]);
  });

  test("is not met by a looser label, a stricter one, or none, and each miss is explained", () => {
    const misses = [
      [
        answering(labelled(OPEN), STRICT),
        "Expected private and untrusted, but the result is labelled public and trusted.",
      ],
      [
        answering(labelled(STRICT), { sensitive: false }),
        "Expected public, but the result is labelled private and untrusted.",
      ],
      [answering({}, STRICT), "Expected private and untrusted, but the result has no label."],
      [answering({}, OPEN), "Expected public and trusted, but the result has no label."],
      [answering(labelled({ sensitive: true }), STRICT), "does not say whether it is untrusted."],
      [answering(block(OPEN), OPEN), "a block cannot speak for its result."],
      [answering(labelled({ sensitive: "yes" }), STRICT), 'cannot be taken at its word: sensitive is "yes".'],
      [call("refuse"), "there is no result to carry a label."],
    ];
    const { status, json } = verify(
      misses.map(([step]) => step),
      "--format=json",
    );
    expect(json.sessions[0].steps.map((step) => [step.status, step.expect_label.mismatch])).toEqual(
      misses.map(([, words]) => ["failed", expect.stringContaining(words)]),
    );
    expect(status).toBe(1);
  });

  test("is compared with the live result, and not with the one that the session holds", () => {
    expect(verify([{ ...answering(labelled(OPEN), STRICT), result: labelled(STRICT) }]).status).toBe(1);
  });

  test.each([
    ["needs no policy", sessionOf(call("a")), []],
    ["leaves an expect in need of one", sessionOf(call("a", { expect: "allow" })), ["missing-field"]],
    ["is the only excuse for having none", sessionOf({ call: "mcp://a/b" }), ["missing-field"]],
    ["must say something", sessionOf(call("a", { expect_label: {} })), ["invalid-value"]],
    ["takes booleans", sessionOf(call("a", { expect_label: { sensitive: "true" } })), ["wrong-type"]],
    ["belongs to a call", sessionOf({ note: "a", expect_label: STRICT }), ["missing-field"]],
  ])("%s", (_, session, rules) => {
    expect(findingsIn(asDocument(session)).map(({ rule }) => rule)).toEqual(rules);
  });

  test("a session with no policy is completed from the manifest that is named for its server", () => {
    const inputSchema = { type: "object", properties: { repo: { type: "string" } } };
    const beside = { "forge.tools.json": JSON.stringify([{ name: "list", inputSchema }]) };
    const at = (step) => offeredAt("s.yaml", `labelwright: session/v1\nsteps:\n  - call: ${step}`, beside);
    expect(at("¦").labels).toEqual(["mcp://forge/list"]);
    expect(at("mcp://forge/list\n    arguments: { ¦ }").labels).toEqual(["repo"]);
    expect(at("mcp://forge/list\n    expect_label: { ¦ }").labels).toEqual(["sensitive", "untrusted"]);
  });

  test("simulate passes over such a session in a folder, and points to verify if it is named", () => {
    const folder = project({ "a.json": sessionOf(call("a")), "b.json": { ...sessionOf(call("a")), policy: {} } });
    expect(cli(folder, "simulate", ".", "--format=json").json.sessions.map(({ file }) => file)).toEqual(["b.json"]);
    expect(cli(folder, "simulate", "a.json")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("labelwright verify"),
    });
  });
});

describe("the recording rules", () => {
  test("fail a result whose label is as expected, or has no expectation", () => {
    const { status, stdout } = verify([answering(DRAFT, OPEN), call("answer"), answering(DRAFT, undefined)]);
    expect(stdout.match(/pass|FAIL|warning visibility-shortcut/g).join()).toBe(
      "FAIL,warning visibility-shortcut,pass,FAIL,warning visibility-shortcut",
    );
    expect(stdout).toContain("Checked 3 calls: 2 of 2 labels as expected, 2 warnings.");
    expect(status).toBe(1);
  });

  test.each([
    ["rules: { visibility-shortcut: off }", 0],
    ['ignore: ["*"]', 1],
    ["rules: 5", 2],
  ])("under the configuration %s give %i", (config, status) => {
    const files = { "s.json": sessionOf(answering(DRAFT, OPEN)), ".labelwright.yaml": config };
    expect(verify(files, "s.json", ...COMMAND).status).toBe(status);
  });
});

describe("before any call", () => {
  test.each(["write", "unhinted"])("the tool %s stops the run, unless writes are allowed", (tool) => {
    const steps = [call("answer"), call(tool)];
    expect(verify(steps)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(`${tool} is not hinted read-only, so no call was made; --allow-writes`),
      log: ["started"],
    });
    expect(verify(steps, "--allow-writes")).toMatchObject({ status: 0, log: ["started", "answer", tool] });
  });

  test("so does a tool that the server does not list", () => {
    expect(verify([call("answer"), call("answers")], "--allow-writes")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('lists no tool "answers", so no call was made; did you mean "answer"?'),
      log: ["started"],
    });
  });

  const good = sessionOf(call("answer"));
  const yaml = (step) => `labelwright: session/v1\nsteps:\n  - { call: mcp://mock/answer, ${step} }\n`;
  test.each([
    [
      { "b.session.yaml": yaml("expect_lable: { sensitive: true }") },
      ["."],
      '"expect_lable" is not a known key on line 3',
    ],
    [{ "b.session.yaml": `${yaml("expect_lable: {}")}policy: {}` }, ["."], '"expect_lable" is not a known key'],
    [{ "b.session.yaml": yaml("expect_label: { sensitive: true") }, ["."], "b.session.yaml has a syntax error"],
    [
      { "b.yaml": yaml("arguments: { id: 1234567890123456789 }") },
      ["b.yaml"],
      "1234567890123456789 cannot be sent exactly",
    ],
    [{ "b.json": sessionOf({ call: "host://read", expect_label: STRICT }) }, ["."], "only a call to mcp://SERVER/TOOL"],
    [{ "b.json": sessionOf({ note: "a" }) }, ["b.json"], "there is nothing to verify"],
    [{ "b.json": { tools: [] } }, ["a.json", "b.json"], "b.json is not a session"],
    [{}, ["a.json", "b.json"], "b.json does not exist"],
    [{}, [], "name a session before --"],
    [
      { "b/c.json": { ...sessionOf({ call: "mcp://mock/answer" }), policy: {} } },
      ["b"],
      'found no session with an "expect_label"',
    ],
    [{}, ["a.json", "--out", "a.json"], "--out would replace a.json"],
    [{}, ["a.json", "--out", "no/t.jsonl"], "no/t.jsonl cannot be written"],
    [{}, ["a.json", "--url", "http://127.0.0.1:1/"], "name one server"],
  ])("%j with %j starts no server", (files, args, cause) => {
    expect(verify({ "a.json": good, ...files }, ...args, ...COMMAND)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
      log: [],
    });
  });
});

test.each(["mocks", "Mock", "mo_ck", "mokc"])("a step that misspells the server as %s stops the run", (name) => {
  const files = { "s.json": sessionOf(call("answer"), { call: `mcp://${name}/answer` }) };
  const { status, stderr } = verify(files, "s.json", "--as=mock", ...COMMAND);
  expect(stderr).toContain(`"${name}" is so like "mock" that one of them looks misspelt, so no call was made`);
  expect(status).toBe(2);
});

test.each([
  ["github", "gitlab"],
  ["store1", "store2"],
])("%s and %s are two servers", (live, other) => {
  const files = { "s.json": sessionOf({ call: `mcp://${live}/answer` }, { call: `mcp://${other}/answer` }) };
  expect(verify(files, "s.json", `--as=${live}`, ...COMMAND).status).toBe(0);
});

test("only the calls to the chosen server are made, in order, and a missing policy is not read", () => {
  const steps = [
    { prompt: "Go" },
    { call: "host://shell", arguments: { command: "true" } },
    { authorize: "mcp://mock/write" },
    call("answer"),
    { call: "mcp://mail/write" },
    { call: "mcp://mock/refuse" },
  ];
  const files = { "s.json": { ...sessionOf(...steps), policy: "gone.yaml" } };
  expect(verify(files, "s.json", ...COMMAND).stderr).toContain('say which this is with --as: "mock" or "mail"');
  const { status, stdout, log } = verify(files, "s.json", "--as=mock", ...COMMAND);
  expect(log).toEqual(["started", "answer", "refuse"]);
  expect(stdout).toContain("6  made  refuse: no result");
  expect(stdout).toContain("5  skip  mcp://mail/write");
  expect(stdout).toContain("The server answers with error -32603: Refused.");
  expect(status).toBe(0);
});

test("a run in which no call gives a result has checked nothing", () => {
  expect(verify([{ call: "mcp://mock/refuse" }])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("nothing was checked"),
  });
});

test.each([
  ["crash", "exit code 3 before it answered"],
  ["hang", "did not answer within 2 seconds"],
])("a server that stops at %s gives 2, with what was found so far", (tool, cause) => {
  const { status, stderr, json, read } = verify(
    [call("answer"), call(tool), call("answer")],
    "--timeout=2",
    "--format=json",
    "--out=t.jsonl",
  );
  expect(json.sessions[0].steps.map((step) => step.status)).toEqual(["passed", "skipped", "skipped"]);
  expect(json.sessions[0].steps[1].remark).toContain("may have taken effect");
  expect(stderr).toMatch(new RegExp(`s.json:\\d+: ${tool}: .*${cause}`));
  expect(read("t.jsonl")).toContain(`"name":"${tool}","arguments"`);
  expect(status).toBe(2);
});

describe("--out", () => {
  const configured = (env, ...steps) =>
    verify(
      {
        "s.json": sessionOf(...steps),
        "mcp.json": { mcpServers: { a: {}, b: { command: process.execPath, args: [SERVER], env } } },
      },
      ...["s.json", "--config=mcp.json", "--server=b", "--out=t.jsonl", "--verbose"],
    );

  test("saves a recording that check and simulate read", () => {
    const { folder } = verify([call("answer"), answering(DRAFT, OPEN)], "--out=t.jsonl");
    const { findings } = cli(folder, "check", "t.jsonl", "--format=json").json;
    expect(findings).toContainEqual(expect.objectContaining({ rule: "visibility-shortcut", tool: "answer" }));
    expect(cli(folder, "simulate", "t.jsonl", "--format=json").json.sessions[0].steps).toHaveLength(2);
    if (process.platform !== "win32") expect(statSync(join(folder, "t.jsonl")).mode & 0o077).toBe(0);
  });

  test("holds no credential, and nor does the output, even where a message quotes a part of a value", () => {
    const cutShort = answering(labelled({ sensitive: `${"a ".repeat(32)}${TOKEN}` }), STRICT);
    const { stdout, stderr, read } = configured({ MOCK_TOKEN: TOKEN }, call("tell"), call("refuse"), cutShort);
    for (const written of [stdout, read("t.jsonl")]) expect(written).toContain("[redacted]");
    for (const form of [TOKEN.slice(0, 10), btoa(TOKEN).slice(0, 20)])
      expect(stdout + stderr + read("t.jsonl")).not.toContain(form);
    expect(read("t.jsonl").trim().split("\n").map(JSON.parse)).toContainEqual(
      expect.objectContaining({
        result: expect.objectContaining({ structuredContent: { name: "[redacted]", "[redacted]": 1 } }),
      }),
    );
  });

  test("hides a setting in a result, without changing a verdict or the protocol's words", () => {
    const { stdout, read } = configured({ A: "tools/call", B: "tag_name", C: "2025-11-25" }, answering(DRAFT, OPEN));
    expect(stdout).toContain("warning visibility-shortcut");
    expect(read("t.jsonl")).not.toContain("tag_name");
    expect(read("t.jsonl")).toMatch(/"protocolVersion":"2025-11-25"[^]*"method":"tools\/call"/);
  });
});

test.each(["application/json", "text/event-stream"])("a server that answers with %s is verified", async (type) => {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const answered = answer(await json(request), request.headers.authorization);
    if (!answered) return response.writeHead(202).end();
    const body = JSON.stringify(answered, null, 2);
    response.writeHead(200, { "content-type": type });
    response.end(type === "application/json" ? body : `${body.replace(/^/gm, "data: ")}\n\n`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const cwd = project({ "s.json": sessionOf(call("tell"), answering(labelled(OPEN), OPEN)) });
  const flags = [
    `--url=http://127.0.0.1:${server.address().port}/`,
    `--header=Authorization: Bearer ${TOKEN}`,
    "--out=t.jsonl",
  ];
  const { stdout } = await promisify(execFile)(process.execPath, [BIN, "verify", "s.json", ...flags], { cwd });
  const saved = readFileSync(join(cwd, "t.jsonl"), "utf8");
  expect(stdout).toContain("2 of 2 labels as expected, 1 call was answered with an error.");
  expect(saved.trim().split("\n").map(JSON.parse)).toHaveLength(9);
  expect(stdout + saved).not.toContain(TOKEN);
});
