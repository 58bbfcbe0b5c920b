import { commands, env, type ExtensionContext, Uri, window, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { SAVE_NOTIFICATION, type SaveParams } from "../../server/src/lsp/action-protocol";
import { COPY_COMMAND, type InitializationOptions, PREVIEW_COMMAND } from "../../server/src/lsp/protocol";
import { capture } from "./capture-command";
import { Example } from "./example";
import { registerGuardCommands } from "./guard-commands";
import { reviewLabels } from "./label-review";
import { LabelsView } from "./labels-view";
import { LastingCommands } from "./lasting-commands";
import { LiveVerifier } from "./live-verifier";
import { PreviewPanels, VIEW_TYPE } from "./preview-panels";
import { registerReviewCommands } from "./review-commands";
import { Sessions } from "./sessions";
import { TestExplorer } from "./test-explorer";

const LANGUAGES = ["json", "jsonc", "jsonl", "yaml"];

/** The build fills this in from the engine's table of languages. */
declare const SOURCE_LANGUAGES: string[];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const bin = context.asAbsolutePath("dist/labelwright.js");
  const lastingCommands = new LastingCommands();
  const started = new LanguageClient(
    "labelwright",
    "Labelwright",
    { module: bin, args: ["lsp"], transport: TransportKind.stdio },
    {
      documentSelector: [
        ...LANGUAGES.flatMap((language) => [
          { scheme: "file", language },
          { scheme: "untitled", language },
        ]),
        ...SOURCE_LANGUAGES.map((language) => ({ scheme: "file", language })),
        { scheme: "file", pattern: "**/*.{snap,ndjson}" },
      ],
      initializationOptions: {
        syntaxCheckedByEditor: ["json", "jsonc"],
        vscodeCommands: true,
        clients: workspace.getConfiguration("labelwright").get("clients"),
      } satisfies InitializationOptions,
      synchronize: { configurationSection: "labelwright" },
      middleware: {
        async provideCodeActions(document, range, asked, token, next) {
          const actions = await next(document, range, asked, token);
          lastingCommands.replaceIn(actions ?? []);
          return actions;
        },
      },
    },
  );
  client = started;
  const sessions = new Sessions(client);
  const example = new Example(context);
  const panels = new PreviewPanels(context.extensionUri, sessions);

  context.subscriptions.push(
    sessions,
    lastingCommands,
    new TestExplorer(sessions, new LiveVerifier(started, bin)),
    new LabelsView(started),
    reviewLabels(started),
    started.onNotification(SAVE_NOTIFICATION, async ({ uri }: SaveParams) => {
      await (await workspace.openTextDocument(Uri.parse(uri))).save();
    }),
    ...registerReviewCommands(started, context.extensionUri),
    ...registerGuardCommands(started, context.extensionUri),
    commands.registerCommand("labelwright.capture", () => capture(started, bin)),
    commands.registerCommand("labelwright.createExample", () => example.create()),
    commands.registerCommand("labelwright.openExample", (name: unknown) => example.open(name)),
    // The extension's own page cannot show local pictures, so packaging keeps the README as manual.md too.
    commands.registerCommand("labelwright.openManual", () =>
      commands.executeCommand("markdown.showPreview", Uri.joinPath(context.extensionUri, "manual.md")),
    ),
    commands.registerCommand(COPY_COMMAND, async (text: string) => {
      await env.clipboard.writeText(text);
      window.setStatusBarMessage(`Copied ${text}`, 4000);
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, panels),
    // A code lens passes a URI as text, the editor title passes a Uri, and the palette passes nothing.
    commands.registerCommand(PREVIEW_COMMAND, async (target?: Uri | string, index?: unknown) => {
      const uri = typeof target === "string" ? Uri.parse(target) : target;
      if (uri && typeof index === "number") return panels.show({ uri: uri.toString(), index });
      const session = await (uri ? sessions.atCursor(uri) : sessions.choose());
      if (session) panels.show(session);
    }),
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
