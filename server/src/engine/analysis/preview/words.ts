import { visible } from "../../base/wording";
import { occurrenceOf } from "../../monitor/items/occurs";
import type { Span } from "../../syntax/document/syntax";
import type { Words } from "./model";

/** Quotes prompts and results, with the words that vouch for a value marked. */

const CHARACTERS_BESIDE = 36;
const LONGEST_PROMPT = 2000;

const tidied = (text: string): string => visible(text.replace(/\s+/g, " "));

function wordsOf(passage: string, { start, end }: Span, marks: Span[]): Words {
  const words: Words = [];
  let from = start;
  for (const mark of marks.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (mark.end <= from || mark.end > end) continue;
    const first = Math.max(mark.start, from);
    words.push({ text: passage.slice(from, first) }, { text: passage.slice(first, mark.end), marked: true });
    from = mark.end;
  }
  const [before, after] = [passage.slice(0, start), passage.slice(end)].map((cut) => (/\S/.test(cut) ? "…" : ""));
  return [{ text: before ?? "" }, ...words, { text: passage.slice(from, end).trimEnd() + after }]
    .filter(({ text }) => text !== "")
    .map((run) => ({ ...run, text: tidied(run.text) }));
}

/** The place where a value stands in a passage, with a few whole words on each side. */
export function excerptOf(passage: string, value: string): Words {
  const mark = occurrenceOf(value, passage);
  if (!mark) return [];
  const first = Math.max(mark.start - CHARACTERS_BESIDE, 0);
  const last = mark.end + CHARACTERS_BESIDE;
  const before = passage.slice(first, mark.start).replace(first > 0 ? /^\S*\s*/ : /^\s*/, "");
  const after = passage.slice(mark.end, last);
  const kept = last < passage.length ? after.replace(/\S*$/, "") : after;
  return wordsOf(passage, { start: mark.start - before.length, end: mark.end + kept.length }, [mark]);
}

/** A whole prompt, with every value that it vouches for. */
export function promptWords(prompt: string, values: readonly string[]): Words {
  const text = prompt.trim();
  const marks = values.flatMap((value) => occurrenceOf(value, text) ?? []);
  return wordsOf(text, { start: 0, end: Math.min(text.length, LONGEST_PROMPT) }, marks);
}
