import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isInputAtFault, type Unread } from "../../engine/base/unread";
import { kindByName } from "../../engine/formats/files/file-name";
import type { Unreadable } from "../../engine/formats/files/files";
import { settingsFor } from "../../engine/formats/files/settings";
import type { Checked } from "../../engine/lint/checking/check";
import { missingPagesOf } from "../../engine/mcp/definitions/pages";
import { languageOf } from "../../engine/source/languages";
import { otherLanguageOf } from "../../engine/source/unparsed";
import { unreadBehind } from "../../review/policies";
import { mayBeManifest, mayBePassedOver, passedOver, unreadSource } from "../../workspace/unread-files";
import type { Workspace } from "../../workspace/workspace";
import type { WorkspaceFiles } from "../../workspace/workspace-files";
import { type CheckedFile, toCheckedFile } from "./checked-file";
import type { Input } from "./input";

/** A file that was not checked, or not to its end. */
export interface Skipped extends Unread {
  /** True if the user named it or it is clearly a Labelwright file. The run then fails. */
  fatal: boolean;
}

/** All that came of looking at one file. It is empty for an unrelated file. */
export interface Verdict {
  checked?: CheckedFile;
  skipped?: Skipped[];
  /** Set if it has tools in a language, or behind a link, that is not read. */
  passedOver?: Unread;
  /** What could not be read of the manifests and the source code that its policies name. */
  unreadBehind?: Unread[];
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

function skippedFor(why: Unreadable, { path, named, folder }: Input): Skipped {
  if (named || why.ours || (!languageOf(path) && mayBeManifest(path)))
    return { kind: "file", path, problem: why.problem, fatal: true };
  if (!languageOf(path)) return { kind: "detail", path, problem: why.problem, fatal: false };
  const unread = unreadSource(folder, path, why);
  return { ...unread, fatal: unread.kind === "file" };
}

export async function checkFile(input: Input, workspace: Workspace, files: WorkspaceFiles): Promise<Verdict> {
  const { path, named, folder } = input;
  const isForeign = named ? otherLanguageOf(path) && existsSync(path) : mayBePassedOver(basename(path));
  if (isForeign) {
    const unread = passedOver(folder, path);
    return unread && !settingsFor(path, files).ignored ? { passedOver: unread } : {};
  }
  const result = await workspace.withGrammars(() => workspace.check(path, files));
  if (!result) {
    const problem = workspace.doubtAbout(path, input);
    return problem ? { skipped: [{ kind: "detail", path, problem, fatal: false }] } : {};
  }
  if ("problem" in result) return { skipped: [skippedFor(result, input)] };
  return {
    checked: toCheckedFile(result),
    skipped: skippedOf(result, input),
    unreadBehind: unreadBehind(workspace, result.contents.policies).filter(isInputAtFault),
  };
}
