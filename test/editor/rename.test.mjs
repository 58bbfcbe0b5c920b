import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, writeFiles } from "../support/project.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, workbench } from "./workbench.mjs";

const tool = (name) => ({
  name,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: true, openWorldHint: false },
});
const POLICY = "github.policy.yaml";
const TOOLS = "github.tools.yaml";
const LEAK = "public-issue-leak.session.yaml";

// One user's visit, in order, with the packaged extension.
let editor, page, user;

beforeAll(async () => {
  editor = await startEditor({ vsix: join(ROOT, "labelwright.vsix") });
  writeFiles(editor.workspace, {
    "odd.tools.json": { tools: [tool("read it")] },
    "odd.policy.yaml":
      "labelwright: policy/v1\nservers:\n  odd: { tools: odd.tools.json, trust_labels: true }\ntools:\n  - { match: mcp://odd/read it, sends: none }\n",
    "spaced.tools.json": { tools: [tool("a b"), tool("c d")] },
    "coded.policy.yaml":
      "labelwright: policy/v2\nservers:\n  coded: { tools: coded/server.ts, trust_labels: true }\ntools:\n  - forbidden: true\n    match: mcp://coded/wipe_disk\n",
    "coded/server.ts": `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nnew McpServer({}).registerTool("wipe_disk", {}, async () => 1);\n`,
    "note.json": { class: "personal", resource_kind: "note" },
  });
  ({ page } = editor);
  user = workbench(page);
  await editor.visit([["openFile", editor.remote(join(editor.workspace, POLICY))]]);
  await page.locator(".squiggly-warning").first().waitFor({ timeout: 90_000 });
});
afterAll(() => editor?.stop());

const saved = (name) =>
  existsSync(join(editor.workspace, name)) ? readFileSync(join(editor.workspace, name), "utf8") : "";
const onDisk = (name) => expect.poll(() => saved(name), { timeout: 20_000 });
const unsavedTabs = () => expect.poll(() => page.locator(".tab.dirty").allInnerTexts(), { timeout: 20_000 });
const clickOn = (text) => page.locator(".view-line span span", { hasText: text }).first().click();

async function renameTo(text, name) {
  await clickOn(text);
  for (const key of ["End", "ArrowLeft", "F2"]) await page.keyboard.press(key);
  await page.locator(".rename-box input:focus").fill(name);
  await page.keyboard.press("Enter");
}

const warnings = () => expect.poll(() => page.locator(".squiggly-warning").count(), { timeout: 20_000 });

const lightBulb = () => page.locator(".lightBulbWidget:visible, .codicon-gutter-lightbulb:visible").first();

async function choose(text, title) {
  await clickOn(text);
  const rows = await user.openActions();
  await eventually(rows).toContain(title);
  const titles = await rows.allInnerTexts();
  expect(titles).toEqual([...new Set(titles)]);
  const focused = page.locator(".action-widget .monaco-list-row.focused");
  const box = await rows.filter({ hasText: title }).first().boundingBox();
  await page.mouse.move(box.x + 40, box.y + box.height / 2, { steps: 3 });
  await eventually(focused).toContain(title);
  await page.keyboard.press("Enter");
}

test("F2 is refused while the manifest is broken, and then changes and saves every file", async () => {
  const policy = saved(POLICY);
  const tools = saved(TOOLS);
  writeFiles(editor.workspace, { [TOOLS]: `${tools}  - {` });
  await renameTo("issue_read", "read_issue");
  await eventually(page.locator(".notification-toast, .monaco-editor-overlaymessage")).toMatch(
    /github.tools.yaml"? has a syntax error/,
  );
  await editor.screenshot("rename-refused");
  await unsavedTabs().toEqual([]);
  expect(saved(POLICY)).toBe(policy);

  writeFiles(editor.workspace, { [TOOLS]: tools });
  await renameTo("issue_read", "read_issue");
  for (const name of [POLICY, TOOLS, LEAK]) await onDisk(name).toContain("read_issue");
  await unsavedTabs().toEqual([]);
});

test("F2 is refused while source code has the old name, and follows the code once it has the new one", async () => {
  await user.open("coded.policy.yaml");
  await renameTo("wipe_disk", "erase_disk");
  await eventually(page.locator(".notification-toast, .monaco-editor-overlaymessage")).toContain(
    "First rename it on line 2 of server.ts",
  );
  await editor.screenshot("rename-in-code");
  await unsavedTabs().toEqual([]);

  writeFiles(editor.workspace, { "coded/server.ts": saved("coded/server.ts").replace("wipe_disk", "erase_disk") });
  await warnings().toBe(1);
  await page.keyboard.press("Control+Home");
  await renameTo("wipe_disk", "erase_disk");
  await warnings().toBe(0);
  await page.keyboard.press("Control+S");
  await onDisk("coded.policy.yaml").toContain("match: mcp://coded/erase_disk");
});

test("the quick fix for a name reaches the policy", async () => {
  await user.open("odd.tools.json");
  await warnings().toBe(1);
  await choose(/read\sit/, 'Rename to "read_it"');
  await onDisk("odd.policy.yaml").toContain("mcp://odd/read_it");
  await onDisk("odd.tools.json").toContain('"read_it"');
});

test("each suppression is saved, and the user stays in their file", async () => {
  await user.open("spaced.tools.json");
  await warnings().toBe(2);
  await choose(/"a\sb"/, "Suppress invalid-name for a b");
  await onDisk(".labelwright.yaml").toContain("tool: a b");
  await warnings().toBe(1);
  // The first tool's light bulb must not be taken for the second's.
  await page.keyboard.press("Control+Home");
  await lightBulb().waitFor({ state: "hidden" });
  await choose(/"c\sd"/, "Suppress invalid-name for c d");
  await onDisk(".labelwright.yaml").toMatch(/tool: a b[^]*tool: c d/);
  await unsavedTabs().toEqual([]);
  await eventually(page.locator(".tab.active")).toContain("spaced.tools.json");
  await editor.screenshot("suppressed");
});

test("a new evidenceRef is opened, and is marked once its record is deleted", async () => {
  await user.open("note.json");
  await choose("personal", "Make an evidenceRef");
  await eventually(page.locator(".tab.active")).toContain("note.label.json");
  await onDisk("note.label.json").toContain('"ref": "note.json"');
  await page.locator(".tab", { hasText: "note.json" }).click({ button: "middle" });
  expect(await page.locator(".squiggly-warning").count()).toBe(0);

  rmSync(join(editor.workspace, "note.json"));
  await page.locator(".squiggly-warning").waitFor();
  await clickOn("evidenceRef");
  await page.keyboard.press("F8");
  await eventually(page.locator(".marker-widget")).toContain("not verified");
  await editor.screenshot("record-deleted");
});
