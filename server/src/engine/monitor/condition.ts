import { groupBy, unique } from "../base/collections";
import { type Overlap, overlapsOf } from "../base/glob-overlaps";
import { covers, DEFAULT_BUDGET, regionsOf } from "../base/glob-regions";
import type { JsonObject } from "../base/json";
import type { Place } from "../base/place";
import type { Arguments, NamedArgument } from "./arguments";
import { alphabetOf, type Dialect, inCaseOf } from "./dialect";
import { type ArgumentKind, namesOf } from "./items/item";
import { pointerOf } from "./items/pointer";

/** A `when`: one test for each argument that it names. An empty one always holds. */
export type Condition<At = Place> = readonly ArgumentTest<At>[];

export interface ArgumentTest<At = Place> extends NamedArgument<At> {
  /** Each item of the argument must match one of them. */
  globs: string[];
}

/** A condition that is unclear counts both ways: its entry applies, and so does the next. */
export type Outcome = "holds" | "fails" | "unclear";

/** Among the globs of a test, this one only asks that the argument be present. */
export const PRESENT = "*";

function outcomeOfTest({ pointer, globs }: ArgumentTest<unknown>, args: Arguments): Outcome {
  const argument = args.read(pointer);
  if (globs.includes(PRESENT)) return argument.present ? "holds" : "fails";
  const names = namesOf(argument.items);
  if (names.length < argument.items.length) return "unclear";
  const matching = names.filter((name) => globs.some((glob) => args.matches(argument, glob, name)));
  if (matching.length === 0) return "fails";
  if (matching.length === names.length) return "holds";
  argument.doubt ??= "only some of its items match a condition";
  return "unclear";
}

export function evaluate(condition: Condition<unknown>, args: Arguments): Outcome {
  const outcomes = condition.map((test) => outcomeOfTest(test, args));
  return outcomes.includes("fails") ? "fails" : outcomes.includes("unclear") ? "unclear" : "holds";
}

export function globsFor(condition: Condition<unknown>, argument: string): string[] | undefined {
  return condition.find(({ pointer }) => pointer === pointerOf(argument))?.globs;
}

/** How a policy reads one argument. */
export interface Reading {
  dialect: Dialect;
  kind?: ArgumentKind;
}

/** A glob as it is matched against the names of items. A command keeps its case. */
export function asMatched(glob: string, { dialect, kind }: Reading): string {
  return kind === "command" ? glob : inCaseOf(dialect, glob);
}

/** Whether `outer` holds for every call for which `inner` does. Answers no if that is too costly to decide. */
export function coversCondition(
  outer: Condition<unknown>,
  inner: Condition<unknown>,
  readingOf: (pointer: string) => Reading,
): boolean {
  return outer.every(({ pointer, globs: wider }) => {
    const matched = (globs: string[]): string[] => globs.map((glob) => asMatched(glob, readingOf(pointer)));
    const isWithin = ({ globs }: ArgumentTest<unknown>): boolean =>
      wider.includes(PRESENT) || (!globs.includes(PRESENT) && covers(matched(wider), matched(globs)).answer === "yes");
    return inner.some((test) => test.pointer === pointer && isWithin(test));
  });
}

/** Every name of an item of a kind matches one of these globs, and is made of these characters. */
const NAMES: Record<ArgumentKind, { within: string[]; alphabet: string }> = {
  path: { within: ["./", "./[!/]*", "~/", "~/[!/]*", "/", "/[!/]*", "[a-z]:/*"], alphabet: "[!A-Z*?\\]" },
  url: { within: ["*"], alphabet: "[!A-Z/@?# \\]" },
  address: { within: ["?*@?*"], alphabet: '[!A-Z ,;<>"]' },
  command: { within: ["*"], alphabet: "?" },
};

/** The search gets this many more steps for each glob, so that a long list of plain globs never exhausts it. */
const STEPS_PER_GLOB = 5000;
/**
 * Each glob with a star in its middle doubles the time of the exact search. Past this many, an approximate one is used.
 */
const MOST_TANGLED = 4;

type Classes = Overlap[] | "undecided";

/** `diff` and `guard suggest` map many versions of a policy, and would split the preset's long lists again for each. */
const knownClasses = new Map<string, Classes>();
const MOST_KNOWN = 256;

/**
 * Splits all the names that an item can have by which of the lists of globs they match. For each part, it gives the
 * indexes of those lists, and one name as a witness. The globs must be `asMatched`.
 */
export function classesOfNames(lists: readonly (readonly string[])[], reading: Reading): Classes {
  const key = JSON.stringify([lists, reading]);
  const classes = knownClasses.get(key) ?? splitNames(lists, reading);
  if (knownClasses.size >= MOST_KNOWN) knownClasses.clear();
  knownClasses.set(key, classes);
  return classes === "undecided" ? classes : [...classes];
}

function splitNames(lists: readonly (readonly string[])[], { dialect, kind }: Reading): Classes {
  const globs = lists.flat();
  if (kind === "path" && globs.filter((glob) => /.\*+[^*]/.test(glob)).length > MOST_TANGLED) {
    const drives = globs.flatMap((glob) => /^[a-z]:\//.exec(glob)?.[0] ?? []);
    return overlapsOf(lists, ["./*", "~/*", "/*", ...unique(["c:/", ...drives]).map((drive) => `${drive}*`)]);
  }
  const uses = groupBy(
    lists.flatMap((globs, list) => globs.map((glob) => ({ glob, list }))),
    ({ glob }) => glob,
  );
  const listsWith = (glob: string): number[] => (uses.get(glob) ?? []).map(({ list }) => list);
  const regions = regionsOf([...uses.keys()], {
    ...(kind ? NAMES[kind] : { alphabet: alphabetOf(dialect) }),
    familyOf: (glob) => listsWith(glob).join(),
    budget: DEFAULT_BUDGET + STEPS_PER_GLOB * uses.size,
  });
  if (regions === "undecided") return regions;
  return regions.map(({ globs, witness }) => ({ lists: unique(globs.flatMap(listsWith)), witness }));
}

export function asWritten(condition: Condition<unknown>): JsonObject {
  return Object.fromEntries(
    condition.map(({ argument, globs }) => [argument, globs.length > 1 ? globs : (globs[0] ?? [])]),
  );
}
