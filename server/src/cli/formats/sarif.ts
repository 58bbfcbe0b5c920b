import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../../package.json";
import { rulePage } from "../../engine/rule-page";
import { RULES } from "../../engine/rules";
import { shown } from "../terminal";
import { findingsOf, type Outcome } from "./outcome";

const LEVELS = { error: "error", warning: "warning", info: "note" };

function artifact(file: string): { uri: string } {
  return { uri: isAbsolute(file) ? pathToFileURL(file).href : file.split("/").map(encodeURIComponent).join("/") };
}

/** In a SARIF message, brackets can make a link. */
function plain(message: string): { text: string } {
  return { text: message.replace(/\[(?=[^\]]*\]\()/g, "\\[").replace(/\](?=\()/g, "\\]") };
}

export function asSarif(outcome: Outcome): string {
  const rules = RULES.map((rule) => ({
    id: rule.id,
    shortDescription: { text: rule.summary },
    help: { text: rulePage(rule), markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  }));
  const results = findingsOf(outcome).map(({ rule, severity, message, file, line, column, endLine, endColumn }) => ({
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: plain(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: artifact(file),
          region: { startLine: line, startColumn: column, endLine, endColumn },
        },
      },
    ],
  }));
  const toolExecutionNotifications = outcome.skipped.map(({ path, problem }) => ({
    level: "warning",
    message: plain(`${shown(path)} ${problem}`),
  }));
  const run = {
    tool: { driver: { name: "Labelwright", version, rules } },
    columnKind: "utf16CodeUnits",
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results,
  };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}
