import { visible } from "../../engine/base/wording";
import type { Placed } from "../checking/checked-file";
import { caveatAfterTally, findingsOf, foundNothing, NOTHING_CHECKED, type Outcome, scopeOf } from "./outcome";
import { repositoryPath } from "./repository-path";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

const escapeMessage = (text: string): string => visible(text.replace(/[%\r\n]/g, encodeURIComponent));
const fileProperty = (path: string): string =>
  `file=${escapeMessage(repositoryPath(path)).replace(/[:,]/g, encodeURIComponent)}`;

function annotation({ severity, path, line, column, endLine, endColumn, rule, message }: Placed): string {
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
  return `::${COMMANDS[severity]} ${fileProperty(path)},line=${line},endLine=${endLine}${columns},title=${rule}::${escapeMessage(message)}`;
}

/** Workflow commands, which GitHub Actions shows as annotations, and then one plain line for the log. */
export function asGitHub(outcome: Outcome): string {
  const reported = new Set(outcome.checked.map(({ path }) => path));
  return [
    ...findingsOf(outcome)
      .filter(({ severity }) => severity !== "info" || outcome.listInfos)
      .map(annotation),
    ...outcome.skipped
      .filter(({ kind, path }) => kind === "page" || !reported.has(path))
      .map(
        ({ path, problem, fatal }) =>
          `::${fatal ? "error" : "warning"} ${fileProperty(path)},title=Not checked::The file ${escapeMessage(problem)}.`,
      ),
    ...(foundNothing(outcome) ? [`::warning title=Nothing was checked::${NOTHING_CHECKED}`] : []),
    `${scopeOf(outcome)}.${caveatAfterTally(outcome)}`,
  ].join("\n");
}
