import { parentPort, workerData } from "node:worker_threads";
import { serveProject } from "./project-thread";
import { serveScan } from "./scan-thread";
import type { Thread } from "./thread-protocol";

export { serveOverStdio } from "./typing-thread";

// The workers run this same bundle.
const thread = workerData as Thread | undefined;
if (parentPort && thread === "project") serveProject(parentPort);
if (parentPort && thread === "scan") serveScan(parentPort);
