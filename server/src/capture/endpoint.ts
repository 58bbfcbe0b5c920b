import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { parseEnv } from "node:util";
import { choices, quote } from "../engine/base/wording";
import type { Document, Node } from "../engine/syntax/document/document";
import { isFolder, readText } from "../workspace/disk";
import type { Endpoint } from "./endpoint-types";
import type { Secrets } from "./secrets";
import type { User } from "./user";
import { Variables } from "./variables";

const SERVER_PLACES = [["mcpServers"], ["servers"], ["mcp", "servers"]];

/** The servers that a client's configuration lists. */
export function serversListedIn({ roots: [root] }: Document): Node[] {
  return SERVER_PLACES.flatMap((path) => root?.at(path).members() ?? []).filter(({ object }) => object);
}

function serverNamed(config: Document, name: string | undefined): Node {
  const servers = serversListedIn(config);
  const names = servers.map((server) => server.name);
  const server =
    name === undefined && servers.length === 1 ? servers[0] : servers.find((candidate) => candidate.name === name);
  if (server) return server;
  throw new Error(
    names.length === 0
      ? `${config.name} lists no servers`
      : `${name === undefined ? "choose a server with --server" : `there is no server ${quote(name)}`}: ${config.name} lists ${choices(names)}`,
  );
}

function readEnvFile(path: string): Record<string, string> {
  const text = readText(path);
  if (typeof text !== "string") throw new Error(`the envFile ${path} ${text.problem}`);
  return parseEnv(text) as Record<string, string>;
}

export async function configuredEndpoint(
  config: Document,
  name: string | undefined,
  user: User,
  secrets: Secrets,
): Promise<Endpoint> {
  const server = serverNamed(config, name);
  if (server.get("type").value === "sse")
    throw new Error(`${server.name} uses the retired HTTP+SSE transport; capture speaks stdio and Streamable HTTP`);

  const own = dirname(config.path);
  const folder = [".vscode", ".cursor"].includes(basename(own)) ? dirname(own) : own;
  const variables = new Variables(folder, server.parent?.sibling("inputs").items() ?? [], user, secrets);
  const text = ({ value }: Node): Promise<string> =>
    variables.expand(typeof value === "string" ? value : JSON.stringify(value));
  // One value at a time, because each may put a question to the user.
  const entries = async (key: string): Promise<[string, string][]> => {
    const found: [string, string][] = [];
    for (const child of server.get(key).children())
      if (child.value !== null) found.push([child.name, await text(child)]);
    return found;
  };
  const path = async (key: string): Promise<string> =>
    resolve(folder, (await text(server.get(key))).replace(/^~(?=$|[\\/])/, homedir));

  const url = [server.get("url"), server.get("serverUrl"), server.get("httpUrl")].find(({ exists }) => exists);
  if (url) {
    const clientId = server.at(["oauth", "clientId"]);
    const port = server.at(["oauth", "callbackPort"]);
    return {
      transport: "http",
      url: await text(url),
      headers: Object.fromEntries(await entries("headers")),
      oauth: { clientId: clientId.exists ? await text(clientId) : undefined, callbackPort: Number(port.value ?? 0) },
    };
  }

  if (!server.get("command").string) throw new Error(`${server.name} has neither a "command" nor a "url"`);
  const cwd = server.has("cwd") ? await path("cwd") : folder;
  if (!isFolder(cwd)) throw new Error(`the cwd of ${server.name}, ${cwd}, does not exist or is not a folder`);
  return {
    transport: "stdio",
    command: await text(server.get("command")),
    args: (await entries("args")).map(([, value]) => value),
    env: {
      ...(server.has("envFile") && readEnvFile(await path("envFile"))),
      ...Object.fromEntries(await entries("env")),
    },
    cwd,
  };
}
