import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type OutputChannel, ProgressLocation, Uri, ViewColumn, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { visible } from "../../server/src/engine/base/wording";
import { fileStemFor } from "../../server/src/engine/monitor/tool-ref";
import type { CaptureMessage } from "../../server/src/lsp/capture-protocol";
import { inert } from "./inert";
import { runLive, TIMEOUT_SECONDS } from "./live-command";
import { createAndShow } from "./new-files";
import { chooseServer, type ServerChoice } from "./server-choice";
import { confirmChange } from "./settings-diff";
import { writeFile } from "./write-file";

const SLOW_MS = 15_000;
const EXTENSION = ".tools.json";

const textOf = (bytes: Uint8Array): string => legacyHookDecode(bytes);

let log: OutputChannel | undefined;

async function showFailure(name: string, cause: string): Promise<void> {
  if (await window.showErrorMessage(inert(`Could not capture ${name}: ${cause}`), "Show Log")) log?.show();
}

/** Returns nothing if it fails or is cancelled. */
function listTools(bin: string, server: ServerChoice, folder: Uri): Thenable<string | undefined> {
  const { name } = server;
  log ??= window.createOutputChannel("Labelwright Capture");
  log.appendLine(visible(`Capturing ${name} at ${new Date().toLocaleTimeString()}`));
  return window.withProgress(
    { location: ProgressLocation.Notification, title: inert(`Capturing ${name}`), cancellable: true },
    async (progress, token) => {
      let slow: NodeJS.Timeout | undefined;
      const onMessage = (message: CaptureMessage): void => {
        clearTimeout(slow);
        if (message.kind === "warning") void window.showWarningMessage(inert(`Capturing ${name}: ${message.text}`));
        if (message.kind !== "progress") return;
        const waiting = `still waiting, for up to ${TIMEOUT_SECONDS / 60} minutes. The Labelwright Capture output has the log.`;
        slow = setTimeout(() => progress.report({ message: waiting }), SLOW_MS);
        progress.report({ message: inert(message.text) });
      };
      const onLog = (text: string): void => log?.append(text);
      const title = `Capture ${name}`;
      const ending = await runLive({ bin, args: ["capture"], server, folder, title, token, onLog, onMessage });
      clearTimeout(slow);
      if (ending.kind === "failed") void showFailure(name, ending.cause);
      return ending.kind === "finished" ? ending.output : undefined;
    },
  );
}

/**
 * Saves the tools in the server's existing file if it has one. A policy would take a second, numbered file for another
 * server.
 */
async function save(folder: Uri, { name, args }: ServerChoice, after: string): Promise<void> {
  const stem = fileStemFor(name);
  const uri = Uri.joinPath(folder, stem + EXTENSION);
  // A server that was typed in has only a guessed name, so a file of that name may belong to another server and is not
  // replaced.
  const isNamed = args.includes("--config");
  const before = isNamed ? await workspace.fs.readFile(uri).then(textOf, () => undefined) : undefined;
  if (before === undefined) return void (await createAndShow(folder, stem, EXTENSION, after));
  const file = workspace.asRelativePath(uri);
  if (before.replaceAll("\r\n", "\n") === after)
    void window.showInformationMessage(inert(`The tools of ${visible(name)} are still those in ${file}.`));
  else {
    const replace = {
      label: `Replace ${file}`,
      detail: `The tools of ${visible(name)} have changed since it was saved.`,
    };
    if (!(await confirmChange({ uri: uri.toString(), before, after, others: [] }, replace))) return;
    await writeFile(uri, after);
  }
  await window.showTextDocument(uri, { viewColumn: ViewColumn.One, preview: false });
}

export async function capture(client: LanguageClient, bin: string): Promise<void> {
  const folder = workspace.workspaceFolders?.[0]?.uri;
  if (!workspace.isTrusted)
    return void window.showErrorMessage("Capturing starts or contacts a server, so it needs a trusted workspace.");
  if (!folder) return void window.showErrorMessage("Open a folder first, for the captured list to be saved in.");
  const choice = await chooseServer(client);
  if (!choice) return;
  const home = choice.folder ?? folder;
  const manifest = await listTools(bin, choice, home);
  if (manifest) await save(home, choice, manifest);
}
