import { posix } from "node:path";
import {
  Disposable,
  type FileRenameEvent,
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
import type { Link, Sentence, WhatIfPreview } from "../../server/src/engine/analysis/preview/model";
import { messageOf } from "../../server/src/engine/base/wording";
import type { SessionId } from "../../server/src/lsp/protocol";
import type { FromWebview, ToWebview } from "../webview/messages";
import { replyTo } from "./allow";
import { rangeOf } from "./links";
import { freeUri } from "./new-files";
import type { Sessions } from "./sessions";
import { SuppositionHistory } from "./supposition-history";
import { warnOfUnsaved } from "./unsaved-inputs";
import { showPage } from "./webview-page";
import { writeFile } from "./write-file";

interface Trouble {
  blockers: Sentence[];
  links: Link[];
}

type Answer = { outcome: "ran"; picture: WhatIfPreview } | { outcome: "blocked"; trouble: Trouble };

const GONE: Trouble = { blockers: [{ text: "The file is gone, or is no longer a session." }], links: [] };

/** Keeps one webview in step with one session: with its text, whatever it depends on, and the cursor. */
export class PreviewPanel implements Disposable {
  /** The last preview that ran. It stays on show while the files are broken. */
  private picture?: WhatIfPreview;
  /** Why the files cannot run as they are now. */
  private trouble?: Trouble;
  private history = new SuppositionHistory();
  /** Whether the session's text has changed since the picture was made, so that its lines may have moved. */
  private edited = false;
  private saving = false;
  private saved?: Uri;
  private refreshing = false;
  private outdated = false;
  private disposed = false;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly panel: WebviewPanel,
    public session: SessionId,
    extensionUri: Uri,
    private readonly sessions: Sessions,
  ) {
    this.showTitle();
    this.subscriptions = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      sessions.onDidChange((uri) => this.mayBeAffectedBy(uri) && void this.refresh()),
      workspace.onDidRenameFiles((event) => this.followRename(event)),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && document.uri.toString() === this.session.uri) this.edited = true;
      }),
      window.onDidChangeTextEditorSelection((event) => this.followCursor(event)),
    );
    showPage(panel.webview, extensionUri, "Flow preview", "preview");
  }

  dispose(): void {
    this.disposed = true;
    this.subscriptions.dispose();
  }

  /** If the server knows no session by this panel's name, any other session may be the same one, renamed. */
  private mayBeAffectedBy(uri: string): boolean {
    return uri === this.session.uri || !this.sessions.isKnown(this.session.uri);
  }

  private post(message: ToWebview): void {
    if (!this.disposed) void this.panel.webview.postMessage(message);
  }

  private receive(message: FromWebview): void {
    if (message.type === "save") return void this.saveWhatIf();
    if (message.type === "allow")
      return void replyTo(this.sessions.client, { in: "session", session: this.session }, message).then((reply) =>
        this.post(reply),
      );
    if (message.type === "suppose") {
      this.history = new SuppositionHistory(message.supposition);
      return void this.refresh();
    }
    // The webview names links by number, so it can open nothing that the server did not point at.
    const link = (message.type === "openProblem" ? this.trouble : this.picture)?.links[Number(message.link)];
    if (link) void (message.type === "follow" ? this.follow(link) : this.open(Uri.parse(link.path), link));
  }

  /** Sends one request at a time. Edits made while it is pending cause a single further request. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    if (this.refreshing) return;
    this.refreshing = true;
    try {
      while (this.outdated && !this.disposed) {
        this.outdated = false;
        const { session, history } = this;
        const answer = await this.simulate();
        // Drop the answer if the session or the what-ifs have changed since it was asked for.
        const isCurrent = session === this.session && history === this.history;
        if (isCurrent && (answer.outcome === "blocked" || history.follow(answer.picture) === "current"))
          this.show(answer);
        else this.outdated = true;
      }
    } finally {
      this.refreshing = false;
    }
  }

  private async simulate(): Promise<Answer> {
    try {
      const preview = await this.sessions.preview({
        ...this.session,
        ...this.history.current,
        lastShown: this.picture?.outline,
      });
      if (!preview) await this.findRenamed();
      if (preview?.blockers.length === 0) return { outcome: "ran", picture: preview };
      return { outcome: "blocked", trouble: preview ?? GONE };
    } catch (error) {
      const blockers = [{ text: `The language server did not answer: ${messageOf(error)}` }];
      return { outcome: "blocked", trouble: { blockers, links: [] } };
    }
  }

  private show(answer: Answer): void {
    this.trouble = answer.outcome === "blocked" ? answer.trouble : undefined;
    if (answer.outcome === "ran") this.picture = answer.picture;
    this.edited &&= this.outdated;
    this.showTitle();
    const { session, picture: preview, trouble } = this;
    this.post({
      type: "show",
      session,
      preview,
      supposition: this.history.current,
      problems: trouble?.blockers ?? [],
      problemLinks: trouble?.links ?? [],
    });
  }

  private showTitle(): void {
    const state = this.trouble && this.picture ? " (out of date)" : "";
    if (!this.disposed) this.panel.title = `Flow${state}: ${posix.basename(Uri.parse(this.session.uri).path)}`;
  }

  /** The file, or a folder above it, was renamed in the editor. */
  private followRename({ files }: FileRenameEvent): void {
    const { uri } = this.session;
    const renamed = files.find(({ oldUri }) => `${uri}/`.startsWith(`${oldUri.toString()}/`));
    if (!renamed) return;
    this.session = { ...this.session, uri: renamed.newUri.toString() + uri.slice(renamed.oldUri.toString().length) };
    void this.refresh();
  }

  /** A rename by another program is seen only as one file going, and another with the same steps appearing. */
  private async findRenamed(): Promise<void> {
    const { session } = this;
    const steps = this.picture?.outline?.join("\n");
    if (!steps) return;
    const candidates = this.sessions.newcomers().map((uri) => ({ ...session, uri }));
    const previews = await Promise.all(candidates.map((candidate) => this.sessions.preview(candidate)));
    const [only, another] = candidates.filter((_, index) => previews[index]?.outline?.join("\n") === steps);
    if (only && !another && session === this.session) this.session = only;
  }

  /** A what-if is saved once: asking again, as a double click does, shows the file that is already there. */
  private async saveWhatIf(): Promise<void> {
    if (this.saving) return;
    this.saving = true;
    try {
      await this.open(await this.writeWhatIf());
      const { restsOn = [], links = [] } = this.picture ?? {};
      void warnOfUnsaved(restsOn.flatMap((link) => links[link]?.path ?? []));
    } catch (error) {
      void window.showErrorMessage(`The what-if was not saved. ${messageOf(error)}`);
    } finally {
      this.saving = false;
    }
  }

  /** Writes the new session beside the original, so that relative paths still work. */
  private async writeWhatIf(): Promise<Uri> {
    const source = Uri.parse(this.session.uri);
    if (!this.picture || this.trouble || source.scheme !== "file")
      throw new Error("It goes beside its session, which must be a saved file that runs.");
    const { whatIf, outline } = this.picture;
    const text = await this.sessions.whatIfText({ ...this.session, whatIf, outline });
    if (text === null) throw new Error("No session could be written that decides as the preview does.");
    const bytes = Buffer.from(text);
    const earlier = this.saved && (await workspace.fs.readFile(this.saved).then(undefined, () => undefined));
    if (this.saved && earlier && bytes.equals(earlier)) return this.saved;

    const [, stem = "", extension = ""] = /^(.*?)((?:\.session)?\.\w+)?$/.exec(posix.basename(source.path)) ?? [];
    this.saved = await freeUri(Uri.joinPath(source, ".."), `${stem}-what-if`, extension);
    await writeFile(this.saved, bytes);
    return this.saved;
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
      this.edited ||
      !this.picture ||
      this.trouble ||
      textEditor.document.uri.toString() !== this.session.uri
    )
      return;
    const { steps, links } = this.picture;
    const { line } = selection.active;
    const step = steps.findLast(({ link }) => (links[link]?.start.line ?? Infinity) <= line);
    if (step && line <= (links[step.link]?.end.line ?? -1)) this.post({ type: "select", step: step.step });
  }
}
