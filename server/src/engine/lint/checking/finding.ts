import { once, uniqueBy } from "../../base/collections";
import { toPointer } from "../../base/json";
import { visible } from "../../base/wording";
import type { Contents } from "../../formats/files/contents";
import { type Document, Node } from "../../syntax/document/document";
import { childAt, spanOf } from "../../syntax/document/locate";
import type { Span } from "../../syntax/document/syntax";
import { editsSharedAnchor } from "../../syntax/edit/anchors";
import type { Fix, Severity } from "../rule";
import type { Raised } from "./collector";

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
  related?: Raised["related"];
}

function nodeOf(document: Document, { rootIndex, path }: Raised): Node {
  return (document.roots[rootIndex] ?? new Node(document, rootIndex, null)).at(path);
}

/** Whether a missing field is only the effect of a syntax error, which cut its object short. */
function isEchoOfSyntaxError(document: Document, raised: Raised): boolean {
  if (raised.rule.id !== "missing-field" || document.problems.length === 0) return false;
  const { start, end } = childAt(nodeOf(document, raised)).syntax;
  return document.problems.some((problem) => problem.start <= end && start <= problem.end);
}

/** The fix as it is offered. One that edits a shared YAML anchor becomes unsafe, because the rule judged it for one place only. */
function offered(document: Document, rootIndex: number, fix: Fix): Fix {
  const title = visible(fix.title);
  return fix.operations.some((operation) => editsSharedAnchor(document, rootIndex, operation))
    ? { ...fix, title: `${title}, here and wherever the anchor is used`, safe: false }
    : { ...fix, title };
}

function place(contents: Contents, raised: Raised): Finding {
  const { rule, severity, message, rootIndex, path, part, span, words, fixes, tool } = raised;
  return {
    rule: rule.id,
    severity,
    message: visible(message),
    span: span ?? spanOf(nodeOf(contents.document, raised), part, words),
    rootIndex,
    pointer: toPointer(path),
    tool: tool ? tool.name : contents.toolNameAt(rootIndex, path),
    ...(raised.related && { related: raised.related }),
    fixes: fixes.map((fix) => offered(contents.document, rootIndex, fix)),
  };
}

/** Of findings in reading order, drops each one that repeats another at the same place. */
function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const kept: Finding[] = [];
  for (let from = 0, to = 1; from < findings.length; from = to++) {
    const first = findings[from] as Finding;
    while (findings[to]?.span.start === first.span.start) to++;
    if (to - from === 1) kept.push(first);
    else
      for (const finding of uniqueBy(findings.slice(from, to), ({ rule, message }) => rule + message))
        kept.push(finding);
  }
  return kept;
}

/** Places what the rules raised in the text, once each and in reading order. */
export function toFindings(contents: Contents, raised: readonly Raised[]): Finding[] {
  const idOf = ({ rootIndex, path }: Raised): string => rootIndex + toPointer(path);
  const explained = once(() => new Set(raised.filter(({ rule }) => rule.replacesFormatProblem).map(idOf)));
  const isExplained = (found: Raised): boolean =>
    found.fromShape && found.rule.id !== "missing-field" && explained().has(idOf(found));
  const findings = raised
    .filter((found) => !isExplained(found) && !isEchoOfSyntaxError(contents.document, found))
    .map((found) => place(contents, found));
  return withoutRepeats(inReadingOrder(findings));
}

export function inReadingOrder(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => a.span.start - b.span.start);
}
