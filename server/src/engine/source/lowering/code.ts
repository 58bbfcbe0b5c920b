import type { Node } from "@vscode/tree-sitter-wasm";
import { pattern } from "../../base/patterns";
import type { Span } from "../../syntax/document/syntax";

/** A node of tree-sitter's syntax tree. */
export type Code = Node;

export function childrenOf(code: Code | null | undefined): Code[] {
  return (code?.namedChildren ?? []).filter((child): child is Code => child !== null && child.type !== "comment");
}

export function field(code: Code | null | undefined, name: string): Code | undefined {
  return code?.childForFieldName(name) ?? undefined;
}

export function allOfType(code: Code | undefined, ...types: string[]): Code[] {
  // Tree-sitter's search is slow to start, and most calls are about a single identifier.
  if (code?.childCount === 0) return types.includes(code.type) ? [code] : [];
  return (code?.descendantsOfType(types) ?? []).filter((found) => found !== null);
}

export function spanOfCode({ startIndex, endIndex }: Code): Span {
  return { start: startIndex, end: endIndex };
}

/** Returns the nodes around some code, nearest first. */
export function ancestorsOf(code: Code): Code[] {
  const found = [];
  for (let parent = code.parent; parent; parent = parent.parent) found.push(parent);
  return found;
}

/** Returns the last name in a path, such as `tool` in `server.tool`. */
export function lastName(code: Code | undefined): string {
  return /\w*$/.exec(code?.text.slice(-80) ?? "")?.[0] ?? "";
}

const ESCAPES: Record<string, string> = {
  n: "\n",
  t: "\t",
  r: "\r",
  b: "\b",
  f: "\f",
  v: "\v",
  "0": "\0",
  "\n": "",
  "\r\n": "",
};

const CODE_POINT = /u\{[\da-fA-F]{1,6}\}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}/;
const ESCAPED_CHARACTER = /\r\n|[ntrbfv0\n\\"'`$]/;
const ESCAPE = pattern("g")`\\(?:(${CODE_POINT})|(${ESCAPED_CHARACTER}))`;
const LAST_CODE_POINT = 0x10ffff;

/** Decodes the string escapes that the languages share. */
export function unescaped(text: string): string {
  return text.replace(ESCAPE, (escape, codePoint: string | undefined, character: string) => {
    if (codePoint === undefined) return ESCAPES[character] ?? character;
    const number = parseInt(codePoint.replace(/[uUx{}]/g, ""), 16);
    return number > LAST_CODE_POINT ? escape : String.fromCodePoint(number);
  });
}
