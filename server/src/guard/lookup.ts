import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { unique } from "../engine/base/collections";
import { type Answer, asAnswer } from "../engine/monitor/lookups";

export const GITHUB = "github";

const PATIENCE_MS = 5000;
/** However many resources there are, the decision must come within the host's limit. */
export const PATIENCE_FOR_ALL_MS = 12_000;
const MOST_AT_ONCE = 8;
const MOST_OUTPUT = 2 ** 24;
const REPOSITORY = /^repo:(?<name>[\w-][\w.-]*\/(?!\.\.?(?:#|$))[\w.-]+)(?<push>#push)?$/;

/**
 * The paths at which the look-up program is sought, up to the one that has it. A file planted at any of them would be
 * run.
 */
export function placesOf(lookup: string): string[] {
  const program = lookup === GITHUB ? "gh" : lookup;
  if (isAbsolute(program)) return [program];
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const names = process.platform === "win32" ? [`${program}.exe`, program] : [program];
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.slice(0, paths.findIndex(existsSync) + 1 || undefined);
}

/** What a program prints, if it succeeds in time. */
function outputOf(program: string, args: string[], deadline: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"], windowsHide: true });
    let output = "";
    const finish = (answer?: string): void => {
      clearTimeout(timer);
      child.kill("SIGKILL");
      // A process that the program started may be holding the pipe open.
      child.stdout.destroy();
      resolve(answer);
    };
    const timer = setTimeout(finish, deadline - Date.now());
    child.stdout.setEncoding("utf8").on("data", (text: string) => (output += text).length > MOST_OUTPUT && finish());
    child.on("error", () => finish()).on("close", (status) => finish(status === 0 ? output : undefined));
  });
}

async function askProgram(program: string, resource: string, deadline: number): Promise<Answer> {
  // The agent chooses part of a resource's name, and the program would take a name that starts with a dash for an
  // option.
  if (resource.startsWith("-")) return undefined;
  return asAnswer(JSON.parse((await outputOf(program, [resource], deadline))?.trim() ?? "null"));
}

async function askGitHub(resource: string, deadline: number): Promise<Answer> {
  const { name, push } = REPOSITORY.exec(resource)?.groups ?? {};
  if (name === undefined) return undefined;
  const api = (...args: string[]): Promise<string | undefined> => outputOf("gh", ["api", ...args], deadline);
  if (!push) {
    const isPrivate = (await api(`repos/${name}`, "--jq", ".private"))?.trim();
    if (isPrivate !== "true") return isPrivate === "false" ? "public" : undefined;
  }
  const logins = `.[]${push ? " | select(.permissions.push)" : ""} | .login`;
  const lines = await api(`repos/${name}/collaborators?per_page=100`, "--paginate", "--jq", logins);
  return lines === undefined ? undefined : unique(lines.split(/\r?\n/).filter(Boolean));
}

/** Asks `gh` or the user's program about each resource. The answers live only as long as this process. */
export async function lookUp(
  lookup: string,
  resources: readonly string[],
  end = Date.now() + PATIENCE_FOR_ALL_MS,
): Promise<Map<string, Answer>> {
  const answers = new Map<string, Answer>(resources.map((resource) => [resource, undefined]));
  const waiting = resources.values();
  const work = async (): Promise<void> => {
    for (const resource of waiting) {
      if (Date.now() >= end) return;
      const deadline = Math.min(Date.now() + PATIENCE_MS, end);
      const asked = lookup === GITHUB ? askGitHub(resource, deadline) : askProgram(lookup, resource, deadline);
      answers.set(resource, await asked.catch(() => undefined));
    }
  };
  await Promise.all(Array.from({ length: MOST_AT_ONCE }, work));
  return answers;
}
