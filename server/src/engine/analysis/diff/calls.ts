import { unique } from "../../base/collections";
import { type JsonObject, parsePointer, valueAt } from "../../base/json";
import type { Place } from "../../base/place";
import { quote, series } from "../../base/wording";
import { nameOfArgument } from "../../monitor/arguments";
import { pointersIn } from "../../monitor/template";
import { isSameReading, spellingsOf } from "../calls/atoms";
import { KIND_SAMPLES, OUTSIDER, withValue } from "../calls/sample";
import { ALWAYS, type Box, type Choice, NEVER } from "../calls/search";
import { CallSpace, type Side } from "../calls/space";
import type { Governing, ToolView } from "../calls/tool-view";
import type { Aspect, Demand, Pair } from "./aspect";
import { aspectsOf, forbidden } from "./aspects";
import { type Patterns, patternsLacking } from "./patterns";
import { confirm, type Trial, type Witness } from "./witness";

/** Finds the calls to one tool in which a policy drops a demand of another. */

export interface Lapse {
  aspect: Aspect;
  /** What each policy makes of the call, and where. Absent if the search gave up. */
  sides?: Record<keyof Pair, { says: string; at?: Place }>;
  /** The globs or conditions that the strict policy has and the lax one lacks, if their removal is the cause. */
  patterns?: Patterns;
  witness?: Witness;
  /** Why there is no witness, as a clause. */
  doubt?: string;
}

/** More lapses than this for one tool and aspect would not help a reviewer. */
const MOST_LAPSES = 10;
/** How many calls are tried for a witness, and in how many spellings. */
const MOST_CALLS = 3;
const SPELLINGS = [0, 1, 2, 3];

const withoutPlaces = (key: string, value: unknown): unknown =>
  key === "at" && typeof value === "object" && value && "line" in value ? undefined : value;

/** Whether two values of compiled policies say the same, wherever they are written. */
export function saysTheSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one, withoutPlaces) === JSON.stringify(other, withoutPlaces);
}

function rulesOf(aspect: Aspect, view: ToolView): { entry: Governing; demands: Demand[] }[] {
  return view.governing(aspect.field).map((entry) => ({ entry, demands: aspect.demandsOf(entry, view) }));
}

function pointersOf({ entry, demands }: ReturnType<typeof rulesOf>[number]): string[] {
  const named = [...(entry?.when ?? []), ...demands.flatMap(({ when = [], vouchers = [] }) => [...when, ...vouchers])];
  return [...named.map(({ pointer }) => pointer), ...filledBy(entry)];
}

/** The arguments whose values an entry passes on, into a resource or an audience. */
function filledBy(entry: Governing): string[] {
  const { returns, sends, carries } = entry ?? {};
  const templates = [
    returns?.resource,
    ...(returns?.private_when ?? []).map(({ resource }) => resource),
    sends?.resource,
    carries,
  ];
  return [
    ...templates.flatMap((template) => pointersIn(template?.value ?? "")),
    ...(sends?.recipients ?? []).map(({ pointer }) => pointer),
  ];
}

/** The same call with one of these arguments alone, left out, or written another way. */
function* variationsOf(args: JsonObject, pointers: string[], { lax }: Pair): Generator<JsonObject> {
  const { dialect } = lax.policy;
  const none = pointers.reduce((rest, pointer) => withValue(rest, pointer, undefined, dialect), args);
  for (const pointer of pointers) {
    const reading = lax.readingOf(pointer);
    const given = valueAt(args, parsePointer(pointer));
    const value = typeof given === "string" ? given : (KIND_SAMPLES[reading.kind ?? "address"] ?? "example");
    for (const spelling of [`other-${OUTSIDER}`, ...spellingsOf(value, reading), undefined])
      yield withValue(args, pointer, spelling, dialect);
    yield withValue(none, pointer, value, dialect);
  }
}

function lapsesIn(aspect: Aspect, pair: Pair): Lapse[] {
  const { strict, lax } = pair;
  const wanted = rulesOf(aspect, strict);
  const held = rulesOf(aspect, lax);
  const reread = unique([...wanted, ...held].flatMap(pointersOf)).filter(
    (pointer) => !isSameReading(strict.readingOf(pointer), lax.readingOf(pointer)),
  );
  const [before, after] = [wanted, held].map((rules) =>
    rules.map(({ entry, demands }) => [entry?.when ?? [], demands]),
  );
  if (wanted.every(({ demands }) => demands.length === 0)) return [];
  if (strict.policy.dialect === lax.policy.dialect && reread.length === 0 && saysTheSame(before, after)) return [];

  const bans = rulesOf(forbidden, lax);
  const all = [...wanted, ...held, ...bans];
  const demands = all.flatMap((rule) => rule.demands);
  const space = new CallSpace(lax, strict, {
    conditions: [...all.map(({ entry }) => entry?.when ?? []), ...demands.map(({ when = [] }) => when)],
    vouchers: demands.flatMap(({ vouchers = [] }) => vouchers),
    given: aspect.field === "carries" ? demands.flatMap(({ pointers = [] }) => pointers) : [],
  });
  const names = (pointers: string[]): string => series(pointers.map((pointer) => quote(nameOfArgument(pointer))));
  if (space.undecided.length > 0)
    return [{ aspect, doubt: `the globs over ${names(space.undecided)} overlap in too many ways` }];

  const listOf = (rules: typeof all, side: Side): ReturnType<CallSpace["listOf"]> =>
    space.listOf(
      rules.map(({ entry }) => entry),
      side,
    );
  const wantedList = listOf(wanted, "other");
  const heldList = listOf(held, "own");
  const banList = listOf(bans, "own");
  const liftedIn = ({ when = [], vouchers = [] }: Demand, side: Side): Box[] => [
    ...space.testOf(when, side).fails,
    ...space.meeting(vouchers, side),
  ];

  function witnessFor(choice: Choice, demand: Demand, entry: Governing, taken: Governing): Witness | undefined {
    const examples = (reread.length > 0 ? SPELLINGS : [0]).map((spelling) => space.exampleOf(choice, { spelling }));
    const varied = examples.slice(0, 1).flatMap((example) =>
      Array.from(variationsOf(example.args, unique([entry, taken].flatMap(filledBy)), pair), (args): Trial => ({
        ...example,
        args,
      })),
    );
    for (const example of [...examples, ...varied])
      for (const trial of aspect.trialsOf?.(example, demand, taken, pair) ?? [example]) {
        const witness = confirm(aspect.measure, lax.ref, trial, [strict.policy, lax.policy]);
        if (witness) return witness;
      }
    return undefined;
  }

  const demanding = held.flatMap((rule) => (rule.entry && rule.demands.length > 0 ? [rule.entry] : []));

  function lapseOf(index: number, entry: Governing, demand: Demand): Lapse | undefined {
    const covering = (position: number): Box[][] =>
      (held[position]?.demands ?? [])
        .filter((other) => aspect.covers(other, demand, pair))
        .map((other) => liftedIn(other, "own"));
    const side = (taken: Governing, view: ToolView): { says: string; at?: Place } => ({
      says: aspect.says(taken, view, view === lax),
      at: aspect.placeOf?.(taken, view) ?? taken?.[aspect.field]?.at,
    });
    let lapse: Lapse | undefined;
    let tries = 0;
    for (const choice of space.search({
      takes: { list: wantedList, index, unless: liftedIn(demand, "other") },
      // A call that the lax policy forbids is no lapse, whatever other demands it escapes.
      avoids: [
        { list: heldList, unwanted: covering },
        { list: banList, unwanted: (position) => (bans[position]?.demands.length ? ALWAYS : NEVER) },
      ],
    })) {
      if (choice === "undecided") return lapse ?? { aspect, doubt: "its conditions combine in too many ways" };
      const taken = held[heldList.takenBy(choice)[0] ?? 0]?.entry;
      const sides = { strict: side(entry, strict), lax: side(taken, lax) };
      // If the call takes an entry that only the lax policy has, that new entry is the cause, and no removed pattern
      // should be blamed.
      const isDropped = !taken || wanted.some((rule) => saysTheSame(rule.entry, taken));
      const patterns = entry && isDropped ? patternsLacking(entry, demanding, strict) : undefined;
      const witness = witnessFor(choice, demand, entry, taken);
      if (witness) return { aspect, sides, patterns, witness };
      const doubt =
        reread.length > 0
          ? `the two policies read ${names(reread)} differently`
          : "no call was found that shows it, but it cannot be ruled out";
      lapse ??= { aspect, sides, patterns, doubt };
      if (++tries === MOST_CALLS) break;
    }
    return lapse;
  }

  const lapses: Lapse[] = [];
  for (const [index, { entry, demands: made }] of wanted.entries())
    for (const demand of made) {
      const lapse = lapseOf(index, entry, demand);
      if (lapse && lapses.push(lapse) === MOST_LAPSES) return lapses;
    }
  return lapses;
}

export function lapsesOf(pair: Pair): Lapse[] {
  return aspectsOf(pair)
    .filter((aspect) => !aspect.isMoot?.(pair))
    .flatMap((aspect) => lapsesIn(aspect, pair).filter(({ witness }) => witness ?? !aspect.isNote));
}
