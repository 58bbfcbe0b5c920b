import { unreadAsJson } from "../output/coverage";
import { shown } from "../output/terminal";
import { coverageOf, findingsOf, type Outcome, totalsOf } from "./outcome";

export function asJson(outcome: Outcome): string {
  const report = {
    files: outcome.checked.map(({ path, kind, tools }) => ({ path: shown(path), kind, tools })),
    findings: findingsOf(outcome).map(
      ({ file, rule, severity, message, line, column, endLine, endColumn, pointer, tool, fixes, related }) => ({
        file,
        rule,
        severity,
        message,
        line,
        column,
        endLine,
        endColumn,
        pointer,
        tool,
        related: related?.map(({ path, start, message: step }) => ({
          file: shown(path),
          line: start.line + 1,
          column: start.character + 1,
          message: step,
        })),
        fixes,
      }),
    ),
    skipped: outcome.skipped.map(({ path, problem }) => ({ path: shown(path), problem })),
    unread: unreadAsJson(coverageOf(outcome)),
    fixed: outcome.fixed.map(shown),
    checked: totalsOf(outcome),
  };
  return JSON.stringify(report, null, 2);
}
