import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Connection } from "../capture/connection";
import { configuredEndpoint } from "../capture/endpoint";
import type { Endpoint } from "../capture/endpoint-types";
import { redact } from "../capture/redact";
import { Remarks } from "../capture/remarks";
import { Secrets } from "../capture/secrets";
import type { User } from "../capture/user";
import { messageOf } from "../engine/base/wording";
import { documentAt } from "../review/documents";
import { inputs } from "../workspace/disk";
import { Workspace } from "../workspace/workspace";
import { requireOutputPlace } from "../workspace/writer";
import { editorUser, terminalUser } from "./capture-users";
import { complain, Exit } from "./output/terminal";

/** What `capture` and `verify` share: reaching a server, and saying why that failed without giving away a secret. */

export interface ServerOptions {
  url?: string;
  header?: string[];
  config?: string;
  server?: string;
  input?: string[];
  signIn?: boolean;
  clientId?: string;
  protocol?: string;
  timeout: number;
  verbose?: boolean;
  editor?: boolean;
  out?: string;
}

export const PROTOCOL_REVISIONS = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const LONGEST_LINE = 600;

function parseHeader(line: string): [string, string] {
  const [, name, value = ""] = /^([\w-]+):\s*(.*)$/.exec(line) ?? [];
  if (name === undefined) throw new Error('write each header as "Name: value"');
  return [name, value];
}

async function endpointOf(
  [command, ...args]: string[],
  { url, header = [], config, server, clientId }: ServerOptions,
  user: User,
  secrets: Secrets,
): Promise<Endpoint> {
  if ([command, url, config].filter((given) => given !== undefined).length !== 1)
    throw new Error("name one server: --url URL, --config mcp.json, or -- COMMAND");
  const endpoint: Endpoint =
    command !== undefined
      ? { transport: "stdio", command, args, env: {} }
      : url !== undefined
        ? { transport: "http", url, headers: {} }
        : await configuredEndpoint(documentAt(new Workspace([]), resolve(config ?? "")), server, user, secrets);
  if (endpoint.transport === "stdio") {
    if (header.length > 0) throw new Error("--header goes with --url, or a configured server that has a URL");
    return endpoint;
  }
  return {
    ...endpoint,
    headers: { ...endpoint.headers, ...Object.fromEntries(header.map(parseHeader)) },
    oauth: { ...endpoint.oauth, clientId: clientId ?? endpoint.oauth?.clientId },
  };
}

/** The words of a server's command, as the paths that they may be: its program, or a file that it reads. */
function filesNamedBy(endpoint: Endpoint): string[] {
  if (endpoint.transport === "http") return [];
  const words = [endpoint.command, ...endpoint.args.map((arg) => arg.replace(/^--[\w-]+=/, ""))];
  return words.map((word) => resolve(endpoint.cwd ?? "", word));
}

function interruption(): AbortSignal {
  const stop = new AbortController();
  for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"])
    process.once(event, () => stop.abort(new Error("interrupted")));
  // The editor's channel would otherwise keep this process alive.
  process.channel?.unref();
  return stop.signal;
}

export class LiveServer {
  readonly user: User;
  readonly secrets = new Secrets();
  private readonly remarks = new Remarks();
  private readonly client = createRequire(__filename)("./capture.js") as typeof import("../capture/client");

  constructor(
    private readonly command: string[],
    private readonly options: ServerOptions,
  ) {
    this.user = options.editor ? editorUser() : terminalUser(options, this.client.openBrowser);
  }

  /** Connects, does some work, and ends every process that was started. */
  async use<Result>(work: (connection: Connection) => Result | Promise<Result>): Promise<Result> {
    const { user, secrets, remarks, options } = this;
    const log = (text: string): void => void (options.verbose && complain(this.safe(text)));
    const endpoint = await endpointOf(this.command, options, user, secrets);
    secrets.addEndpoint(endpoint);
    for (const path of filesNamedBy(endpoint)) inputs.add(path);
    // A call may not be repeatable, so a file that cannot take the output is refused before the server is reached.
    if (options.out !== undefined) requireOutputPlace(options.out);
    user.progress(endpoint.transport === "http" ? "connecting" : "starting the server");
    const connection = await this.client.connect(endpoint, {
      user,
      secrets,
      protocol: options.protocol,
      timeout: options.timeout,
      interrupted: interruption(),
      log,
      onRemark(line) {
        remarks.add(line);
        log(`the server says: ${line}`);
      },
    });
    try {
      remarks.clear();
      return await work(connection);
    } finally {
      await connection.close();
    }
  }

  /** Reports why the command could not do its job, after the last words of the server. */
  fail(error: unknown): Exit {
    const { options, remarks } = this;
    if (!options.verbose) for (const line of remarks.summary) complain(this.safe(`the server says: ${line}`));
    // The editor shows only this message, so add the most useful line that the server printed.
    const said = options.editor && remarks.headline ? `. It said: ${remarks.headline.trim()}` : "";
    this.user.fail(this.safe(messageOf(error) + said));
    return Exit.Unable;
  }

  /** A line with no secret in it. It is shortened last, since half of a secret would escape redaction. */
  safe(text: string): string {
    const line = redact(text, this.secrets.all);
    return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
  }
}
