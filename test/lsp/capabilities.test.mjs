import { expect, test } from "vitest";
import { code, plain, withoutMarkup } from "../../server/src/engine/base/markdown";
import { CAPABILITIES } from "../support/lsp.mjs";
import { cursorIn, LEAK, onExample, POLICY, TOOLS } from "./support.mjs";

async function actionsAt(server, name, piece) {
  const start = await cursorIn(server, name, piece);
  return server.about("codeAction", name, { range: { start, end: start }, context: { diagnostics: [] } });
}

const run = (server, command) => server.request("workspace/executeCommand", command);

test("a client that resolves actions is sent the labels of a server only once it chooses the action", async () => {
  const codeAction = {
    ...CAPABILITIES.textDocument.codeAction,
    dataSupport: true,
    resolveSupport: { properties: ["edit"] },
  };
  const code = `import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
new McpServer({}).registerTool("read_note", {}, ({ path }) => readFileSync(path));
`;
  const { server } = await onExample({ capabilities: { textDocument: { codeAction } } }, { "notes/server.mjs": code });
  const at = await cursorIn(server, "notes/server.mjs", "read¦_note");
  const offered = await server.about("codeAction", "notes/server.mjs", {
    range: { start: at, end: at },
    context: { only: ["refactor"] },
  });
  expect(offered.map(({ title, edit }) => [title, edit])).toEqual([
    ["Label every tool of this server, without the looser guesses", undefined],
    ["Label every tool of this server, with the looser guesses", undefined],
  ]);
  const [strict, looser] = await Promise.all(offered.map((action) => server.request("codeAction/resolve", action)));
  expect(JSON.stringify(strict.edit)).not.toContain("readOnlyHint: true");
  await server.apply(looser.edit);
  expect(server.textOf("notes/server.mjs")).toContain("readOnlyHint: true");
});

test("a client that declares nothing gets flat symbols of the first kinds, plain text and plain options", async () => {
  const { server } = await onExample({ capabilities: {} });
  expect(server.offered).toMatchObject({ codeActionProvider: true, renameProvider: true });

  const { contents } = await server.about("hover", LEAK, {
    position: await cursorIn(server, LEAK, "github/issue¦_read"),
  });
  expect(contents.kind).toBe("plaintext");
  expect(contents.value).toMatch(
    /^allow\. [^]*\nissue_read\n[^]*\nHint \| Value \| From\nreadOnlyHint \| true \| stated\n/,
  );
  expect(contents.value).not.toMatch(/[*`\\]/);

  const symbols = await server.about("documentSymbol", LEAK);
  expect(symbols[1]).toEqual({
    name: "1. github/issue_read",
    kind: 6,
    containerName: "steps",
    location: { uri: server.uriOf(LEAK), range: expect.anything() },
  });
  expect((await server.diagnostics(POLICY))[0]).not.toHaveProperty("codeDescription");
  expect(await actionsAt(server, POLICY, "cont¦ainer")).toEqual([]);
});

test.each(["a_b *c* `d` \\e <f> www.g.h | i", "``", "| a |", "mcp://m/list_*"])(
  "%j reads the same in plain text",
  (text) => {
    expect(withoutMarkup(`**${plain(text)}** and ${code(text)}.`)).toBe(`${text} and ${text}.`);
  },
);

test("a client without code action literals gets commands, which have it apply the edit", async () => {
  const { server } = await onExample({ capabilities: { workspace: { applyEdit: true } } });
  server.connection.onRequest("workspace/applyEdit", async ({ edit }) => {
    await server.apply(edit);
    return { applied: true };
  });
  const [fix] = await actionsAt(server, POLICY, "cont¦ainer");
  expect(Object.keys(fix)).toEqual(["title", "command", "arguments"]);
  expect(server.offered.executeCommandProvider.commands).toContain(fix.command);
  await run(server, fix);
  expect([server.textOf(POLICY).includes("private_when"), await server.codes(POLICY)]).toEqual([true, []]);
});

test("a client with bare literals gets neither preferred nor disabled actions", async () => {
  const { codeActionLiteralSupport } = CAPABILITIES.textDocument.codeAction;
  const tool = (name) => ({ name, description: "Reads.\u202E", inputSchema: { type: "object" } });
  const { server } = await onExample(
    { capabilities: { textDocument: { codeAction: { codeActionLiteralSupport } } } },
    { "t.json": [tool("a b"), tool("a_b")] },
  );
  expect((await actionsAt(server, "t.json", "a¦ b")).map(({ title }) => title)).not.toContain('Rename to "a_b"');
  expect(Object.keys((await actionsAt(server, "t.json", "Re¦ads"))[0])).toEqual([
    "title",
    "kind",
    "diagnostics",
    "edit",
  ]);
});

test("another file that an action changes is shown, and is saved unless it holds the user's unsaved work", async () => {
  const capabilities = { ...CAPABILITIES, window: { showDocument: { support: true } } };
  const { server } = await onExample(
    { capabilities },
    {
      [TOOLS]: "tools: [{ name: fresh, inputSchema: { type: object } }]\n",
      [POLICY]: `labelwright: policy/v1\nservers:\n  m: { tools: ${TOOLS}, trust_labels: true }\n`,
    },
  );
  const asked = [];
  server.connection.onNotification("labelwright/save", ({ uri }) => void asked.push(`save ${uri}`));
  server.connection.onRequest("window/showDocument", ({ uri }) => ({ success: asked.push(`show ${uri}`) > 0 }));
  async function addEntry() {
    await server.settled();
    await run(
      server,
      (await actionsAt(server, TOOLS, "fr¦esh")).find(({ title }) => title.startsWith("Add an entry")).command,
    );
    return asked.splice(0);
  }
  const uri = server.uriOf(POLICY);
  expect(await addEntry()).toEqual([`save ${uri}`, `show ${uri}`]);
  await server.open(POLICY);
  await server.replace(POLICY, "true", "false");
  expect(await addEntry()).toEqual([`show ${uri}`]);
});
