import type { Node } from "../document/node";
import { PROTOCOL_VERSION } from "../knowledge/namespaces";

const REVISION_PLACES = [
  ["protocolVersion"],
  ["protocol_version"],
  ["metadata", "protocolVersion"],
  ["initialize_result", "protocolVersion"],
];

function isRevision(text: string | undefined): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text ?? "");
}

/** The revision that a card or a dump says its server speaks. */
export function revisionNamedIn(root: Node): string | undefined {
  return REVISION_PLACES.map((path) => root.at(path).string).find(isRevision);
}

/** One request of the client's. */
export interface Recorded {
  node: Node;
  method: string;
  /** Absent unless it is a tool call. */
  tool?: string;
  server?: string;
  arguments: Node;
  /** Absent if the call failed, was never answered, or is not complete. */
  result?: Node;
}

const SERVERS_OWN = /^(sampling|elicitation|roots)\//;

/** Follows recorded JSON-RPC in order, because a result names neither its tool nor its protocol revision. */
export class Traffic {
  revision?: string;
  readonly requests: Recorded[] = [];
  private readonly waiting = new Map<string, Recorded>();

  /** Takes the next message, and returns the tool call that it answers, if it does. */
  next(message: Node): Recorded | undefined {
    const id = JSON.stringify(message.get("id").value ?? null);
    const [method, params, result] = [message.get("method").string, message.get("params"), message.get("result")];
    this.revision =
      [result.get("protocolVersion").string, params.at(["_meta", PROTOCOL_VERSION]).string].find(isRevision) ??
      this.revision;

    if (method !== undefined && (message.has("id") || method === "tools/call") && !SERVERS_OWN.test(method)) {
      const tool = method === "tools/call" ? params.get("name").string : undefined;
      const request = { node: message, method, tool, arguments: params.get("arguments") };
      this.requests.push(request);
      if (method === "tools/call") this.waiting.set(id, request);
    }
    // Each side numbers its own requests, so the client's answer to a question from the server may share the id.
    if (message.has("method") || ["role", "action", "roots"].some((key) => result.has(key))) return undefined;
    if (result.exists && result.keys.length === 0) return undefined;

    const call = this.waiting.get(id);
    this.waiting.delete(id);
    return call;
  }

  /** Takes an entry of an evaluation report's `ToolCalls`, which holds both halves. */
  reported(entry: Node): Recorded {
    const given = [
      entry.get("arguments"),
      entry.at(["request", "Params", "arguments"]),
      entry.at(["request", "params", "arguments"]),
    ];
    const call = {
      node: entry,
      method: "tools/call",
      tool: entry.get("name").string,
      server: entry.get("serverName").string,
      arguments: given.find(({ exists }) => exists) ?? entry.get("arguments"),
    };
    this.requests.push(call);
    return call;
  }
}
