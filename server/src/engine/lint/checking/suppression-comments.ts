import { lastAtOrBefore } from "../../base/collections";
import type { Document } from "../../syntax/document/document";
import type { Child, Span, Syntax } from "../../syntax/document/syntax";
import { deletion, type TextEdit } from "../../syntax/document/text-edit";

export const IGNORE_DIRECTIVE = "labelwright-ignore";
const DIRECTIVE = new RegExp(String.raw`^(?:#+|//+|/\*+)\s*${IGNORE_DIRECTIVE}(-file)?(?![\w-])((?:[ \t,]+\w[\w-]*)*)`);

export interface SuppressionComment {
  comment: Span;
  rules: string[];
  /** The text whose findings it hides. */
  scope: Span;
}

/** Where the outermost value that starts within a line ends. */
function endOfValueOn(syntax: Syntax, line: Span): number {
  if (!syntax.children && line.start <= syntax.start && syntax.start <= line.end) return Math.max(syntax.end, line.end);
  let end = line.end;
  const children = syntax.children ?? [];
  const startOf = ({ keySpan, syntax: inner, inherited }: Child): number => (inherited ? -1 : (keySpan ?? inner).start);
  const first = lastAtOrBefore(children, line.start - 1, startOf);
  const last = lastAtOrBefore(children, line.end, startOf);
  for (const { keySpan, syntax: inner, inherited } of children.slice(Math.max(first, 0), last + 1)) {
    const { start } = keySpan ?? inner;
    if (inherited || start > line.end || inner.end < line.start) continue;
    end = Math.max(end, start >= line.start ? inner.end : endOfValueOn(inner, line));
  }
  return end;
}

function scopeOf(document: Document, comment: Span): Span {
  const { lines, text, comments, syntax } = document;
  let start = lines.leadsLine(comment.start) ? comment.end : lines.lineStartAt(comment.start);
  const nextText = /\S/g;
  // A comment on a line of its own is about the next line that has data on it.
  for (
    let skipped: Span | undefined = comment;
    skipped && start >= comment.end;
    skipped = [comments[lastAtOrBefore(comments, start, (other) => other.start)]].find(
      (other) => other?.start === start,
    )
  ) {
    nextText.lastIndex = skipped.end;
    start = nextText.exec(text)?.index ?? text.length;
  }
  const line = { start: lines.lineStartAt(start), end: lines.lineEndAt(start) };
  const from = Math.max(
    lastAtOrBefore(syntax, line.start, (root) => root.start),
    0,
  );
  const near = syntax.length > 100 ? syntax.slice(from, from + 2) : syntax;
  const ends = near.map((root) =>
    !root.block && root.start >= line.start && root.start <= line.end ? root.end : endOfValueOn(root, line),
  );
  return { start: line.start, end: ends.reduce((a, b) => Math.max(a, b), line.end) };
}

export function suppressionComments(document: Document): SuppressionComment[] {
  return document.comments.flatMap((comment) => {
    const [matched, wholeFile, rules = ""] = DIRECTIVE.exec(document.text.slice(comment.start, comment.end)) ?? [];
    return matched
      ? [
          {
            comment,
            rules: rules.match(/[\w-]+/g) ?? [],
            scope: wholeFile ? { start: 0, end: document.text.length } : scopeOf(document, comment),
          },
        ]
      : [];
  });
}

export function removeComment({ lines, text }: Document, { start, end }: Span): TextEdit {
  if (lines.leadsLine(start) && text.slice(end, lines.lineEndAt(end)).trim() === "")
    return deletion(lines.lineStartAt(start), lines.nextLineStartAt(end));
  return deletion(lines.lineStartAt(start) + text.slice(lines.lineStartAt(start), start).trimEnd().length, end);
}
