import { groupBy } from "../../engine/base/collections";
import { count, series, visible, visibleCode } from "../../engine/base/wording";
import { RULES } from "../../engine/lint/rules";
import type { Placed } from "../checking/checked-file";
import { colors, shown, wrapped } from "../output/terminal";
import { caveatAfterTally, findingsOf, foundNothing, NOTHING_CHECKED, type Outcome, scopeOf } from "./outcome";

const PAINT = { error: colors.red, warning: colors.yellow, info: colors.cyan };
/** A message that recurs in a file more often than this, whatever the tool, is shown once with a list of places. */
const MOST_REPEATS = 3;

function underlined({ excerpt, line, severity }: Placed): string {
  const before = visibleCode(excerpt.before);
  const marked = visibleCode(excerpt.marked);
  const after = visibleCode(excerpt.after);
  const gutter = String(line).padStart(6);
  const carets = " ".repeat([...before].length) + PAINT[severity]("^".repeat(Math.max([...marked].length, 1)));
  return `${colors.dim(`${gutter} |`)} ${before}${marked}${after}\n${colors.dim(`${" ".repeat(gutter.length)} |`)} ${carets}`;
}

function describe(finding: Placed): string {
  const { file, line, column, severity, rule, message, fixes, related = [] } = finding;
  const fix = fixes.find(({ safe }) => safe) ?? fixes[0];
  return [
    `${colors.bold(`${visible(file)}:${line}:${column}`)}: ${PAINT[severity](colors.bold(severity))} ${colors.dim(rule)}`,
    wrapped(message, 2),
    underlined(finding),
    ...related.map(({ path, start, message: step }) => visible(`  ${shown(path)}:${start.line + 1}: ${step}`)),
    ...(fix ? [colors.dim(`  ${fix.safe ? "safe fix" : "fix, in the editor"}: ${fix.title}`)] : []),
  ].join("\n");
}

function describeRepeats(repeats: Placed[]): string[] {
  if (repeats.length <= MOST_REPEATS) return repeats.map(describe);
  const places = repeats
    .slice(1)
    .map(({ line, column, tool }) => `${line}:${column}${tool ? ` (${visible(tool)})` : ""}`);
  return [
    `${describe(repeats[0] as Placed)}\n  ${colors.dim(`The same ${places.length} more times, at ${series(places, "and", 8)}.`)}`,
  ];
}

function sumUpInfos(infos: Placed[]): string[] {
  const rows = [...groupBy(infos, ({ rule }) => rule)].map(
    ([id, { length }]) =>
      `${String(length).padStart(6)} ${colors.cyan(id)}  ${RULES.find((rule) => rule.id === id)?.summary}`,
  );
  return rows.length > 0 ? [[`Advice, which --infos lists in full:`, ...rows].join("\n")] : [];
}

function summary(outcome: Outcome, findings: Placed[]): string {
  const { checked, fixed } = outcome;
  if (checked.length === 0)
    return `${foundNothing(outcome) ? `${NOTHING_CHECKED}\n` : ""}${scopeOf(outcome)}.${caveatAfterTally(outcome)}`;
  const totals = (["error", "warning", "info"] as const).flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? [PAINT[severity](count(length, severity))] : [];
  });
  const fixable = findings.filter(({ isFixable }) => isFixable).length;
  return [
    fixed.length > 0 && `Fixed ${series(fixed.map((path) => visible(shown(path))))}.`,
    `${scopeOf(outcome)}: ${totals.length > 0 ? totals.join(", ") : colors.green("no findings")}.${fixable > 0 ? ` --fix mends ${fixable} safely.` : ""}${colors.yellow(caveatAfterTally(outcome))}`,
    findings.length > 0 && colors.dim("`labelwright explain RULE` says more about a rule."),
  ]
    .filter(Boolean)
    .join("\n");
}

export function asText(outcome: Outcome): string {
  const findings = findingsOf(outcome);
  const listed = findings.filter(({ severity }) => severity !== "info" || outcome.listInfos);
  const repeats = [
    ...groupBy(
      listed,
      ({ file, message, tool, severity }) =>
        `${file}\0${tool && severity !== "info" ? message.replaceAll(tool, "") : message}`,
    ).values(),
  ];
  const infos = outcome.listInfos ? [] : findings.filter(({ severity }) => severity === "info");
  return [...repeats.flatMap(describeRepeats), ...sumUpInfos(infos), summary(outcome, findings)].join("\n\n");
}
