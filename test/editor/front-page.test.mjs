import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ROOT } from "../support/project.mjs";
import { startEditor } from "./code-server.mjs";
import { eventually, workbench } from "./workbench.mjs";

// A newcomer's visit to an empty folder, in order.
// To retake the README's pictures, copy finding.png and preview.png from .cache/screenshots to docs.
const FIX = "Add the exception for draft releases";
const WIDE = { width: 1440, height: 900 };

const home = mkdtempSync(join(tmpdir(), "labelwright-home-"));
let editor, page, user, webview;

beforeAll(async () => {
  vi.stubEnv("HOME", home);
  vi.stubEnv("LABELWRIGHT_STATE", join(home, "state"));
  editor = await startEditor({
    vsix: join(ROOT, "labelwright.vsix"),
    settings: { "editor.occurrencesHighlight": "off", "editor.stickyScroll.enabled": false },
  });
  ({ page } = editor);
  user = workbench(page);
  webview = user.preview;
  for (const name of readdirSync(editor.workspace)) rmSync(join(editor.workspace, name));
  await editor.visit([]);
  await user.command("Labelwright: Create Example Project");
  await page.locator(".squiggly-warning").first().waitFor({ timeout: 90_000 });
  await user.command("View: Toggle Primary Side Bar Visibility");
});
afterAll(async () => {
  await editor?.stop();
  rmSync(home, { recursive: true, force: true });
});

/** Saves the part of the screen from the top left of one box to the bottom right of another, with a margin. */
function takePicture(name, first, last) {
  const margin = 12;
  const x = first.x - margin;
  const y = first.y - margin;
  const clip = { x, y, width: last.x + last.width + margin - x, height: last.y + last.height + margin - y };
  return page.screenshot({ path: join(ROOT, `.cache/screenshots/${name}.png`), clip, animations: "disabled" });
}

const choose = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
const closeAll = () => user.command("View: Close All Editors");

/** Whether each picture has loaded. */
const pictures = () =>
  expect.poll(() => webview.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth > 0)));

/** The text of each link that VS Code emptied, or whose target is not on the tab. */
const deadLinks = () =>
  webview.locator("a:not(#scroll-to-top)").evaluateAll((links) =>
    links
      .filter((link) => {
        const href = link.getAttribute("href") ?? "";
        return !href.startsWith("https://") && !link.ownerDocument.getElementById(href.slice(1));
      })
      .map((link) => link.textContent),
  );

const heading = (name) => webview.getByRole("heading", { name, exact: true }).first();
const link = (name) => webview.getByRole("link", { name, exact: true }).first();
const isOnScreen = (locator) =>
  expect.poll(() =>
    locator.evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < element.ownerDocument.defaultView.innerHeight;
    }),
  );

test("a finding's rule opens its page, rendered", async () => {
  await user.command("View: Focus Problems");
  await page.locator(".markers-panel a", { hasText: "visibility-shortcut" }).click();
  await heading("visibility-shortcut").waitFor();
  await editor.screenshot("front-rule");
  await link("add your own").click();
  await isOnScreen(heading("Restricted kinds")).toBe(true);
  await user.command("View: Toggle Panel Visibility");
  await closeAll();
});

test("the README's finding offers its quick fix", async () => {
  await user.open("github.policy.yaml");
  await page.locator(".squiggly-warning").waitFor();
  await user.quickFix(FIX);
  const entry = await page.locator(".view-line", { hasText: /^tools:/ }).boundingBox();
  const menu = await page.locator(".action-widget").first().boundingBox();
  await takePicture("finding", entry, menu);

  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator(".squiggly-warning").count()).toBe(0);
  await user.command("File: Save All Files");
  await expect
    .poll(() => readFileSync(join(editor.workspace, "labelwright-example/github.policy.yaml"), "utf8"))
    .toContain("private_when");
});

test("Preview flow shows the denied pull request", async () => {
  await user.open("public-issue-leak.session.yaml");
  await page.locator(".codelens-decoration a", { hasText: "Preview flow" }).click();
  await eventually(webview.locator(".verdict h2")).toMatch(/Deny.*create_pull_request/s);
  await takePicture(
    "preview",
    await webview.locator("h1").boundingBox(),
    await webview.locator("svg.edges").boundingBox(),
  );
  await closeAll();
});

test("Guard This Workspace offers the preset beside the example's policy, and enforces it", async () => {
  await user.command("Labelwright: Guard This Workspace");
  for (const answer of ["Start from the preset", "Claude Code", "Enforce", "Do not record", "Write .claude/"])
    await choose(answer);
  await eventually(page.locator(".statusbar-item", { hasText: "Guard:" })).toContain("enforcing");
  await user.command("Notifications: Clear All Notifications");
  await closeAll();
});

test("the Details tab has no broken picture, and its links arrive in the manual", async () => {
  await page.keyboard.press("Control+Shift+X");
  await page.locator(".extension-list-item", { hasText: "Labelwright" }).first().click();
  await eventually(webview.locator("pre").first()).toContain(FIX);
  await editor.screenshot("front-details");
  await pictures().toEqual([]);
  expect(await webview.locator("a").count()).toBeGreaterThan(100);
  expect(await deadLinks()).toEqual([]);

  await isOnScreen(heading("What each host hides")).toBe(false);
  await link("hides some things").click();
  await isOnScreen(heading("What each host hides")).toBe(true);
  await editor.screenshot("front-details-link");
});

test("in a narrow window, the README still fits its tab", async () => {
  await user.command("View: Toggle Primary Side Bar Visibility");
  await page.setViewportSize({ width: 520, height: 900 });
  await heading("Figures").evaluate((element) => element.scrollIntoView());
  const overflow = () =>
    webview.locator("#README-md").evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);
  await expect.poll(overflow).toBe(0);
  await editor.screenshot("front-narrow");
  await page.setViewportSize(WIDE);
});

test("the Changelog tab has this version, and no dead link", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  await page.locator(".navbar .action-label", { hasText: "Changelog" }).click();
  await eventually(webview.locator("h1").first()).toBe("Changelog");
  await eventually(webview.locator("h2").first()).toBe(version);
  expect(await deadLinks()).toEqual([]);
  await editor.screenshot("front-changelog");
  await closeAll();
});

test("Open Manual shows the README with its pictures, and its links arrive", async () => {
  await user.command("Labelwright: Open Manual");
  await pictures().toEqual([true, true]);
  await editor.screenshot("front-manual");
  await link("hides some things").click();
  await isOnScreen(heading("What each host hides")).toBe(true);
  await closeAll();
});

test("every link in the installed manual leads to an installed file", () => {
  const extensions = join(editor.workspace, "../extensions");
  const installed = join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith("labelwright.")),
  );
  const pages = readdirSync(installed, { recursive: true }).filter((name) => name.endsWith(".md"));
  const targets = pages.flatMap((name) =>
    new MarkdownIt()
      .parse(readFileSync(join(installed, name), "utf8"), {})
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .filter((href) => !/^(https?:|#)/.test(href))
      .map((href) => join(dirname(name), href.split("#")[0])),
  );
  expect(targets.length).toBeGreaterThan(100);
  expect(targets.filter((file) => !existsSync(join(installed, file)))).toEqual([]);
});

test("the walkthrough's pictures load", async () => {
  await user.command("Welcome: Open Walkthrough...");
  await choose("Get Started with Labelwright");
  for (const [step, title] of [
    ["Fix the policy", "A public repository has private things in it"],
    ["Watch a leak be denied", "Labels only ever rise"],
  ]) {
    await page.locator(".getting-started-step", { hasText: step }).click();
    await heading(title).waitFor();
    await pictures().toEqual([true]);
    await editor.screenshot(`front-walkthrough-${step.split(" ")[0].toLowerCase()}`);
  }
});
