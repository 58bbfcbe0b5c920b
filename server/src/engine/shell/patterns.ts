import { matchesGlob } from "../base/glob";
import { ANYTHING, type FileSet } from "./action";

/**
 * A policy judges names, and a pattern has none. So a pattern is judged by examples: one plain name that it matches, and
 * one for each of the policy's globs that it aims at. `.en*` aims at `.env`. `*.json` does not aim at `credentials.json`,
 * although it would match it.
 */

export const ANY_FOLDERS = "**";
const WILDCARD = /\[(?:!|(?!!))[^][^\]]*\]|\*+|\?/g;
const ESCAPED = /^\[([*?[])\]$/;
/**
 * The search for an example takes time that grows with the square of a path's depth, so a deeper path loses its middle.
 */
const MOST_NAMES = 64;

const hasWildcard = (name: string): boolean => /[*?[]/.test(name);

function filledWith(filler: string, glob: string): string {
  return glob.replace(
    WILDCARD,
    (wildcard) => ESCAPED.exec(wildcard)?.[1] ?? (wildcard.startsWith("*") ? filler : ANYTHING),
  );
}

/** A name that a pattern matches, and that no policy is likely to single out. */
export function plainExampleOf(pattern: string): string {
  return filledWith(ANYTHING, pattern.replaceAll(`/${ANY_FOLDERS}/`, "/"));
}

/** Whether one part of a pattern matches one name. */
export function matchesName(part: string, name: string, of: FileSet["pattern"]): boolean {
  const skipsDots = of === "shell" && !/^[.[]/.test(part);
  return !(skipsDots && name.startsWith(".")) && matchesGlob(part, name);
}

/**
 * Whether a pattern is meant for a name: it starts with a dot, or it spells out at least half of the name. An extension
 * that both have does not count, so `*.json` is not meant for `credentials.json`.
 */
function aimsAt(part: string, name: string): boolean {
  if (/^\[?\./.test(part)) return true;
  const extension = /(?<=[^\u2026])\.\w+$/.exec(name)?.[0] ?? "";
  const shared = part.endsWith(extension) ? extension.length : 0;
  const spelt = part.replace(/\[([^!])[^\]]*\]/g, "$1").replace(WILDCARD, "").length - shared;
  return 2 * spelt >= name.replaceAll(ANYTHING, "").length - shared && spelt > 0;
}

interface Search {
  of: FileSet["pattern"];
  /** Any name that the pattern matches will do, even one that it does not aim at. */
  isAimless: boolean;
}

/** A name that both a part of the pattern and a part of the glob match. */
function commonName(part: string, wanted: string, { of, isAimless }: Search): string | undefined {
  if (!hasWildcard(part)) return matchesGlob(wanted, part) ? part : undefined;
  const own = [filledWith(ANYTHING, part), filledWith("", part)].find(
    (name) =>
      name !== "" && matchesGlob(wanted, name) && (of !== "shell" || !name.startsWith(".") || part.startsWith(".")),
  );
  const samples = [filledWith("", wanted), filledWith(ANYTHING, wanted)];
  return own ?? samples.find((name) => name !== "" && matchesName(part, name, of) && (isAimless || aimsAt(part, name)));
}

function commonPath(parts: readonly string[], wanted: readonly string[], search: Search): string[] | undefined {
  const failed = new Set<number>();
  function from(at: number, wantedAt: number): string[] | undefined {
    const key = at * (wanted.length + 1) + wantedAt;
    if (failed.has(key)) return undefined;
    failed.add(key);
    const part = parts[at];
    const next = wanted[wantedAt];
    const before = (name: string | undefined, partsTaken: number, wantedTaken: number): string[] | undefined => {
      const rest = name === undefined ? undefined : from(at + partsTaken, wantedAt + wantedTaken);
      return rest && [name ?? "", ...rest];
    };
    if (part === undefined) return wanted.slice(wantedAt).every((each) => each === ANY_FOLDERS) ? [] : undefined;
    if (part === ANY_FOLDERS)
      return (
        from(at + 1, wantedAt) ??
        (next === ANY_FOLDERS
          ? from(at, wantedAt + 1)
          : next === undefined
            ? undefined
            : before(commonName("*", next, search), 0, 1))
      );
    if (next === ANY_FOLDERS) return from(at, wantedAt + 1) ?? before(filledWith(ANYTHING, part), 1, 0);
    return next === undefined ? undefined : before(commonName(part, next, search), 1, 1);
  }
  return from(0, 0);
}

/** Splits a policy's glob at its slashes. A policy's `*` crosses folders, so one at either end adds a `**` there. */
export function partsOfGlob(glob: string): string[] {
  const parts = glob.replace(/^\*\//, "").split("/");
  return [...(glob.startsWith("*") ? [ANY_FOLDERS] : []), ...parts, ...(glob.endsWith("*") ? [ANY_FOLDERS] : [])];
}

/** The parts of the pattern for some files. `path` is tidy, and in lower case. */
export function partsOfFiles({ path, pattern, isTree }: FileSet): string[] {
  const parts = (pattern ? path : path.replace(/[*?[]/g, "[$&]")).replace(/\/$/, "").split("/");
  const whole = isTree ? [...parts, ANY_FOLDERS] : parts;
  return whole.length > MOST_NAMES
    ? [...whole.slice(0, MOST_NAMES / 2), ANY_FOLDERS, ...whole.slice(-MOST_NAMES / 2)]
    : whole;
}

/** A path among the files of a pattern that a glob matches too, if the pattern aims at one. */
export function exampleOf(parts: readonly string[], glob: readonly string[], search: Search): string | undefined {
  return commonPath(parts, glob, search)?.join("/");
}
