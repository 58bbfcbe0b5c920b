import { uniqueBy } from "../collections";
import type { Document } from "../document/document";
import { childAt, spanOf } from "../document/locate";
import { Node } from "../document/node";
import type { Span } from "../document/syntax";
import { toPointer } from "../json";
import type { Survey } from "../survey/survey";
import { visible } from "../wording";
import type { Raised } from "./collector";
import type { Fix, Severity } from "./rule";

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  span: Span;
  /** Which JSON line or YAML document `pointer` is within. */
  rootIndex: number;
  pointer: string;
  fixes: Fix[];
  /** The name of the tool that it is about, if any. */
  tool?: string;
}

function nodeOf(document: Document, { rootIndex, path }: Raised): Node {
  return (document.roots[rootIndex] ?? new Node(document, rootIndex, null)).at(path);
}

/** An object that a syntax error cuts short may well have the member that it seems to lack. */
function isEchoOfSyntaxError(document: Document, raised: Raised): boolean {
  if (raised.rule.id !== "missing-field" || document.problems.length === 0) return false;
  const { start, end } = childAt(nodeOf(document, raised)).syntax;
  return document.problems.some((problem) => problem.start <= end && start <= problem.end);
}

/** Places what the rules raised in the text, once each and in reading order. */
export function toFindings(survey: Survey, raised: readonly Raised[]): Finding[] {
  const { document } = survey;
  const toolAt = ({ rootIndex, path }: Raised): string | undefined => survey.toolNameAt(rootIndex, path);
  const place = ({ rootIndex, path }: Raised): string => rootIndex + toPointer(path);
  const explained = new Set(raised.filter(({ rule }) => rule.replacesShape).map(place));
  const findings = raised
    .filter(
      (found) =>
        !(found.fromShape && found.rule.id !== "missing-field" && explained.has(place(found))) &&
        !isEchoOfSyntaxError(document, found),
    )
    .map((found): Finding => ({
      rule: found.rule.id,
      severity: found.severity,
      message: visible(found.message),
      span: found.span ?? spanOf(nodeOf(document, found), found.part),
      rootIndex: found.rootIndex,
      pointer: toPointer(found.path),
      tool: toolAt(found),
      fixes: found.fixes.map((fix) => ({ ...fix, title: visible(fix.title) })),
    }));
  return uniqueBy(findings, ({ rule, span, message }) => `${rule} ${span.start} ${message}`).sort(
    (a, b) => a.span.start - b.span.start,
  );
}
