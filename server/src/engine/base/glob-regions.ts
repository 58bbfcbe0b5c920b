/**
 * Works out exactly which combinations of globs can match one string. Each combination is a region, and comes with a
 * witness: a string that lies in it.
 */

import { unique } from "./collections";
import { alwaysMatches, costOf, matchedIn, startOf, type State, step, withoutSettled } from "./glob-automaton";
import { inRanges, pointOf, type Range, rangesOf } from "./glob-tokens";
import { asList } from "./json";

export interface Region {
  /** The globs that match, in the order given and each once. No other glob matches. */
  globs: string[];
  witness: string;
}

export interface Limits {
  /** Only strings of these characters count. It is written as a glob's class, such as `[a-z0-9.-]` or `[!A-Z]`. */
  alphabet?: string;
  /** The steps of work after which the answer is "undecided". */
  budget?: number;
}

export type Coverage = { answer: "yes" } | { answer: "no"; witness: string } | { answer: "undecided" };

/**
 * The search needs a limit, because n globs like `*a*` have 2^n regions. A step is one look at one position in a glob. Plain
 * names, prefixes and suffixes cost only a few steps for each character.
 */
export const DEFAULT_BUDGET = 2_000_000;

/** Where any character would do, a witness takes the first of these that fits. */
const PREFERRED = Array.from("xyzabcdefghijklmnopqrstuvw1234567890-_.", pointOf);
const FIRST_VISIBLE = pointOf("!");

/**
 * A string, and the states that it leads to in two automata: that of the globs under study, and that of the globs which say
 * what strings count.
 */
interface Visit {
  text: string;
  state: State;
  scope: State;
}

function pick([low, high]: Range, taken: ReadonlySet<number>): number | undefined {
  const preferred = PREFERRED.find((point) => low <= point && point <= high && !taken.has(point));
  if (preferred !== undefined) return preferred;
  for (let point = Math.max(low, FIRST_VISIBLE); point <= high; point++) if (!taken.has(point)) return point;
  for (let point = Math.min(high, FIRST_VISIBLE); point >= low; point--) if (!taken.has(point)) return point;
  return undefined;
}

function awkwardness(point: number): number {
  const rank = PREFERRED.indexOf(point);
  if (rank >= 0) return rank;
  return point < FIRST_VISIBLE ? Number.MAX_SAFE_INTEGER - point : PREFERRED.length + point;
}

/** One sample for each group of characters that these positions treat alike, so that the search need not try every character. */
function distinctCharacters(positions: State, alphabet: Range[]): number[] {
  const named = new Set<number>();
  const ranges = [...alphabet];
  for (const { literals, classes } of positions) {
    for (const point of literals.keys()) named.add(point);
    for (const edge of classes.values()) for (const range of edge.ranges) ranges.push(range);
  }
  const cuts = unique(ranges.flatMap(([low, high]) => [low, high + 1])).sort((a, b) => a - b);
  const others = cuts.slice(1).flatMap((end, index) => pick([cuts[index] ?? 0, end - 1], named) ?? []);
  return [...others, ...named]
    .filter((point) => inRanges(alphabet, point))
    .sort((a, b) => awkwardness(a) - awkwardness(b));
}

/**
 * Whether adding this code point would complete a surrogate pair. The two would be read back as one character, so the string
 * would be a false witness.
 */
function wouldJoin(text: string, point: number): boolean {
  return point >= 0xdc00 && point <= 0xdfff && /[\ud800-\udbff]$/.test(text);
}

/**
 * Searches breadth first, and yields a shortest string in scope for each state. A state that `isSettled` is skipped, with
 * all that follows it.
 */
function* explore(
  start: Visit,
  { alphabet = "?", budget = DEFAULT_BUDGET }: Limits,
  isSettled?: (state: State) => boolean,
): Generator<Visit | "undecided"> {
  const ranges = rangesOf(alphabet);
  const visits = new Map<string, Visit>();
  const reach = (text: string, reached: State, scope: State): void => {
    const { state, key: own } = withoutSettled(reached);
    const key = `${own};${scope.map(({ id }) => id).join()}`;
    if (!visits.has(key)) visits.set(key, { text, state, scope });
  };
  reach(start.text, start.state, start.scope);
  for (const visit of visits.values()) {
    const { text, state, scope } = visit;
    if (isSettled?.(state)) continue;
    if (matchedIn(scope).length > 0) yield visit;
    const positions = [...state, ...scope];
    const cost = costOf(positions);
    for (const point of distinctCharacters(positions, ranges)) {
      budget -= cost;
      if (budget < 0 || wouldJoin(text, point)) {
        yield "undecided";
        return;
      }
      const inScope = step(scope, point);
      if (inScope.length > 0) reach(text + String.fromCodePoint(point), step(state, point), inScope);
    }
  }
}

/**
 * A witness that looks like a real value. The shortest one for `*@corp.example` is `@corp.example`, so `x@corp.example` is
 * tried first.
 */
function naturalWitness(
  found: Visit,
  start: Visit,
  models: string[],
  { alphabet = "?" }: Limits,
  regionOf = (state: State): string => matchedIn(state).join(),
): string {
  const ranges = rangesOf(alphabet);
  const filler = String.fromCodePoint(distinctCharacters([], ranges)[0] ?? 0);
  const region = regionOf(found.state);
  const fits = (text: string): boolean => {
    const points = Array.from(text, pointOf);
    return (
      points.every((point) => inRanges(ranges, point)) &&
      matchedIn(points.reduce(step, start.scope)).length > 0 &&
      regionOf(points.reduce(step, start.state)) === region
    );
  };
  const filled = models.filter((glob) => !glob.includes("[")).map((glob) => glob.replace(/\*+|\?/g, () => filler));
  return [...filled, ...(found.text === "" ? ["other"] : [])].find(fits) ?? found.text;
}

/** A comparison asks the same question for each tool that an entry matches, so the latest answers are kept. */
const answers = new Map<string, Region[] | "undecided">();
const MOST_ANSWERS = 200;

/** How many globs `naturalWitness` fills in for one region. Trying them all would take quadratic time. */
const MOST_MODELS = 3;

/**
 * The regions of some globs: each set of them that a string can match while it matches none of the others. The empty set is
 * a region too. With `within`, only strings that match one of those globs count. Globs that `familyOf` gives the same name
 * are not told apart, so a region may list only some of a family's matching globs.
 */
export function regionsOf(
  globs: readonly string[],
  options: Limits & { within?: string | string[]; familyOf?: (glob: string) => string } = {},
): Region[] | "undecided" {
  const distinct = unique(globs);
  const within = unique(asList(options.within ?? "*"));
  const names = distinct.map(options.familyOf ?? String);
  const numbers = new Map(names.map((name, index) => [name, index]));
  const families = names.map((name) => numbers.get(name) ?? 0);
  const question = JSON.stringify([distinct, families, within, options.alphabet, options.budget]);
  const answer = answers.get(question) ?? searchRegions(distinct, families, within, options);
  if (answers.size > MOST_ANSWERS) answers.clear();
  answers.set(question, answer);
  return answer === "undecided" ? answer : [...answer];
}

function searchRegions(
  distinct: string[],
  families: number[],
  within: string[],
  options: Limits,
): Region[] | "undecided" {
  const regionOf = (state: State): string =>
    unique(matchedIn(state).map((index) => families[index]))
      .sort()
      .join();
  const start = { text: "", state: startOf(distinct, families), scope: startOf(within) };
  const firstVisits = new Map<string, Visit>();
  for (const visit of explore(start, options)) {
    if (visit === "undecided") return visit;
    const key = regionOf(visit.state);
    if (!firstVisits.has(key)) firstVisits.set(key, visit);
  }
  return Array.from(firstVisits.values(), (visit) => {
    const matched = globsAt(visit.state, distinct);
    const models = [...matched.slice(0, MOST_MODELS), ...globsAt(visit.scope, within).slice(0, MOST_MODELS)];
    return { globs: matched, witness: naturalWitness(visit, start, models, options, regionOf) };
  });
}

function globsAt(state: State, globs: readonly string[]): string[] {
  return matchedIn(state).flatMap((index) => globs[index] ?? []);
}

/** Whether every string that matches one of `others` matches one of `globs`. If not, the witness is one that does not. */
export function covers(globs: readonly string[], others: readonly string[], limits: Limits = {}): Coverage {
  const listed = new Set(globs);
  const unlisted = unique(others).filter((glob) => !listed.has(glob));
  const start = { text: "", state: startOf([...listed]), scope: startOf(unlisted) };
  if (unlisted.length === 0) return { answer: "yes" };
  for (const visit of explore(start, limits, alwaysMatches)) {
    if (visit === "undecided") return { answer: visit };
    if (matchedIn(visit.state).length > 0) continue;
    const models = globsAt(visit.scope, unlisted).slice(0, MOST_MODELS);
    return { answer: "no", witness: naturalWitness(visit, start, models, limits) };
  }
  return { answer: "yes" };
}
