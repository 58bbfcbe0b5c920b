import { posix } from "node:path";
import { commands, type QuickPickItem, TabInputTextDiff, Uri, window, workspace } from "vscode";
import type { Plan } from "../../server/src/lsp/installation-protocol";

let shownSoFar = 0;

/** Shows a change that is not written yet as a diff, and returns whether the user chose `yes`. */
export async function confirmChange({ uri, before = "", after = "" }: Plan, yes: QuickPickItem): Promise<boolean> {
  // VS Code remembers the text of a URI, so each diff has a scheme of its own.
  const scheme = `labelwright-plan-${++shownSoFar}`;
  const { path } = Uri.parse(uri);
  const provider = workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: ({ query }) => (query === "before" ? before : after),
  });
  try {
    const sides = ["before", "after"].map((query) => Uri.from({ scheme, path, query }));
    await commands.executeCommand("vscode.diff", ...sides, `${posix.basename(path)} (not written yet)`, {
      preview: false,
    });
    // The hook's command is one long line that the user has to read, so word wrap is turned on, for this diff alone.
    const wraps = (section: string): unknown =>
      workspace.getConfiguration(section, { languageId: "json" }).get("wordWrap");
    if (wraps("editor") === "off" && wraps("diffEditor") !== "on")
      await commands.executeCommand("editor.action.toggleWordWrap");
    const options = { placeHolder: "Make this change? You can read it first.", ignoreFocusOut: true };
    return (await window.showQuickPick([yes, { label: "Cancel" }], options)) === yes;
  } finally {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof TabInputTextDiff && input.modified.scheme === scheme),
    );
    provider.dispose();
  }
}
