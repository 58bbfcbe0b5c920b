import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { unique, uniqueBy } from "../engine/base/collections";
import { distinctUnread, mayHideTools } from "../engine/base/unread";
import { count, messageOf, series } from "../engine/base/wording";
import { isUnreadable } from "../engine/formats/files/files";
import { CONFIG_NAMES } from "../engine/formats/files/marker";
import { isBrokenConfig } from "../engine/formats/files/settings";
import { isInRecording } from "../engine/lint/checking/recordings";
import { upwardsFrom } from "../workspace/paths";
import { mayBePassedOver } from "../workspace/unread-files";
import type { Workspace } from "../workspace/workspace";
import { writeEdit } from "../workspace/writer";
import type { CheckedFile } from "./checking/checked-file";
import { sharesOf } from "./checking/shares";
import { checkShares } from "./checking/threads";
import { CHECK_FORMATS } from "./formats";
import { checkedNothing, findingsOf, foundNothing, type Outcome, totalsOf } from "./formats/outcome";
import { gather, type Inputs } from "./inputs";
import { complain, Exit, print, shown } from "./output/terminal";

export interface CheckOptions {
  format: keyof typeof CHECK_FORMATS;
  client?: string[];
  fix?: boolean;
  infos?: boolean;
  maxWarnings?: number;
  minTools?: number;
}

/** Returns the files that changed. If one cannot be written, the others are still fixed. */
function applyFixes(workspace: Workspace, files: readonly CheckedFile[], onFailure: () => void): string[] {
  // All are read before any is written, since a write makes the whole package's source code be read again.
  const checked = files.flatMap(({ path }) => workspace.recognise(path) ?? []);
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

async function checkAll(
  { workspace, files, packageFolders }: Inputs,
  cores: number,
): Promise<Pick<Outcome, "checked" | "skipped">> {
  const byPath = await checkShares(sharesOf([...files.values()], packageFolders, cores), workspace);
  const verdicts = [...files.keys()].flatMap((path) => byPath.get(path) ?? []);
  const checked = verdicts.flatMap((verdict) => verdict.checked ?? []);
  const passedOver = verdicts.flatMap((verdict) => verdict.passedOver ?? []);
  const behindPolicies = distinctUnread(verdicts.flatMap((verdict) => verdict.unreadBehind ?? []));
  // A server in another language fails the run only if nothing else was checked, since a manifest beside it may be its own.
  const isAlone = checkedNothing({ checked });
  const skipped = [
    ...verdicts.flatMap((verdict) => verdict.skipped ?? []),
    ...passedOver.map((unread) => ({ ...unread, fatal: isAlone })),
    ...behindPolicies.filter(({ path }) => !files.has(path)).map((unread) => ({ ...unread, fatal: false })),
  ];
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
  const { workspace } = inputs;
  workspace.options = { clients: options.client };
  // `check` knows how many files there are, and shows that instead of their names.
  workspace.store.sources.onRead = undefined;
  let unable = inputs.incomplete;
  const broken = brokenConfigs(inputs);
  for (const path of broken) inputs.files.set(path, { path, named: true, folder: dirname(path) });
  // Fixing needs the documents themselves, which cannot pass between threads.
  const cores = options.fix ? 1 : availableParallelism();
  const first = await checkAll(inputs, cores);
  const fixable = (options.fix ? first.checked : []).filter(
    ({ path, findings }) =>
      findings.some(({ fixes }) => fixes.length > 0) && !broken.includes(nearestConfig(workspace, path) ?? ""),
  );
  const fixed = applyFixes(workspace, fixable, () => (unable = true));
  const { checked, skipped } = fixed.length > 0 ? await checkAll(inputs, cores) : first;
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
