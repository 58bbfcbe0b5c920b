import isEqual from "fast-deep-equal";
import { unique } from "../../base/collections";
import type { Json } from "../../base/json";
import type { Place } from "../../base/place";
import type { Witness } from "./witness";

/**
 * "changed" is for a difference that a person has to judge, because it is neither provably looser nor provably tighter.
 */
export type Direction = "looser" | "changed" | "tighter";

export interface Difference {
  direction: Direction;
  /** A tool, a server, a setting or a session. */
  subject: string;
  /** A sentence about the subject. */
  text: string;
  /** The text before and after, where a reader has to compare them. */
  texts?: [string, string];
  /** A call that shows it. */
  witness?: Witness;
  /** It counts as looser only because the opposite could not be proved. */
  undecided?: true;
  at?: Place;
}

/** One property of a subject. Two versions of it are compared by `rank` first, and then by `exactly` and `guards`. */
export interface Fact {
  /** As it completes "It was …" and "It is now …". */
  says: string;
  /** Higher is stricter. */
  rank?: number;
  /**
   * True if `rank` also says how much the tool does. A rise is then looser too, because the tool does more than was
   * reviewed.
   */
  isPower?: boolean;
  /** Separate protections. At the same rank, losing one is looser and gaining one is tighter. */
  guards?: string[];
  /** A value with no order. At the same rank, any change to it may be looser, and so counts as looser. */
  exactly?: Json;
  at?: Place;
}

export type Facts = Record<string, Fact>;

function directionOf(before: Fact, after: Fact): Direction | undefined {
  const { rank: from = 0, guards: had = [] } = before;
  const { rank: to = 0, guards: has = [] } = after;
  if (to !== from) return to < from || before.isPower ? "looser" : "tighter";
  if (!isEqual(before.exactly, after.exactly) || had.some((guard) => !has.includes(guard))) return "looser";
  return has.some((guard) => !had.includes(guard)) ? "tighter" : undefined;
}

export function compareFacts(subject: string, before: Facts, after: Facts): Difference[] {
  return Object.entries(after).flatMap(([aspect, now]) => {
    const was = before[aspect];
    const direction = was && directionOf(was, now);
    if (!was || !direction) return [];
    const text =
      was.says === now.says
        ? `${aspect}: changed, in a way that may allow more.`
        : `${aspect}: ${now.says}; was ${was.says}.`;
    return [{ direction, subject, text, at: now.at?.exists === false ? undefined : now.at }];
  });
}

/** A fact that is one of two things. */
export function either(strict: boolean, ifStrict: string, otherwise: string, at?: Place): Fact {
  return { rank: Number(strict), says: strict ? ifStrict : otherwise, at };
}

export const DENIED: Fact = { rank: 1, says: "denied" };

export function allowedAt(at: Place | undefined): Fact {
  return { rank: 0, says: "allowed", at };
}

/** Compares the facts of every subject under two versions of something. */
export function compareAll<Version>(
  subjects: Iterable<string>,
  [before, after]: [Version, Version],
  factsOf: (version: Version, subject: string) => Facts,
): Difference[] {
  return unique(subjects).flatMap((subject) =>
    compareFacts(subject, factsOf(before, subject), factsOf(after, subject)),
  );
}
