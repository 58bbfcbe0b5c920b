import { isMainThread } from "node:worker_threads";
import { serveAsWorker } from "./checking/threads";
import { runProgram } from "./program";

// `check` has a bundle of its own, which starts sooner because it lacks the other commands.
if (isMainThread) runProgram();
else void serveAsWorker();
