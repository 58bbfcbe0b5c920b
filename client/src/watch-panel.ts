import { commands, type Disposable, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { messageOf } from "../../server/src/engine/base/wording";
import {
  CONVERSATION_SESSION_REQUEST,
  type ConversationSession,
  WATCH_REQUEST,
  type Watched,
  type WatchParams,
} from "../../server/src/lsp/guard-protocol";
import { PREVIEW_COMMAND } from "../../server/src/lsp/protocol";
import type { FromWatch, ToWatch } from "../webview/watch/messages";
import { replyTo } from "./allow";
import { inert, showFailure } from "./inert";
import { rangeOf } from "./links";
import { createAndShow } from "./new-files";
import { showPage } from "./webview-page";

/** The guard's state lies outside the workspace, where VS Code's file watcher is not dependable, so the panel asks. */
const POLL_MS = 500;

/** Keeps a webview in step with a conversation that the guard is logging. */
export class WatchPanel implements Disposable {
  /** Absent until the webview has loaded. */
  private wanted?: WatchParams;
  private watched?: Watched;
  private isAsking = false;
  private isSaving = false;
  private saved?: { uri: Uri; text: string };
  private readonly timer = setInterval(() => void this.refresh(), POLL_MS);

  constructor(
    private readonly client: LanguageClient,
    private readonly panel: WebviewPanel,
    extensionUri: Uri,
  ) {
    panel.webview.onDidReceiveMessage((message: FromWatch) => this.receive(message).catch(showFailure));
    showPage(panel.webview, extensionUri, "Watch agent", "watch");
  }

  dispose(): void {
    clearInterval(this.timer);
    this.wanted = undefined;
  }

  private async receive(message: FromWatch): Promise<unknown> {
    switch (message.type) {
      case "watch":
        this.wanted = { conversation: message.conversation };
        return this.refresh();
      case "guard":
        return commands.executeCommand("labelwright.guard");
      case "allow": {
        const reply = await replyTo(this.client, { in: "conversation", conversation: message.conversation }, message);
        return this.panel.webview.postMessage(reply satisfies ToWatch);
      }
      case "save":
        return this.save();
      case "open": {
        // The webview names links by number, so it can open nothing that the server did not point at.
        const link = this.watched?.shown?.preview.links[Number(message.link)];
        return (
          link &&
          window.showTextDocument(Uri.parse(link.path), { viewColumn: this.otherColumn(), selection: rangeOf(link) })
        );
      }
    }
  }

  private otherColumn(): ViewColumn {
    return this.panel.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
  }

  private async refresh(): Promise<void> {
    const { wanted } = this;
    if (!wanted || this.isAsking || !this.panel.visible) return;
    this.isAsking = true;
    const watched = await this.ask(wanted);
    this.isAsking = false;
    if (!watched || wanted !== this.wanted) return;
    // The panel stays with the conversation on show, even if a newer one begins. The webview decides when to switch.
    this.wanted = { conversation: wanted.conversation ?? watched.shown?.id, stamp: watched.stamp };
    this.watched = watched;
    this.panel.title = watched.shown?.observes ? "Agent (only observing)" : "Agent";
    void this.panel.webview.postMessage({ type: "show", watched } satisfies ToWatch);
  }

  private async ask(params: WatchParams): Promise<Watched | null> {
    try {
      return await this.client.sendRequest<Watched | null>(WATCH_REQUEST, params);
    } catch (error) {
      const problem = `the language server did not answer: ${messageOf(error)}`;
      if (params.stamp === problem) return null;
      return { stamp: problem, stateFolder: "", installed: [], conversations: [], problems: [problem] };
    }
  }

  private async save(): Promise<void> {
    const conversation = this.watched?.shown?.id;
    if (conversation === undefined || this.isSaving) return;
    this.isSaving = true;
    try {
      const session = await this.client.sendRequest<ConversationSession>(CONVERSATION_SESSION_REQUEST, {
        conversation,
      });
      const uri = await this.write(session);
      const saved = `Saved ${workspace.asRelativePath(uri)}. Keys and passwords are masked, but it quotes the conversation, so read it before you commit it.`;
      // A notification with no button shows only its first line.
      void window
        .showInformationMessage(inert([saved, ...session.caveats].join(" ")), "Open Flow Preview")
        .then((chosen) => chosen && commands.executeCommand(PREVIEW_COMMAND, uri));
    } finally {
      this.isSaving = false;
    }
  }

  /** Saving the same again, as a double click does, shows the file that is already there. */
  private async write({ folder, text }: ConversationSession): Promise<Uri> {
    const earlier = this.saved?.text === text ? this.saved.uri : undefined;
    if (earlier && (await workspace.fs.stat(earlier).then(Boolean, () => false))) {
      await window.showTextDocument(earlier, { viewColumn: this.otherColumn() });
      return earlier;
    }
    this.saved = {
      text,
      uri: await createAndShow(Uri.parse(folder), "conversation", ".session.yaml", text, this.otherColumn()),
    };
    return this.saved.uri;
  }
}
