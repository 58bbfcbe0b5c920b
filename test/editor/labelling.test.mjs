import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, writeFiles } from "../support/project.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, workbench } from "./workbench.mjs";

const SERVER = `import { readFileSync, rmSync } from "node:fs";
server.registerTool("get_page", {
  description: "Gets a page."
}, ({ url }) => fetch(url));
server.registerTool("read_note", {
  description: "Reads a note."
}, ({ path }) => readFileSync(path));
server.registerTool("delete_tag", {
  description: "Deletes a tag."
}, ({ id }) => fetch("https://example.com/tags/" + id, { method: "DELETE" }));
`;

let editor;

beforeAll(async () => {
  editor = await startEditor({ vsix: join(ROOT, "labelwright.vsix") });
  writeFiles(editor.workspace, { "notes/package.json": "{}", "notes/server.mjs": SERVER });
  await editor.visit([["openFile", editor.remote(join(editor.workspace, "notes/server.mjs"))]]);
  await editor.page.locator(".squiggly-info").first().waitFor({ timeout: 90_000 });
});
afterAll(() => editor?.stop());

test("proposals are listed by tool with their evidence, and a looser one is left out unless it is ticked", async () => {
  const { page } = editor;
  await workbench(page).quickFix("Propose hints for the tools in this file");
  await page.keyboard.press("Enter");
  const rows = eventually(page.locator(".quick-input-list .monaco-list-row"));
  await rows.toMatch(/read_note.*looser.*its handler reads a file/s);
  await rows.toMatch(/delete_tag.*sends a DELETE/s);
  // The first row's evidence is too long for it.
  const evidence = await page.locator(".quick-input-list .quick-input-list-label-meta").first().innerText();
  const title = page.locator(".quick-input-title");
  await eventually(title).toContain(evidence);
  expect(await title.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await page.screenshot({ path: join(ROOT, ".cache/screenshots/label-review.png") });
  await page.keyboard.press("Enter");
  const code = page.locator(".view-lines").first();
  await eventually(code).toMatch(/annotations:\s\{\sreadOnlyHint:\sfalse,\sdestructiveHint:\strue\s\}/);
  expect(await code.innerText()).not.toMatch(/readOnlyHint:\strue/);
});
