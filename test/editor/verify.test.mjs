import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FORGE, linkPackages, MISTAKES } from "../support/forge-mistakes.mjs";
import { SERVER } from "../support/labelling-server.mjs";
import { ROOT, writeFiles } from "../support/project.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, workbench } from "./workbench.mjs";

let editor, page, user;
const inWorkspace = (name) => join(editor.workspace, name);
const choose = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
const summary = () => eventually(page.locator(".result-summary"), 60_000);
const labels = () => page.locator(".part.sidebar");
const row = (text) => labels().locator(".monaco-list-row", { hasText: text }).first();
const RIGHT = readFileSync(join(FORGE, "server.mjs"), "utf8");
const [DRAFT] = MISTAKES;

async function expand(text) {
  if ((await row(text).getAttribute("aria-expanded")) !== "true") await row(text).locator(".monaco-tl-twistie").click();
}

beforeAll(async () => {
  editor = await startEditor({ vsix: join(ROOT, "labelwright.vsix"), settings: { "window.dialogStyle": "custom" } });
  rmSync(editor.workspace, { recursive: true });
  cpSync(FORGE, editor.workspace, { recursive: true });
  linkPackages(editor.workspace);
  ({ page } = editor);
  user = workbench(page);
  page.setDefaultTimeout(60_000);
  await editor.visit([["openFile", editor.remote(inWorkspace("public-repository.session.yaml"))]]);
});
afterAll(() => editor?.stop());

test("the Labels view appears by itself, and leads to a tool's code", async () => {
  await page.locator(".activitybar").getByRole("tab", { name: "Labelwright" }).waitFor();
  await user.command("Labelwright: Show Labels");
  await eventually(row("server.mjs")).toMatch(/8 tools$/);
  await row("list_releases").click();
  await page.locator(".tab.active", { hasText: "server.mjs" }).waitFor();
  await eventually(page.locator(".statusbar")).toContain("Ln 17,");
  await expand("list_releases");
  await eventually(row("Hints")).toContain("read-only, open world");
  await eventually(row("Result")).toMatch(/public only if.*draft/);
  await editor.screenshot("labels-view");
});

test("it marks a gap as the code changes, and can show only the gaps", async () => {
  await labels().hover();
  await labels().getByRole("button", { name: "Show Only Tools with Gaps" }).click();
  await eventually(labels()).toContain("No tool has a gap.");
  writeFileSync(inWorkspace("server.mjs"), RIGHT.replace(DRAFT.right, DRAFT.wrong));
  await eventually(row("server.mjs")).toContain("8 tools, 1 with gaps");
  await eventually(labels()).not.toContain("get_me");
  await expand("list_releases");
  await eventually(row("visibility-shortcut")).toContain("draft releases");
  await row("list_releases").locator(".label-name").hover();
  await eventually(page.locator(".monaco-hover:visible")).toMatch(/draft\sreleases/);
  await editor.screenshot("labels-gap");
});

test("the Test Explorer asks for the server, and shows the label that is wrong", async () => {
  writeFileSync(inWorkspace("server.mjs"), RIGHT.replace(DRAFT.right, DRAFT.wrong));
  await user.open("public-repository.session.yaml");
  await user.command("Testing: Focus on Test Explorer View");
  await user.command("Test: Run All Tests");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "node server.mjs" }).waitFor();
  await editor.screenshot("verify-choice");
  await choose("node server.mjs");
  await summary().toMatch(/14\/15/);
  await eventually(page.locator(".editor-instance")).toMatch(/Expected\sprivate\sand\strusted/);
  await page.locator(".glyph-margin-widgets .codicon-testing-failed-icon").waitFor();
  await editor.screenshot("verify-failed");
});

test("once the server is mended, the next run passes without a question", async () => {
  writeFileSync(inWorkspace("server.mjs"), RIGHT);
  await user.command("Test: Run All Tests");
  await summary().toMatch(/15\/15/);
  await editor.screenshot("verify-passed");
});

test("a tool that may write is called only if the user agrees", async () => {
  const steps = [{ call: "mcp://mock/write", expect_label: { sensitive: true } }];
  writeFiles(editor.workspace, {
    "mock/writes.session.json": { labelwright: "session/v1", title: "It writes", steps },
    "mock/mcp.json": { mcpServers: { mock: { command: process.execPath, args: [SERVER] } } },
  });
  const calls = () =>
    existsSync(inWorkspace("mock/server.log")) ? readFileSync(inWorkspace("mock/server.log"), "utf8") : "";
  await page.locator(".test-explorer .monaco-list-row", { hasText: "It writes" }).waitFor();
  await user.open("writes.session.json");
  for (const [button, outcome] of [
    ["Cancel", /0\/1/],
    ["Make the Calls", /1\/1/],
  ]) {
    expect(calls()).not.toContain("write");
    await user.command("Test: Run Tests in Current File");
    await choose("mock/mcp.json");
    await eventually(page.locator(".monaco-dialog-box")).toContain("only read: write");
    await editor.screenshot("verify-writes");
    await page.locator(".monaco-dialog-box").getByRole("button", { name: button }).click();
    await summary().toMatch(outcome);
  }
  expect(calls()).toBe("started\nstarted\nwrite\n");
});
