import { messageOf } from "../wording";

/** Assay's patterns run in Rust, which knows more syntax than JavaScript. The common extras are translated. */

const POSIX_CLASSES: Record<string, string> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  space: "\\t-\\r ",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};
const EXTRAS = /\\x\{([\da-f]+)\}|\\[^]|\(\?P<|\[:(\w+):\]/gi;
const ESCAPES: Record<string, string> = { "\\A": "(?<![^])", "\\z": "(?![^])", "(?P<": "(?<" };
/** Flags in the middle, atomic groups, possessive quantifiers, set operations, and other escapes of Rust's own. */
const UNTRANSLATED = /\(\?[a-zA-Z-]+[:)]|\(\?>|\(\?P=|[*+?}]\+|&&|\[:\w+:\]|\\[pP](?!\{[A-Z][a-z]?\})/;

function translated(pattern: string): { source: string; flags: string } {
  const [, flags = "", rest = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  const source = rest.replace(EXTRAS, (piece, point?: string, name?: string) => {
    if (point) return `\\u{${point}}`;
    // Rust lets any punctuation be escaped, and JavaScript's Unicode mode does not.
    if (/^\\[ -/:-@[-`{-~]$/.test(piece)) return `\\x${piece.charCodeAt(1).toString(16)}`;
    return POSIX_CLASSES[name ?? ""] ?? ESCAPES[piece] ?? piece;
  });
  return { source, flags: [...new Set(flags)].join("") };
}

/** Throws if the pattern is invalid, or has syntax that only Rust can run. */
export function rustRegExp(pattern: string): RegExp {
  const { source, flags } = translated(pattern);
  if (/&&|\[:\w+:\]/.test(source)) throw new Error("only Rust can run this pattern");
  try {
    return new RegExp(source, `${flags}u`);
  } catch (error) {
    // Rust reads a lone `]` or `}` as itself, as JavaScript does outside Unicode mode.
    if (UNTRANSLATED.test(source) || /\\[pPu]\{/.test(source)) throw error;
    return new RegExp(source, flags);
  }
}

/** Nothing, unless the pattern is certainly invalid in Rust too. */
export function rustPatternError(pattern: string): string | undefined {
  try {
    rustRegExp(pattern);
    return undefined;
  } catch (error) {
    return UNTRANSLATED.test(translated(pattern).source)
      ? undefined
      : messageOf(error).replace(/^.*: /s, "").toLowerCase();
  }
}
