import { lowerCase } from "./lower-case";

// A combining mark is part of its letter, so `jose` does not stand whole in `josé`, however the accent is encoded.
const JOINED_BEFORE = /(?<=[\p{L}\p{M}\p{N}][_@./+-]?)/uy;
const JOINED_AFTER = /[_@./+-]?[\p{L}\p{M}\p{N}]/uy;

function isJoined(side: RegExp, text: string, index: number): boolean {
  side.lastIndex = index;
  return side.test(text);
}

/** Every start of `needle`, by Knuth, Morris and Pratt. Calling `indexOf` again and again is quadratic on `aaaa…`. */
function* startsOf(needle: string, haystack: string): Generator<number> {
  const fallbacks = new Uint32Array(needle.length + 1);
  function extend(matched: number, unit: number): number {
    while (matched > 0 && needle.charCodeAt(matched) !== unit) matched = fallbacks[matched] ?? 0;
    return needle.charCodeAt(matched) === unit ? matched + 1 : 0;
  }
  for (let index = 1; index < needle.length; index++)
    fallbacks[index + 1] = extend(fallbacks[index] ?? 0, needle.charCodeAt(index));
  for (let index = 0, matched = 0; index < haystack.length; index++) {
    matched = extend(matched, haystack.charCodeAt(index));
    if (matched === needle.length) yield index + 1 - matched;
  }
}

/** Where `needle` first stands whole in `haystack`. Both must be in lower case already. */
export function wholeStartOf(needle: string, haystack: string): number | undefined {
  // Most texts lack the needle altogether, which the built-in search finds out far sooner.
  if (needle === "" || !haystack.includes(needle)) return undefined;
  for (const start of startsOf(needle, haystack))
    if (!isJoined(JOINED_BEFORE, haystack, start) && !isJoined(JOINED_AFTER, haystack, start + needle.length))
      return start;
  return undefined;
}

/** Whether `text` stands whole in `source`, ignoring case: `10` does in `pay 10.`, and does not in `pay 10.50`. */
export function occurs(text: string, source: string): boolean {
  return wholeStartOf(lowerCase(text), lowerCase(source)) !== undefined;
}

/** Where `text` first stands whole in `source`. */
export function occurrenceOf(text: string, source: string): { start: number; end: number } | undefined {
  const needle = lowerCase(text);
  const start = wholeStartOf(needle, lowerCase(source));
  // İ is the one letter that lower-casing makes longer, so each moves what follows it by one place.
  const inSource = (index: number): number => {
    let place = 0;
    for (let lowered = 0; lowered < index; place++) lowered += source[place] === "İ" ? 2 : 1;
    return place;
  };
  return start === undefined ? undefined : { start: inSource(start), end: inSource(start + needle.length) };
}
