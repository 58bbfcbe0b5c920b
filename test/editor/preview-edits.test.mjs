import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, writeFiles } from "../support/project.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, workbench } from "./workbench.mjs";

// One sitting, in order, with the preview in a narrow panel beside the text that is being edited.
const NAME = "two-private-sources.session.yaml";
let editor, page, user, preview;

const text = () => page.locator(".editor-group-container").first();
const lineWith = (words) => text().locator(".view-line", { hasText: words }).first();
const button = (name) => preview.getByRole("button", { name });
const focused = (read) => preview.locator(":focus").evaluate(read);

async function typeAtEndOf(words, typed) {
  await lineWith(words).click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("End");
  await page.keyboard.type(typed);
}

/** Whether the middle of an element is on screen, with nothing over it. */
function isUncovered(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return element.contains(element.ownerDocument.elementFromPoint(left + width / 2, top + height / 2));
}

beforeAll(async () => {
  editor = await startEditor({
    vsix: join(ROOT, "labelwright.vsix"),
    settings: {
      "editor.autoIndent": "none",
      "[yaml]": { "editor.autoIndent": "none" },
      "editor.autoClosingBrackets": "never",
      "editor.acceptSuggestionOnEnter": "off",
    },
  });
  ({ page } = editor);
  user = workbench(page);
  ({ preview } = user);
  await editor.visit([["openFile", editor.remote(join(editor.workspace, NAME))]]);
  await page.locator(".codelens-decoration a", { hasText: "Preview flow" }).click({ timeout: 90_000 });
  await user.command("View: Toggle Primary Side Bar Visibility");
  await page.setViewportSize({ width: 802, height: 760 });
});
afterAll(() => editor?.stop());

test("it opens on the first refusal, and a step link keeps the focus", async () => {
  await eventually(preview.locator(".verdict")).toMatch(/Deny.*CONFIDENTIALITY_LEAK.*Both repositories are private/s);
  await editor.screenshot("narrow-opened");
  await preview.locator(".checks").getByRole("button", { name: "step 2" }).press("Enter");
  await eventually(preview.locator(".position")).toBe("2 of 6");
  expect(await focused((element) => element.ariaLabel)).toBe("Selected step");
});

test("the grid is one tab stop, and eleven what-ifs hide neither its focused cell nor the panel", async () => {
  for (const step of [1, 2]) {
    await preview.locator(`#step-${step}`).click();
    await button("this result is untrusted").click();
    await button("this result is trusted").waitFor();
  }
  await preview.locator("#step-4").click();
  await button("this result is untrusted").click();
  await button("this result is trusted").waitFor();
  await preview.locator("#step-3").click();
  await button("repo:acme/payroll is public").click();
  await button("repo:acme/payroll is private").click();
  await button("github is not believed").waitFor();
  await button(/^ana may not read repo:acme\/legal/).focus();
  await page.keyboard.press("Enter");
  await button(/^ana may read repo:acme\/legal/).waitFor();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await button(/^ana may not read repo:acme\/payroll/).waitFor();
  await expect.poll(() => focused(isUncovered)).toBe(true);
  expect(await preview.locator('.readers [tabindex="0"]').count()).toBe(1);
  await page.keyboard.press("Tab");
  expect(await focused((element) => element.closest(".readers"))).toBe(null);

  for (const name of [
    /^cy may not read repo:acme\/payroll/,
    /^bo may read repo:acme\/legal/,
    /^What if unreachable: repo:acme\/legal/,
  ]) {
    const before = await preview.locator(".chip").count();
    await button(name).press("Enter");
    await expect.poll(() => preview.locator(".chip").count()).toBe(before + 1);
    await expect.poll(() => focused(isUncovered)).toBe(true);
  }
  for (const step of [6, 4]) {
    await preview.locator(`#step-${step}`).click();
    await button("this step is skipped").click();
  }
  await preview.locator("#step-3").click();
  await button(/^cy may read repo:acme\/payroll/).waitFor();
  await button("github is not believed").click();
  await eventually(preview.locator(".supposing")).toMatch(/11 what-ifs/);
  await button(/^cy may read repo:acme\/payroll/).focus();
  await page.keyboard.press("ArrowLeft");
  expect(await focused(isUncovered)).toBe(true);
  expect(await preview.locator(".notices").evaluate((bar) => bar.offsetHeight / globalThis.innerHeight)).toBeLessThan(
    0.27,
  );
  await editor.screenshot("narrow-eleven");

  await button("Reset").press("Enter");
  await eventually(preview.locator(".supposing")).toBe("");
  expect(await focused((element) => element.ariaLabel)).toBe("Selected step");
});

test("while a step is half typed, the old picture is plainly stale however far it is scrolled", async () => {
  await preview.locator("#step-2").click();
  await button("this step is skipped").click();
  await preview.locator("#step-3").click();
  await eventually(preview.locator(".verdict h2")).toMatch(/Allow.*was Deny/s);
  await preview.locator(".checks").evaluate((checks) => checks.scrollIntoView({ block: "center" }));
  await typeAtEndOf("steps:", "\n  - { call: mcp://github/get_file_contents");
  await page.keyboard.press("Escape");
  await eventually(preview.locator(".notices")).toMatch(/Out of date.*step 2 is skipped/s);
  expect(await preview.locator(".problems").evaluate(isUncovered)).toBe(true);
  expect(await preview.locator(".flow").evaluate((flow) => globalThis.getComputedStyle(flow).filter)).toMatch(
    /grayscale/,
  );
  await eventually(page.locator(".tab")).toMatch(/Flow \(out of date\)/);
  await eventually(text().locator(".view-line")).toMatch(/allow\swithout\sstep\s1/);
  await editor.screenshot("narrow-stale");
});

test("the skipped step is the same call once the new step is finished", async () => {
  await page.keyboard.type(" }");
  await eventually(preview.locator(".notices")).toMatch(/^What if\s+step 3 is skipped/);
  await eventually(preview.locator("#step-3")).toMatch(/Skipped/);
  await page.keyboard.press("Control+s");
});

test("Play leaves the cursor where the user put it, and pauses when they turn to the text", async () => {
  await preview.locator("#step-1").click();
  const line = text().locator(".active-line-number");
  await eventually(line).toBe("11");
  await button("Play").click();
  await eventually(preview.locator(".position")).toMatch(/^[3-7] of/);
  expect(await line.innerText()).toBe("11");
  await typeAtEndOf("steps:", " # typed during Play");
  await button("Play").waitFor();
  await eventually(lineWith("steps:")).toMatch(/^steps:\s#\styped\sduring\sPlay$/);
  await page.keyboard.press("Control+s");
  await text().locator(".tab.dirty").waitFor({ state: "detached" });
});

test("the preview and its what-ifs follow a rename, in the editor and on disk", async () => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.locator(".activitybar .codicon-explorer-view-icon").click();
  await page.locator(".explorer-folders-view .monaco-list-row", { hasText: NAME }).click();
  await page.keyboard.press("F2");
  await page.locator(".explorer-folders-view input").fill("renamed.session.yaml");
  await page.keyboard.press("Enter");
  await eventually(page.locator(".tab")).toMatch(/Flow: renamed.session.yaml/);

  await text().locator(".tab", { hasText: "renamed" }).click({ button: "middle" });
  renameSync(join(editor.workspace, "renamed.session.yaml"), join(editor.workspace, "moved.session.yaml"));
  await eventually(page.locator(".tab")).toMatch(/Flow: moved.session.yaml/);
  await eventually(preview.locator(".notices")).toMatch(/^What if\s+step 3 is skipped/);
});

test("a double click on Save writes one file", async () => {
  const saved = () => readdirSync(editor.workspace).filter((name) => name.includes("what-if"));
  await button("Save as a new session").dblclick();
  await eventually(page.locator(".tab")).toMatch(/moved-what-if.session.yaml/);
  await page.locator(".tab", { hasText: "moved-what-if" }).click({ button: "middle" });
  await button("Save as a new session").click();
  await eventually(page.locator(".tab")).toMatch(/moved-what-if/);
  expect(saved()).toEqual(["moved-what-if.session.yaml"]);
});

test("a policy that breaks on disk makes the picture stale", async () => {
  writeFiles(editor.workspace, { "github.policy.yaml": "labelwright: policy/v1\noops: 1\n" });
  await eventually(preview.locator(".notices")).toMatch(/Out of date.*"oops".*step 3 is skipped/s);
  await user.command("Preferences: Toggle between Light/Dark Themes");
  await preview.locator("body.vscode-light").waitFor();
  await editor.screenshot("stale-light");
});
