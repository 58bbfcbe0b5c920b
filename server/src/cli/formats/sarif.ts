import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../../package.json";
import type { Rule } from "../../engine/lint/rule";
import { rulePage } from "../../engine/lint/rule-page";
import { RULES } from "../../engine/lint/rules";
import {
  caveatAfterTally,
  findingsOf,
  foundNothing,
  NOTHING_CHECKED,
  type Outcome,
  scopeOf,
  totalsOf,
} from "./outcome";
import { repositoryPath } from "./repository-path";

const LEVELS = { error: "error", warning: "warning", info: "note" };
/** The limit of GitHub's code scanning. */
const LONGEST_DESCRIPTION = 1024;

function artifact(path: string): { uri: string } {
  const file = repositoryPath(path);
  return { uri: isAbsolute(file) ? pathToFileURL(file).href : file.split("/").map(encodeURIComponent).join("/") };
}

/** Escapes brackets, which would make a link in a SARIF message. */
function plain(message: string): { text: string } {
  return { text: message.replace(/\[(?=[^\]]*\]\()/g, "\\[").replace(/\](?=\()/g, "\\]") };
}

/** The summary and the whole sentences of the page's first paragraph. `help` has the rest. */
function fullDescriptionOf({ summary, doc }: Rule): string {
  const [paragraph = ""] = doc.split("\n\n");
  const text = `${summary} ${paragraph.replaceAll("\n", " ")} `.slice(0, LONGEST_DESCRIPTION);
  return text.slice(0, text.lastIndexOf(". ") + 1);
}

export function asSarif(outcome: Outcome): string {
  const rules = RULES.map((rule) => ({
    id: rule.id,
    shortDescription: { text: rule.summary },
    fullDescription: { text: fullDescriptionOf(rule) },
    help: { text: rulePage(rule), markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  }));
  const results = findingsOf(outcome).map(
    ({ rule, severity, message, path, line, column, endLine, endColumn, related }) => ({
      ruleId: rule,
      ruleIndex: RULES.findIndex(({ id }) => id === rule),
      level: LEVELS[severity],
      message: plain(message),
      relatedLocations: related?.map(({ path: stepPath, start, message: step }, id) => ({
        id,
        message: plain(step),
        physicalLocation: {
          artifactLocation: artifact(stepPath),
          region: { startLine: start.line + 1, startColumn: start.character + 1 },
        },
      })),
      locations: [
        {
          physicalLocation: {
            artifactLocation: artifact(path),
            region: { startLine: line, startColumn: column, endLine, endColumn },
          },
        },
      ],
    }),
  );
  const toolExecutionNotifications = [
    ...outcome.skipped.map(({ path, problem, fatal }) => ({
      level: fatal ? "error" : "warning",
      message: plain(`${repositoryPath(path)} ${problem}`),
    })),
    ...(foundNothing(outcome) ? [{ level: "warning", message: plain(NOTHING_CHECKED) }] : []),
  ];
  const run = {
    tool: { driver: { name: "Labelwright", version, rules } },
    columnKind: "utf16CodeUnits",
    invocations: [{ executionSuccessful: !outcome.unable, toolExecutionNotifications }],
    properties: { checked: totalsOf(outcome), summary: `${scopeOf(outcome)}.${caveatAfterTally(outcome)}` },
    results,
  };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}
