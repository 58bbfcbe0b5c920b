import type { Axis } from "../../monitor/claims";
import { tellsReaders } from "../paths/names";
import {
  and,
  type Condition,
  type Fact,
  factsIn,
  holds,
  type Meaning,
  NEVER,
  or,
  substitute,
  without,
} from "../program/conditions";
import { type Claims, claimsIn, type LabelSite, type Way, whenAllGoesWell } from "./summary";

/** Asks what a label comes to in a given state of the world. */

export interface Scenario {
  /** Gives a value to the facts about visibility and data that it fixes. */
  values(meaning: Meaning): boolean | undefined;
  /** Picks the facts for which one value that makes the label lax is enough. The label must be lax for every value of the other facts, with no call failing. */
  tries?(fact: Fact): boolean;
}

export function isAboutReaders({ meaning: { role, name } }: Fact): boolean {
  return role === "private" || role === "internal" || (role === "member" && tellsReaders(name));
}

/** The values for a world in which some containers are private, and the others public. */
export function privateWhere(isPrivate: (meaning: Meaning) => boolean): Scenario["values"] {
  return (meaning) =>
    meaning.role === "private" ? isPrivate(meaning) : meaning.role === "internal" ? false : undefined;
}

export const ALL_PUBLIC = privateWhere(() => false);
export const ALL_PRIVATE = privateWhere(() => true);

/** Puts a scenario into a condition. What is left depends only on the facts that the scenario tries. */
export function inScenario(condition: Condition, scenario: Scenario): Condition {
  return substitute(condition, (fact) => {
    const value = scenario.values(fact.meaning);
    if (value !== undefined) return value;
    return scenario.tries?.(fact) && fact.meaning.role !== "presence" ? undefined : (fact.meaning.usually ?? "either");
  });
}

/** Tries every choice of arguments, and every kind of item. Neither can stand in for a test of visibility. */
export const argumentsAndItems = ({ meaning: { role, name } }: Fact): boolean =>
  role === "argument" || (role !== "failure" && tellsReaders(name));

/** True if the result leaves out the items that a scenario is about, as a handler does that filters out drafts. */
function leavesOut({ filters }: Way, scenario: Scenario): boolean {
  const isAboutItem = ({ meaning }: Fact): boolean =>
    meaning.item !== undefined && scenario.values(meaning) !== undefined;
  return filters.some((isThere) => factsIn(isThere).some(isAboutItem) && inScenario(isThere, scenario) === NEVER);
}

export interface LaxResult {
  way: Way;
  site?: LabelSite;
  /** The values of the tried facts that lead to it. */
  when: Condition;
}

/**
 * Finds a result that is certainly public, or trusted, in a scenario. If anything that the scenario leaves open could make
 * the label strict, that may be the very check which is needed, and so nothing is found.
 */
export function laxResultIn(
  ways: readonly Way[],
  axis: Axis,
  scenario: Scenario,
  claims = claimsIn(ways, axis),
): LaxResult | undefined {
  const possible = inScenario(claims.lax, scenario);
  const when = possible && without(possible, inScenario(or(claims.strict, claims.unread), scenario));
  if (when === NEVER) return undefined;
  const isThen = (condition: Condition): boolean => and(inScenario(condition, scenario), when) !== NEVER;
  const way = ways.find((candidate) => isThen(candidate[axis].lax) && !leavesOut(candidate, scenario));
  return way && { way, when, site: way[axis].sites.find((lax) => isThen(lax.when))?.site };
}

/** Takes the look-ups of visibility on different paths for one, and likewise the tests of one member, such as `draft`. */
export class AlikeFacts {
  private readonly known = new Map<string, Fact>();

  /** `isAlike` chooses the facts that are told apart only by what they mean. */
  constructor(private readonly isAlike = isAboutReaders) {}

  in(condition: Condition): Condition {
    return substitute(condition, (fact) => {
      if (!this.isAlike(fact)) return undefined;
      const { role, name, equals, item } = fact.meaning;
      const key = JSON.stringify([role, name, equals, item]);
      if (!this.known.has(key)) this.known.set(key, fact);
      return holds(this.known.get(key) ?? fact);
    });
  }
}

/** Returns lax and strict claims without the facts that never tip the label from one to the other. `isKept` facts stay anyway. */
export function essentialOf(
  claims: Pick<Claims, "lax" | "strict">,
  isKept: (fact: Fact) => boolean = () => false,
): Pick<Claims, "lax" | "strict"> {
  let { lax, strict } = claims;
  // Most facts never change the label, so they are dropped in batches, and only a batch that matters is split.
  const drop = (facts: Fact[]): void => {
    const batch = new Set(facts);
    const project = (condition: Condition): Condition =>
      substitute(condition, (fact) => (batch.has(fact) ? "either" : undefined));
    const looseLax = project(lax);
    const looseStrict = project(strict);
    if (and(looseLax, looseStrict) === NEVER) {
      lax = looseLax;
      strict = looseStrict;
    } else if (facts.length > 1) {
      drop(facts.slice(0, facts.length >> 1));
      drop(facts.slice(facts.length >> 1));
    }
  };
  const facts = factsIn(lax, strict).filter((fact) => !isKept(fact));
  const isTelling = ({ meaning }: Fact): boolean => meaning.role === "private" || meaning.role === "member";
  drop(facts.filter((fact) => !isTelling(fact)));
  drop(facts.filter(isTelling));
  return { lax, strict };
}

/** Finds a private container's result that is public only because some call has failed, with the scenario that shows it. */
export function publicAfterFailure(ways: readonly Way[]): (LaxResult & { scenario: Scenario }) | undefined {
  const claims = claimsIn(ways, "private");
  const usuallyLax = whenAllGoesWell(claims.lax);
  if (!factsIn(claims.lax).some(({ meaning }) => meaning.role === "private")) return undefined;
  // A test that the label always makes cannot be its fallback for the failure, but one that it makes only after the failure may be.
  const usual = new Set(factsIn(usuallyLax));
  const scenario = {
    values: ALL_PRIVATE,
    tries: (fact: Fact) => fact.meaning.role === "failure" || usual.has(fact) || argumentsAndItems(fact),
  };
  const found = laxResultIn(ways, "private", scenario, { ...claims, lax: without(claims.lax, usuallyLax) });
  return found && { ...found, scenario };
}
