import { type QuickPickItem, Uri, window, workspace } from "vscode";
import type { FileEntry } from "../../server/src/lsp/review-protocol";
import { withoutIcons } from "./inert";

export interface FileItem extends QuickPickItem {
  uri: Uri;
}

const KIND_NAMES: Partial<Record<FileEntry["kind"], string>> = {
  tools: "manifest",
  policy: "flow policy",
  "assay-policy": "Assay policy",
  "agent-manifest": "agent manifest",
};

/** The active file comes first, and so does the folder of snapshots that holds it. */
export function itemsOf(entries: FileEntry[]): FileItem[] {
  const active = `${window.activeTextEditor?.document.uri.path}/`;
  const isActive = ({ uri }: FileItem): number => Number(active.startsWith(`${uri.path}/`));
  return entries
    .map(({ kind, uri }) => ({
      label: withoutIcons(workspace.asRelativePath(Uri.parse(uri))),
      description: KIND_NAMES[kind] ?? kind,
      uri: Uri.parse(uri),
    }))
    .sort((a, b) => isActive(b) - isActive(a) || a.label.localeCompare(b.label));
}

export async function pickOne(items: FileItem[], placeHolder: string): Promise<Uri | undefined> {
  return (await window.showQuickPick(items, { placeHolder }))?.uri;
}

/** Enter takes the ticked files or, if none is ticked, the highlighted one. VS Code's own list would take nothing. */
export function pickSome(items: FileItem[], placeholder: string): Promise<Uri[]> {
  if (items.length === 1) return Promise.resolve(items.map(({ uri }) => uri));
  const list = window.createQuickPick<FileItem>();
  Object.assign(list, { items, placeholder, canSelectMany: true, activeItems: items.slice(0, 1) });
  // A list with tick boxes highlights nothing by itself after typing.
  list.onDidChangeValue((typed) => {
    list.activeItems = items.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase())).slice(0, 1);
  });
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      const chosen = list.selectedItems.length > 0 ? list.selectedItems : list.activeItems;
      if (chosen.length === 0) return;
      resolve(chosen.map(({ uri }) => uri));
      list.hide();
    });
    list.onDidHide(() => {
      resolve([]);
      list.dispose();
    });
    list.show();
  });
}
