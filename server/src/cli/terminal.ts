import { relative } from "node:path";
import picocolors from "picocolors";
import { visible } from "../engine/wording";
import { isWithin, toSlashes } from "../workspace/paths";

export enum Exit {
  Passed = 0,
  Failed = 1,
  Unable = 2,
}

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
/** Not picocolors' own test, which colours piped output whenever CI is set. */
export const colors = picocolors.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb"),
);

export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") || text === "" ? text : `${text}\n`);
}

export function complain(message: string): void {
  process.stderr.write(`labelwright: ${visible(message)}\n`);
}

/** A path as it is shown: relative if it is under the working directory. */
export function shown(path: string): string {
  return toSlashes(isWithin(process.cwd(), path) ? relative(process.cwd(), path) || "." : path);
}

/** Breaks a paragraph to the terminal's width. Piped output keeps one message to a line, for grep. */
export function wrapped(text: string, indent: number): string {
  const width = process.stdout.isTTY ? Math.max(Math.min(process.stdout.columns, 120) - indent - 1, 30) : undefined;
  const lines =
    width === undefined ? [text] : (text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, "gu")) ?? []);
  return lines.map((line) => " ".repeat(indent) + line).join("\n");
}
