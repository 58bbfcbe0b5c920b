import { unique, uniqueBy } from "./collections";
import { count, series } from "./wording";

/**
 * What was left unread:
 * - `file`: a file that seems to hold tools, and that the user can make readable;
 * - `page`: the rest of a list that has a `nextCursor`;
 * - `language`: a server in a language that is not read;
 * - `link`: a symbolic link to a folder with tools, which is not followed;
 * - `tools`: code that may declare tools which only running it would show;
 * - `detail`: a part of a tool that was read, or a file that shows no sign of tools.
 */
export type UnreadKind = "file" | "page" | "language" | "link" | "tools" | "detail";

export interface Unread {
  kind: UnreadKind;
  path: string;
  /** From 1. */
  line?: number;
  /**
   * If there is a `line`, this is a whole clause. Otherwise it continues a sentence that starts with the file's name: "is
   * too large".
   */
  problem: string;
}

/** What a result about files leaves out. Every such result carries this, so that a partial answer is never taken for a whole one. */
export interface Coverage {
  unread: Unread[];
}

/** Whether an answer may lack whole tools because of this. */
export const mayHideTools = ({ kind }: Unread): boolean => kind !== "detail";

/**
 * Whether the user could get it read by mending or replacing a file. That is not so for values that only running the code
 * would give.
 */
export const isInputAtFault = ({ kind }: Unread): boolean => kind !== "detail" && kind !== "tools";

type Naming = (path: string) => string;

const placeOf = ({ path, line }: Unread, nameOf: Naming): string => nameOf(path) + (line ? `:${line}` : "");

export function describeUnread(unread: Unread, nameOf: Naming): string {
  return `${placeOf(unread, nameOf)}${unread.line ? ":" : ""} ${unread.problem}`;
}

/** The sentence that tells the user what a verdict does not cover. There is none if everything was read. */
export function caveatOf(unread: readonly Unread[], nameOf: Naming): string | undefined {
  const places = unique(unread.filter(mayHideTools).map((part) => placeOf(part, nameOf)));
  if (places.length > 0) return `Not read in full: ${series(places, "and", 4)}.`;
  return unread.length > 0 ? `${count(unread.length, "detail")} could not be read.` : undefined;
}

export function distinctUnread(unread: readonly Unread[]): Unread[] {
  return uniqueBy(unread, (part) => describeUnread(part, String));
}
