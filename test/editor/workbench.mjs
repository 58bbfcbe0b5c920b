import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";

/** What a user does in the workbench, by keyboard and mouse. Each action waits for the state that it needs, and is done once. */
export function workbench(page) {
  async function quickInput(text, wanted) {
    // A palette that is opened earlier lacks the extensions' commands, and does not gain them while it stays open.
    await page.waitForFunction(() => performance.getEntriesByName("code/didLoadExtensions").length > 0);
    await page.keyboard.press("Escape");
    // A webview that has the focus would take the key.
    await page.locator(".part.statusbar").click({ position: { x: 600, y: 10 } });
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input:focus").fill(text);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: wanted }).first().click();
  }

  /** Quick Open's list of names can be from before a test wrote a file, but a whole path is looked up on the disk. */
  function pathOf(name) {
    const folder = new URL(page.url()).searchParams.get("folder");
    const paths = readdirSync(folder, { recursive: true }).filter((path) => `/${path}`.endsWith(`/${name}`));
    const [nearest] = paths.toSorted((a, b) => a.length - b.length);
    if (!nearest) throw new Error(`The workspace has no ${name}`);
    return join(folder, nearest);
  }

  /**
   * The light bulb beside the cursor shows that the editor has the actions for that place, and a click lists them.
   * Ctrl+. would ask for them again, and VS Code drops that request if any extension's findings change meanwhile.
   */
  async function openActions() {
    const editor = page.locator(".editor-group-container.active .monaco-editor").first();
    const bulb = editor.locator(".lightBulbWidget:visible, [class*=codicon-gutter-lightbulb]:visible").first();
    const linesFromCursor = async () => {
      const [own, cursor] = await Promise.all(
        [bulb, editor.locator(".cursor").first()].map((at) => at.evaluate(boxOf)),
      );
      return Math.abs(own.top - cursor.top) / cursor.height;
    };
    await expect.poll(linesFromCursor, { timeout: 30_000 }).toBeLessThan(1.5);
    await bulb.click();
    const rows = page.locator(".action-widget .monaco-list-row");
    await rows.first().waitFor();
    return rows;
  }

  return {
    preview: page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame"),
    command: (title) => quickInput(`>${title}`, title),
    async open(name) {
      await quickInput(pathOf(name), basename(name));
      await page.locator(".editor-group-container.active .tab.active", { hasText: basename(name) }).waitFor();
    },
    openActions,
    /** Goes to the next finding, and lists its fixes. */
    async quickFix(title) {
      await page.locator(".editor-group-container.active [class*=squiggly-]").first().waitFor({ state: "attached" });
      await page.keyboard.press("F8");
      await page.locator(".marker-widget").waitFor();
      await page.keyboard.press("Escape");
      await page.locator(".marker-widget").waitFor({ state: "detached" });
      await eventually(await openActions()).toContain(title);
    },
  };
}

function boxOf(element) {
  const { top, height } = element.getBoundingClientRect();
  return { top, height };
}

/**
 * The open tabs and their webviews' state, as a reload would find them.
 * In a browser, the workbench writes these to IndexedDB every few seconds, when it is idle.
 */
export const storedTabs = (page) =>
  expect.poll(() => page.evaluate(readStoredTabs).then((text) => text.replaceAll("\\", "")), { timeout: 60_000 });

async function readStoredTabs() {
  const { indexedDB } = globalThis;
  const resultOf = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  let text = "";
  for (const { name } of await indexedDB.databases()) {
    if (!name.startsWith("vscode-web-state-db-")) continue;
    const database = await resultOf(indexedDB.open(name));
    const items = database.transaction("ItemTable").objectStore("ItemTable");
    text += (await resultOf(items.get("memento/workbench.parts.editor"))) ?? "";
    database.close();
  }
  return text;
}

export const eventually = (locator, timeout = 20_000) =>
  expect.poll(() => locator.allInnerTexts().then((texts) => texts.join("\n")), { timeout });
