import type { Document } from "../../engine/document/document";
import type { Unreadable } from "../../engine/files";
import type { Checked } from "../../engine/lint/check";
import type { Finding } from "../../engine/lint/finding";
import type { Severity } from "../../engine/lint/rule";
import { shown } from "../terminal";

/** Everything that one run of `check` has to report. */
export interface Outcome {
  checked: Checked[];
  skipped: ({ path: string } & Unreadable)[];
  /** The files that `--fix` changed. */
  fixed: string[];
  listInfos: boolean;
}

/** A finding with its place, counted from 1. Columns are in UTF-16 units, as in editors. */
export interface Placed extends Finding {
  document: Document;
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export function findingsOf({ checked }: Outcome, severity?: Severity): Placed[] {
  return checked.flatMap(({ document, findings }) => {
    const file = shown(document.path);
    return findings
      .filter((finding) => finding.severity === (severity ?? finding.severity))
      .map((finding) => {
        const start = document.lines.positionAt(finding.span.start);
        const end = document.lines.positionAt(finding.span.end);
        const { rule, message, span, rootIndex, pointer, fixes, tool } = finding;
        return {
          rule,
          severity: finding.severity,
          message,
          span,
          rootIndex,
          pointer,
          fixes,
          tool,
          document,
          file,
          line: start.line + 1,
          column: start.character + 1,
          endLine: end.line + 1,
          endColumn: end.character + 1,
        };
      });
  });
}
