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

/** Follows recorded JSON-RPC in order, because a result names neither its tool nor its protocol revision. */
export class Traffic {
  revision?: string;
  private readonly calls = new Map<string, Node>();

  /** Takes the next message, and returns the `params` of the `tools/call` that it answers, if it does. */
  next(message: Node): Node | undefined {
    const id = JSON.stringify(message.get("id").value ?? null);
    const params = message.get("params");
    const result = message.get("result");
    this.revision =
      [result.get("protocolVersion").string, params.at(["_meta", PROTOCOL_VERSION]).string].find(isRevision) ??
      this.revision;
    if (message.get("method").value === "tools/call") this.calls.set(id, params);
    // Each side numbers its own requests, so the client's answer to a question from the server may share the id.
    if (message.has("method") || ["role", "action", "roots"].some((key) => result.has(key))) return undefined;
    if (result.exists && result.keys.length === 0) return undefined;
    const call = this.calls.get(id);
    this.calls.delete(id);
    return call;
  }
}
