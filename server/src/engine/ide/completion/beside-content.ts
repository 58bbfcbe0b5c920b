import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { RESULT_KEYS } from "../../mcp/definitions/results";
import type { Document } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { writeCode, writeKey } from "../../syntax/edit/code-writing";
import { escapeSnippet, writeChoice } from "./snippets";

/** Finds a result that has no label yet in source code. The code is half typed, so this reads its tokens and not its tree. */

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[^])*`/;
const COMMENT = /\/\/.*|\/\*[^]*?\*\/|#\s.*/;
const TOKEN = new RegExp(`(?<comment>${COMMENT.source})|${STRING.source}|[\\w$]+|\\S`, "g");
const OPENING = new Set(["{", "[", "("]);
const CLOSING = new Set(["}", "]", ")"]);
/**
 * The words after which a brace opens an object literal. After any other it opens a block or a struct, which is left to
 * the language's own server.
 */
const WORDS_BEFORE_A_LITERAL = ["return", "yield"];

function tokensOf(text: string): string[] {
  return [...text.matchAll(TOKEN)].filter(({ groups }) => !groups?.comment).map(([token]) => token);
}

/** The tokens at the depth of the first, up to the bracket that ends them, and the token after that bracket. */
function atSameDepth(tokens: string[], deeper: Set<string>, shallower: Set<string>): { own: string[]; rest: string[] } {
  const own: string[] = [];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (shallower.has(token) && depth-- === 0) return { own, rest: tokens.slice(index, index + 2) };
    if (depth === 0) own.push(token);
    if (deeper.has(token)) depth++;
  }
  return { own, rest: [] };
}

/** The keys, as they are written, of the object literal around a span. */
function keysAround({ text }: Document, { start, end }: Span): string[] {
  const before = atSameDepth(tokensOf(text.slice(0, start)).reverse(), CLOSING, OPENING);
  const after = atSameDepth(tokensOf(text.slice(end)), OPENING, CLOSING);
  const [bracket, lead = ""] = before.rest;
  if (bracket !== "{" || (/^[\w$]/.test(lead) && !WORDS_BEFORE_A_LITERAL.includes(lead))) return [];
  const firstOfEachMember = (tokens: string[]): string[] =>
    tokens.filter((token, index) => (index === 0 || tokens[index - 1] === ",") && /^[\w$"']/.test(token));
  return [...firstOfEachMember(before.own.reverse()), ...firstOfEachMember(after.own)];
}

/** A snippet of `_meta` with a label, if the span is the place of a key beside a result's `content`. */
export function labelBesideContent(document: Document, span: Span, quote: string): string | undefined {
  const keys = keysAround(document, span);
  const names = keys.map((key) => key.replace(/["']/g, ""));
  const content = keys[names.indexOf("content")];
  // A chat message has `content` too, beside keys that no result has.
  if (content === undefined || names.includes("_meta") || !names.every((name) => RESULT_KEYS.has(name)))
    return undefined;
  const like = quote || content;
  const key = (name: string): string => escapeSnippet(writeKey(document, "object", name, like));
  const claim = (stop: number): string =>
    writeChoice(
      stop,
      [true, false].map((value) => writeCode(document, value)),
    );
  return `${key("_meta")}: { ${key(TRUST_ANNOTATIONS)}: { ${key("sensitive")}: ${claim(1)}, ${key("untrusted")}: ${claim(2)} } }`;
}
