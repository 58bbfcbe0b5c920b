import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { once } from "../engine/base/collections";
import { type Json, valueAt } from "../engine/base/json";
import { pattern } from "../engine/base/patterns";
import type { Disk } from "../engine/monitor/disk";
import { isWithin, toSlashes, upwardsFrom } from "../workspace/paths";
import { type Places, spellingsOf } from "./real-paths";

/** This machine's files, as a monitor sees them. What cannot be read here, the agent's tools cannot read either. */

const GITHUB = /(?:\S*[@/])?github\.com[:/]/;
const OWNER_AND_NAME = /[\w.-]+\/[\w.-]+?/;
const REMOTE_URL = pattern("gim")`^\s*url\s*=\s*${GITHUB}(${OWNER_AND_NAME})(?:\.git)?\/?\s*$`;
const NPM_DEPENDENCIES = ["dependencies", "devDependencies", "optionalDependencies"];
const PYTHON_MANIFEST = /^(?:pyproject\.toml|Pipfile|[\w-]*requirements[\w-]*\.txt)$/;

/** On Windows, merely looking at a network path would contact its host. */
const isNetworkPath = (path: string): boolean => process.platform === "win32" && /^[\\/]{2}/.test(path);

function textAt(path: string): string {
  try {
    // Reading anything but a regular file could block for ever.
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

function entriesIn(folder: string): ReturnType<Disk["list"]> {
  try {
    return readdirSync(folder, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      isFolder: entry.isDirectory(),
    }));
  } catch {
    return [];
  }
}

/** In a worktree, `.git` is a file that names a folder within the main one's. */
function gitConfigOf(root: string): string {
  const linked = /^gitdir: (.+)[\\/]worktrees[\\/]/.exec(textAt(join(root, ".git")))?.[1];
  return textAt(join(linked ?? join(root, ".git"), "config"));
}

function listsNpmPackage(folder: string, name: string): boolean {
  try {
    const manifest = JSON.parse(textAt(join(folder, "package.json")).trim()) as Json;
    return NPM_DEPENDENCIES.some((key) => valueAt(manifest, [key, name]) !== undefined);
  } catch {
    return false;
  }
}

/** Python has many ways to list a tool, and each has its name as a word of its own outside a comment. */
function listsPythonPackage(folder: string, name: string): boolean {
  return entriesIn(folder)
    .filter((entry) => PYTHON_MANIFEST.test(entry.name))
    .map((entry) => textAt(join(folder, entry.name)).replace(/#.*/g, ""))
    .some((text) => text.split(/[^\w-]+/).includes(name));
}

export function diskAt(places: Places): Disk {
  const { root } = places;
  const rulesByFolder = new Map<string, Ignore | undefined>();
  const ignoreRulesIn = (folder: string): Ignore | undefined => {
    if (!rulesByFolder.has(folder)) {
      const text = textAt(join(folder, ".gitignore"));
      rulesByFolder.set(folder, text === "" ? undefined : ignore().add(text));
    }
    return rulesByFolder.get(folder);
  };
  return {
    spellingsOf: (path) => spellingsOf(path, places),
    exists: (path) => !isNetworkPath(path) && existsSync(path),
    list: (folder) => (isNetworkPath(folder) ? [] : entriesIn(folder)),
    isIgnored: (path) =>
      [...upwardsFrom(dirname(path))]
        .filter((folder) => isWithin(root, folder))
        .some((folder) =>
          ignoreRulesIn(folder)?.ignores(toSlashes(relative(folder, path)) + (path.endsWith("/") ? "/" : "")),
        ),
    listsPackage: (folder, registry, name) =>
      !isNetworkPath(folder) && (registry === "npm" ? listsNpmPackage : listsPythonPackage)(folder, name),
    ownRepositories: once(() =>
      Array.from(gitConfigOf(root).matchAll(REMOTE_URL), ([, name = ""]) => name.toLowerCase()),
    ),
  };
}
