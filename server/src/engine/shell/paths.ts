import { escapeGlob } from "../base/glob";
import { ANYTHING, type FileSet } from "./action";
import type { Value } from "./value";

/** Paths as a POSIX shell writes them, on any system. */

const DRIVE = /^[a-z]:(?=\/|$)/i;

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || DRIVE.test(path);
}

export function withSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}

/** Resolves `.`, `..` and doubled slashes in an absolute path. */
export function tidy(path: string): string {
  const drive = DRIVE.exec(path)?.[0] ?? "";
  const names: string[] = [];
  for (const name of path.slice(drive.length).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return `${drive}/${names.join("/")}`;
}

export function lastName(path: string): string {
  return path.split("/").findLast((name) => name !== "") ?? "";
}

export function parentOf(path: string): string {
  const parent = path.slice(0, Math.max(path.lastIndexOf(lastName(path)) - 1, 0));
  return parent || (path.startsWith("/") ? "/" : ".");
}

/** Whether a tidy path is a folder, or lies under it. */
export function isUnder(folder: string, path: string): boolean {
  return `${path}/`.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/**
 * Makes a path absolute. `..` is kept, since a link before it decides where it leads. Even a quoted `~` is expanded, as
 * many programs do.
 */
export function absolute(path: string, folder: string | undefined, home: string): string | undefined {
  const [tilde, user] = /^~([\w.-]*)(?=\/|$)/.exec(path) ?? [];
  if (tilde !== undefined) {
    const isOwn = !user || user === lastName(home);
    return (isOwn ? home : user === "root" ? "/root" : `${parentOf(home)}/${user}`) + path.slice(tilde.length);
  }
  // Git Bash writes C:/Users as /c/Users.
  if (DRIVE.test(home) && /^\/[a-z](\/|$)/i.test(path)) return `${path.charAt(1)}:${path.slice(2) || "/"}`;
  if (isAbsolute(path)) return path;
  return folder === undefined || /^~[+-]/.test(path) ? undefined : `${folder.replace(/\/$/, "")}/${path}`;
}

/** The files that a value names. Returns nothing if that cannot be worked out. */
export function filesOf(
  { text, isKnown, pattern }: Value,
  folder: string | undefined,
  home: string,
): FileSet | undefined {
  if (!isKnown) return undefined;
  // A quoted wildcard counts as a pattern too, since the program may expand it.
  const named = pattern ?? (/[*?]/.test(text) ? { glob: text, of: "program" as const, skips: undefined } : undefined);
  const path = named
    ? absolute(named.glob, folder && escapeGlob(folder), escapeGlob(home))
    : absolute(text, folder, home);
  return path === undefined ? undefined : { path, pattern: named?.of, skips: named?.skips };
}

/** A pattern as the name of one path, with a stand-in for each wildcard. */
export function withoutWildcards(pattern: string): string {
  return pattern.replace(/\[.*?\]|[*?]+/g, ANYTHING);
}

/** The files that a search of `files` picks with a glob. */
export function narrowed(files: FileSet, glob: string): FileSet {
  const folder = files.pattern ? files.path : escapeGlob(files.path);
  return { ...files, path: `${folder}/**/${glob.replace(/^(\.?\/|\*\*\/)+/, "")}`, pattern: "program", isTree: false };
}
