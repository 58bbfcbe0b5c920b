import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Unreadable } from "../engine/formats/files/files";
import { languageOf } from "../engine/source/languages";
import { isPackageFile } from "../engine/source/program/modules";
import { isFolder, readUtf8, unreadable } from "./disk";
import { isWithin, toSlashes, upwardsFrom } from "./paths";

const EXTENSIONS = ["json", "jsonc", "jsonl", "ndjson", "yaml", "yml", "snap"];
const SKIPPED_FOLDERS = new Set([".git", "node_modules", ".venv", "venv", "site-packages", "vendor"]);
/** These are large, and name the MCP SDK, so each would be parsed only to find nothing. */
const LOCK_FILE = /(^|[\\/])(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json)$/;

interface IgnoreFile {
  folder: string;
  patterns: Ignore;
}

export function hasDataExtension(path: string): boolean {
  return EXTENSIONS.includes(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}

function isCandidate(path: string): boolean {
  if (LOCK_FILE.test(path)) return false;
  return hasDataExtension(path) || (languageOf(path) !== undefined && !/\.(d\.[cm]?ts|min\.js)$/.test(path));
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const text = readUtf8(join(folder, ".gitignore"));
  return typeof text === "string" ? [{ folder, patterns: ignore({ ignorecase: false }).add(text) }] : [];
}

/** The top of the git repository that holds a folder. Sandboxes leave empty `.git` folders behind, and those do not count. */
export function repositoryOf(folder: string): string | undefined {
  const isRepository = (git: string): boolean => existsSync(isFolder(git) ? join(git, "HEAD") : git);
  return [...upwardsFrom(folder)].find((candidate) => isRepository(join(candidate, ".git")));
}

/** The ignore files above a folder, from the top of its repository down. */
function ignoreFilesAbove(folder: string): IgnoreFile[] {
  const folders = [...upwardsFrom(folder)];
  const top = folders.indexOf(repositoryOf(folder) ?? folder);
  return folders
    .slice(1, top + 1)
    .reverse()
    .flatMap(ignoreFileIn);
}

/** The deepest ignore file that has a say decides. */
function isIgnored({ path, isFolder }: { path: string; isFolder: boolean }, files: readonly IgnoreFile[]): boolean {
  for (const { folder, patterns } of files.toReversed()) {
    const { ignored, unignored } = patterns.test(toSlashes(relative(folder, path)) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Whether a walk from `root` would come to a file or a folder, whatever its extension. */
function isReached(root: string, path: string, { isFolder }: { isFolder: boolean }): boolean {
  if (path === root) return true;
  const names = relative(root, path).split(/[\\/]/);
  if (!isWithin(root, path) || names.some((name) => SKIPPED_FOLDERS.has(name))) return false;
  const folders = [...upwardsFrom(dirname(path))].slice(0, names.length).reverse();
  return !isIgnored({ path, isFolder }, [...inheritedIgnores(root), ...folders.flatMap(ignoreFileIn)]);
}

/** Whether a walk from `root` would list this file. */
export function isDiscoverable(root: string, path: string): boolean {
  return isCandidate(path) && isReached(root, path, { isFolder: false });
}

/** The ignore files that apply to a folder. A folder that the user named is walked even if git ignores it. */
function inheritedIgnores(folder: string): IgnoreFile[] {
  const above = ignoreFilesAbove(folder);
  return isIgnored({ path: folder, isFolder: true }, above) ? [] : above;
}

export interface WalkOptions {
  /** Walk what `.gitignore` lists too. */
  everything?: boolean;
  /** Tells which other files to list too, by their names. */
  also?: (name: string) => boolean;
  /** Told of each folder that holds a file such as package.json. */
  onPackage?: (folder: string) => void;
  onUnreadable?: (folder: string, why: Unreadable) => void;
}

function isListed(name: string, { also }: WalkOptions): boolean {
  return isCandidate(name) || (also?.(name) ?? false);
}

function* walk(folder: string, above: readonly IgnoreFile[], options: WalkOptions): Generator<string> {
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    return options.onUnreadable?.(folder, unreadable(error));
  }
  if (options.onPackage && entries.some(({ name }) => isPackageFile(name))) options.onPackage(folder);
  const ignores =
    !options.everything && entries.some(({ name }) => name === ".gitignore")
      ? [...above, ...ignoreFileIn(folder)]
      : above;
  for (const entry of entries) {
    const path = join(folder, entry.name);
    // A link is not a directory here, so links to folders are never followed and cannot loop.
    if (!entry.isDirectory()) {
      if (isListed(entry.name, options) && !isIgnored({ path, isFolder: false }, ignores)) yield path;
    } else if (!SKIPPED_FOLDERS.has(entry.name) && !isIgnored({ path, isFolder: true }, ignores))
      yield* walk(path, ignores, options);
  }
}

/** The files under a folder that may be ours, in a stable order. */
export function discover(folder: string, options: WalkOptions = {}): Generator<string> {
  return walk(folder, options.everything ? [] : inheritedIgnores(folder), options);
}

/** The files at or under a path that a walk from `root` would list. */
export function* discoverAt(root: string, path: string, options: WalkOptions = {}): Generator<string> {
  if (isFolder(path)) {
    if (isReached(root, path, { isFolder: true })) yield* discover(path, options);
  } else if (isListed(basename(path), options) && existsSync(path) && isReached(root, path, { isFolder: false }))
    yield path;
}
