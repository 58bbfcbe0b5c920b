import type { RE2JS } from "re2js";
import { messageOf } from "../../base/wording";

/**
 * Assay's patterns run in Rust: in linear time, unless they look around or refer back to a group. RE2 has nearly the
 * same syntax and the same guarantee. The patterns that RE2 refuses are translated for JavaScript's engine.
 */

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

/** Throws if the pattern is invalid, or has syntax that JavaScript cannot run. */
function backtracking(pattern: string): RegExp {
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

type Pattern = Pick<RegExp, "test">;

/** JSON Schema's `\s` takes in Unicode's spaces, and RE2's does not. RE2 cannot negate part of a class, so ranges spell out both. */
const SPACES = String.raw`\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const NON_SPACES = String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`;
const ESCAPE = /\\u([\da-fA-F]{4})|\\u\{([\da-fA-F]+)\}|\\[^]/g;
const CLASS_OR_ESCAPE = new RegExp(String.raw`\[\^?\]?(?:\[:\w+:\]|\\[^]|[^\]\\])*\]|${ESCAPE.source}`, "g");

function forRe2(pattern: string): string {
  return pattern.replace(CLASS_OR_ESCAPE, (piece) =>
    piece.replace(ESCAPE, (escape, short?: string, long?: string) => {
      const point = short ?? long;
      if (point) return `\\x{${point}}`;
      const ranges = escape === "\\s" ? SPACES : escape === "\\S" ? NON_SPACES : undefined;
      if (!ranges) return escape;
      return piece.startsWith("[") ? ranges : `[${ranges}]`;
    }),
  );
}

function linear(pattern: string): Pattern | undefined {
  // Rust intersects classes with `&&`, which RE2 would read as two ampersands.
  if (pattern.match(CLASS_OR_ESCAPE)?.some((piece) => piece.includes("&&"))) return undefined;
  // The engine is loaded on first use, because most runs never test a pattern.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { RE2JS: engine } = require("re2js") as { RE2JS: typeof RE2JS };
  try {
    const compiled = engine.compile(forRe2(pattern));
    // ajv tells compiled patterns apart by their text.
    return Object.assign({ toString: () => pattern }, { test: (text: string) => compiled.matcher(text).find() });
  } catch {
    return undefined;
  }
}

/** Throws if the pattern is invalid, or has syntax that only Rust can run. */
export function rustRegExp(pattern: string): Pattern {
  return linear(pattern) ?? backtracking(pattern);
}

/** Why Rust would refuse a pattern. In doubt it returns nothing, so that no working pattern is reported. */
export function rustPatternError(pattern: string): string | undefined {
  try {
    backtracking(pattern);
    return undefined;
  } catch (error) {
    return UNTRANSLATED.test(translated(pattern).source) || linear(pattern)
      ? undefined
      : messageOf(error).replace(/^.*: /s, "").toLowerCase();
  }
}
