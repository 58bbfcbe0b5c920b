import { fstatSync, writeFileSync } from "node:fs";
import picocolors from "picocolors";
import { visible } from "../../engine/base/wording";

export { shown } from "../../workspace/paths";

export enum Exit {
  Passed = 0,
  Failed = 1,
  Unable = 2,
}

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
/** We decide when to use colour, because picocolors colours piped output whenever CI is set. */
export const colors = picocolors.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb"),
);

const CLEAR_LINE = "\r\x1b[K";
/** A line that wrapped could not be cleared. */
const NO_WRAP = "\x1b[?7l";
const WRAP = "\x1b[?7h";
/** A quicker run shows no progress, since the line would only flicker. */
const QUIET_MS = 150;
const REDRAW_MS = 80;
let progressDrawnAt: number | undefined;

/** Says on a terminal's last line what is being done. Anything that is printed later takes the line's place. */
export function showProgress(text: () => string): void {
  const now = performance.now();
  const isDue = progressDrawnAt === undefined ? now >= QUIET_MS : now >= progressDrawnAt + REDRAW_MS;
  if (!isDue || !process.stderr.isTTY || TERM === "dumb") return;
  progressDrawnAt = now;
  process.stderr.write(`${CLEAR_LINE}${NO_WRAP}${visible(text())}${WRAP}`);
}

function clearProgress(): void {
  if (progressDrawnAt !== undefined) process.stderr.write(CLEAR_LINE);
  progressDrawnAt = undefined;
}

/** Calls `done` when the text has left this process, or with the reason why it could not. */
function write(text: string, done?: (error?: unknown) => void): void {
  clearProgress();
  if (!fstatSync(process.stdout.fd).isFile()) return void process.stdout.write(text, done);
  try {
    // Node's stream for a file does not notice when a disk fills in the middle of a write.
    writeFileSync(process.stdout.fd, text);
    done?.();
  } catch (error) {
    process.stdout.emit("error", error);
    done?.(error);
  }
}

export function print(text: string): void {
  write(text.endsWith("\n") || text === "" ? text : `${text}\n`);
}

const CHUNK_LENGTH = 64 * 1024;

/** Prints output of any length in little memory, by waiting for the reader. It stops early if the output is lost. */
export async function printParts(parts: Iterable<string>): Promise<void> {
  let chunk = "";
  for (const part of parts) {
    if (chunk.length >= CHUNK_LENGTH) {
      if (await new Promise((resolve) => write(chunk, resolve))) return;
      chunk = "";
    }
    chunk += part;
  }
  print(chunk);
}

/** Makes the exit status 2 if anything could not be printed, whatever the command found. */
export function failOnLostOutput(): void {
  let isLost = false;
  for (const stream of [process.stdout, process.stderr])
    stream.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      // EPIPE means that a reader such as `head` has seen enough.
      if (code === "EPIPE" || isLost) return;
      isLost = true;
      if (stream === process.stdout) complain(`the output could not be written: ${message}`);
    });
  process.on("exit", () => {
    clearProgress();
    if (isLost) process.exitCode = Exit.Unable;
  });
}

export function complain(message: string): void {
  clearProgress();
  process.stderr.write(`labelwright: ${visible(message)}\n`);
}

/** Breaks a paragraph to the terminal's width. Piped output keeps one message to a line, for grep. */
export function wrapped(text: string, indent: number): string {
  const width = process.stdout.isTTY ? Math.max(Math.min(process.stdout.columns, 120) - indent - 1, 30) : undefined;
  const lines =
    width === undefined ? [text] : (text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, "gu")) ?? []);
  return lines.map((line) => " ".repeat(indent) + line).join("\n");
}
