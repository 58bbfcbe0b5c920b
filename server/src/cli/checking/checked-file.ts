import type { Unread } from "../../engine/base/unread";
import type { Checked } from "../../engine/lint/checking/check";
import type { Finding } from "../../engine/lint/checking/finding";
import { leftOutOf } from "../../engine/source/manifest";
import type { Document } from "../../engine/syntax/document/document";
import type { Span } from "../../engine/syntax/document/syntax";
import { shown } from "../../workspace/paths";

/** What `check` prints of a file, as plain data that can pass between threads. */

const CONTEXT_BEFORE = 50;
const EXCERPT_WIDTH = 110;

/** The line at fault, cut to a window around the finding, since a minified manifest is one line. */
export interface Excerpt {
  before: string;
  marked: string;
  after: string;
}

/** A finding with its place, counted from 1. Columns are in UTF-16 units, as in editors. */
export interface Placed extends Pick<Finding, "rule" | "severity" | "message" | "tool" | "related"> {
  path: string;
  /** The path as it is shown. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** Absent in source code. */
  pointer?: string;
  excerpt: Excerpt;
  fixes: { title: string; safe: boolean }[];
  /** True if `--fix` would mend it. */
  isFixable: boolean;
}

export interface CheckedFile extends Pick<Checked, "kind" | "tools"> {
  path: string;
  findings: Placed[];
  leftOut: Unread[];
  /** False for a configuration, and for source code that computes all its tools' names. */
  hadSomethingToCheck: boolean;
}

function excerptOf({ text, lines }: Document, { start, end }: Span): Excerpt {
  const lineStart = lines.lineStartAt(start);
  const lineEnd = lines.lineEndAt(start);
  const from = lineEnd - lineStart > EXCERPT_WIDTH ? Math.max(lineStart, start - CONTEXT_BEFORE) : lineStart;
  const to = Math.min(lineEnd, from + EXCERPT_WIDTH);
  return {
    before: (from > lineStart ? "…" : "") + text.slice(from, start),
    marked: text.slice(start, Math.min(end, to)),
    after: text.slice(Math.min(end, to), to) + (to < lineEnd ? "…" : ""),
  };
}

function placedIn(document: Document, findings: Finding[]): Placed[] {
  const { path, lines, lifted, problems } = document;
  const file = shown(path);
  return findings.map(({ rule, severity, message, tool, related, span, pointer, fixes }) => {
    const start = lines.positionAt(span.start);
    const end = lines.positionAt(span.end);
    return {
      rule,
      severity,
      message,
      tool,
      related,
      path,
      file,
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
      pointer: lifted ? undefined : pointer,
      excerpt: excerptOf(document, span),
      fixes: fixes.map(({ title, safe }) => ({ title, safe })),
      isFixable: problems.length === 0 && fixes.some(({ safe }) => safe),
    };
  });
}

function hadSomethingToCheck({ kind, findings, contents: { toolLists, labels, results } }: Checked): boolean {
  if (kind !== "source") return kind !== "config";
  const namesATool = toolLists.some(({ tools }) => tools.some(({ name }) => name !== undefined));
  return namesATool || labels.length + results.length + findings.length > 0;
}

export function toCheckedFile(checked: Checked): CheckedFile {
  const { document, kind, tools, findings } = checked;
  return {
    path: document.path,
    kind,
    tools,
    findings: placedIn(document, findings),
    leftOut: leftOutOf(document),
    hadSomethingToCheck: hadSomethingToCheck(checked),
  };
}
