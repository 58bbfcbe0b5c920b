import {
  type ClientCapabilities,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type MessageConnection,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { ACTION_COMMAND } from "./action-protocol";
import { ACTION_KINDS } from "./code-actions";
import { TRIGGER_CHARACTERS } from "./completion";
import { Editor } from "./editor";
import { type FileReport, reportOf, summaryOf } from "./file-report";
import { forEachFileRequest } from "./file-requests";
import { FOLLOWS_FOLDERS, followWorkspace } from "./follow-workspace";
import { LABELS_REQUEST } from "./labels-protocol";
import { Project } from "./project";
import { SESSIONS_REQUEST } from "./protocol";
import { Publisher } from "./publisher";
import { attempt } from "./quick-workspace";
import { Services } from "./services";
import { SessionList } from "./session-list";
import { CANCEL_SCAN, FAILURE, REPORT, SCANNING, SETTLE, SUMMARY, TAKE_OVER } from "./thread-protocol";
import { passOn, startWorker } from "./worker-thread";

/** LSP lets a server send the options of code actions and of rename only to a client that knows them. */
const capabilitiesFor = ({ textDocument }: ClientCapabilities): ServerCapabilities => ({
  textDocumentSync: TextDocumentSyncKind.Incremental,
  codeActionProvider: textDocument?.codeAction?.codeActionLiteralSupport
    ? { codeActionKinds: ACTION_KINDS, resolveProvider: true }
    : true,
  codeLensProvider: {},
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  definitionProvider: true,
  documentSymbolProvider: { label: "Labelwright" },
  executeCommandProvider: { commands: [ACTION_COMMAND] },
  hoverProvider: true,
  implementationProvider: true,
  inlayHintProvider: true,
  referencesProvider: true,
  renameProvider: textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  workspace: FOLLOWS_FOLDERS,
});

function watchDisk(connection: Connection, editor: Editor): void {
  // Watch every path, because a folder can be renamed and a reference can name a file with any extension.
  if (editor.watchesDisk)
    void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] });
}

/** Whatever the typing thread has no handler for passes between the client and the project thread, in both directions. */
function relay(client: Connection, projectThread: MessageConnection): void {
  client.onRequest((method, params) => projectThread.sendRequest(method, params));
  projectThread.onRequest((method, params) => client.sendRequest(method, params));
  projectThread.onNotification((method, params) => client.sendNotification(method, params));
}

/** Talks to the client, and does only the work that is quick in a workspace of any size. */
export function serveOverStdio(): void {
  const workers = { scan: startWorker("scan"), project: startWorker("project") };
  const client = createConnection(process.stdin, process.stdout, {
    messageStrategy: {
      handleMessage(message, next) {
        for (const worker of Object.values(workers)) passOn(message, worker);
        return next(message);
      },
    },
  });
  const editor = new Editor();
  const publisher = new Publisher(client, editor);
  const publish = (report: FileReport): void => {
    if (report.kind || publisher.reports.has(report.path))
      void workers.project.sendNotification(SUMMARY, summaryOf(report));
    publisher.publish(report);
  };
  const project = new Project("typing", {
    checked: (path, now, before) => publish(reportOf(path, { now, before }, editor)),
    failed: (path, error) => publisher.failed(path, error),
    handedOver: (path, thread) => void workers[thread].sendNotification(TAKE_OVER, { path }),
    othersSettled: () => Promise.all(Object.values(workers).map((worker) => worker.sendRequest(SETTLE))),
  });
  const services = new Services(project, editor, publisher.reports);
  const sessions = new SessionList(services);

  followWorkspace(client, services, {
    answer: (offered) => ({ capabilities: capabilitiesFor(offered), serverInfo: { name: "Labelwright", version } }),
    onReady: () => watchDisk(client, editor),
  });
  forEachFileRequest(services, (method, answer) =>
    client.onRequest(method, (params: Parameters<typeof answer>[0]) => {
      const tried = attempt(() => answer(params));
      return tried.outcome === "done" ? tried.result : workers.project.sendRequest(method, params);
    }),
  );
  client.onRequest(SESSIONS_REQUEST, () => sessions.entries());
  client.onRequest(LABELS_REQUEST, () => workers.scan.sendRequest(LABELS_REQUEST));
  relay(client, workers.project);

  workers.project.onRequest(SETTLE, () => project.settled());
  workers.scan.onNotification(SCANNING, ({ scanned }) =>
    publisher.scanning(scanned, () => void workers.scan.sendNotification(CANCEL_SCAN)),
  );
  for (const [thread, worker] of Object.entries(workers)) {
    worker.onNotification(REPORT, (report) => {
      // The file may have been opened or closed while the report was on its way.
      if (project.threadFor(report.path) === thread) publish(report);
    });
    worker.onNotification(FAILURE, ({ path, cause }) => publisher.failed(path, cause));
    worker.listen();
  }
  client.listen();
}
