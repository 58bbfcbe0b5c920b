import type { Dialect } from "./dialect";

export const REF_PREFIX = "mcp://";
/** Starts the ref of one of a host's own tools, such as `host://read`. */
export const HOST_PREFIX = "host://";
export const AGENT_PREFIX = "agent://";

/** The arguments that say what each action acts on. A yes to any other tool covers the tool, whatever its arguments. */
const TARGETS = new Map([
  ["read", ["/path"]],
  ["write", ["/path"]],
  ["fetch", ["/url", "/headers", "/remote", "/repository", "/path"]],
  ["send", ["/url", "/remote", "/repository", "/path"]],
  ["run", ["/program", "/edited_after"]],
  ["install", ["/package"]],
  ["destroy", ["/what", "/path"]],
  ["reveal", ["/what"]],
  ["shell", ["/command"]],
  ["search", ["/query"]],
]);

export function targetArgumentsOf(ref: string): string[] {
  return (ref.startsWith(HOST_PREFIX) && TARGETS.get(ref.slice(HOST_PREFIX.length))) || [];
}

/** Whether a glob of `trusted_sources` or `untrusted_sources` is over tools, and not over resources. */
export function isOverTools(glob: string): boolean {
  return glob.startsWith(REF_PREFIX) || glob.startsWith(HOST_PREFIX);
}

/** Where the policy knows no host, the name of a resource is free to start with `host://`. */
export function isOverResources(glob: string, { knowsHost }: Dialect): boolean {
  return knowsHost ? !isOverTools(glob) : !glob.startsWith(REF_PREFIX);
}

export function parseRef(ref: string): { server: string; tool: string } | undefined {
  const [, server, tool] = /^mcp:\/\/([^/]+)\/(.+)$/s.exec(ref) ?? [];
  return server === undefined || tool === undefined ? undefined : { server, tool };
}

export function toRef(server: string, tool: string): string {
  return `${REF_PREFIX}${server}/${tool}`;
}

/** A name that can stand in a ref, a glob and a template. */
export function asServerName(text: string): string {
  return text.replace(/[^\p{L}\p{N}_.-]+/gu, "-") || "server";
}

/** The characters that some file system refuses or that a policy's `tools` would read as a glob, and a leading dot. */
const UNFIT_FOR_FILES = /[<>:"/\\|?*%[\]{}()!\p{Cc}]|^\./gu;

/** A captured list is named after its server, so that a draft can tell what the host calls that server. */
export function fileStemFor(server: string): string {
  return server.replace(
    UNFIT_FOR_FILES,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
}

export function serverNameIn(stem: string): string {
  return stem.replace(/%([\dA-F]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}
