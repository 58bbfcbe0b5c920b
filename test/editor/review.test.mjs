import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, writeFiles } from "../support/project.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, workbench } from "./workbench.mjs";

// A reviewer's visit, in order.
let editor, page, user;
const choose = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
const opened = (name) => page.locator(".tab.active", { hasText: name }).first().waitFor();

beforeAll(async () => {
  editor = await startEditor({ vsix: join(ROOT, "labelwright.vsix") });
  ({ page } = editor);
  user = workbench(page);
  const memory = {
    command: process.execPath,
    args: [join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js")],
  };
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "issue_read", arguments: { owner: "a", repo: "b", issue_number: 1 } },
  };
  writeFiles(editor.workspace, {
    "mcp.json": { mcpServers: { memory } },
    "traffic.jsonl": [call, { jsonrpc: "2.0", id: 1, result: { content: [] } }]
      .map((line) => JSON.stringify(line))
      .join("\n"),
  });
  await editor.visit([["openFile", editor.remote(join(editor.workspace, "github.policy.yaml"))]]);
  await page.locator(".squiggly-warning").first().waitFor({ timeout: 90_000 });
  await user.command("View: Toggle Primary Side Bar Visibility");
});
afterAll(() => editor?.stop());

test("the map shows the open path, which becomes a session in the preview", async () => {
  await user.command("Labelwright: Show Flow Map");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "github.policy.yaml" }).waitFor();
  await page.keyboard.press("Enter");
  await eventually(user.preview.locator(".paths li.open")).toMatch(/issue_read → list_releases → add_issue_comment/);
  await editor.screenshot("map");
  await user.preview.getByRole("button", { name: "Make a session" }).click();
  await opened("path.session.yaml");
  await eventually(page.locator(".codelens-decoration")).toMatch(/3\sallowed/);
});

test("a server is captured from mcp.json, and a policy is drafted for it", async () => {
  await user.command("View: Close All Editors");
  await user.command("Labelwright: Capture a Server's Tools");
  await choose("memory");
  await opened("memory.tools.json");
  await user.command("Labelwright: Draft a Policy");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "memory.tools.json" }).waitFor();
  await page.keyboard.press("Enter");
  await opened("servers.policy.yaml");
  expect(readFileSync(join(editor.workspace, "servers.policy.yaml"), "utf8")).toContain("mcp://memory/read_graph");
});

test("a recording is replayed, and two policies are compared", async () => {
  await user.command("Labelwright: Replay a Recording");
  await choose("github.policy.yaml");
  await eventually(user.preview.locator(".verdict h2")).toMatch(/Allow.*github\/issue_read/s);

  await user.command("View: Close All Editors");
  await user.command("Labelwright: Compare by Meaning");
  await choose("servers.policy.yaml");
  await page.getByPlaceholder("Choose the new version").waitFor();
  await choose("github.policy.yaml");
  await eventually(user.preview.locator("body")).toMatch(/Looser[^]*believed/);
  await editor.screenshot("diff");
});

test("a label in a .ts file is fixed in place", async () => {
  const result =
    '{ content: [], _meta: { "io.modelcontextprotocol/trust-annotations": { sensitive: true, untrustd: true } } }';
  writeFiles(editor.workspace, {
    "server.ts": `export const result = ${result.replace("{ sensitive", "{\n  sensitive")};\n`,
  });
  await user.command("View: Close All Editors");
  await user.open("server.ts");
  await page.locator(".squiggly-warning").first().waitFor();
  await user.quickFix('Rename to "untrusted"');
  await editor.screenshot("source");
  await page.keyboard.press("Enter");
  await eventually(page.locator(".view-lines")).toMatch(/untrusted:\strue/);
  await expect.poll(() => page.locator(".squiggly-warning").count()).toBe(0);
});
