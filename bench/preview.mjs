// How the preview copes with a long session. Needs a build, and Chromium on the PATH.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../test/editor/code-server.mjs";
import { sessionOf } from "./inputs.mjs";

const STEPS = 2000;
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(0);

const folder = mkdtempSync(join(tmpdir(), "labelwright-bench-"));
const browser = await launchBrowser();
console.log(`${STEPS} steps, medians in ms; Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const sources of [10, 1000]) {
  writeFileSync(join(folder, "s.json"), JSON.stringify(sessionOf(STEPS, sources), null, 2));
  const writing = [1, 2, 3].map(() => {
    const start = performance.now();
    writeFileSync(
      join(folder, "s.html"),
      execFileSync(process.execPath, ["dist/labelwright.js", "simulate", join(folder, "s.json"), "--format", "html"], {
        maxBuffer: 2 ** 30,
      }),
    );
    return performance.now() - start;
  });

  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(pathToFileURL(join(folder, "s.html")).href);
  await page.locator("#step-2").click();
  const opening = performance.now() - start;
  const stepping = await page.locator("body").evaluate(async (body) => {
    const times = [];
    for (let count = 0; count < 200; count++) {
      const before = performance.now();
      body.dispatchEvent(new globalThis.KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
      await new Promise((resolve) => globalThis.requestAnimationFrame(() => setTimeout(resolve)));
      times.push(performance.now() - before);
    }
    return times;
  });
  console.log(
    `${sources} sources: simulate ${median(writing)}, open ${opening.toFixed(0)} (once), key to frame ${median(stepping)}`,
  );
}
await browser.close();
rmSync(folder, { recursive: true });
