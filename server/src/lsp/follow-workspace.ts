import type { ClientCapabilities, Connection, InitializeParams, InitializeResult } from "vscode-languageserver/node";
import type { Options } from "../engine/formats/files/settings";
import { CLIENT_NAMES } from "../engine/mcp/clients/limits";
import { toPath } from "./convert";
import type { EditorSettings, InitializationOptions } from "./protocol";
import type { Services } from "./services";

export const FOLLOWS_FOLDERS = { workspaceFolders: { supported: true, changeNotifications: true } };

function rootsOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  return (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(toPath);
}

function toOptions({ clients }: EditorSettings): Options {
  return { clients: Object.keys(CLIENT_NAMES).filter((name) => Array.isArray(clients) && clients.includes(name)) };
}

interface Start {
  answer: (client: ClientCapabilities) => InitializeResult;
  onReady?: () => void;
}

/** Keeps a project in step with the client's folders, settings and open files, and with the disk. */
export function followWorkspace(
  connection: Connection,
  { project, editor }: Services,
  { answer, onReady }: Start,
): void {
  const { workspace } = project;
  connection.onInitialize((params) => {
    editor.capabilities = params.capabilities;
    editor.options = (params.initializationOptions as InitializationOptions | undefined) ?? {};
    workspace.roots = rootsOf(params);
    workspace.options = toOptions(editor.options);
    return answer(params.capabilities);
  });

  connection.onInitialized(() => {
    onReady?.();
    if (editor.capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = workspace.roots.filter((root) => !removed.some(({ uri }) => toPath(uri) === root));
        workspace.roots = [...kept, ...added.map(({ uri }) => toPath(uri))];
        project.rescan();
      });
    }
    project.rescan();
  });

  connection.onDidChangeConfiguration(({ settings }) => {
    const section = (settings as { labelwright?: EditorSettings } | null)?.labelwright;
    if (!section) return;
    workspace.options = toOptions(section);
    project.rescan();
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    project.watcherReported(changes.map(({ uri }) => toPath(uri)));
  });
  editor.listen(connection, project);
}
