import { memoize, unique } from "../../base/collections";
import { and, type Fact, factsIn, type Meaning, NEVER } from "../../source/program/conditions";
import {
  ALL_PRIVATE,
  ALL_PUBLIC,
  argumentsAndItems,
  inScenario,
  laxResultIn,
  type LaxResult,
} from "../../source/results/scenarios";
import { claimsIn } from "../../source/results/summary";
import { containerOf } from "../../source/results/words";
import type { Handler } from "./in-source";

/** How a handler's label follows the visibility of repositories and the like. */
export interface Visibility {
  /** The handler's tests of visibility that affect the label. */
  tests: Meaning[];
  /** The items of a list that are tested. */
  items: number[];
  /** What the container is called, such as "repository". */
  noun: string;
  /** A result that is public although everything is private, and nothing fails. */
  laxIfPrivate?: LaxResult;
  /** True if some call's label is stricter when everything is public than when everything is private. */
  isInverted: boolean;
}

export const visibilityIn = memoize(({ ways }: Handler): Visibility => {
  const claims = claimsIn(ways, "private");
  const tests = factsIn(claims.lax).flatMap(({ meaning }) => (meaning.role === "private" ? [meaning] : []));
  // Try every state of the label's other conditions, except failures. No state excuses a label that is looser for a private
  // container than for a public one.
  const tries = ({ meaning }: Fact): boolean => meaning.role !== "failure";
  const strictIfPublic = tests.length > 0 ? inScenario(claims.strict, { values: ALL_PUBLIC, tries }) : NEVER;
  const inverted = laxResultIn(
    ways,
    "private",
    { values: ALL_PRIVATE, tries },
    { ...claims, lax: and(claims.lax, strictIfPublic) },
  );
  const laxIfPrivate =
    inverted ?? laxResultIn(ways, "private", { values: ALL_PRIVATE, tries: argumentsAndItems }, claims);
  return {
    tests,
    items: unique(tests.flatMap(({ item }) => item ?? [])),
    noun: tests[0] ? containerOf(tests.find(({ noun }) => noun) ?? tests[0]) : "repository",
    laxIfPrivate,
    isInverted: inverted !== undefined,
  };
});
