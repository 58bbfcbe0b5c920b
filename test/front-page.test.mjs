import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changelogTab, detailsTab } from "../scripts/extension-page.mjs";
import { cli, project, ROOT } from "./support/project.mjs";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const wordsOf = (text) => text.trim().split(/\s+/);
const readme = read("README.md");

test("the README's finding is what check prints, but for its line breaks and what the ellipsis leaves out", () => {
  const [, shown] = /```text\n([^]*?)```/.exec(readme);
  const printed = wordsOf(cli(join(ROOT, "examples/github"), "check").stdout).join(" ");
  for (const part of shown.split("…")) expect(printed).toContain(wordsOf(part).join(" "));
});

test("the README has at most 800 words", () => {
  expect(wordsOf(readme).length).toBeLessThanOrEqual(800);
});

test("the README, the changelog and the lock name the package's version", () => {
  const { version } = JSON.parse(read("package.json"));
  expect(readme).toContain(`labelwright-${version}.tgz`);
  expect(read("CHANGELOG.md")).toContain(`\n## ${version}\n`);
  expect(JSON.parse(read("package-lock.json")).version).toBe(version);
});

const smallManual = () =>
  project({
    "README.md":
      "# Home\n\n![A finding](docs/a.png)\n\n[limits](docs/guard.md#its-limits) [web](https://example.com/)\n",
    "CHANGELOG.md": "# Changes\n\n[the guard](docs/guard.md)\n",
    "docs/guard.md": "# Guard\n\n## Its `limits`\n\n[a preset](../presets/a.yaml)\n\n```md\n[kept](a.md)\n\n<b>\n```\n",
    "docs/rules/README.md": "# Rules\n\n[guard](../guard.md)\n",
  });

test.for([
  ["a link to a heading on another page", '<a href="#docs-guard-md--its-limits">limits</a>'],
  ["that heading", '<h2 id="docs-guard-md--its-limits">'],
  ["a link to a page", '<a href="#docs-guard-md">guard</a>'],
  ["that page", '<div id="docs-guard-md">'],
  ["a link to the web", '<a href="https://example.com/">web</a>'],
  ["the name of a file that is no page", "a preset (<code>presets/a.yaml</code>)"],
  ["a picture's description", "<em>A finding.</em>"],
  ["code as it was written", "\n\n```md\n[kept](a.md)\n\n<b>\n```\n\n"],
])("the extension's Details tab has %s", ([, html]) => {
  expect(detailsTab(smallManual())).toContain(html);
});

test("the Changelog tab names the pages that it cannot link to", () => {
  expect(changelogTab(smallManual())).toContain("the guard (<code>docs/guard.md</code>)");
});
