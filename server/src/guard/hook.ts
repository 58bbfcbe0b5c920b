import { read, writeFileSync } from "node:fs";
import type { HookEvent } from "./event";
import { onFault, respond, type Response } from "./respond";

/**
 * The entry of `guard hook`. It is a bundle of its own, with no parser in it, because a host starts it twice for each
 * call.
 */

/** A host runs the call if its hook times out, so the hook denies well before any host's default limit. */
const TIME_LIMIT_SECONDS = 20;

/** Reads without `process.stdin`, which is slow to set up. A synchronous read would keep the time limit from firing. */
function standardInput(): Promise<string> {
  const buffer = Buffer.allocUnsafe(2 ** 16);
  const chunks = [] as Buffer[];
  return new Promise((resolve, reject) => {
    const next = (): void =>
      read(0, buffer, 0, buffer.length, null, (error, length) => {
        if (error?.code === "EAGAIN") return void setTimeout(next, 1);
        // On Windows, the end of a pipe is an error.
        if (error && error.code !== "EOF") return reject(new Error(`standard input cannot be read (${error.code})`));
        if (!length)
          return resolve(
            Buffer.concat(chunks)
              .toString()
              .replace(/^\uFEFF/, ""),
          );
        chunks.push(Buffer.from(buffer.subarray(0, length)));
        next();
      });
    next();
  });
}

function finish({ status, stdout, stderr }: Response): never {
  try {
    if (stdout) writeFileSync(1, stdout);
    if (stderr) writeFileSync(2, stderr);
  } catch {
    // If a denial could not be written whole, the host would take the silence for consent. Status 2 denies instead.
    if (stdout) process.exit(2);
  }
  process.exit(status);
}

export function runHook(args: string[]): void {
  let event: HookEvent | undefined;
  const giveUp = (cause: unknown): never => finish(onFault(cause, args, event));
  process.on("uncaughtException", giveUp);
  setTimeout(() => {
    // Node cannot exit while it waits for standard input, so it kills itself. The installed command turns that into a
    // denial.
    if (!event) process.on("exit", () => process.kill(process.pid, "SIGKILL"));
    giveUp(`it reached no decision in ${TIME_LIMIT_SECONDS} seconds; try again`);
  }, TIME_LIMIT_SECONDS * 1000);
  // The compiler holds the parsers and every rule, and is loaded only when the policy has changed.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const compiler = () => (require("./compile.js") as typeof import("./compile")).compile;
  void respond(args, standardInput(), compiler, (heard) => (event = heard)).then(finish);
}
