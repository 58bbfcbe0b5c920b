import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unique, uniqueBy } from "../engine/base/collections";
import { isInputAtFault, mayHideTools, type Unread } from "../engine/base/unread";
import { count, messageOf, series } from "../engine/base/wording";
import { kindByName } from "../engine/formats/files/file-name";
import { isUnreadable, type Unreadable } from "../engine/formats/files/files";
import { CONFIG_NAMES } from "../engine/formats/files/marker";
import { isBrokenConfig, settingsFor } from "../engine/formats/files/settings";
import type { Checked } from "../engine/lint/checking/check";
import { isInRecording } from "../engine/lint/checking/recordings";
import { missingPagesOf } from "../engine/mcp/definitions/pages";
import { languageOf } from "../engine/source/languages";
import { otherLanguageOf } from "../engine/source/unparsed";
import { unreadBehind } from "../review/policies";
import { upwardsFrom } from "../workspace/paths";
import { mayBeManifest, mayBePassedOver, passedOver, unreadSource } from "../workspace/unread-files";
import type { Workspace } from "../workspace/workspace";
import { writeEdit } from "../workspace/writer";
import { CHECK_FORMATS } from "./formats";
import { checkedNothing, findingsOf, foundNothing, type Outcome, type Skipped, totalsOf } from "./formats/outcome";
import { gather, type Input, type Inputs } from "./inputs";
import { complain, Exit, print, shown, showProgress } from "./output/terminal";

export interface CheckOptions {
  format: keyof typeof CHECK_FORMATS;
  client?: string[];
  fix?: boolean;
  infos?: boolean;
  maxWarnings?: number;
  minTools?: number;
}

/** Returns the files that changed. If one cannot be written, the others are still fixed. */
function applyFixes(workspace: Workspace, checked: readonly Checked[], onFailure: () => void): string[] {
  return checked.flatMap(({ document, contents, findings }) => {
    if (findings.some((finding) => finding.fixes.length > 0 && isInRecording(contents, finding)))
      complain(`${shown(document.path)} records what really happened, which --fix leaves alone; mend the server`);
    const fixed = findings.some(({ fixes }) => fixes.some(({ safe }) => safe)) ? workspace.fixed(document) : document;
    if (fixed === document) return [];
    try {
      writeEdit(document.path, { before: document.source, after: fixed.source });
      return [document.path];
    } catch (error) {
      complain(messageOf(error));
      onFailure();
      return [];
    }
  });
}

function skippedOf(
  { document: { path }, contents, unreadable }: Checked & { unreadable?: Unreadable },
  { named }: Input,
): Skipped[] {
  if (unreadable) return [{ kind: "file", path, problem: unreadable.problem, fatal: true }];
  // A client that was recorded at work need not have asked for every page.
  const isAtWork = contents.traffic.requests.some(({ tool }) => tool !== undefined);
  const pages = isAtWork ? [] : missingPagesOf(contents.toolLists);
  return pages.map((page) => ({ ...page, fatal: named || kindByName(path) !== undefined }));
}

function skippedFor(path: string, why: Unreadable, { named, folder }: Input): Skipped {
  if (named || why.ours || (!languageOf(path) && mayBeManifest(path)))
    return { kind: "file", path, problem: why.problem, fatal: true };
  if (!languageOf(path)) return { kind: "detail", path, problem: why.problem, fatal: false };
  const unread = unreadSource(folder, path, why);
  return { ...unread, fatal: unread.kind === "file" };
}

async function checkAll({ workspace, files }: Inputs): Promise<Pick<Outcome, "checked" | "skipped">> {
  const checked: Checked[] = [];
  const skipped: Skipped[] = [];
  const foreign: Unread[] = [];
  // No file changes during a run, so one view serves them all, and looks for each configuration once.
  const view = workspace.files();
  for (const [index, [path, input]] of [...files].entries()) {
    showProgress(() => `Checking file ${index + 1} of ${files.size}: ${shown(path)}`);
    const isForeign = input.named ? otherLanguageOf(path) && existsSync(path) : mayBePassedOver(basename(path));
    if (isForeign) {
      const unread = passedOver(input.folder, path);
      if (unread && !settingsFor(path, view).ignored) foreign.push(unread);
      continue;
    }
    const result = await workspace.withGrammars(() => workspace.check(path, view));
    if (!result) {
      const problem = workspace.doubtAbout(path, input);
      if (problem) skipped.push({ kind: "detail", path, problem, fatal: false });
    } else if ("problem" in result) skipped.push(skippedFor(path, result, input));
    else {
      checked.push(result);
      skipped.push(...skippedOf(result, input));
    }
  }
  // Beside tools that were checked, such a server may well be the one that they were captured from.
  const isAlone = checkedNothing({ checked });
  skipped.push(...foreign.map((unread) => ({ ...unread, fatal: isAlone })));
  const behindPolicies = unreadBehind(
    workspace,
    checked.flatMap(({ contents }) => contents.policies),
  );
  for (const unread of behindPolicies)
    if (isInputAtFault(unread) && !files.has(unread.path)) skipped.push({ ...unread, fatal: false });
  return { checked, skipped };
}

/** The nearest configuration above a file. Unlike `configFor`, this does not skip an unreadable one. */
function nearestConfig({ store }: Workspace, path: string): string | undefined {
  return [...upwardsFrom(dirname(path))]
    .flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name)))
    .find((candidate) => {
      const config = store.get(candidate);
      return !isUnreadable(config) || !config.missing;
    });
}

/** A broken configuration is ignored, so it is always reported, and the files under it are not fixed. */
function brokenConfigs({ workspace, files }: Inputs): string[] {
  return unique(uniqueBy(files.keys(), dirname).flatMap((path) => nearestConfig(workspace, path) ?? [])).filter(
    (path) => {
      const config = workspace.store.get(path);
      return isUnreadable(config) || isBrokenConfig(config);
    },
  );
}

export async function runCheck(paths: string[], options: CheckOptions): Promise<Exit> {
  const inputs = gather(paths, { also: mayBePassedOver });
  inputs.workspace.options = { clients: options.client };
  // `check` knows how many files there are, and shows that instead.
  inputs.workspace.store.sources.onRead = undefined;
  let unable = inputs.incomplete;
  const broken = brokenConfigs(inputs);
  for (const config of broken) inputs.files.set(config, { named: true, folder: dirname(config) });
  const first = await checkAll(inputs);
  const fixed = options.fix
    ? applyFixes(
        inputs.workspace,
        first.checked.filter(({ document }) => !broken.includes(nearestConfig(inputs.workspace, document.path) ?? "")),
        () => (unable = true),
      )
    : [];
  const { checked, skipped } = fixed.length > 0 ? await checkAll(inputs) : first;
  unable ||= skipped.some(({ fatal }) => fatal);
  const outcome: Outcome = { checked, skipped, fixed, unable, listInfos: options.infos ?? false };

  for (const { kind, path, problem, fatal } of skipped)
    complain(`${shown(path)} ${problem}${fatal ? "" : kind === "detail" ? " (skipped)" : " (counts as a warning)"}`);
  print(CHECK_FORMATS[options.format](outcome));

  const idle = foundNothing(outcome);
  if (idle) complain(`nothing was checked in ${series(paths)}, which counts as a warning`);
  const warnings =
    findingsOf(outcome, "warning").length +
    skipped.filter((part) => !part.fatal && mayHideTools(part)).length +
    Number(idle);
  const tooMany = warnings > (options.maxWarnings ?? Infinity);
  if (tooMany) complain(`${count(warnings, "warning")}, but --max-warnings is ${options.maxWarnings}`);
  const { tools } = totalsOf(outcome);
  const tooFew = tools < (options.minTools ?? 0);
  if (tooFew) complain(`${count(tools, "tool")} could be read, but --min-tools is ${options.minTools}`);
  if (unable) return Exit.Unable;
  return tooMany || tooFew || findingsOf(outcome, "error").length > 0 ? Exit.Failed : Exit.Passed;
}
