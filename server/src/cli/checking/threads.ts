import { once } from "node:events";
import { join } from "node:path";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { Workspace } from "../../workspace/workspace";
import { showProgress } from "../output/terminal";
import { checkFile, type Verdict } from "./check-file";
import type { Input } from "./input";

/** Checks each share of a run's files on a thread of its own. */

const REDRAW_MS = 100;

/** The verdict on each file, by its path. */
type Verdicts = [path: string, verdict: Verdict][];

interface Job extends Pick<Workspace, "roots" | "options"> {
  share: Input[];
  /** Its one item counts the files that all threads have finished. */
  finished: Int32Array;
}

async function checkShare({ share, finished }: Job, workspace: Workspace, beforeEach?: () => void): Promise<Verdicts> {
  // No file changes during a run, so one view serves them all, and looks for each configuration once.
  const files = workspace.files();
  const verdicts: Verdicts = [];
  for (const input of share) {
    beforeEach?.();
    verdicts.push([input.path, await checkFile(input, workspace, files)]);
    Atomics.add(finished, 0, 1);
  }
  return verdicts;
}

async function checkOnWorker(job: Job): Promise<Verdicts> {
  const worker = new Worker(join(__dirname, "check.js"), { workerData: job });
  const [verdicts] = (await once(worker, "message")) as [Verdicts];
  return verdicts;
}

/** What a worker thread runs in place of the command line. */
export async function serveAsWorker(): Promise<void> {
  const job = workerData as Job;
  const workspace = new Workspace(job.roots);
  workspace.options = job.options;
  parentPort?.postMessage(await checkShare(job, workspace));
}

/** The first share is checked on this thread. */
export async function checkShares(shares: Input[][], workspace: Workspace): Promise<Map<string, Verdict>> {
  const { roots, options } = workspace;
  const finished = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const total = shares.flat().length;
  const draw = (): void => showProgress(() => `Checked ${Atomics.load(finished, 0)} of ${total} files`);
  const redrawing = setInterval(draw, REDRAW_MS);
  try {
    const [own = [], ...others] = shares;
    const running = others.map((share) => checkOnWorker({ share, finished, roots, options }));
    const verdicts = await Promise.all([
      checkShare({ share: own, finished, roots, options }, workspace, draw),
      ...running,
    ]);
    return new Map(verdicts.flat());
  } finally {
    clearInterval(redrawing);
  }
}
