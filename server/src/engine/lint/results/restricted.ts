import { unique } from "../../base/collections";
import { asList, type Json } from "../../base/json";
import containers from "../../knowledge/containers-of-data.json";
import type { RestrictedKind } from "../../mcp/definitions/restricted-kinds";
import { ITEMS } from "../../source/paths/collections";
import { memberName, visibilityIn } from "../../source/paths/names";
import { factsIn, type Meaning } from "../../source/program/conditions";
import { laxResultIn, type LaxResult, type Scenario } from "../../source/results/scenarios";
import { claimsIn, type Way } from "../../source/results/summary";
import type { Handler } from "./in-source";

/** Checks what label a handler gives a public container that holds a restricted item, such as a draft release. */

export interface Exposure extends LaxResult {
  /**
   * How the label fails: it "ignores" the kind, or tests for it and "misses" it, or notices it only if "every" item is of
   * that kind.
   */
  flaw: "ignores" | "misses" | "every";
}

type Members = Map<string, Json>;

const membersOf = (object: Record<string, Json> = {}): Members =>
  new Map(Object.entries(object).map(([key, value]) => [memberName(key), value]));

/**
 * Sample items of a restricted kind, each as the members that mark it. If the kind says that some values are `enough`, only
 * those are tried.
 */
function specimensOf({ has = {}, enough = [], marked_by = [] }: RestrictedKind): Members[] {
  const tests = new Map([...membersOf(has), ...enough.flatMap((test) => [...membersOf(test)])]);
  const [main] = membersOf(has).keys();
  const marks = marked_by.map((key): [string, Json] => [memberName(key), /public/i.test(key) ? false : true]);
  const shared = [...[...tests].map(([key, values]): [string, Json] => [key, [values].flat()[0] ?? null]), ...marks];
  const values = main === undefined ? [] : asList(tests.get(main));
  return main === undefined || values.length < 2
    ? [new Map(shared)]
    : values.map((value) => new Map([...shared, [main, value]]));
}

/** A scenario in which the items numbered in `restricted` are of the kind, and all others are ordinary. */
function scenarioOf(
  { public_when, signs = [] }: RestrictedKind,
  specimen: Members,
  restricted: readonly number[],
): Scenario {
  const ordinary = membersOf(public_when);
  const level = [...specimen].find(([key]) => visibilityIn(key))?.[1];
  const values = ({ role, name, equals, item, noun = "" }: Meaning): boolean | undefined => {
    const isRestricted = item === undefined || restricted.includes(item);
    if (role === "argument") return ordinary.has(memberName(name)) ? false : undefined;
    if (role === "private" || role === "internal") {
      // A private channel or event is itself the restricted item, and not a container of items.
      const isItem = level !== undefined && isRestricted && !containers.neverReturnedItems.includes(noun);
      return isItem && (role === "private" || level === "confidential");
    }
    const held = role === "member" ? specimen.get(name) : undefined;
    if (held === undefined) return undefined;
    if (isRestricted) return equals === undefined ? Boolean(held) : equals === held;
    return equals === undefined ? held !== true : equals === ordinary.get(name);
  };
  // Other members that identify the kind, such as `prerelease`, do not affect who may read it, so each of their values is
  // tried.
  const idle = new Set(signs.flatMap(Object.keys).map(memberName));
  return { values, tries: ({ meaning }) => meaning.role === "member" && idle.has(meaning.name) };
}

/** True if the handler asks its service only for what is public, as with `state: "published"`. */
function asksOnlyForPublic({ requested }: Way, { has, public_when }: RestrictedKind): boolean {
  const wanted = membersOf(public_when);
  const unwanted = membersOf(has);
  return requested.some(([key, value]) => {
    const name = memberName(key);
    return wanted.get(name) === value || (unwanted.get(name) === true && String(value) === "false");
  });
}

export function exposureOf({ ways: all, name, of }: Handler, kind: RestrictedKind): Exposure | undefined {
  const isAlwaysGiven = (key: string): boolean => asList(of?.tool.inputSchema.get("required").value).includes(key);
  if (Object.entries(kind.public_when ?? {}).some(([key, value]) => value === "*" && isAlwaysGiven(key)))
    return undefined;
  const ways = all.filter((way) => !asksOnlyForPublic(way, kind));
  const claims = claimsIn(ways, "private");
  for (const specimen of specimensOf(kind)) {
    const isMarker = ({ role, name: member }: Meaning): boolean =>
      role === "member" ? specimen.has(member) : role === "private" && [...specimen.keys()].some(visibilityIn);
    const tests = factsIn(claims.lax)
      .map(({ meaning }) => meaning)
      .filter(isMarker);
    const exposed = (restricted: readonly number[]): LaxResult | undefined =>
      laxResultIn(ways, "private", scenarioOf(kind, specimen, restricted), claims);
    const whole = exposed(ITEMS);
    if (whole) return { ...whole, flaw: tests.length > 0 ? "misses" : "ignores" };
    // A tool that gets one item may take it from a list. Then only the items that its code tests are tried.
    const items = /list|search/i.test(name) ? ITEMS : unique(tests.flatMap(({ item }) => item ?? []));
    const [mixed] = tests.some(({ item }) => item !== undefined) ? items.flatMap((item) => exposed([item]) ?? []) : [];
    if (mixed) return { ...mixed, flaw: "every" };
  }
  return undefined;
}
