import { readFileSync, type Stats, statSync } from "node:fs";
import type { Unreadable } from "../engine/files";
import { messageOf } from "../engine/wording";

const LARGEST_FILE_MB = 100;
const UTF_8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

const MISSING: Unreadable = { problem: "does not exist", missing: true };
const PROBLEMS: Record<string, Unreadable> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: { problem: "cannot be read: permission is denied" },
  ELOOP: { problem: "is a loop of symbolic links" },
  ERR_ENCODING_INVALID_ENCODED_DATA: { problem: "is not UTF-8 text; save it as UTF-8" },
};

export function unreadable(error: unknown): Unreadable {
  return PROBLEMS[(error as NodeJS.ErrnoException).code ?? ""] ?? { problem: `cannot be read: ${messageOf(error)}` };
}

export function inspect(path: string): Stats | Unreadable {
  try {
    // Most look-ups are for a configuration that is not there, and throwing is slow.
    return statSync(path, { throwIfNoEntry: false }) ?? MISSING;
  } catch (error) {
    return unreadable(error);
  }
}

export function isFolder(path: string): boolean {
  const stats = inspect(path);
  return !("problem" in stats) && stats.isDirectory();
}

/** Reads regular files only: a device or a pipe could block for ever. */
export function readText(path: string, stats = inspect(path)): string | Unreadable {
  if ("problem" in stats) return stats;
  if (!stats.isFile()) return { problem: stats.isDirectory() ? "is a folder, not a file" : "is not a regular file" };
  if (stats.size > LARGEST_FILE_MB * 2 ** 20) return { problem: `is larger than ${LARGEST_FILE_MB} MB` };
  try {
    return UTF_8.decode(readFileSync(path));
  } catch (error) {
    return unreadable(error);
  }
}
