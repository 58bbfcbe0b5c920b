import { matchesGlob } from "../base/glob";
import type { FileSet } from "../shell/action";
import { tidy } from "../shell/paths";
import { ANY_FOLDERS, matchesName, partsOfFiles, plainExampleOf } from "../shell/patterns";
import type { Disk, FolderEntry } from "./disk";

/** Walks the files that a pattern or a folder stands for, as the command would. */

/** The walk ends after this many names, so that a hook stays quick in any project. */
const MOST_LISTED = 50_000;
/** Loading git's ignore rules costs more than listing this many names, so a shorter walk enters ignored folders too. */
const LISTED_BEFORE_PRUNING = 2000;
/** Other people's code and build output hold test keys by the dozen, and none of the user's. */
const UNSEARCHED = /^(\.git|node_modules|\.?venv|vendor|target|__pycache__|\.next)$/;
/** A wildcard, but not the `[[]` that stands for a plain bracket. */
const WILDCARD = /[*?]|\[[^[]/;

export interface Found {
  paths: string[];
  /** False if the walk gave up, so that there may be more. */
  isWhole: boolean;
}

function isSkipped({ name, isFolder }: FolderEntry, part: string, { skips, excludes }: FileSet): boolean {
  if (skips?.includes("hidden") && name.startsWith(".") && !part.startsWith(".")) return true;
  return excludes?.[isFolder ? "folders" : "files"].some((glob) => matchesGlob(glob, name)) ?? false;
}

/** The first `most` of the files that `isWanted` picks. */
export function findOnDisk(files: FileSet, disk: Disk, isWanted: (path: string) => boolean, most: number): Found {
  const [first = "", ...parts] = partsOfFiles({ ...files, path: tidy(files.path) });
  const isIgnored = (path: string): boolean => files.skips?.includes("ignored") === true && disk.isIgnored(path);
  const paths: string[] = [];
  /** Each path has matched the parts before `at`. */
  const pending = [{ path: first, at: 0 }];
  let listed = 0;

  function enter(folder: string, part: string, at: number): void {
    const isLast = at === parts.length - 1;
    if (part === ANY_FOLDERS && !isLast) pending.push({ path: folder, at: at + 1 });
    for (const entry of disk.list(`${folder}/`)) {
      listed++;
      if (isSkipped(entry, part, files)) continue;
      const path = `${folder}/${entry.name}`;
      if (part !== ANY_FOLDERS) {
        // A file has no contents to walk into, so it skips the final `**` that stands for a folder's contents.
        const isWholeTree = files.isTree && at === parts.length - 2 && !entry.isFolder;
        if (matchesName(part, entry.name, files.pattern))
          pending.push({ path, at: isWholeTree ? parts.length : at + 1 });
      } else if (!entry.isFolder) {
        if (isLast) pending.push({ path, at: at + 1 });
      } else if (!UNSEARCHED.test(entry.name) && !(listed > LISTED_BEFORE_PRUNING && isIgnored(`${path}/`)))
        pending.push({ path, at });
    }
  }

  let isWhole = true;
  for (const { path, at } of pending) {
    const part = parts[at];
    if (part === undefined) {
      if (isWanted(path) && disk.exists(path) && !isIgnored(path)) paths.push(path);
      if (paths.length === most) break;
    } else if (!WILDCARD.test(part)) pending.push({ path: `${path}/${plainExampleOf(part)}`, at: at + 1 });
    else if (listed < MOST_LISTED) enter(path, part, at);
    else isWhole = false;
  }
  return { paths, isWhole };
}
