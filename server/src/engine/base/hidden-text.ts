import { once } from "./collections";

/** Finds characters that a model reads and a reviewer cannot see, sparing those that emoji and scripts need. */

export interface Hidden {
  index: number;
  text: string;
  kind: "tag characters" | "bidirectional controls" | "invisible characters" | "control characters";
}

const KINDS: [Hidden["kind"], RegExp][] = [
  ["tag characters", /[\u{E0000}-\u{E007F}]/u],
  ["bidirectional controls", /\p{Bidi_Control}/u],
  ["control characters", /\p{Cc}/u],
];
const SUSPECT_RUN = /(?:[\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]|[^\P{Cc}\t\n\r\f])+/gu;
/** Matches real emoji sequences only. It is not a literal because the compiler's target lacks the `v` flag. */
const emoji = once(() => new RegExp(String.raw`\p{RGI_Emoji}`, "gv"));
const RIGHT_TO_LEFT =
  /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}\p{Script=Adlam}]/u;
const SHAPED_LETTER = /(?![\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}])[\p{L}\p{M}]$/u;
const UNSPACED_SCRIPT = /[\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}\p{Script=Tibetan}]$/u;

function isNeeded(run: string, before: string, after: string, rightToLeft: boolean): boolean {
  // Right-to-left text needs direction marks, embeddings and isolates. It never needs overrides, which reverse text.
  if (rightToLeft && /^[\u061C\u200E\u200F\u202A-\u202C\u2066-\u2069]{1,3}$/.test(run)) return true;
  if (
    /^\uFE0F?\u200D$/.test(run) &&
    /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u.test(before) &&
    /^\p{Extended_Pictographic}/u.test(after)
  )
    return true;
  if ([...run].length > 1) return false;
  if (/\u200C|\u200D|\u180E|\u034F/.test(run)) return SHAPED_LETTER.test(before);
  if (run === "\u200B") return UNSPACED_SCRIPT.test(before);
  if (run === "\u00AD") return /\p{L}$/u.test(before);
  return /\p{Variation_Selector}/u.test(run) && /[^\p{ASCII}\p{Script=Latin}]$/u.test(before);
}

/** A symbol and the selector that draws it in colour, as in a warning sign. */
const COLOURED_SYMBOL = /[\u2100-\u2BFF](?<!\p{Script=Latin})\uFE0F/gu;

/** A quick test that nearly all text fails. It spares compiling the pattern of all emoji, which takes over 10 ms. */
export function mayHaveHidden(text: string): boolean {
  return /[^\t\n\r -~]/.test(text) && text.replace(COLOURED_SYMBOL, " ").search(SUSPECT_RUN) >= 0;
}

export function hiddenIn(text: string): Hidden[] {
  if (!mayHaveHidden(text)) return [];
  const masked = text.replace(emoji(), (sequence) =>
    sequence.search(SUSPECT_RUN) < 0 ? sequence : " ".repeat(sequence.length),
  );
  const rightToLeft = RIGHT_TO_LEFT.test(text.replace(SUSPECT_RUN, ""));
  return [...masked.matchAll(SUSPECT_RUN)]
    .filter(
      ({ 0: run, index }) =>
        !isNeeded(
          run,
          masked.slice(Math.max(index - 2, 0), index),
          masked.slice(index + run.length, index + run.length + 2),
          rightToLeft,
        ),
    )
    .map(({ 0: run, index }) => ({
      index,
      text: run,
      kind: KINDS.find(([, pattern]) => pattern.test(run))?.[0] ?? "invisible characters",
    }));
}

export function withoutHidden(text: string, hidden: readonly Hidden[]): string {
  const ends = [0, ...hidden.map(({ index, text: run }) => index + run.length)];
  return ends.map((start, position) => text.slice(start, hidden[position]?.index)).join("");
}

/** Tag characters mirror ASCII, so they can be read back. */
export function decodeTags(text: string): string {
  return Array.from(text.matchAll(/[\u{E0020}-\u{E007E}]/gu), ([tag]) =>
    String.fromCodePoint((tag.codePointAt(0) ?? 0) - 0xe0000),
  ).join("");
}
