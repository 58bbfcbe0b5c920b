import { findingsOf, type Outcome } from "./outcome";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

const escapeMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** Workflow commands, which GitHub Actions shows as annotations. */
export function asGitHub(outcome: Outcome): string {
  return findingsOf(outcome)
    .filter(({ severity }) => severity !== "info" || outcome.listInfos)
    .map(({ severity, file, line, column, endLine, endColumn, rule, message }) => {
      const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
      return `::${COMMANDS[severity]} file=${escapeProperty(file)},line=${line},endLine=${endLine}${columns},title=${rule}::${escapeMessage(message)}`;
    })
    .join("\n");
}
