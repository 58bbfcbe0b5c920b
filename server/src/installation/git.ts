import { spawnSync } from "node:child_process";
import { basename, dirname } from "node:path";

/** What git knows of a file in a checkout, and the lines that keep one out of it. */

const NOTE = "# These files hold the paths of one machine, for the Labelwright guard.";
const ITSELF = "/.gitignore";

function git(root: string, ...args: string[]): { status: number | null; stdout: string } {
  // A checkout's `core.fsmonitor` can name any program, which git would run, so it is switched off.
  return spawnSync("git", ["-c", "core.fsmonitor=false", ...args], { cwd: root, encoding: "utf8", timeout: 10_000 });
}

/** If git cannot say, the file counts as tracked, so that no path of this machine gets into it. */
export function mayBeTracked(root: string, file: string): boolean {
  return git(root, "ls-files", "--error-unmatch", "--", file).status !== 1;
}

export function isIgnored(root: string, file: string): boolean {
  return git(root, "check-ignore", "--quiet", "--", file).status === 0;
}

export function committedText(root: string, file: string): string | undefined {
  const { status, stdout } = git(root, "show", `HEAD:./${file}`);
  return status === 0 ? stdout : undefined;
}

/**
 * The `.gitignore` beside a file. Unlike `.git/info/exclude`, it also works if the folder becomes a checkout only
 * later.
 */
export const ignoreFileOf = (file: string): string => `${dirname(file)}/.gitignore`;

/** Adds a file to a `.gitignore`. A new one lists itself too, so that `git status` shows no change. */
export function ignoring(text: string | undefined, file: string): string {
  const line = `/${basename(file)}`;
  if (text === undefined) return [NOTE, line, ITSELF, ""].join("\n");
  if (text.split(/\r?\n/).includes(line)) return text;
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  return [text + (text === "" || text.endsWith("\n") ? "" : end) + NOTE, line, ""].join(end);
}

/** Takes out what `ignoring` added. Returns nothing if that leaves nothing. */
export function notIgnoring(text: string | undefined, file: string): string | undefined {
  const rest = ["\n", "\r\n"].reduce(
    (left, end) => left?.replace([NOTE, `/${basename(file)}`, ""].join(end), ""),
    text,
  );
  return rest !== text && rest?.trim() === ITSELF ? undefined : rest;
}
