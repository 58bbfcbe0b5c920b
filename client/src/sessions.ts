import { commands, Disposable, EventEmitter, Uri, window, workspace } from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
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
import { withoutIcons } from "./inert";

/** A file that is renamed outside the editor appears under its new name within this time of going. */
const RENAME_MS = 5000;

/** Tracks which files are sessions. That depends on their content, so the language server is asked. */
export class Sessions implements Disposable {
  private readonly changes = new EventEmitter<string>();
  /** Fires with a session's URI when it, or anything that it depends on, changes. */
  readonly onDidChange = this.changes.event;
  /** The time at which each file became a session. */
  private readonly known = new Map<string, number>();
  private readonly subscription: Disposable;

  constructor(readonly client: LanguageClient) {
    this.subscription = Disposable.from(
      client.onNotification(SESSION_CHANGED, (change: SessionChangedParams) => {
        const uri = Uri.parse(change.uri).toString();
        if (this.known.has(uri) !== change.isSession) this.setKnown(uri, change.isSession);
        this.changes.fire(uri);
      }),
      // Nothing on show is current once the server has stopped.
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Stopped) for (const uri of this.known.keys()) this.changes.fire(uri);
      }),
    );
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

  isKnown(uri: string): boolean {
    return this.known.has(uri);
  }

  /** The files that have only just become sessions. */
  newcomers(): string[] {
    return [...this.known].filter(([, since]) => Date.now() - since < RENAME_MS).map(([uri]) => uri);
  }

  /** The session of a file that its cursor is in. Without a cursor, that is the first. */
  async atCursor(file: Uri): Promise<SessionId> {
    const uri = file.toString();
    const editors = [window.activeTextEditor, ...window.visibleTextEditors];
    const cursor = editors.find((editor) => editor?.document.uri.toString() === uri)?.selection.active.line ?? 0;
    // Listing the sessions waits for every pending check, so it is skipped if the file has only one session.
    if (cursor === 0 || !(await this.preview({ uri, index: 1 }))) return { uri, index: 0 };
    const above = (await this.all()).filter((entry) => Uri.parse(entry.uri).toString() === uri && entry.line <= cursor);
    return { uri, index: above.at(-1)?.index ?? 0 };
  }

  /** The session under the cursor or, failing that, the one that the user picks. */
  async choose(): Promise<SessionId | undefined> {
    const active = window.activeTextEditor?.document.uri;
    if (active && this.known.has(active.toString())) return this.atCursor(active);
    const sessions = (await this.all()).filter(({ expectsOnlyLabels }) => !expectsOnlyLabels);
    if (sessions.length === 0) {
      void window.showInformationMessage(
        'This workspace has no session to preview. A session is a YAML or JSON file with "labelwright: session/v1".',
      );
      return undefined;
    }
    const items = sessions.map((session) => ({
      label: withoutIcons(session.title),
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
    if (isSession) this.known.set(uri, Date.now());
    else this.known.delete(uri);
    // In a remote window `resourcePath` is the URI's path; in a local one, the file system's.
    const paths = [...this.known.keys()].map((known) => Uri.parse(known)).flatMap(({ path, fsPath }) => [path, fsPath]);
    void commands.executeCommand("setContext", "labelwright.sessionPaths", paths);
  }
}
