/**
 * Matches many globs at once, as one automaton that reads a string a character at a time. Globs that begin alike share
 * positions, so a step through a thousand globs like `*@d17.example` looks at only a few.
 */

import { inRanges, type Range, type Token, tokensOf } from "./glob-tokens";

export interface Position {
  id: number;
  /** The indexes of the globs that end here. */
  ends: number[];
  /**
   * A family is a group of globs that the caller does not tell apart. This is the family of the globs that pass through
   * here, or `SHARED` if there are several.
   */
  family?: number;
  /** Whether this is a `*`, where the automaton stays whatever character it reads. */
  loops: boolean;
  star?: Position;
  literals: Map<number, Position>;
  /** The character classes that can come next, keyed by the text of their ranges. */
  classes: Map<string, { ranges: Range[]; next: Position }>;
}

/** The positions that some string leads to, ordered by `id`. */
export type State = readonly Position[];

const SHARED = -1;

/** The state that holds these positions. It also holds any `*` that comes next, because a `*` may match nothing. */
function stateOf(positions: Position[]): State {
  const all = new Set(positions);
  for (const { star } of positions) if (star) all.add(star);
  return [...all].sort((a, b) => a.id - b.id);
}

/** The state before the first character. `families` gives the number of each glob's family, which `withoutSettled` needs. */
export function startOf(globs: readonly string[], families?: readonly number[]): State {
  let count = 0;
  const create = ({ loops = false } = {}): Position => ({
    id: count++,
    ends: [],
    loops,
    literals: new Map(),
    classes: new Map(),
  });

  function follow(from: Position, token: Token): Position {
    if (token === "*") return from.loops ? from : (from.star ??= create({ loops: true }));
    if (typeof token !== "number") {
      const edge = from.classes.get(token.join()) ?? { ranges: token, next: create() };
      from.classes.set(token.join(), edge);
      return edge.next;
    }
    const next = from.literals.get(token) ?? create();
    from.literals.set(token, next);
    return next;
  }

  const start = create();
  for (const [index, glob] of globs.entries()) {
    const family = families?.[index] ?? index;
    let position = start;
    for (const token of tokensOf(glob)) {
      position = follow(position, token);
      position.family = (position.family ?? family) === family ? family : SHARED;
    }
    position.ends.push(index);
  }
  return stateOf([start]);
}

export function step(state: State, point: number): State {
  const reached: Position[] = [];
  for (const position of state) {
    if (position.loops) reached.push(position);
    const literal = position.literals.get(point);
    if (literal) reached.push(literal);
    for (const { ranges, next } of position.classes.values()) if (inRanges(ranges, point)) reached.push(next);
  }
  return stateOf(reached);
}

/** What one `step` from this state costs: the positions and ranges that it looks at. */
export function costOf(state: State): number {
  let cost = state.length;
  for (const { classes } of state) for (const { ranges } of classes.values()) cost += 1 + ranges.length;
  return cost;
}

/** The indexes of the globs that match the string that led here, in order. */
export function matchedIn(state: State): number[] {
  return state.flatMap(({ ends }) => ends).sort((a, b) => a - b);
}

/** Whether a glob that ends in `*` has matched, so that it will match however the string goes on. */
export function alwaysMatches(state: State): boolean {
  return state.some(({ loops, ends }) => loops && ends.length > 0);
}

/**
 * A family is settled once one of its globs matches however the string goes on. This drops the positions of the family's
 * other globs, and returns a key that does not depend on which glob settled it. Otherwise each glob like `*key*` or
 * `*token*` would double the number of states.
 */
export function withoutSettled(state: State): { state: State; key: string } {
  const settling = new Map<number | undefined, Position>();
  for (const position of state)
    if (position.loops && position.ends.length > 0 && position.family !== SHARED)
      settling.set(position.family, position);
  const open = state.filter(({ family }) => !settling.has(family));
  const key = `${open.map(({ id }) => id).join()}:${[...settling.keys()].sort().join()}`;
  return { state: settling.size === 0 ? state : [...open, ...settling.values()].sort((a, b) => a.id - b.id), key };
}
