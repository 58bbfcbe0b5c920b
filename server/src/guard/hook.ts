import { read, writeFileSync } from "node:fs";
import type { HookEvent } from "./event";
import { onFault, respond, type Response } from "./respond";

/** The entry of `guard hook`. It is a bundle of its own, with no parser in it, because a host starts it twice for each call. */

/** Well within the shortest limit that a host has by default, after which it would run the call. */
const TIME_LIMIT_SECONDS = 20;

/** `process.stdin` would take a fifth of the hook's time to set up. A synchronous read could outlast the time limit. */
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
    // An answer that did not arrive whole must not pass for silence.
    if (stdout) process.exit(2);
  }
  process.exit(status);
}

export function runHook(args: string[]): void {
  let event: HookEvent | undefined;
  const giveUp = (cause: unknown): never => finish(onFault(cause, args, event));
  process.on("uncaughtException", giveUp);
  setTimeout(() => {
    // Node cannot exit while a read is waiting. The installed command takes this death for a denial.
    if (!event) process.on("exit", () => process.kill(process.pid, "SIGKILL"));
    giveUp(`it reached no decision in ${TIME_LIMIT_SECONDS} seconds; try again`);
  }, TIME_LIMIT_SECONDS * 1000);
  // The compiler holds the parsers and every rule, and is loaded only when the policy has changed.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const compiler = () => (require("./compile.js") as typeof import("./compile")).compile;
  void respond(args, standardInput(), compiler, (heard) => (event = heard)).then(finish);
}
