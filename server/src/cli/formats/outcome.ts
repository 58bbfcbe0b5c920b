import { caveatOf, type Coverage, mayHideTools } from "../../engine/base/unread";
import { count, visible } from "../../engine/base/wording";
import type { Severity } from "../../engine/lint/rule";
import type { Skipped } from "../checking/check-file";
import type { CheckedFile, Placed } from "../checking/checked-file";
import { shown } from "../output/terminal";

/** Everything that one run of `check` has to report. */
export interface Outcome {
  checked: CheckedFile[];
  skipped: Skipped[];
  /** True if part of the check could not be done, which gives exit 2. */
  unable: boolean;
  /** The files that `--fix` changed. */
  fixed: string[];
  listInfos: boolean;
}

export const NOTHING_CHECKED = "Found no MCP tool definitions, trust labels, policies or sessions to check.";

export function checkedNothing({ checked }: Pick<Outcome, "checked">): boolean {
  return !checked.some((file) => file.hadSomethingToCheck);
}

export function totalsOf({ checked }: Outcome): { files: number; tools: number } {
  return { files: checked.length, tools: checked.reduce((sum, { tools }) => sum + tools, 0) };
}

export function coverageOf({ checked, skipped }: Outcome): Coverage {
  const files = skipped.map(({ kind, path, problem }) => ({ kind, path, problem }));
  return { unread: [...files, ...checked.flatMap(({ leftOut }) => leftOut)] };
}

/** True if there was nothing to check, as opposed to nothing that could be read. */
export function foundNothing(outcome: Outcome): boolean {
  return checkedNothing(outcome) && !outcome.skipped.some(mayHideTools);
}

/** The sentence that follows the tally, with a space before it. It is empty if no tool can have been missed. */
export function caveatAfterTally(outcome: Outcome): string {
  const caveat = caveatOf(coverageOf(outcome).unread.filter(mayHideTools), shown);
  return caveat ? ` ${visible(caveat)}` : "";
}

/** How much was checked, as a sentence without its full stop. */
export function scopeOf(outcome: Outcome): string {
  const { files, tools } = totalsOf(outcome);
  return `Checked ${count(files, "file")} with ${count(tools, "tool")}`;
}

export function findingsOf({ checked }: Outcome, severity?: Severity): Placed[] {
  const findings = checked.flatMap((file) => file.findings);
  return severity ? findings.filter((finding) => finding.severity === severity) : findings;
}
