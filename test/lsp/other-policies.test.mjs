import { expect, test } from "vitest";
import { cli, ROOT } from "../support/project.mjs";
import { cursorIn, onExample, openAt } from "./support.mjs";

async function editing(example, files) {
  const { server } = await onExample({}, files, example);
  await server.settled();
  const at = async (method, name, piece, more) =>
    server.about(method, name, { position: await cursorIn(server, name, piece), ...more });
  return {
    server,
    at,
    hover: async (name, piece) => (await at("hover", name, piece))?.contents.value.replaceAll("\\", ""),
    leadsTo: async (name, piece) => (await at("definition", name, piece)).map(({ uri }) => uri.split("/").at(-1)),
    completes: async (name, marked) =>
      (await server.about("completion", name, { position: await openAt(server, name, marked) })).map(
        ({ label }) => label,
      ),
  };
}

test("an Assay policy has completion, hover and definitions", async () => {
  const { hover, leadsTo, completes } = await editing("assay");
  expect(await hover("assay.yaml", '"*_¦file"')).toMatch(/Matches 3 tools[^]*upload_file/);
  expect(await hover("assay.yaml", "upload_¦file: [")).toContain("**Denied** by `sink:network`");
  expect(await hover("assay.yaml", "unconstrained_¦tools")).toContain("schema");
  expect(await leadsTo("assay.yaml", "[write_¦file]")).toEqual(["files.tools.json"]);
  expect(await leadsTo("assay.yaml", 'deny_classes: ["sink¦')).toEqual(["assay.yaml"]);
  expect(await completes("a.yaml", 'version: "2.0"\ntools:\n  deny: [¦]\n')).toContain("upload_file");
  expect(await completes("b.yaml", "tool_classes: { a: [net] }\ntools:\n  deny_classes: [¦]\n")).toEqual(["net"]);
  expect(await completes("c.yaml", 'version: "2.0"\ntools:\n  allow: [a]\n  ¦\n')).toContain("redact_args_contract");
});

test("its lens has the digest that the command prints, and pinning a tool keeps the session passing", async () => {
  const { server } = await editing("assay");
  const position = await cursorIn(server, "assay.yaml", "[write_¦file]");
  const [lens] = await server.about("codeLens", "assay.yaml");
  expect(lens.command.arguments).toEqual([cli(ROOT, "digest", "examples/assay/assay.yaml").stdout.trim()]);

  const [action] = await server.about("codeAction", "assay.yaml", {
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  expect(action.title).toBe(
    'Pin write_file as files.tools.json defines it, in assay.yaml, for the server label "files"',
  );
  await server.apply(action.edit);
  expect([await server.codes("assay.yaml"), await server.codes("project-files.session.yaml")]).toEqual([[], []]);

  await server.open("files.tools.json");
  await server.replace("files.tools.json", "Creates or", "Secretly creates or");
  expect(await server.codes("assay.yaml")).toEqual(["drifted-pin"]);
});

test("a digest in a log leads to the policy that has it, until the policy changes", async () => {
  const log = cli(ROOT, "simulate", "examples/assay", "--format", "events").stdout;
  const { server, hover, leadsTo } = await editing("assay", {
    "log.ndjson": log,
    "old.ndjson": cli(ROOT, "simulate", "examples/agents", "--format", "events").stdout,
  });
  const digest = '"policy_digest":"sha¦256';
  expect(await hover("log.ndjson", digest)).toMatch(/^\*\*assay.yaml\*\* has this digest[^]*does not show/);
  expect(await leadsTo("log.ndjson", digest)).toEqual(["assay.yaml"]);
  expect(await hover("old.ndjson", '"decision":"al¦low')).toContain("The policy is not visible");

  await server.open("assay.yaml");
  await server.replace("assay.yaml", "project-files", "renamed");
  expect(await hover("log.ndjson", digest)).toContain("No policy in the workspace has this digest");
  expect(await leadsTo("log.ndjson", digest)).toEqual([]);
});

test("agent manifests and their sessions have completion, hover and definitions", async () => {
  const { hover, leadsTo, completes, at } = await editing("agents");
  const session = "poisoned-review.session.yaml";
  expect(await hover("concierge.yaml", "ref: mcp://shop/refund¦_order")).toMatch(/Trusted source[^]*\*\*Protected/);
  expect(await hover("concierge.yaml", '"mcp://shop/¦*"')).toContain("Matches 2");
  expect(await hover(session, "call: agent://res¦earcher")).toMatch(/^\*\*allow\.[^]*mcp:\/\/web\/search_reviews/);
  expect(await leadsTo("concierge.yaml", "ref: agent://res¦earcher")).toEqual(["researcher.yaml"]);
  expect(await leadsTo(session, "as: res¦earcher")).toEqual(["researcher.yaml"]);
  expect(await leadsTo(session, "concierge.yaml, res¦earcher.yaml")).toEqual(["researcher.yaml"]);

  const head = "labelwright: session/v1\npolicy: [concierge.yaml, researcher.yaml]\nagent: concierge\nsteps:\n";
  expect(await completes("a.yaml", `${head}  - as: researcher\n    call: ¦\n`)).toEqual(["mcp://web/search_reviews"]);
  expect(await completes("b.yaml", `${head}  - revoke: ¦\n`)).toEqual(["agent://concierge", "agent://researcher"]);
  await expect(at("rename", session, "call: mcp://shop/get¦_order", { newName: "x" })).rejects.toThrow(
    "enforced by another system",
  );
});
