import { isDeepStrictEqual } from "node:util";
import type { Connection, WorkDoneProgressServerReporter } from "vscode-languageserver/node";
import { count, messageOf } from "../engine/base/wording";
import type { Editor } from "./editor";
import type { FileReport } from "./file-report";
import { TOOLS_CHANGED } from "./labels-protocol";
import { SESSION_CHANGED, type SessionChangedParams } from "./protocol";

const FEWEST_FOR_PROGRESS = 200;

/** Tells the client what each check found, and what it should ask for again. */
export class Publisher {
  /** The latest report on each file that is ours, from any thread. */
  readonly reports = new Map<string, FileReport>();
  private progress?: Promise<WorkDoneProgressServerReporter>;

  constructor(
    private readonly connection: Connection,
    private readonly editor: Editor,
  ) {}

  publish(report: FileReport): void {
    const { connection, editor } = this;
    const { path, kind, version, diagnostics } = report;
    const before = this.reports.get(path);
    if (!kind && !before) return;
    const uri = editor.uriOf(path);
    if (kind) this.reports.set(path, report);
    else this.reports.delete(path);

    // VS Code drops a request for quick fixes when findings arrive, so the same ones are not sent twice.
    const isShown = version === before?.version && isDeepStrictEqual(diagnostics, before?.diagnostics ?? []);
    if (!isShown) void connection.sendDiagnostics({ uri, version, diagnostics });
    if (report.declaresTools || before?.declaresTools) void connection.sendNotification(TOOLS_CHANGED);
    if (kind === "session" || before?.kind === "session")
      void connection.sendNotification(SESSION_CHANGED, {
        uri,
        isSession: kind === "session",
      } satisfies SessionChangedParams);
    // The client asks for hints and lenses when a session's text changes, but cannot know that its policy has.
    if (kind === "session" && report.isSameText && editor.opened(path)) this.refreshAnnotations();
  }

  scanning(scanned: number | undefined, cancel: () => void): void {
    const { progress } = this;
    if (scanned === undefined) {
      this.progress = undefined;
      void progress?.then((reporter) => reporter.done());
    } else if (progress) void progress.then((reporter) => reporter.report(count(scanned, "file")));
    else if (scanned > FEWEST_FOR_PROGRESS)
      this.progress = this.connection.window.createWorkDoneProgress().then((reporter) => {
        const isCancellable = true;
        reporter.begin("Labelwright: checking the workspace", undefined, undefined, isCancellable);
        reporter.token.onCancellationRequested(cancel);
        return reporter;
      });
  }

  failed(path: string, error: unknown): void {
    this.connection.console.error(`Could not check ${path}: ${messageOf(error)}`);
  }

  private refreshAnnotations(): void {
    const { inlayHint, codeLens } = this.editor.capabilities.workspace ?? {};
    const requests = [
      inlayHint?.refreshSupport && "workspace/inlayHint/refresh",
      codeLens?.refreshSupport && "workspace/codeLens/refresh",
    ];
    for (const method of requests)
      if (method)
        this.connection.sendRequest(method).catch((error: unknown) => this.connection.console.warn(messageOf(error)));
  }
}
