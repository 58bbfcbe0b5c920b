import { getLocation } from "jsonc-parser";
import { BLANK } from "../../syntax/document/blank";
import type { Document, Node } from "../../syntax/document/document";
import { childAt, trail } from "../../syntax/document/locate";
import type { Span } from "../../syntax/document/syntax";

/** A key or value that could be typed at the cursor. */
export interface Slot {
  role: "key" | "value";
  /** The node at the cursor, in a copy of the document that has BLANK written there. */
  node: Node;
  /** What a completion replaces, quotes included. */
  span: Span;
  /** The text before the cursor, without its opening quote. */
  typed: string;
  /** The text after the cursor, without its closing quote. */
  untyped: string;
  /** The dash that a new YAML list item still needs. */
  lead: string;
  /** The comma, or the closing brackets, that must follow. */
  tail: string;
  /** Where the member before it lacks a comma. */
  commaAt?: number;
  quote: string;
  /** A key that has its colon already. */
  hasColon: boolean;
  /** Inside brackets, where YAML cannot be indented. */
  inFlow: boolean;
}

interface Token {
  start: number;
  quote: string;
  /** The punctuation before it: "-", ":", "[", "{", "," or nothing. */
  after: string;
  /** The brackets that are open. */
  open: string[];
}

/** How far past the cursor to look for the next value, across blank lines and comments. */
const LOOK_AHEAD = 2000;

const PIECE = /\s+|"(?:[^"\\]|\\.)*("|\\?$)|'[^']*('|$)|[[\]{},]|-(?=\s)|:|#.*|\/\/.*/y;

/** Finds where the token under the cursor starts, from the line up to the cursor. Nothing, inside a comment. */
function tokenAtEnd(line: string, isYaml: boolean, opened: string[]): Token | undefined {
  const token: Token = { start: line.length, quote: "", after: "", open: [...opened] };
  for (let index = 0; index < line.length;) {
    const plain = !isYaml
      ? /[^\s,:[\]{}"]+|[^]/y
      : token.open.length > 0
        ? /(?:(?!:\s|\s#)[^,[\]{}])+/y
        : /(?:(?!:\s|\s#).)+/y;
    PIECE.lastIndex = plain.lastIndex = index;
    const match = PIECE.exec(line);
    const text = match?.[0] ?? plain.exec(line)?.[0] ?? line.charAt(index);
    const atEnd = index + text.length === line.length;
    if (match && /^(#|\/\/)/.test(text)) return undefined;
    if (atEnd && (!match || match[1] === "" || match[2] === ""))
      return { ...token, start: index, quote: match ? text.charAt(0) : "" };
    if (atEnd && (/^["']/.test(text) || (isYaml && text === ":"))) return undefined;
    if (match && /^[[{]$/.test(text)) token.open.push(text);
    if (match && /^[\]}]$/.test(text)) token.open.pop();
    if (text.trim()) token.after = text;
    index += text.length;
  }
  return token;
}

function tokenEnd(rest: string, { quote, open }: Token, isYaml: boolean): number {
  // A quote that a colon follows closes this token; one that opens the next key does not.
  const closed = quote && new RegExp(`^[^${quote}]*${quote}(?=\\s*([:,\\]}#/]|$))`).exec(rest);
  const bare = isYaml && open.length === 0 ? /^(?:(?!:(\s|$))\S)*/ : /^(?:(?!:(\s|$))[^\s,\]}"])*/;
  return (closed || bare.exec(rest))?.[0].length ?? 0;
}

function rolesOf(document: Document, token: Token, start: number, hasColon: boolean): Slot["role"][] {
  if (document.format !== "yaml") {
    const from = document.format === "jsonl" ? document.lines.lineStartAt(start) : 0;
    const opensMember =
      token.after !== ":" && getLocation(`${document.text.slice(from, start)}""`, start - from + 1).isAtPropertyKey;
    const followsValue = /["\w\]}]\s*$/.test(document.text.slice(Math.max(from, start - 200), start));
    return hasColon || opensMember ? ["key"] : followsValue ? ["key", "value"] : ["value"];
  }
  if (token.after === ":" || token.open.at(-1) === "[") return ["value"];
  return token.after === "-" && !hasColon ? ["value", "key"] : ["key"];
}

/** The YAML brackets that earlier lines opened and later ones close. */
function bracketsAround(document: Document, lineStart: number): string[] {
  const node = document.format === "yaml" ? document.nodeAt(lineStart)?.node : undefined;
  return (node ? trail(document, node.rootIndex, node.path) : [])
    .filter(({ syntax: { children, block, start, end } }) => children && !block && start < lineStart && lineStart < end)
    .map(({ syntax }) => document.text.charAt(syntax.start));
}

/** Whether a key lines up with its siblings. The parser tolerates one that does not, but the file would not load. */
function isAligned(node: Node, start: number): boolean {
  const { syntax } = childAt(node.parent ?? node);
  const columnOf = (offset: number): number => node.document.lines.positionAt(offset).character;
  return !syntax.block || columnOf(syntax.start) === columnOf(start);
}

function withoutComments(text: string): string {
  return text.replace(/\/\/.*|\/\*[^]*?\*\/|#.*/g, "");
}

function startsWithValue(text: string): boolean {
  return /^\s*[^\s,:\]}]/.test(withoutComments(text));
}

function missingComma({ document, parent }: Node, span: Span): number | undefined {
  const siblings = (parent && childAt(parent).syntax.children) ?? [];
  const end = siblings[siblings.findIndex(({ syntax }) => syntax.end > span.start) - 1]?.syntax.end;
  return end === undefined || withoutComments(document.text.slice(end, span.start)).includes(",") ? undefined : end;
}

export function slotsAt(document: Document, offset: number): Slot[] {
  const { text, lines, format } = document;
  const isYaml = format === "yaml";
  const lineStart = lines.lineStartAt(offset);
  const opened = bracketsAround(document, lineStart);
  const token = tokenAtEnd(text.slice(lineStart, offset), isYaml, opened);
  if (!token || document.comments.some(({ start, end }) => start < offset && offset < end)) return [];

  const lineEnd = lines.lineEndAt(offset);
  const span = { start: lineStart + token.start, end: offset + tokenEnd(text.slice(offset, lineEnd), token, isYaml) };
  const rest = text.slice(span.end, lineEnd);
  const hasColon = /^\s*:/.test(rest);
  const unclosed = isYaml && rest.trim() === "" ? token.open.slice(opened.length) : [];
  const closers = unclosed.map((bracket) => (bracket === "[" ? "]" : "}")).toReversed();
  const inFlow = token.open.length > 0;
  const inBrackets = !isYaml || inFlow;
  const following = format === "jsonl" ? rest : text.slice(span.end, span.end + LOOK_AHEAD);
  const tail = closers.join("") || (inBrackets && startsWithValue(following) ? "," : "");

  const startsLine = isYaml && token.after === "" && !inFlow && !hasColon;
  const choices = [
    ...rolesOf(document, token, span.start, hasColon).map((role) => ({ role, lead: "" })),
    ...(startsLine ? [{ role: "value" as const, lead: "- " }] : []),
  ];
  const { quote } = token;
  const typed = text.slice(span.start + quote.length, offset);
  const untyped = text.slice(offset, span.end).replace(quote ? /["']$/ : /$/, "");

  const readings = choices.flatMap(({ role, lead }) => {
    const blank = `${lead}"${BLANK}"${role === "key" && !hasColon ? ': ""' : ""}${tail}`;
    const patched = document.withText(text.slice(0, span.start) + blank + text.slice(span.end));
    const node = patched.nodeAt(span.start + lead.length + 1)?.node;
    if (!node || (role === "key" ? node.name : node.value) !== BLANK) return [];
    if (role === "key" && !isAligned(node, span.start)) return [];

    const commaAt = inBrackets ? missingComma(node, span) : undefined;
    const { problems } =
      commaAt === undefined
        ? patched
        : patched.withText(`${patched.text.slice(0, commaAt)},${patched.text.slice(commaAt)}`);
    // A reading is dropped if it would break a file that parses. One that adds a dash is only a guess, and must leave
    // no error at all.
    if (problems.length > 0 && (lead || document.problems.length === 0)) return [];
    const soundUntil = problems[0] ? patched.lines.positionAt(problems[0].start).line : Infinity;
    return [{ soundUntil, slot: { role, node, span, typed, untyped, lead, tail, commaAt, quote, hasColon, inFlow } }];
  });
  // After a dash, a word may be an item or an item's first key. The lines below it can rule one of these out.
  const best = Math.max(...readings.map(({ soundUntil }) => soundUntil));
  return readings.filter(({ soundUntil }) => soundUntil === best).map(({ slot }) => slot);
}
