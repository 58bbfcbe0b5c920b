import type { Connection } from "vscode-languageserver/node";
import type { Checked } from "../engine/lint/check";
import { messageOf } from "../engine/wording";
import { SYNTAX_RULES, toDiagnostic } from "./diagnostics";
import type { Editor } from "./editor";
import type { ProjectListener } from "./project";
import { SESSION_CHANGED, type SessionChangedParams } from "./protocol";

/** Tells the client what each check found, and what it should ask for again. */
export class Publisher implements ProjectListener {
  constructor(
    private readonly connection: Connection,
    private readonly editor: Editor,
  ) {}

  checked(path: string, now: Checked | undefined, before: Checked | undefined): void {
    const { connection, editor } = this;
    const uri = editor.uriOf(path);
    const opened = editor.opened(path);
    const findings = now?.findings.filter(({ rule }) => !(SYNTAX_RULES.has(rule) && editor.hasOwnSupport(path))) ?? [];
    const diagnostics = now ? findings.map((finding) => toDiagnostic(now.document, finding)) : [];
    if (opened || diagnostics.length > 0 || before)
      void connection.sendDiagnostics({ uri, version: opened?.version, diagnostics });

    if (now?.kind !== "session" && before?.kind !== "session") return;
    void connection.sendNotification(SESSION_CHANGED, {
      uri,
      isSession: now?.kind === "session",
    } satisfies SessionChangedParams);
    // The client asks again when the text changes, but cannot know that the policy did.
    if (opened && now?.document === before?.document) this.refreshAnnotations();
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
