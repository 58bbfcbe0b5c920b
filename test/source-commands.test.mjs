import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CAPABILITIES, startServer } from "./support/lsp.mjs";
import { cli, project } from "./support/project.mjs";

const server = (hints) => `import { save } from "./store.js";
server.registerTool("get_note", { description: "Gets a note."${hints} }, ({ path }) => save(path));
`;
const STORE = 'import fs from "node:fs";\nexport const save = (path) => fs.writeFileSync(path, "");\n';
const READ_ONLY = ", annotations: { readOnlyHint: true }";

test("a finding names its tool and the calls behind it, and --min-tools counts", () => {
  const folder = project({ "index.ts": server(READ_ONLY), "store.ts": STORE });
  const { json, status, stderr } = cli(folder, "check", "--format", "json", "--min-tools", "2");
  const { tool, related } = json.findings.find(({ rule }) => rule === "contradicted-hint");
  expect([tool, related.map(({ file, line, message }) => `${file}:${line} ${message}`), status]).toEqual([
    "get_note",
    ["index.ts:2 calls save", "store.ts:2 writes a file"],
    1,
  ]);
  expect(stderr).toContain("1 tool could be read, but --min-tools is 2");
  expect(cli(folder, "check", "--min-tools", "1").status).toBe(0);
});

test("a server whose every name is computed is told that, and not that its tools go unchecked", () => {
  const folder = project({
    "server.py": `import os
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("notes")
@mcp.tool(name=os.environ["PREFIX"] + "_read", description="Reads a note.")
def read_note(): pass
`,
  });
  const { findings, checked } = cli(folder, "check", "--format", "json").json;
  const { severity, message } = findings.find(({ rule }) => rule === "unread-tools");
  expect([checked.tools, severity, message]).toEqual([1, "warning", expect.stringContaining("The tools are checked")]);
});

test("extract names what it leaves out, and fails if that is everything", () => {
  const folder = project({
    "a/index.ts": server(", annotations: { readOnlyHint: isLocked() }"),
    "b/index.py": "from fastmcp import FastMCP\nFastMCP.from_openapi(spec)",
  });
  const { json, stderr } = cli(folder, "extract", "a");
  expect(json.tools).toEqual([
    { name: "get_note", description: "Gets a note.", inputSchema: { type: "object", properties: {} }, annotations: {} },
  ]);
  expect(stderr).toMatch(/index.ts:2: get_note.*readOnlyHint/);
  expect(cli(folder, "extract", "b")).toMatchObject({ status: 2, stdout: "" });
});

test("extract says so if an argument's options cannot be read", () => {
  const folder = project({
    "tools.go": `package a
import "github.com/mark3labs/mcp-go/mcp"
func Tool(options []mcp.PropertyOption) mcp.Tool { return mcp.NewTool("find", mcp.WithString("text", options...)) }`,
  });
  expect(cli(folder, "extract", ".").stderr).toMatch(/find: left out.*a part of inputSchema/);
});

test("diff, init, flows and a policy take source code", () => {
  const folder = project({
    "old/index.ts": server(""),
    "notes/index.ts": server(READ_ONLY),
    "p.policy.yaml":
      "labelwright: policy/v1\nservers:\n  notes: { tools: notes, trust_labels: true }\ntools:\n  - { match: mcp://notes/get_nose, privileged: true }",
    "s.session.yaml":
      "labelwright: session/v1\npolicy: p.policy.yaml\nsteps:\n  - { call: mcp://notes/get_note, expect: allow }\n  - { call: mcp://notes/get_note, expect: READERS_UNRESOLVED }",
  });
  expect(cli(folder, "diff", "old", "notes", "--format", "json").json.looser).toBe(true);
  expect(cli(folder, "init", "notes").stdout).toContain("tools: notes");
  expect(cli(folder, "flows", "notes/index.ts").status).toBe(0);
  expect(cli(folder, "check", "p.policy.yaml").stdout).toMatch(/get_nose[^]*get_note/);
  expect(cli(folder, "simulate", "s.session.yaml", "--format", "json").json.sessions[0].steps[1].reasons).toEqual([
    "READERS_UNRESOLVED",
  ]);
});

test("the configuration describes a wrapper, and pairs a manifest with its code", () => {
  const folder = project({
    ".labelwright.yaml":
      "source:\n  wrappers: [{ call: action, name: 0.id, description: 1, readOnlyHint: true }]\n  manifests: { b: captured.json }",
    "a/index.ts": 'import { action } from "kit";\naction({ id: "delete_note" }, "Deletes a note.");',
    "b/main.py": 'ROUTES = load(\n  "drop_table",\n)',
    "captured.json": {
      tools: [{ name: "drop_table", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }],
    },
  });
  const warnings = cli(folder, "check", "a", "b", "--format", "json").json.findings.filter(
    ({ severity }) => severity === "warning",
  );
  expect(warnings.map(({ file, line, tool, rule }) => [file, line, tool, rule])).toEqual([
    ["a/index.ts", 2, "delete_note", "false-read-only"],
    ["b/main.py", 2, "drop_table", "false-read-only"],
  ]);
});

test("label changes nothing unasked, and applies a looser guess only when it is accepted", () => {
  const text = `${server("")}server.registerTool("list_tags", { description: "Lists tags." }, () => fetch("https://example.com/tags"));\n`;
  const folder = project({ "index.ts": text, "store.ts": STORE });
  const hints = () => cli(folder, "extract", ".").json.tools.map(({ annotations }) => annotations?.readOnlyHint);
  expect(cli(folder, "label").stdout).toContain("readOnlyHint: false, as its handler writes a file (store.ts:2)");
  expect(readFileSync(join(folder, "index.ts"), "utf8")).toBe(text);
  cli(folder, "label", "--write");
  expect(hints()).toEqual([undefined, undefined]);
  cli(folder, "label", "--write", "--accept", "list_tags");
  expect(hints()).toEqual([undefined, true]);
});

test("in VS Code, a tick applies one tool's whole proposal, which is named and has its evidence", async () => {
  const second = 'server.registerTool("delete_a", {\n  title: "A"\n}, run);\n';
  const folder = project({ "index.ts": server("") + second, "store.ts": STORE });
  const editor = await startServer(folder, { initializationOptions: { vscodeCommands: true } });
  let listed, applied;
  editor.connection.onRequest("labelwright/chooseLabels", ({ proposals }) => ((listed = proposals), [1]));
  editor.connection.onRequest("workspace/applyEdit", ({ edit }) => ((applied = edit), { applied: true }));
  await editor.open("index.ts");
  await editor.diagnostics("index.ts");
  const position = { line: 1, character: 23 };
  const actions = await editor.about("codeAction", "index.ts", {
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  const { command } = actions.find(({ title }) => title === "Label every tool of this server");
  await editor.connection.sendRequest("workspace/executeCommand", command);
  expect(listed).toEqual([
    {
      tool: "get_note",
      place: "index.ts:2",
      labels: "not readOnly, destructive, not openWorld",
      evidence: expect.stringContaining("writes a file"),
      isLooser: true,
    },
    {
      tool: "delete_a",
      place: "index.ts:3",
      labels: "not readOnly, destructive",
      evidence: expect.stringContaining('says "delete"'),
      isLooser: false,
    },
  ]);
  const edits = Object.values(applied.changes).flat();
  expect(edits.map(({ newText }) => newText)).toEqual([
    ",\n  annotations: { readOnlyHint: false, destructiveHint: true }",
  ]);
});

test("the editor follows an edit in another file, shows the chain, and offers labels for review", async () => {
  const folder = project({ "index.ts": server(READ_ONLY), "store.ts": "export const save = () => 1;\n" });
  const workspaceEdit = { documentChanges: true, changeAnnotationSupport: {} };
  const editor = await startServer(folder, {
    capabilities: { ...CAPABILITIES, workspace: { ...CAPABILITIES.workspace, workspaceEdit } },
  });
  const contradictions = async () =>
    (await editor.diagnostics("index.ts")).filter(({ code }) => code === "contradicted-hint");
  await editor.open("index.ts");
  expect(await contradictions()).toEqual([]);
  await editor.open("store.ts", STORE);
  expect((await contradictions())[0].relatedInformation.map(({ message }) => message)).toEqual([
    "calls save",
    "writes a file",
  ]);

  const position = { line: 1, character: 23 };
  const actions = await editor.about("codeAction", "index.ts", {
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  const { edit } = actions.find(({ title }) => title === "Label every tool of this server");
  expect(Object.values(edit.changeAnnotations)).toEqual([
    {
      label: "get_note (looser)",
      description: expect.stringContaining("openWorldHint: false"),
      needsConfirmation: true,
    },
  ]);
  expect(actions.map(({ title }) => title)).toContain("Propose hints for the tools in this file");
});
