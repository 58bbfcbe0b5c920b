import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type InitializeResult,
  TextDocumentSyncKind,
  WatchKind,
} from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { CLIENT_NAMES } from "../engine/clients/limits";
import type { Checked } from "../engine/lint/check";
import type { Options } from "../engine/settings";
import { messageOf } from "../engine/wording";
import { codeActions, FIX_ALL } from "./code-actions";
import { toPath } from "./convert";
import { SYNTAX_RULES, toDiagnostic } from "./diagnostics";
import { Editor } from "./editor";
import { Project } from "./project";
import {
  type EditorSettings,
  type InitializationOptions,
  PREVIEW_REQUEST,
  type PreviewParams,
  SESSION_CHANGED,
  type SessionChangedParams,
  SESSIONS_REQUEST,
} from "./protocol";
import { codeLenses, previewOf, sessionsIn } from "./sessions";

const CAPABILITIES: InitializeResult["capabilities"] = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
  codeLensProvider: {},
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

function rootsOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  return (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(toPath);
}

function toOptions({ clients }: EditorSettings): Options {
  return { clients: Object.keys(CLIENT_NAMES).filter((name) => Array.isArray(clients) && clients.includes(name)) };
}

function serve(connection: Connection): void {
  const editor = new Editor();
  let options: InitializationOptions = {};
  let roots: string[] = [];

  const project = new Project({
    checked(path, now, before) {
      const uri = editor.uriOf(path);
      const opened = editor.opened(path);
      const editorChecksSyntax = opened !== undefined && options.syntaxCheckedByEditor?.includes(opened.languageId);
      const diagnostics =
        now?.findings
          .filter(({ rule }) => !(editorChecksSyntax && SYNTAX_RULES.has(rule)))
          .map((finding) => toDiagnostic(now.document, finding)) ?? [];
      if (opened || diagnostics.length > 0 || before)
        void connection.sendDiagnostics({ uri, version: opened?.version, diagnostics });
      if (now?.kind === "session" || before?.kind === "session") {
        void connection.sendNotification(SESSION_CHANGED, {
          uri,
          isSession: now?.kind === "session",
        } satisfies SessionChangedParams);
      }
    },
    failed: (path, error) => connection.console.error(`Could not check ${path}: ${messageOf(error)}`),
  });
  const { workspace } = project;

  /** Answers a request about a file, if the file is ours. */
  function about<Params extends { textDocument: { uri: string } }, Result>(
    answer: (checked: Checked, params: Params) => Result,
  ): (params: Params) => Result | null {
    return (params) => {
      const checked = project.current(toPath(params.textDocument.uri));
      return checked ? answer(checked, params) : null;
    };
  }

  connection.onInitialize((params) => {
    editor.capabilities = params.capabilities;
    options = (params.initializationOptions as InitializationOptions | undefined) ?? {};
    roots = rootsOf(params);
    workspace.roots = roots;
    workspace.options = toOptions(options);
    return { capabilities: CAPABILITIES, serverInfo: { name: "Labelwright", version } };
  });

  connection.onInitialized(() => {
    const { didChangeWatchedFiles, workspaceFolders } = editor.capabilities.workspace ?? {};
    if (didChangeWatchedFiles?.dynamicRegistration) {
      // Everything, because a folder can be renamed and a reference can name a file with any extension.
      void connection.client.register(DidChangeWatchedFilesNotification.type, {
        watchers: [{ globPattern: "**/*", kind: WatchKind.Create | WatchKind.Change | WatchKind.Delete }],
      });
    }
    if (workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        roots = [
          ...roots.filter((root) => !removed.some(({ uri }) => toPath(uri) === root)),
          ...added.map(({ uri }) => toPath(uri)),
        ];
        project.setRoots(roots);
      });
    }
    project.setRoots(roots);
  });

  connection.onDidChangeConfiguration(({ settings }) => {
    const section = (settings as { labelwright?: EditorSettings } | null)?.labelwright;
    if (!section) return;
    workspace.options = toOptions(section);
    project.rescan();
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) project.changedOnDisk(toPath(uri));
  });
  connection.onCodeAction(about((checked, params) => codeActions(checked, params, workspace, editor)));
  connection.onCodeLens(about((checked) => codeLenses(checked, editor)));
  connection.onRequest(SESSIONS_REQUEST, async () =>
    (await project.all()).flatMap((checked) => sessionsIn(checked, editor)),
  );
  connection.onRequest(PREVIEW_REQUEST, ({ uri, index = 0 }: PreviewParams) => {
    const checked = project.current(toPath(uri)) ?? workspace.check(toPath(uri));
    return checked && !("problem" in checked) ? previewOf(checked, index, workspace, editor) : null;
  });

  editor.listen(connection, project);
  connection.listen();
}

export function serveOverStdio(): void {
  serve(createConnection(process.stdin, process.stdout));
}
