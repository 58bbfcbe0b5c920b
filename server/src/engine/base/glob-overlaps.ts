import { unique, uniqueBy } from "./collections";
import { matchesGlob } from "./glob";

/**
 * Finds which lists of globs can all match one text. It is the fallback for `regionsOf`, which gives up on many globs like
 * `*a*b`. Globs with stars can match the same text exactly if their beginnings agree and their ends agree, so this tries
 * each choice of one glob from each of some lists. No real overlap is missed. A few impossible ones may be reported, and are
 * marked `isUnproved`.
 */

export interface Overlap {
  /** The indexes of the lists that match. */
  lists: number[];
  witness: string;
  /** True if no text was found that matches exactly these lists. The witness then matches other lists as well. */
  isUnproved?: boolean;
}

interface Shape {
  glob: string;
  /** The texts between its wildcards. */
  pieces: string[];
  /** A bit for each list that matches every text that this glob matches. */
  implies: bigint;
  /** A bit for each shape that can match the same text as this one. */
  agrees: bigint;
}

const MOST_CASES = 20_000;
/**
 * A character that no glob holds. If a glob matches a text that has this in place of each star, only its own stars can have
 * matched it, so it matches whatever stands there.
 */
const FRESH = "\0";

const bit = (index: number): bigint => 1n << BigInt(index);
const maskOf = <Item>(items: readonly Item[], holds: (item: Item) => boolean): bigint =>
  items.reduce((mask, item, index) => (holds(item) ? mask | bit(index) : mask), 0n);
const longest = (texts: string[]): string => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

function agree(one: Pick<Shape, "glob" | "pieces">, other: Pick<Shape, "glob" | "pieces">): boolean {
  if (one.pieces.length === 1) return matchesGlob(other.glob, one.glob);
  if (other.pieces.length === 1) return matchesGlob(one.glob, other.glob);
  const starts = [one, other].map(({ pieces }) => pieces[0] ?? "");
  const ends = [one, other].map(({ pieces }) => pieces.at(-1) ?? "");
  return starts.every((start) => longest(starts).startsWith(start)) && ends.every((end) => longest(ends).endsWith(end));
}

/** Two texts that may match all these globs: one with an "x" in place of each star, and one with as little there as possible. */
function samplesOf(shapes: readonly Shape[]): string[] {
  const whole = shapes.find(({ pieces }) => pieces.length === 1);
  if (whole) return [whole.glob];
  const start = longest(shapes.map(({ pieces }) => pieces[0] ?? ""));
  const end = longest(shapes.map(({ pieces }) => pieces.at(-1) ?? ""));
  const pieces = [start, ...shapes.flatMap((shape) => shape.pieces.slice(1, -1)), end];
  return [
    pieces.join("x"),
    pieces
      .join("")
      .replaceAll("//", "/")
      .replace(/(?<=..)\/$/, "/x"),
  ];
}

/** The sets of lists that one text can match together. Only texts that match a glob of `within` count. */
export function overlapsOf(lists: readonly (readonly string[])[], within: readonly string[]): Overlap[] | "undecided" {
  const shapes = unique([...within, ...lists.flat()]).map((glob): Shape => {
    const pieces = glob.split(/\[.+?\]|[*?]+/);
    const general = pieces.join(FRESH);
    const covers = (other: string): boolean => other === glob || (!/[?[]/.test(other) && matchesGlob(other, general));
    return { glob, pieces, implies: maskOf(lists, (list) => list.some(covers)), agrees: 0n };
  });
  for (const shape of shapes) shape.agrees = maskOf(shapes, (other) => agree(shape, other));
  const indexed = shapes.map((shape, index) => ({ shape, own: bit(index) }));
  const among = (globs: readonly string[]): typeof indexed => indexed.filter(({ shape }) => globs.includes(shape.glob));

  let cases = among(within).map(({ shape }) => ({ chosen: [shape], matched: shape.implies, open: shape.agrees }));
  for (const [index, list] of lists.entries()) {
    const later = maskOf(shapes, ({ glob }) => lists.slice(index + 1).some((each) => each.includes(glob)));
    const choices = uniqueBy(
      among(list),
      ({ shape }) => `${shape.implies} ${shape.agrees & ~maskOf(shapes, ({ glob }) => list.includes(glob))}`,
    );
    const widened = cases.flatMap((known) => [
      known,
      // If the globs chosen so far already imply this list, choosing one of its own globs adds no new case.
      ...((known.matched & bit(index)) !== 0n ? [] : choices)
        .filter(({ own }) => (known.open & own) !== 0n)
        .map(({ shape }) => ({
          chosen: [...known.chosen, shape],
          matched: known.matched | shape.implies,
          open: known.open & shape.agrees,
        })),
    ]);
    cases = uniqueBy(widened, ({ matched, open }) => `${matched.toString(32)} ${(open & later).toString(32)}`);
    if (cases.length > MOST_CASES) return "undecided";
  }

  const matchedBy = (text: string): bigint => maskOf(lists, (list) => list.some((glob) => matchesGlob(glob, text)));
  const found = new Map<bigint, Overlap>();
  const listsIn = (matched: bigint): number[] => [...lists.keys()].filter((index) => (matched & bit(index)) !== 0n);
  const isProved = (matched: bigint): boolean => found.has(matched) && !found.get(matched)?.isUnproved;
  for (const { chosen, matched } of cases) {
    const samples = samplesOf(chosen);
    for (const witness of samples) {
      const witnessed = matchedBy(witness);
      if (!isProved(witnessed)) found.set(witnessed, { lists: listsIn(witnessed), witness });
    }
    if (!isProved(matched))
      found.set(matched, { lists: listsIn(matched), witness: samples[0] ?? "", isUnproved: true });
  }
  return [...found.values()];
}
