import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/project.mjs";
import { violationsIn } from "./accessibility.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, storedTabs, workbench } from "./workbench.mjs";

// A newcomer's visit, in order, in Restricted Mode.
let editor, page, user, preview;

beforeAll(async () => {
  editor = await startEditor({
    vsix: join(ROOT, "labelwright.vsix"),
    restricted: true,
    settings: { "security.workspace.trust.startupPrompt": "never", "security.workspace.trust.banner": "never" },
  });
  ({ page } = editor);
  user = workbench(page);
  ({ preview } = user);
  await editor.visit([]);
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor({ timeout: 90_000 });
});
afterAll(() => editor?.stop());

test("the walkthrough leads from a new example project to a denied flow", async () => {
  await user.command("Welcome: Open Walkthrough");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Labelwright" }).click();
  await page.locator(".getting-started-step", { hasText: "Watch a leak" }).click();
  await editor.screenshot("walkthrough");
  await page.locator(".getting-started-step .monaco-button", { hasText: "Preview the Session" }).click();
  await preview.locator("#step-3").click();
  await user.command("View: Toggle Primary Side Bar Visibility");
  await eventually(preview.locator(".verdict h2")).toMatch(/Deny/);
  expect(readFileSync(join(editor.workspace, "labelwright-example/github.policy.yaml"), "utf8")).toContain("policy/v2");
});

test("inlay hints show each decision, and the grammar marks tool refs", async () => {
  await eventually(page.locator(".view-line", { hasText: "create_pull_request" })).toMatch(/deny\s·\suntrusted/);
  const colourOf = (text) =>
    page
      .locator(".view-line span span", { hasText: new RegExp(`^${text}$`) })
      .first()
      .getAttribute("class");
  expect(await colourOf("issue_read")).not.toBe(await colourOf("allow"));
});

test("a what-if changes decisions and no file, survives a reload, and can be saved", async () => {
  await preview.locator("#step-2").click();
  await preview.getByRole("button", { name: "this step is skipped" }).click();
  await eventually(preview.locator("#step-4")).toMatch(/Allow.*was Deny/s);
  await preview.locator("#step-4").click();
  await editor.screenshot("what-if");

  await storedTabs(page).toMatch(/^(?=.*"step":4)(?=.*"whatIfs":\[\{)/);
  await Promise.all([page.waitForEvent("load"), user.command("Developer: Reload Window")]);
  await eventually(preview.locator(".supposing"), 60_000).toMatch(/step 2 is skipped.*1 decision changes/s);
  await eventually(preview.locator(".position")).toBe("4 of 4");
  await preview.getByRole("button", { name: "Save as a new session" }).click();
  await page.locator(".monaco-editor.focused[data-uri$='public-issue-leak-what-if.session.yaml']").waitFor();
  expect(
    readFileSync(join(editor.workspace, "labelwright-example/public-issue-leak.session.yaml"), "utf8"),
  ).not.toContain("Skipped");
  await preview.getByRole("button", { name: "Reset" }).click();
  await eventually(preview.locator("#step-4")).toMatch(/Deny/);
});

test("a cell of the grid adds a reader", async () => {
  await user.open("two-private-sources.session.yaml");
  await eventually(page.locator(".editor-group-container.active .view-line")).toMatch(/Two\sprivate/);
  await page.locator(".editor-group-container.active .codelens-decoration a", { hasText: "Preview flow" }).click();
  await eventually(preview.locator("h1")).toMatch(/Two private/);
  await preview.locator("#step-3").click();
  await preview.getByRole("button", { name: /^ana may not read repo:acme\/legal/ }).click();
  await eventually(preview.locator(".verdict h2")).toMatch(/Allow.*was Deny/s);
  await preview.locator("#step-6").click();
});

test.each([
  ["light", "Light Modern", "vscode-light"],
  ["dark", "Dark Modern", "vscode-dark"],
  ["high-contrast", "Dark High Contrast", "vscode-high-contrast"],
])("in the %s theme, wide and narrow, nothing overflows and axe-core finds nothing", async (name, theme, bodyClass) => {
  await user.command("Preferences: Color Theme");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Abyss" }).waitFor();
  await page.locator(".quick-input-box input").fill(theme);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: theme }).first().click();
  await preview.locator(`body.${bodyClass}`).waitFor();
  for (const [size, width] of [
    ["narrow", 720],
    ["wide", 1440],
  ]) {
    await page.setViewportSize({ width, height: 1300 });
    const panelWidth = () => preview.locator("html").evaluate((html) => html.clientWidth);
    await expect.poll(async () => ((await panelWidth()) < 400 ? "narrow" : "wide")).toBe(size);
    await editor.screenshot(`${name}-${size}`);
    await expect.poll(() => preview.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
    expect(await violationsIn(preview.locator("main"))).toEqual([]);
  }
});
