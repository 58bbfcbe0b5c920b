import { dirname, resolve } from "node:path";
import { discover, type WalkOptions } from "../workspace/discover";
import { isFolder } from "../workspace/disk";
import { Workspace } from "../workspace/workspace";
import type { Input } from "./checking/input";
import { complain, shown, showProgress } from "./output/terminal";

export interface Inputs {
  workspace: Workspace;
  /** Each file once. */
  files: Map<string, Input>;
  /** The folders that hold a file such as package.json. */
  packageFolders: Set<string>;
  /** Whether some folder could not be listed. */
  incomplete: boolean;
}

/** A workspace that shows its progress through source code on a terminal. */
export function openWorkspace(roots: readonly string[]): Workspace {
  const workspace = new Workspace(roots);
  workspace.store.sources.onRead = (path) => showProgress(() => `Reading ${shown(path)}`);
  return workspace;
}

export function gather(args: readonly string[], { also }: Pick<WalkOptions, "also"> = {}): Inputs {
  const paths = args.map((arg) => resolve(arg));
  const folders = paths.filter(isFolder);
  const inputs: Inputs = {
    workspace: openWorkspace([process.cwd(), ...folders]),
    files: new Map(),
    packageFolders: new Set(),
    incomplete: false,
  };
  const onUnreadable = (folder: string, { problem }: { problem: string }): void => {
    complain(`${shown(folder)} ${problem}`);
    inputs.incomplete = true;
  };
  for (const path of paths) {
    if (!folders.includes(path)) inputs.files.set(path, { path, named: true, folder: dirname(path) });
    else
      for (const file of discover(path, {
        also,
        onUnreadable,
        onPackage: (folder) => inputs.packageFolders.add(folder),
      }))
        if (!inputs.files.has(file)) inputs.files.set(file, { path: file, named: false, folder: path });
  }
  return inputs;
}
