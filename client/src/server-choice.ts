import { type QuickPickItem, Range, type TextDocument, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { visible } from "../../server/src/engine/base/wording";
import {
  type ListedServer,
  SERVERS_REQUEST,
  type Unlisted,
  UNLISTED_REQUEST,
} from "../../server/src/lsp/capture-protocol";
import { withoutIcons } from "./inert";

export interface ServerChoice {
  name: string;
  /** The last arguments of `capture` or `verify`. */
  args: string[];
  /** The workspace folder that the server's configuration is in. */
  folder?: Uri;
}

interface Row extends QuickPickItem {
  action:
    | { kind: "use"; choice: ServerChoice }
    | { kind: "save"; document: TextDocument }
    | { kind: "open"; unlisted: Unlisted }
    | { kind: "type" };
}

function serverRow({ name, config, runs }: ListedServer): Row {
  const folder = workspace.getWorkspaceFolder(Uri.file(config))?.uri;
  return {
    label: withoutIcons(name),
    description: workspace.asRelativePath(config),
    detail: withoutIcons(runs),
    action: { kind: "use", choice: { name, args: ["--config", config, `--server=${name}`], folder } },
  };
}

function unsavedRow(document: TextDocument): Row {
  return {
    label: `$(save) Save ${withoutIcons(workspace.asRelativePath(document.uri))}`,
    detail: "It has unsaved edits. Its servers are listed once it is saved.",
    action: { kind: "save", document },
  };
}

function unlistedRow(unlisted: Unlisted): Row {
  return {
    label: `$(warning) Open ${withoutIcons(workspace.asRelativePath(unlisted.config))}`,
    detail: withoutIcons(unlisted.why),
    action: { kind: "open", unlisted },
  };
}

async function configuredRows(client: LanguageClient, wanted: string | undefined): Promise<Row[]> {
  const configs = (await workspace.findFiles("**/{mcp,.mcp}.json", "**/node_modules/**")).map(String).sort();
  const unsaved = workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && configs.includes(String(uri)));
  const params = { uris: configs.filter((config) => !unsaved.some(({ uri }) => String(uri) === config)) };
  const listed = await client.sendRequest<ListedServer[]>(SERVERS_REQUEST, params);
  const unlisted = await client.sendRequest<Unlisted[]>(UNLISTED_REQUEST, params);
  return [
    ...listed.toSorted((a, b) => Number(b.name === wanted) - Number(a.name === wanted)).map(serverRow),
    ...unsaved.map(unsavedRow),
    ...unlisted.map(unlistedRow),
  ];
}

/** `wanted` is what a session calls the server. A configured one of that name comes first. */
export async function chooseServer(client: LanguageClient, wanted?: string): Promise<ServerChoice | undefined> {
  const rows = await configuredRows(client, wanted);
  if (rows.length === 0) return askForServer(wanted);
  const picked = await window.showQuickPick<Row>(
    [...rows, { label: "A URL or a command…", action: { kind: "type" } }],
    {
      placeHolder: `Choose ${wanted === undefined ? "a server" : `the server that the sessions call ${visible(wanted)}`}. It will be started or contacted.`,
      ignoreFocusOut: wanted !== undefined,
    },
  );
  if (!picked) return undefined;
  const { action } = picked;
  if (action.kind === "use") return action.choice;
  if (action.kind === "type") return askForServer(wanted);
  if (action.kind === "save") return (await action.document.save()) ? chooseServer(client, wanted) : undefined;
  const { config, line } = action.unlisted;
  await window.showTextDocument(Uri.file(config), { selection: new Range(line - 1, 0, line - 1, 0) });
  return undefined;
}

async function askForServer(wanted: string | undefined): Promise<ServerChoice | undefined> {
  const typed = (
    await window.showInputBox({
      prompt: "A Streamable HTTP URL, or the command that starts a stdio server. No shell is used.",
      ignoreFocusOut: true,
    })
  )?.trim();
  if (!typed) return undefined;
  const words = Array.from(
    typed.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  );
  return { name: wanted ?? "server", args: /^https?:\/\//i.test(typed) ? ["--url", typed] : ["--", ...words] };
}
