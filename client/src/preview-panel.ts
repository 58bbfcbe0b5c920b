import { posix } from "node:path";
import {
  Disposable,
  Selection,
  TextEditorRevealType,
  type TextEditorSelectionChangeEvent,
  TextEditorSelectionChangeKind,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type { WhatIf } from "../../server/src/engine/flow/what-if";
import type { Link, Preview } from "../../server/src/engine/preview/model";
import type { SessionId } from "../../server/src/lsp/protocol";
import type { FromWebview, ToWebview } from "../webview/messages";
import { rangeOf } from "./links";
import { freeUri } from "./new-files";
import type { Sessions } from "./sessions";
import { showPage } from "./webview-page";

/** Keeps one webview in step with one session: with its text, whatever it depends on, and the cursor. */
export class PreviewPanel implements Disposable {
  /** The last preview that ran. It stays on show while the files are broken. */
  private picture?: Preview;
  private broken?: Preview;
  private whatIf: WhatIf[] = [];
  private refreshing = false;
  private outdated = false;
  private disposed = false;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly panel: WebviewPanel,
    private readonly session: SessionId,
    extensionUri: Uri,
    private readonly sessions: Sessions,
  ) {
    panel.title = `Flow: ${posix.basename(Uri.parse(session.uri).path)}`;

    this.subscriptions = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      sessions.onDidChange((uri) => uri === session.uri && void this.refresh()),
      window.onDidChangeTextEditorSelection((event) => this.followCursor(event)),
    );
    showPage(panel.webview, extensionUri, "Flow preview", "preview");
  }

  dispose(): void {
    this.disposed = true;
    this.subscriptions.dispose();
  }

  private post(message: ToWebview): void {
    if (!this.disposed) void this.panel.webview.postMessage(message);
  }

  private receive(message: FromWebview): void {
    if (message.type === "save") return void this.saveWhatIf();
    if (message.type === "suppose") {
      this.whatIf = message.whatIfs;
      return void this.refresh();
    }
    // The webview names links by number, so it can open nothing that the server did not point at.
    const link = (message.type === "openProblem" ? this.broken : this.picture)?.links[Number(message.link)];
    if (link) void (message.type === "follow" ? this.follow(link) : this.open(Uri.parse(link.path), link));
  }

  /** One request at a time: while it is out, any number of keystrokes make one more. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    if (this.refreshing) return;
    this.refreshing = true;
    try {
      while (this.outdated && !this.disposed) {
        this.outdated = false;
        const preview = await this.sessions.preview({ ...this.session, whatIf: this.whatIf });
        this.broken = preview?.blockers.length ? preview : undefined;
        if (preview && !this.broken) this.picture = preview;
        const problems = preview ? preview.blockers : [{ text: "The file is gone, or is no longer a session." }];
        this.post({
          type: "show",
          session: this.session,
          preview: this.picture,
          problems,
          problemLinks: this.broken?.links ?? [],
        });
      }
    } finally {
      this.refreshing = false;
    }
  }

  /** Beside the session, so that its relative paths still hold. */
  private async saveWhatIf(): Promise<void> {
    const text = await this.sessions.whatIfText({ ...this.session, whatIf: this.whatIf });
    const source = Uri.parse(this.session.uri);
    if (text === null || source.scheme !== "file")
      return void window.showErrorMessage(
        "A what-if is saved beside its session, which must be a saved file that runs.",
      );
    const [, stem = "", extension = ""] = /^(.*?)((?:\.session)?\.\w+)?$/.exec(posix.basename(source.path)) ?? [];
    const uri = await freeUri(Uri.joinPath(source, ".."), `${stem}-what-if`, extension);
    await workspace.fs.writeFile(uri, Buffer.from(text));
    await this.open(uri);
  }

  private async open(uri: Uri, link?: Link): Promise<void> {
    const editors = window.visibleTextEditors;
    const shown =
      editors.find(({ document }) => document.uri.toString() === uri.toString()) ??
      editors.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    const viewColumn =
      shown?.viewColumn ?? (this.panel.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One);
    await window.showTextDocument(uri, { viewColumn, selection: link && rangeOf(link) });
  }

  /** Moves the cursor to a step, in editors that already show the session. */
  private follow(link: Link): void {
    const range = rangeOf(link);
    for (const editor of window.visibleTextEditors.filter(
      ({ document }) => document.uri.toString() === this.session.uri,
    )) {
      editor.selection = new Selection(range.start, range.start);
      editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private followCursor({ textEditor, selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    const byUser =
      kind === TextEditorSelectionChangeKind.Keyboard ||
      kind === TextEditorSelectionChangeKind.Mouse ||
      this.panel.active === false;
    if (
      !byUser ||
      !selection ||
      !this.picture ||
      this.broken ||
      textEditor.document.uri.toString() !== this.session.uri
    )
      return;
    const { steps, links } = this.picture;
    const { line } = selection.active;
    const step = steps.findLast(({ link }) => (links[link]?.start.line ?? Infinity) <= line);
    if (step && line <= (links[step.link]?.end.line ?? -1)) this.post({ type: "select", step: step.step });
  }
}
