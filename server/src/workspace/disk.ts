import { isUtf8 } from "node:buffer";
import { accessSync, closeSync, constants, openSync, readFileSync, readSync, type Stats, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { messageOf } from "../engine/base/wording";
import type { Unreadable } from "../engine/formats/files/files";
import { LARGEST_TEXT } from "../engine/syntax/document/syntax";

const HEAD_BYTES = 2 ** 16;
/** What the decoder puts in the place of bytes that are not text. */
const REPLACEMENT_CHARACTER = "\uFFFD";

const MISSING: Unreadable = { problem: "does not exist", missing: true };
const NOT_TEXT: Unreadable = { problem: "is not UTF-8 text; save it as UTF-8" };
const PROBLEMS: Record<string, Unreadable> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: { problem: "cannot be read: permission is denied" },
  ELOOP: { problem: "is a loop of symbolic links" },
};

/** Every file that this process has read, or has given to a server to read. The writer puts no output in their place. */
export const inputs = new Set<string>();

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

/** Checks the mode as well as access, because root can write to any file, and a rename can replace a read-only one. */
export function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return (statSync(path).mode & 0o222) === 0;
  } catch {
    return true;
  }
}

/** Reads regular files only: a device or a pipe could block for ever. */
export function readBytes(path: string, stats = inspect(path)): Buffer | Unreadable {
  if ("problem" in stats) return stats;
  if (!stats.isFile()) return { problem: stats.isDirectory() ? "is a folder, not a file" : "is not a regular file" };
  inputs.add(path);
  if (stats.size > LARGEST_TEXT) return { problem: "is too large" };
  try {
    return readFileSync(path);
  } catch (error) {
    return unreadable(error);
  }
}

/** Reads UTF-8, or UTF-16 with a byte order mark. The mark is no part of the text. */
export function readText(path: string, stats = inspect(path)): string | Unreadable {
  const bytes = readBytes(path, stats);
  if ("problem" in bytes) return bytes;
  const text = legacyHookDecode(bytes);
  return text.includes(REPLACEMENT_CHARACTER) && !isUtf8(bytes) ? NOT_TEXT : text;
}

/** For the files of git and of agent hosts. They read only UTF-8, and some stumble on a byte order mark, so it is kept. */
export function readUtf8(path: string): string | Unreadable {
  const bytes = readBytes(path);
  if ("problem" in bytes) return bytes;
  return isUtf8(bytes) ? bytes.toString() : NOT_TEXT;
}

/** The start of a file that cannot be read whole, which is enough to tell whether it is a Labelwright file. */
export function readHead(path: string): string | Unreadable {
  try {
    const file = openSync(path, "r");
    const head = Buffer.alloc(HEAD_BYTES);
    const length = readSync(file, head);
    closeSync(file);
    return legacyHookDecode(head.subarray(0, length));
  } catch (error) {
    return unreadable(error);
  }
}

/** As much of an unreadable file as can be made out, for telling whether it matters. It is never parsed. */
export function glanceAt(path: string): string | undefined {
  const bytes = readBytes(path);
  // Without its zeros, the ASCII in any wider encoding shows.
  return "problem" in bytes ? undefined : bytes.toString("latin1").replaceAll("\0", "");
}
