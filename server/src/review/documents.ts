import { basename, dirname, extname, join } from "node:path";
import { describeUnread } from "../engine/base/unread";
import { type Contents, contentsOf, type Kind } from "../engine/formats/files/contents";
import { isUnreadable, type Unreadable } from "../engine/formats/files/files";
import { isEvidentlyOurs } from "../engine/formats/files/quick-look";
import { settingsFor } from "../engine/formats/files/settings";
import type { Document } from "../engine/syntax/document/document";
import { discover, hasDataExtension } from "../workspace/discover";
import { isFolder } from "../workspace/disk";
import { isWithin, pathFrom } from "../workspace/paths";
import { inOtherLanguage, mayBeManifest } from "../workspace/unread-files";
import type { Workspace } from "../workspace/workspace";

/** Opens the files that a command is asked about. Each function throws, with the cause, if a file cannot be used. */

/** Two versions of a file often have one name, so a message gives the folder too where that is short. */
export function nameOf({ roots: [root] }: Workspace, path: string): string {
  return root !== undefined && isWithin(root, path) ? pathFrom(root, path) : path;
}

export function documentAt(workspace: Workspace, path: string): Document {
  const document = workspace.store.get(path);
  if (isUnreadable(document)) throw new Error(`${nameOf(workspace, path)} ${document.problem}`);
  const foreign = inOtherLanguage(path);
  if (foreign) throw new Error(describeUnread(foreign, () => nameOf(workspace, path)));
  const [syntax] = document.problems;
  if (syntax)
    throw new Error(
      `${nameOf(workspace, path)}:${document.lines.positionAt(syntax.start).line + 1}: ${syntax.message}`,
    );
  return document;
}

/** A damaged file is refused, because whatever it held would otherwise count as removed. */
export function contentsAt(workspace: Workspace, path: string, presumed?: Kind): Contents {
  const document = documentAt(workspace, path);
  const found = contentsOf(document, presumed);
  const damage = found.damage ?? contentsOf(document, settingsFor(path, workspace.files()).kind).damage;
  if (damage) throw new Error(`${nameOf(workspace, path)} ${damage}`);
  return found;
}

function dataFilesUnder(workspace: Workspace, folder: string): string[] {
  const onUnreadable = (path: string, { problem }: Unreadable): never => {
    throw new Error(`${nameOf(workspace, path)} ${problem}`);
  };
  const files = workspace.files();
  return [...discover(folder, { onUnreadable })].filter(
    (path) => hasDataExtension(path) && !settingsFor(path, files).ignored,
  );
}

/** A key that the manifests of one set share: their folder and extension. */
const manifestSetOf = (path: string): string => join(dirname(path), extname(path).replace(".yml", ".yaml"));

export function contentsUnder(workspace: Workspace, folder: string): Contents[] {
  const files = workspace.files();
  const paths = dataFilesUnder(workspace, folder);
  const allContents = paths.flatMap((path) => {
    const document = workspace.store.get(path, (text) => files.mayMatter(path, text));
    const { kind } = settingsFor(path, files);
    const isOurs =
      document &&
      (isUnreadable(document)
        ? document.ours || mayBeManifest(path)
        : contentsOf(document, kind).kind || isEvidentlyOurs(document.text));
    return isOurs || path.endsWith(".snap") ? [contentsAt(workspace, path, kind)] : [];
  });
  // An emptied manifest cannot be recognised, and its tools would silently vanish. So every file beside a manifest,
  // with the same extension, must load.
  const manifestSets = new Set(
    allContents.flatMap(({ kind, document }) => (kind === "tools" ? [manifestSetOf(document.path)] : [])),
  );
  const read = new Set(allContents.map(({ document }) => document.path));
  for (const path of paths)
    if (!read.has(path) && manifestSets.has(manifestSetOf(path)) && !basename(path).startsWith("."))
      contentsAt(workspace, path, "tools");
  return allContents;
}

export function contentsAtOrUnder(workspace: Workspace, path: string): Contents[] {
  return isFolder(path) ? contentsUnder(workspace, path) : [contentsAt(workspace, path)];
}
