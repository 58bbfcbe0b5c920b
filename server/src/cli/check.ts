import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { unique, uniqueBy } from "../engine/collections";
import type { Checked } from "../engine/lint/check";
import { isBrokenConfig } from "../engine/settings";
import { count, messageOf } from "../engine/wording";
import type { Workspace } from "../workspace/workspace";
import { CHECK_FORMATS } from "./formats";
import { findingsOf, type Outcome } from "./formats/outcome";
import { gather, type Inputs } from "./inputs";
import { complain, Exit, print, shown } from "./terminal";

export interface CheckOptions {
  format: keyof typeof CHECK_FORMATS;
  client?: string[];
  fix?: boolean;
  infos?: boolean;
  maxWarnings?: number;
}

/** Returns the files that changed. A file that cannot be written stops nothing else. */
function applyFixes(workspace: Workspace, checked: readonly Checked[], onFailure: () => void): string[] {
  return checked.flatMap(({ document, findings }) => {
    const fixed = findings.some(({ fixes }) => fixes.some(({ safe }) => safe)) ? workspace.fixed(document) : document;
    if (fixed === document) return [];
    try {
      writeFileAtomic.sync(document.path, fixed.source);
      return [document.path];
    } catch (error) {
      complain(`${shown(document.path)} could not be written, and is unchanged: ${messageOf(error)}`);
      onFailure();
      return [];
    }
  });
}

function checkAll({ workspace, files }: Inputs): Pick<Outcome, "checked" | "skipped"> {
  const outcome: Pick<Outcome, "checked" | "skipped"> = { checked: [], skipped: [] };
  for (const path of files.keys()) {
    const result = workspace.check(path);
    if (result && "problem" in result) outcome.skipped.push({ path, ...result });
    else if (result) outcome.checked.push(result);
  }
  return outcome;
}

/** Nothing in such a file counts, so it is reported even if it was not asked for, and nothing under it is fixed. */
function brokenConfigs({ workspace, files }: Inputs): string[] {
  const samples = uniqueBy(files.keys(), dirname);
  return unique(samples.flatMap((path) => workspace.files().configFor(path) ?? []))
    .filter(isBrokenConfig)
    .map(({ path }) => path);
}

export async function runCheck(paths: string[], options: CheckOptions): Promise<Exit> {
  const inputs = gather(paths);
  inputs.workspace.options = { clients: options.client };
  let unable = inputs.incomplete;
  const broken = brokenConfigs(inputs);
  for (const config of broken) inputs.files.set(config, { named: true });
  for (const path of inputs.files.keys()) await inputs.workspace.prepare(path);
  const first = checkAll(inputs);
  const fixed = options.fix
    ? applyFixes(
        inputs.workspace,
        first.checked.filter(
          ({ document }) => !broken.includes(inputs.workspace.files().configFor(document.path)?.path ?? ""),
        ),
        () => (unable = true),
      )
    : [];
  const outcome: Outcome = {
    ...(fixed.length > 0 ? checkAll(inputs) : first),
    fixed,
    listInfos: options.infos ?? false,
  };

  for (const { path, problem, ours } of outcome.skipped) {
    const named = inputs.files.get(path)?.named === true || ours === true;
    complain(`${shown(path)} ${problem}${named ? "" : " (skipped)"}`);
    unable ||= named;
  }
  print(CHECK_FORMATS[options.format](outcome));

  const warnings = findingsOf(outcome, "warning").length;
  const tooMany = warnings > (options.maxWarnings ?? Infinity);
  if (tooMany) complain(`${count(warnings, "warning")}, but --max-warnings is ${options.maxWarnings}`);
  if (unable) return Exit.Unable;
  return tooMany || findingsOf(outcome, "error").length > 0 ? Exit.Failed : Exit.Passed;
}
