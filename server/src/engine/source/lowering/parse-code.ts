import type { Parser, Point, Tree } from "@vscode/tree-sitter-wasm";
import { difference } from "../../syntax/document/text-edit";
import type { Code } from "./code";
import type { Lowering } from "./lowering";

/** The grammars do not take a lone CR for a line break. The replacement keeps every offset. */
const prepared = (text: string, lowering: Lowering): string =>
  (lowering.prepare?.(text) ?? text).replace(/\r(?!\n)/g, "\n");

function pointAt(text: string, offset: number): Point {
  let row = 0;
  let lineStart = 0;
  for (let end = text.indexOf("\n"); end >= 0 && end < offset; end = text.indexOf("\n", lineStart)) {
    row++;
    lineStart = end + 1;
  }
  return { row, column: offset - lineStart };
}

/** Returns the first syntax error in some code. */
export function errorIn(code: Code, lowering: Lowering): Code | undefined {
  const pending = [code];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!next.hasError || lowering.isMisjudged?.(next)) continue;
    const damaged = next.children.filter((child): child is Code => child?.hasError === true);
    if (next.isError || damaged.length === 0) return next;
    pending.push(...damaged.reverse());
  }
  return undefined;
}

/** Given an `earlier` version of the file, only what has changed is parsed again. That version's tree stays usable. */
export function parseCode(
  parser: Parser,
  lowering: Lowering,
  text: string,
  earlier?: { text: string; tree: Tree },
): Tree | null {
  const now = prepared(text, lowering);
  if (!earlier) return parser.parse(now);
  const before = prepared(earlier.text, lowering);
  const { start, end, text: inserted } = difference(before, now);
  const edited = earlier.tree.copy();
  edited.edit({
    startIndex: start,
    oldEndIndex: end,
    newEndIndex: start + inserted.length,
    startPosition: pointAt(before, start),
    oldEndPosition: pointAt(before, end),
    newEndPosition: pointAt(now, start + inserted.length),
  });
  try {
    return parser.parse(now, edited);
  } finally {
    edited.delete();
  }
}
