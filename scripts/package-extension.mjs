// Makes labelwright.vsix from a copy of the package's files, since its README and changelog differ from the checkout's.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createVSIX, listFiles, PackageManager } from "@vscode/vsce";
import { changelogTab, detailsTab, manualPages, withoutDeadLinks } from "./extension-page.mjs";

/** The libraries are for programs that import the npm package. The extension never loads them. */
const NPM_ONLY = ["dist/monitor.*", "dist/labels.*"];

const copy = mkdtempSync(join(tmpdir(), "labelwright-extension-"));
try {
  for (const file of await listFiles({ packageManager: PackageManager.None })) cpSync(file, join(copy, file));

  // The command Open Manual shows the README as it was written, with its pictures. vsce lower-cases the changelog's name.
  writeFileSync(
    join(copy, "manual.md"),
    readFileSync("README.md", "utf8").replaceAll("(CHANGELOG.md", "(changelog.md"),
  );
  for (const page of manualPages(copy)) writeFileSync(join(copy, page), withoutDeadLinks(copy, page));
  writeFileSync(join(copy, "README.md"), detailsTab("."));
  writeFileSync(join(copy, "CHANGELOG.md"), changelogTab("."));

  // vsce refuses `files` beside a .vscodeignore, and the copy holds nothing but those files already.
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, files: undefined }, null, 2));
  writeFileSync(join(copy, ".vscodeignore"), NPM_ONLY.join("\n"));

  await createVSIX({
    cwd: copy,
    packagePath: resolve("labelwright.vsix"),
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  rmSync(copy, { recursive: true, force: true });
}
