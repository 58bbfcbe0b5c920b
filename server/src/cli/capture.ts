import { createRequire } from "node:module";
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { configuredEndpoint, type Endpoint } from "../capture/endpoint";
import { manifestText } from "../capture/manifest-text";
import { redact, secretsOf } from "../capture/secrets";
import { count, messageOf, quote } from "../engine/wording";
import { documentAt } from "../workspace/review";
import { Workspace } from "../workspace/workspace";
import { complain, Exit, print } from "./terminal";

export interface CaptureOptions {
  url?: string;
  header?: string[];
  config?: string;
  server?: string;
  out?: string;
  timeout: number;
}

const SHOWN_LINES = 8;

function endpointOf(
  [command, ...args]: string[],
  { url, header = [], config, server }: CaptureOptions,
  secrets: string[],
): Endpoint {
  if ([command, url, config].filter((given) => given !== undefined).length !== 1)
    throw new Error("name one server: --url URL, --config mcp.json, or -- COMMAND");
  if (header.length > 0 && url === undefined) throw new Error("--header goes with --url");
  if (command !== undefined) return { command, args, env: {} };
  if (url === undefined)
    return configuredEndpoint(documentAt(new Workspace([]), resolve(config ?? "")), server, secrets);
  const headers = header.map((line) => {
    const [, name, value = ""] = /^([\w-]+):\s*(.*)$/.exec(line) ?? [];
    if (name === undefined) throw new Error('write each header as "Name: value"');
    return [name, value] as const;
  });
  return { url, headers: Object.fromEntries(headers) };
}

function explain(error: unknown, endpoint: Endpoint): string {
  const { code, cause, status } = error as { code?: unknown; cause?: unknown; status?: number };
  if (code === "ENOENT" && "command" in endpoint) return `${quote(endpoint.command)} was not found`;
  if (code === "CONNECTION_CLOSED") return "the server ended before it listed its tools";
  if (status === 401 || status === 403) return `the server answers ${status}; give its credentials with --header`;
  return messageOf(error) + (cause instanceof Error ? `: ${cause.message}` : "");
}

export async function runCapture(command: string[], options: CaptureOptions): Promise<Exit> {
  const secrets: string[] = [];
  const endpoint = endpointOf(command, options, secrets);
  secrets.push(...secretsOf(endpoint));
  const { listTools } = createRequire(__filename)("./capture.js") as typeof import("../capture/list-tools");

  const stop = new AbortController();
  const timer = setTimeout(
    () =>
      stop.abort(
        new Error(
          `the server did not list its tools within ${count(options.timeout, "second")}; --timeout allows more`,
        ),
      ),
    options.timeout * 1000,
  );
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(signal, () => stop.abort(new Error("interrupted")));
  complain("url" in endpoint ? "connecting" : "starting the server");
  let sent;
  try {
    sent = manifestText(await listTools(endpoint, { signal: stop.signal, onProgress: complain }));
  } catch (error) {
    const said = redact((error as { said?: string }).said ?? "", secrets).trim();
    for (const line of said ? said.split(/\r?\n/).slice(-SHOWN_LINES) : []) complain(`the server says: ${line}`);
    complain(redact(explain(error, endpoint), secrets));
    return Exit.Unable;
  } finally {
    clearTimeout(timer);
  }

  const text = redact(sent, secrets);
  if (text !== sent) complain('the list repeats a header or an environment value, which is written as "[redacted]"');
  if (options.out === undefined) print(text);
  else await writeFileAtomic(options.out, text);
  return Exit.Passed;
}
