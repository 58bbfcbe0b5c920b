import { Uri, workspace } from "vscode";
import type { Subject } from "../webview/map/messages";

/**
 * The folder for files that are made from a source: the one that holds it, or the source itself if it is a workspace
 * folder.
 */
export function folderBeside(source: Uri): Uri {
  const isRoot = workspace.getWorkspaceFolder(source)?.uri.toString() === source.toString();
  return isRoot ? source : Uri.joinPath(source, "..");
}

export function subjectOf(sources: readonly [Uri, ...Uri[]], folder = folderBeside(sources[0])): Subject {
  return { uris: sources.map(String), folder: folder.toString() };
}
