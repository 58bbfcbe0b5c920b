import type { MessagePort } from "node:worker_threads";
import { Editor } from "./editor";
import { listLabels } from "./labels";
import { LABELS_REQUEST } from "./labels-protocol";
import { Project } from "./project";
import { Services } from "./services";
import { CANCEL_SCAN, SCANNING } from "./thread-protocol";
import { connectToMain, followMain, reportingTo } from "./worker-thread";

/** Finds and checks the files that are not open. It has read all source code, so it also lists the labels. */
export function serveScan(port: MessagePort): void {
  const main = connectToMain(port);
  const editor = new Editor();
  const project = new Project("scan", {
    ...reportingTo(main, editor),
    scanning: (scanned) => void main.sendNotification(SCANNING, { scanned }),
  });
  const services = new Services(project, editor, new Map());
  followMain(main, services);
  main.onNotification(CANCEL_SCAN, () => project.cancelScan());
  main.onRequest(LABELS_REQUEST, () => listLabels(services));
  main.listen();
}
