import type { Path } from "../../base/json";
import type { Document, Node } from "./document";
import { type Child, childOf, childrenAlong, type Span } from "./syntax";

export type Part = "key" | "value";

const LONGEST_UNDERLINE = 100;

/** The children along a path, from the root down, for as far as they exist. Aliases are followed. */
export function trail(document: Document, rootIndex: number, path: Path): [Child, ...Child[]] {
  return childrenAlong(document.syntax[rootIndex], path);
}

/** The node's own syntax or, if it is absent, that of its nearest ancestor. */
export function childAt(node: Node): Child {
  const found = trail(node.document, node.rootIndex, node.path);
  return found.at(-1) ?? found[0];
}

export function sourceOf(node: Node): string {
  const { syntax } = childAt(node);
  const { start, end } = syntax.aliasOf ?? syntax;
  return node.document.text.slice(start, end);
}

/** Where some words stand in a string of several lines, however it is wrapped and indented. */
function spanOfWords({ text }: Document, { start, end }: Span, words: string): Span | undefined {
  const pattern = words
    .split(/[ \t\r\n]+/)
    .filter(Boolean)
    .map((word) => word.replace(/\W/g, "\\$&"))
    .join("\\s+");
  const found = pattern === "" ? null : new RegExp(pattern).exec(text.slice(start, end));
  return found ? { start: start + found.index, end: start + found.index + found[0].length } : undefined;
}

/** The first line of a YAML block's text. The line before it holds only `|` or `>`. */
function firstLineOfBlock({ format, text, lines }: Document, { start, end }: Span): Span | undefined {
  if (format !== "yaml" || !/[|>]/.test(text.slice(start, start + 1))) return undefined;
  const headerEnd = lines.lineEndAt(start);
  const blank = text.slice(headerEnd, end).search(/\S/);
  if (blank < 0) return undefined;
  const first = headerEnd + blank;
  return { start: first, end: Math.min(lines.lineEndAt(first), first + LONGEST_UNDERLINE) };
}

/**
 * The text to underline for a node. For a large collection that is only its key or its name, and for a string of
 * several lines it is the given `words` or else the first line.
 */
export function spanOf(node: Node, part: Part = "value", words?: string): Span {
  const { keySpan, syntax } = childAt(node);
  const { start, end } = syntax;
  const key = keySpan && { start: keySpan.start, end: keySpan.end };
  if (key && (part === "key" || start === end)) return key;

  const lineEnd = node.document.lines.lineEndAt(start);
  if (end <= lineEnd && (!syntax.children || end - start <= LONGEST_UNDERLINE)) return { start, end };
  if (key && syntax.children) return key;
  const { document } = node;
  const isText = !syntax.children && !document.lifted;
  const within = isText && (spanOfWords(document, syntax, words ?? "") ?? firstLineOfBlock(document, syntax));
  if (within) return within;

  const name = childOf(syntax, "name");
  if (name?.keySpan && !name.inherited && !name.syntax.children)
    return { start: name.keySpan.start, end: name.syntax.end };
  return { start, end: Math.min(end, lineEnd, start + LONGEST_UNDERLINE) };
}

/** The line on which a node starts, counting from 1. */
export function lineOf(node: Node): number {
  return node.line;
}
