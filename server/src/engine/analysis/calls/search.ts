/**
 * Finds a call that takes one entry and avoids others, or proves that there is none.
 *
 * The values of an argument fall into a few *atoms*, which no condition tells apart within. A call has one atom for each
 * argument, or several if the argument is a list. Sets of atoms are bit masks.
 */

/**
 * A set of calls: those in which each listed argument, by its pointer, has only atoms from its mask. Other arguments
 * are free.
 */
export type Box = ReadonlyMap<string, bigint>;

/** The atoms of each argument of one call. */
export type Choice = ReadonlyMap<string, bigint>;

export interface Domain {
  all: bigint;
  /** The atoms that can stand together in a list. */
  listable: bigint;
  /** The atoms to try first. After them, lower bits come first. */
  preferred: bigint;
}

/**
 * A `when`, as sets of calls. It holds in the box `holds`, fails in each box of `fails`, and is unclear for any other
 * call.
 */
export interface Test {
  holds: Box;
  fails: Box[];
}

export interface Query {
  /** The call must be in this box. */
  within?: Box;
  /** An entry that the call must take, while it is in none of the boxes of `unless`. */
  takes?: { list: TestList; index: number; unless: Box[] };
  /**
   * For each list, the entries to keep out of. `unwanted` gives an entry's objections, and a call escapes an objection
   * by lying in one of its boxes.
   */
  avoids: { list: TestList; unwanted: (index: number) => Box[][] }[];
}

/** The answers of `unwanted` for an entry that must not be taken, and for one that may. */
export const ALWAYS: Box[][] = [[]];
export const NEVER: Box[][] = [];

/** A mask with this many atoms rules out few calls, so the index treats it as matching all of them. */
const MOST_INDEXED = 32;
const STEPS = 20_000;
const STEPS_PER_ENTRY = 100;

export function bit(index: number): bigint {
  return 1n << BigInt(index);
}

const lowestOf = (mask: bigint): bigint => mask & -mask;

/** The indexes of the lowest `most` bits that are set. */
export function bitsOf(mask: bigint, most = Infinity): number[] {
  const indexes: number[] = [];
  for (let rest = mask; rest > 0n && indexes.length < most; rest &= rest - 1n) {
    const digits = lowestOf(rest).toString(16);
    indexes.push(4 * (digits.length - 1) + Math.log2(Number(digits[0])));
  }
  return indexes;
}

/**
 * Indexes some boxes. The lookup returns a bit for each box that may overlap the given masks; it may return too many,
 * and never too few.
 */
function indexOf(boxes: Box[]): (masks: Iterable<[string, bigint]>) => bigint {
  const columns = new Map<string, { narrow: bigint; byAtom: Map<number, bigint> }>();
  for (const [index, box] of boxes.entries())
    for (const [pointer, mask] of box) {
      const atoms = bitsOf(mask, MOST_INDEXED);
      if (atoms.length === MOST_INDEXED) continue;
      const column = columns.get(pointer) ?? { narrow: 0n, byAtom: new Map<number, bigint>() };
      columns.set(pointer, column);
      column.narrow |= bit(index);
      for (const atom of atoms) column.byAtom.set(atom, (column.byAtom.get(atom) ?? 0n) | bit(index));
    }
  return (masks) => {
    let found = bit(boxes.length) - 1n;
    for (const [pointer, mask] of masks) {
      const column = columns.get(pointer);
      const atoms = column ? bitsOf(mask, MOST_INDEXED) : [];
      if (column && atoms.length < MOST_INDEXED)
        found &= atoms.reduce((sum, atom) => sum | (column.byAtom.get(atom) ?? 0n), ~column.narrow);
    }
    return found;
  };
}

function isWithin(call: Choice, box: Box): boolean {
  for (const [pointer, mask] of box) if (((call.get(pointer) ?? 0n) & ~mask) !== 0n) return false;
  return true;
}

/** The conditions of the entries that have one field, in order. The last always holds. */
export class TestList {
  readonly mayHold: ReturnType<typeof indexOf>;
  private readonly mayApply: ReturnType<typeof indexOf>;

  constructor(
    readonly tests: Test[],
    domains: ReadonlyMap<string, Domain>,
  ) {
    const outside = ([pointer, mask]: [string, bigint]): [string, bigint] => [
      pointer,
      (domains.get(pointer)?.all ?? 0n) & ~mask,
    ];
    this.mayHold = indexOf(tests.map(({ holds }) => holds));
    this.mayApply = indexOf(tests.map(({ fails }) => new Map(fails.flatMap((box) => Array.from(box, outside)))));
  }

  /** The indexes of the entries that a call takes: each whose condition does not fail, up to the first that holds. */
  takenBy(call: Choice): number[] {
    const taken: number[] = [];
    for (const index of bitsOf(this.mayApply(call))) {
      const { holds, fails } = this.tests[index] as Test;
      if (fails.some((box) => isWithin(call, box))) continue;
      taken.push(index);
      if (isWithin(call, holds)) break;
    }
    return taken;
  }
}

/**
 * What the search has settled about one argument: it has only `allowed` atoms, and at least one from each mask in
 * `needs`.
 */
interface Bounds {
  allowed: bigint;
  needs: bigint[];
  /** The atoms that meet all of `needs` singly, so that the argument need not be a list. */
  alone: bigint;
}
type Branch = ReadonlyMap<string, Bounds>;

/**
 * Tries the simplest call that a branch allows. If that breaks a rule of the query, the branch splits into every way of
 * keeping that rule. So it only ever looks at the entries that stand in the way.
 */
export function* callsFor(
  { within = new Map(), takes, avoids }: Query,
  domains: ReadonlyMap<string, Domain>,
): Generator<Choice | "undecided"> {
  const domainOf = (pointer: string): Domain => domains.get(pointer) as Domain;

  function narrowed(branch: Branch, changes: [pointer: string, allowed: bigint, need?: bigint][]): Branch[] {
    const next = new Map(branch);
    for (const [pointer, only, need] of changes) {
      const was = next.get(pointer) as Bounds;
      const allowed = was.allowed & only;
      const alone = was.alone & only & (need ?? -1n);
      const needs = need === undefined ? was.needs : [...was.needs, need];
      const listable = allowed & domainOf(pointer).listable;
      if (alone === 0n && (listable === 0n || needs.some((mask) => (mask & listable) === 0n))) return [];
      next.set(pointer, { allowed, needs, alone });
    }
    return [next];
  }
  const inside = (branch: Branch, box: Box): Branch[] => narrowed(branch, [...box]);
  const outside = (branch: Branch, box: Box): Branch[] =>
    [...box].flatMap(([pointer, mask]) => narrowed(branch, [[pointer, -1n, domainOf(pointer).all & ~mask]]));

  function simplest(pointer: string, { allowed, needs, alone }: Bounds): bigint {
    const { listable, preferred } = domainOf(pointer);
    const best = (mask: bigint): bigint => lowestOf(mask & preferred || mask);
    if (alone !== 0n) return best(alone);
    return needs.reduce((list, need) => (list & need ? list : list | best(need & allowed & listable)), 0n);
  }

  /** For each rule of the query that the call breaks, the narrower branches in which that rule is kept. */
  function repairsOf(branch: Branch, call: Choice): Branch[][] {
    const repairs: Branch[][] = [];
    if (takes) {
      const earlier = bitsOf(takes.list.mayHold(call) & (bit(takes.index) - 1n));
      const own = [...(takes.list.tests[takes.index]?.fails ?? []), ...takes.unless];
      const broken = own.find((box) => isWithin(call, box));
      if (broken) return [outside(branch, broken)];
      for (const { holds } of earlier.map((index) => takes.list.tests[index] as Test))
        if (isWithin(call, holds)) repairs.push(outside(branch, holds));
      if (repairs.some(({ length }) => length <= 1)) return repairs;
    }
    for (const { list, unwanted } of avoids)
      for (const index of list.takenBy(call)) {
        const harmless = unwanted(index).find((boxes) => !boxes.some((box) => isWithin(call, box)));
        if (!harmless) continue;
        const masks = [...branch].flatMap(([pointer, { allowed, needs }]) =>
          [allowed, ...needs.slice(0, 2)].map((mask): [string, bigint] => [pointer, mask & allowed]),
        );
        const hiding = bitsOf(list.mayHold(masks) & (bit(index) - 1n))
          .filter((earlier) => unwanted(earlier).every(({ length }) => length > 0))
          .map((earlier) => (list.tests[earlier] as Test).holds);
        const boxes = [...(list.tests[index] as Test).fails, ...harmless, ...hiding];
        steps -= boxes.length;
        repairs.push(boxes.flatMap((box) => inside(branch, box)));
        break;
      }
    return repairs;
  }

  const lists = [...avoids, ...(takes ? [takes] : [])].map(({ list }) => list.tests.length);
  let steps = STEPS + STEPS_PER_ENTRY * lists.reduce((sum, length) => sum + length, 0);
  const anyCall = new Map(
    Array.from(domains, ([pointer, { all }]) => [pointer, { allowed: all, needs: [], alone: all }]),
  );
  const pending = inside(anyCall, within);
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    if (--steps < 0) {
      yield "undecided";
      return;
    }
    const call = new Map(Array.from(branch, ([pointer, bounds]) => [pointer, simplest(pointer, bounds)]));
    const [fewest] = repairsOf(branch, call).sort((a, b) => a.length - b.length);
    if (!fewest) yield call;
    else for (const next of fewest.reverse()) pending.push(next);
  }
}
