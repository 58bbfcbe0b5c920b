import { type MessagePort, Worker } from "node:worker_threads";
import {
  type Connection,
  createConnection,
  createMessageConnection,
  type InitializeParams,
  Message,
  type MessageConnection,
  PortMessageReader,
  PortMessageWriter,
} from "vscode-languageserver/node";
import { messageOf } from "../engine/base/wording";
import type { Editor } from "./editor";
import { reportOf } from "./file-report";
import { FOLLOWS_FOLDERS, followWorkspace } from "./follow-workspace";
import type { ProjectListener } from "./project";
import type { Services } from "./services";
import { FAILURE, REPORT, SETTLE, TAKE_OVER, type Thread } from "./thread-protocol";

/** The client's notifications that change what some file's findings are. */
const PASSED_ON = new Set([
  "initialized",
  "textDocument/didOpen",
  "textDocument/didChange",
  "textDocument/didSave",
  "textDocument/didClose",
  "workspace/didChangeConfiguration",
  "workspace/didChangeWatchedFiles",
  "workspace/didChangeWorkspaceFolders",
]);

/** If a worker fails, so does the server, because stale findings must not stay on screen. */
export function startWorker(thread: Exclude<Thread, "typing">): MessageConnection {
  const worker = new Worker(__filename, { workerData: thread });
  worker.on("error", (error) => {
    throw error;
  });
  return createMessageConnection(new PortMessageReader(worker), new PortMessageWriter(worker));
}

/** Gives a worker each of the client's messages just before the main thread takes it, so that all see one order of events. */
export function passOn(message: Message, worker: MessageConnection): void {
  if (Message.isNotification(message) && PASSED_ON.has(message.method))
    void worker.sendNotification(message.method, message.params ?? {});
  else if (Message.isRequest(message) && message.method === "initialize")
    void worker.sendRequest(message.method, { ...(message.params as InitializeParams), processId: null });
}

/** In a worker, the main thread stands in for the client. */
export function connectToMain(port: MessagePort): Connection {
  return createConnection(new PortMessageReader(port), new PortMessageWriter(port));
}

export function reportingTo(main: Connection, editor: Editor): ProjectListener {
  return {
    checked: (path, now, before) => void main.sendNotification(REPORT, reportOf(path, { now, before }, editor)),
    failed: (path, error) => void main.sendNotification(FAILURE, { path, cause: messageOf(error) }),
  };
}

/** Keeps a worker's project in step with the main thread's. */
export function followMain(main: Connection, services: Services): void {
  const { project } = services;
  followWorkspace(main, services, { answer: () => ({ capabilities: { workspace: FOLLOWS_FOLDERS } }) });
  main.onNotification(TAKE_OVER, ({ path }) => project.takeOver(path));
  main.onRequest(SETTLE, () => project.idle());
}
