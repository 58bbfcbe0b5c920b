import { distance } from "fastest-levenshtein";

/** With more candidates than this, one is always similar by chance, and the search is slow. */
const MOST_CANDIDATES = 2000;
const NEGATIONS = ["un", "in", "ir", "non", "not"];

/** Removes case and separators, so that `read_only` and `readOnly` compare equal. */
export function bareSpelling(word: string): string {
  return word.toLowerCase().replace(/[\s_./:-]/g, "");
}

/** Whether two words have the same letters, in any order. */
export function isShuffle(one: string, other: string): boolean {
  return [...one].sort().join("") === [...other].sort().join("");
}

function slips(written: string, candidate: string): number {
  // "trusted" is two letters from "untrusted", and means the opposite.
  if (NEGATIONS.some((prefix) => prefix + written === candidate || prefix + candidate === written)) return Infinity;
  if (Math.abs(written.length - candidate.length) > 3) return Infinity;
  const edits = distance(written, candidate);
  return edits === 2 && isShuffle(written, candidate) ? 1 : edits;
}

function nearest(
  word: string,
  candidates: Iterable<string>,
  allowance: (length: number) => number,
): string | undefined {
  if (Array.isArray(candidates) && candidates.length > MOST_CANDIDATES) return undefined;
  const written = bareSpelling(word);
  let best: string | undefined;
  let fewest = Infinity;

  for (const candidate of candidates) {
    if (candidate === word) return undefined;
    const bare = bareSpelling(candidate);
    const found = slips(written, bare);
    if (found < fewest && found <= allowance(Math.min(written.length + 1, bare.length))) {
      best = candidate;
      fewest = found;
    }
  }
  return best;
}

/** The candidate that `word` almost certainly misspells. Use this where unknown words are legal. */
export function misspellingOf(word: string, candidates: Iterable<string>): string | undefined {
  return nearest(word, candidates, (length) => (length < 5 ? 0 : length < 9 ? 1 : 2));
}

/** The best suggestion for a word that is already known to be wrong. */
export function suggestionFor(word: string, candidates: Iterable<string>): string | undefined {
  return nearest(word, candidates, (length) => (length < 2 ? 0 : length < 6 ? 1 : length < 12 ? 2 : 3));
}

/** The lower-case words of an identifier in any convention: `listTestRuns`, `list_test_runs`, `list-test-runs`. */
export function wordsOf(identifier: string): string[] {
  return (identifier.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}
