import { matchedIn, startOf, step } from "./glob-automaton";
import { covers, regionsOf } from "./glob-regions";
import { inRanges, pointOf, type Token, tokensOf } from "./glob-tokens";

const compiled = new Map<string, Token[]>();
const MOST_COMPILED = 10_000;

function compile(glob: string): Token[] {
  if (compiled.size > MOST_COMPILED) compiled.clear();
  const tokens = compiled.get(glob) ?? tokensOf(glob);
  compiled.set(glob, tokens);
  return tokens;
}

export function isWildcard(glob: string): boolean {
  return /[*?[]/.test(glob);
}

/** Most globs have no wildcard but stars. The texts between those can be found from left to right. */
function matchesPieces(pieces: readonly string[], subject: string): boolean {
  const first = pieces[0] ?? "";
  const last = pieces.at(-1) ?? "";
  if (!subject.startsWith(first) || !subject.endsWith(last)) return false;
  let end = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const start = subject.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return end <= subject.length - last.length;
}

export function matchesGlob(glob: string, subject: string): boolean {
  if (!isWildcard(glob)) return glob === subject;
  if (!/[?[]/.test(glob)) return matchesPieces(glob.split("*"), subject);
  const tokens = compile(glob);
  const points = Array.from(subject, pointOf);
  let next = 0;
  let retry: { token: number; character: number } | undefined;
  for (let index = 0; index < points.length;) {
    const token = tokens[next];
    const point = points[index] ?? 0;
    if (token === "*") retry = { token: ++next, character: index };
    else if (typeof token === "object" ? inRanges(token, point) : token === point) {
      next++;
      index++;
    } else if (retry) {
      // The latest star takes one more character.
      next = retry.token;
      index = ++retry.character;
    } else return false;
  }
  return tokens.slice(next).every((token) => token === "*");
}

/** Makes a function that gives the indexes of the globs that match a text, without trying them one by one. */
export function matcherOf(globs: readonly string[]): (text: string) => number[] {
  const start = startOf(globs);
  return (text) => matchedIn(Array.from(text, pointOf).reduce(step, start));
}

/** Whether `outer` matches everything that `inner` does. Answers no if that is too costly to decide. */
export function coversGlob(outer: string, inner: string): boolean {
  return isWildcard(inner) ? covers([outer], [inner]).answer === "yes" : matchesGlob(outer, inner);
}

/** A glob that matches `text` and nothing else. */
export function escapeGlob(text: string): string {
  return text.replace(/[*?[]/g, "[$&]");
}

/** Something that a glob matches, if anything does. */
export function instanceOf(glob: string): string | undefined {
  if (!glob.includes("[")) return glob.replace(/\*+|\?/g, "x");
  const regions = regionsOf([], { within: glob });
  return regions === "undecided" ? undefined : regions[0]?.witness;
}
