import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { commands, Disposable, RelativePattern, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { messageOf } from "../../server/src/engine/base/wording";
import type { Comparison, EditorMap } from "../../server/src/lsp/review-protocol";
import type { FromPanel, Subject, ToPanel } from "../webview/map/messages";
import { showFailure } from "./inert";
import { rangeOf } from "./links";
import { showPage } from "./webview-page";

const REFRESH_DELAY_MS = 200;
/** A data file can be a new manifest, a session or a configuration, and a name without a dot can be a folder of them. */
const MAY_MATTER = /\.(json\w?|ya?ml|snap)$|\/[^./]*$/i;

const holds = (outer: string, inner: string): boolean => inner === outer || inner.startsWith(`${outer}/`);

/** A webview that shows the server's answer about some files, and asks again whenever they may have changed. */
export abstract class ReviewPanel<Content extends EditorMap | Comparison> {
  /** The last answer. It stays on show, marked as out of date, while the files are broken. */
  protected content?: Content;
  protected abstract readonly request: string;
  protected abstract readonly name: string;
  private timer?: NodeJS.Timeout;
  private refreshed = Promise.resolve();
  private acting = false;
  private disposed = false;
  private readonly watchers = new Map<string, Disposable>();

  constructor(
    protected readonly client: LanguageClient,
    readonly panel: WebviewPanel,
    public subject: Subject,
    extensionUri: Uri,
  ) {
    const subscriptions = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message).catch(showFailure)),
      workspace.onDidChangeTextDocument(({ document }) => this.changed(document.uri)),
      // Closing a file without saving brings back the text on the disk.
      workspace.onDidCloseTextDocument(({ uri }) => this.changed(uri)),
      workspace.onDidRenameFiles(({ files }) => files.forEach(({ oldUri, newUri }) => this.renamed(oldUri, newUri))),
      this.watch("**/*"),
    );
    panel.onDidDispose(() => {
      this.disposed = true;
      Disposable.from(subscriptions, ...this.watchers.values()).dispose();
    });
    showPage(panel.webview, extensionUri, "Labelwright review", "map-panel");
  }

  /** Carries out a button of this kind of panel. */
  protected abstract act(message: FromPanel): Promise<void>;

  /** A column for files that does not cover the panel. */
  protected get editorColumn(): ViewColumn {
    return this.panel.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
  }

  protected async show(subject: Subject): Promise<void> {
    this.subject = subject;
    this.content = undefined;
    await this.refresh();
  }

  protected async refresh(): Promise<void> {
    const { subject } = this;
    let content: Content | undefined;
    let problem;
    try {
      content = await this.client.sendRequest<Content>(this.request, subject);
    } catch (error) {
      content = this.content;
      problem = messageOf(error);
    }
    // Drop the answer if the panel now shows other files.
    if (this.disposed || !isDeepStrictEqual(subject, this.subject)) return;
    this.content = content;
    this.panel.title = `${this.name}: ${subject.uris.map((uri) => posix.basename(Uri.parse(uri).path)).join(", ")}`;
    this.watchOutsideWorkspace();
    await this.panel.webview.postMessage({ subject, content, problem } satisfies ToPanel);
  }

  private get files(): string[] {
    const content: EditorMap | Comparison | undefined = this.content;
    return [...this.subject.uris, ...(content?.type === "map" ? content.files : [])];
  }

  private watch(pattern: string | RelativePattern): Disposable {
    const watcher = workspace.createFileSystemWatcher(pattern);
    for (const listen of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete])
      listen((uri) => this.changed(uri));
    return watcher;
  }

  private watchOutsideWorkspace(): void {
    for (const uri of this.files.map((file) => Uri.parse(file))) {
      const folder = Uri.joinPath(uri, "..");
      if (!workspace.getWorkspaceFolder(uri) && !this.watchers.has(folder.path))
        this.watchers.set(folder.path, this.watch(new RelativePattern(folder, "*")));
    }
  }

  /** A hidden panel is not refreshed, since its page reloads when it is shown. */
  private changed(uri: Uri): void {
    if (this.timer || uri.scheme !== "file") return;
    if (!MAY_MATTER.test(uri.path) && !this.files.some((file) => holds(uri.toString(), file))) return;
    this.timer = setTimeout(() => {
      // A large map takes longer than the delay, and requests for it would pile up while the user types.
      this.refreshed = this.refreshed.then(async () => {
        this.timer = undefined;
        if (!this.disposed && this.panel.visible) await this.refresh().catch(showFailure);
      });
    }, REFRESH_DELAY_MS);
  }

  private renamed(from: Uri, to: Uri): void {
    const before = from.toString();
    const after = to.toString();
    const moved = (uri: string): string => (holds(before, uri) ? after + uri.slice(before.length) : uri);
    this.subject = { uris: this.subject.uris.map(moved), folder: moved(this.subject.folder) };
    this.changed(to);
  }

  private async receive(message: FromPanel): Promise<void> {
    if (message.type === "ready") return this.refresh();
    if (message.type === "problems") return commands.executeCommand("workbench.actions.view.problems");
    if (message.type === "open") {
      const link = this.content?.links[message.link];
      if (link)
        await window.showTextDocument(Uri.parse(link.path), {
          viewColumn: this.editorColumn,
          selection: rangeOf(link),
        });
      return;
    }
    // The second half of a double click must not write a second file.
    if (this.acting) return;
    this.acting = true;
    try {
      await this.act(message);
    } finally {
      this.acting = false;
    }
  }
}
