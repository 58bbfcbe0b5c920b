import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { type InitializationOptions, PREVIEW_COMMAND } from "../../server/src/lsp/protocol";
import { PreviewPanels, VIEW_TYPE } from "./preview-panels";
import { Sessions } from "./sessions";

const LANGUAGES = ["json", "jsonc", "jsonl", "yaml"];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "labelwright",
    "Labelwright",
    { module: context.asAbsolutePath("dist/labelwright.js"), args: ["lsp"], transport: TransportKind.stdio },
    {
      documentSelector: [
        ...LANGUAGES.flatMap((language) => [
          { scheme: "file", language },
          { scheme: "untitled", language },
        ]),
        { scheme: "file", pattern: "**/*.{snap,ndjson}" },
      ],
      initializationOptions: {
        syntaxCheckedByEditor: ["json", "jsonc"],
        clients: workspace.getConfiguration("labelwright").get("clients"),
      } satisfies InitializationOptions,
      synchronize: { configurationSection: "labelwright" },
    },
  );
  const sessions = new Sessions(client);
  const panels = new PreviewPanels(context.extensionUri, sessions);

  context.subscriptions.push(
    sessions,
    window.registerWebviewPanelSerializer(VIEW_TYPE, panels),
    // A code lens passes a URI as text, the editor title passes a Uri, and the palette passes nothing.
    commands.registerCommand(PREVIEW_COMMAND, async (target?: Uri | string, index?: unknown) => {
      const uri = typeof target === "string" ? Uri.parse(target) : target;
      const session = uri
        ? { uri: uri.toString(), index: typeof index === "number" ? index : 0 }
        : await sessions.choose();
      if (session) panels.show(session);
    }),
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
