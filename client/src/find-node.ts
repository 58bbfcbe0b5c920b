import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

export const OLDEST_NODE = "20.19";

const QUESTION = "JSON.stringify([process.versions.node, process.execPath])";

/** The real executable behind a program, if it is a Node that is new enough. A version manager's shim is no use to a hook, whose PATH may differ. */
export async function asNode(program: string): Promise<string | undefined> {
  // With ELECTRON_RUN_AS_NODE set, the editor's own executable would pass for Node here, and then fail in a hook, which
  // lacks the variable.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  try {
    const { stdout } = await promisify(execFile)(program, ["-p", QUESTION], { cwd: homedir(), env, timeout: 10_000 });
    const [version, path] = JSON.parse(stdout) as [string, string];
    return version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0 ? path : undefined;
  } catch {
    return undefined;
  }
}

/** The first Node on the PATH that can run the guard. */
export async function findNode(path = process.env.PATH ?? ""): Promise<string | undefined> {
  for (const folder of path.split(delimiter).filter(isAbsolute)) {
    const node = await asNode(join(folder, process.platform === "win32" ? "node.exe" : "node"));
    if (node) return node;
  }
  return undefined;
}
