import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { parseEnv } from "node:util";
import type { Document } from "../engine/document/document";
import type { Node } from "../engine/document/node";
import { choices } from "../engine/wording";
import { readText } from "../workspace/disk";

export type Endpoint =
  | { url: string; headers: Record<string, string> }
  | { command: string; args: string[]; env: Record<string, string>; cwd?: string };

const SERVER_PLACES = [["mcpServers"], ["servers"], ["mcp", "servers"]];

/** The servers that a client's configuration lists. */
export function serversListedIn({ roots: [root] }: Document): Node[] {
  return SERVER_PLACES.flatMap((path) => root?.at(path).members() ?? []).filter(({ object }) => object);
}

/** The variables that VS Code, Cursor and Claude Code expand. Each value from the environment is added to `secrets`. */
function expand(text: string, folder: string, secrets: string[]): string {
  return text.replace(/\$\{([^}]+)\}/g, (_, variable: string) => {
    const place = { workspaceFolder: folder, userHome: homedir() }[variable];
    if (typeof place === "string") return place;
    const [, name = "", otherwise] = /^(?:env:)?(\w+)(?::-(.*))?$/s.exec(variable) ?? [];
    const value = process.env[name] ?? otherwise;
    if (value === undefined)
      throw new Error(
        name
          ? `the configuration needs the environment variable ${name}, which is not set`
          : `only the client can fill in \${${variable}}; write \${env:NAME} there, or give the command after --`,
      );
    secrets.push(value);
    return value;
  });
}

export function configuredEndpoint(config: Document, name: string | undefined, secrets: string[]): Endpoint {
  const servers = serversListedIn(config);
  const names = servers.map((server) => server.name);
  const server =
    name === undefined && servers.length === 1 ? servers[0] : servers.find((candidate) => candidate.name === name);
  if (!server)
    throw new Error(
      names.length === 0
        ? `${config.name} lists no servers`
        : `choose a server of ${config.name} with --server: ${choices(names)}`,
    );

  const own = dirname(config.path);
  const folder = [".vscode", ".cursor"].includes(basename(own)) ? dirname(own) : own;
  const text = ({ value }: Node): string =>
    expand(typeof value === "string" ? value : JSON.stringify(value), folder, secrets);
  const table = (key: string): Record<string, string> =>
    Object.fromEntries(
      server
        .get(key)
        .members()
        .map((member) => [member.name, text(member)]),
    );
  const url = [server.get("url"), server.get("serverUrl"), server.get("httpUrl")].find(({ exists }) => exists);
  if (server.get("type").value === "sse")
    throw new Error(`${server.name} uses the retired HTTP+SSE transport; capture speaks stdio and Streamable HTTP`);
  if (url) return { url: text(url), headers: table("headers") };
  if (!server.get("command").string) throw new Error(`${server.name} has neither a "command" nor a "url"`);

  const envFile = server.has("envFile") ? readText(resolve(folder, text(server.get("envFile")))) : "";
  if (typeof envFile !== "string") throw new Error(`the envFile of ${server.name} ${envFile.problem}`);
  return {
    command: text(server.get("command")),
    args: server.get("args").items().map(text),
    env: { ...(parseEnv(envFile) as Record<string, string>), ...table("env") },
    cwd: resolve(folder, server.has("cwd") ? text(server.get("cwd")) : "."),
  };
}
