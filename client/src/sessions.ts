import { commands, type Disposable, EventEmitter, Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  PREVIEW_REQUEST,
  type PreviewParams,
  type PreviewResult,
  SESSION_CHANGED,
  type SessionChangedParams,
  type SessionEntry,
  type SessionId,
  SESSIONS_REQUEST,
  WHAT_IF_TEXT_REQUEST,
} from "../../server/src/lsp/protocol";

/** What the server knows about sessions. Files are sessions by content, so only it can tell. */
export class Sessions implements Disposable {
  private readonly changes = new EventEmitter<string>();
  /** Fires with a session's URI when it, or anything that it depends on, changes. */
  readonly onDidChange = this.changes.event;
  private readonly known = new Set<string>();
  private readonly subscription: Disposable;

  constructor(private readonly client: LanguageClient) {
    this.subscription = client.onNotification(SESSION_CHANGED, (change: SessionChangedParams) => {
      const uri = Uri.parse(change.uri).toString();
      if (this.known.has(uri) !== change.isSession) this.setKnown(uri, change.isSession);
      this.changes.fire(uri);
    });
  }

  all(): Promise<SessionEntry[]> {
    return this.client.sendRequest(SESSIONS_REQUEST);
  }

  preview(params: PreviewParams): Promise<PreviewResult> {
    return this.client.sendRequest(PREVIEW_REQUEST, params);
  }

  whatIfText(params: PreviewParams): Promise<string | null> {
    return this.client.sendRequest(WHAT_IF_TEXT_REQUEST, params);
  }

  /** The session in the active editor or, failing that, the one that the user picks. */
  async choose(): Promise<SessionId | undefined> {
    const active = window.activeTextEditor?.document.uri.toString();
    if (active && this.known.has(active)) return { uri: active, index: 0 };
    const sessions = await this.all();
    if (sessions.length === 0) {
      void window.showInformationMessage(
        'This workspace has no session to preview. A session is a YAML or JSON file with "labelwright: session/v1".',
      );
      return undefined;
    }
    const items = sessions.map((session) => ({
      label: session.title.replaceAll("$(", "\\$("),
      description: workspace.asRelativePath(Uri.parse(session.uri)),
      session,
    }));
    const picked =
      items.length === 1
        ? items[0]
        : await window.showQuickPick(items, { placeHolder: "Choose a session to preview", matchOnDescription: true });
    return picked && { uri: Uri.parse(picked.session.uri).toString(), index: picked.session.index };
  }

  dispose(): void {
    this.subscription.dispose();
    this.changes.dispose();
  }

  private setKnown(uri: string, isSession: boolean): void {
    if (isSession) this.known.add(uri);
    else this.known.delete(uri);
    // In a remote window `resourcePath` is the URI's path; in a local one, the file system's.
    const paths = [...this.known].map((known) => Uri.parse(known)).flatMap(({ path, fsPath }) => [path, fsPath]);
    void commands.executeCommand("setContext", "labelwright.sessionPaths", paths);
  }
}
