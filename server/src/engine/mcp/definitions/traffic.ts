import isEqual from "fast-deep-equal";
import { PROTOCOL_VERSION } from "../../knowledge/namespaces";
import { sourceOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";

const REVISION_PLACES = [
  ["protocolVersion"],
  ["protocol_version"],
  ["metadata", "protocolVersion"],
  ["initialize_result", "protocolVersion"],
];

function isRevision(text: string | undefined): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text ?? "");
}

/** The protocol revision that a server card or a dump names. */
export function revisionNamedIn(root: Node): string | undefined {
  return REVISION_PLACES.map((path) => root.at(path).string).find(isRevision);
}

/** A request that the client sent, with its answers. */
export interface Recorded {
  node: Node;
  method: string;
  /** Absent unless it is a tool call. */
  tool?: string;
  server?: string;
  arguments: Node;
  /** What the request finally returned. It is absent if the request failed or was never finished. */
  result?: Node;
  /** The answers that came before the result, such as a task's status. They can carry labels too. */
  interim: Node[];
  /** The earlier request that this one repeats, adding the input that the server asked for. */
  retryOf?: Recorded;
}

const SERVERS_OWN = /^(sampling|elicitation|roots)\//;

/** Requests that are not tool calls, but whose results are shown to the model all the same. */
const READS = ["resources/read", "prompts/get", "tasks/result", "tasks/get"];

/** Tells a result's method from the list that it holds, for a result whose request is missing. */
const METHOD_BY_LIST = { content: "tools/call", contents: "resources/read", messages: "prompts/get" };

/** Whether a request that names no tool brings content into the context. */
export function isRead({ method, tool, result, interim, retryOf }: Recorded): boolean {
  const isShown = READS.includes(method) || (method === "tools/call" && tool === undefined);
  return isShown && !retryOf && (result !== undefined || interim.length > 0);
}

/** A key for a message's id. Two large ids can round to the same number, so large ones are keyed by their written digits. */
function idOf(message: Node): string {
  const id = message.get("id");
  const isRounded = Number.isInteger(id.value) && !Number.isSafeInteger(id.value);
  return isRounded && /^-?\d+$/.test(sourceOf(id)) ? sourceOf(id) : JSON.stringify(id.value ?? null);
}

/** Follows recorded JSON-RPC in order, because a result names neither its tool nor its protocol revision. */
export class Traffic {
  revision?: string;
  /** How many JSON-RPC messages there have been. */
  messages = 0;
  readonly requests: Recorded[] = [];
  private readonly unanswered = new Map<string, Recorded>();
  private readonly asked = new Set<string>();
  private readonly awaitingInput = new Set<Recorded>();
  /** The request that started each task. */
  private readonly tasks = new Map<string | undefined, Recorded>();

  /** Takes the next message. If it holds a tool's final result, returns that result and the call, where that is known. */
  next(message: Node): { result: Node; call?: Recorded } | undefined {
    this.messages++;
    const method = message.get("method").string;
    const params = message.get("params");
    const result = message.get("result");
    this.revision =
      [result.get("protocolVersion").string, params.at(["_meta", PROTOCOL_VERSION]).string].find(isRevision) ??
      this.revision;
    if (method?.startsWith("notifications/tasks"))
      return this.follow(this.tasks.get(params.get("taskId").string) ?? this.add(message, "tasks/get"), params);
    if (method !== undefined && (message.has("id") || method === "tools/call") && !SERVERS_OWN.test(method)) {
      this.unanswered.set(idOf(message), this.add(message, method));
      this.asked.add(idOf(message));
    }

    // Client and server number their requests separately, so the client's answer to a question from the server must not be
    // matched to a call with the same id.
    if (message.has("method") || ["role", "action", "roots"].some((key) => result.has(key))) return undefined;
    if (result.exists && result.keys.length === 0) return undefined;
    const request = this.unanswered.get(idOf(message));
    this.unanswered.delete(idOf(message));
    if (!result.object) return undefined;
    if (request) return this.follow(this.originOf(request), result);
    if (!this.asked.has(idOf(message))) this.addUnasked(message, result);
    return result.get("content").isList ? { result } : undefined;
  }

  /** Adds a result whose request is missing, as in a rotated log. The model still saw that result. */
  private addUnasked(message: Node, result: Node): void {
    const method = Object.entries(METHOD_BY_LIST).find(([key]) => result.get(key).isList)?.[1];
    if (method) this.add(message, method).result = result;
  }

  private add(message: Node, method: string): Recorded {
    const params = message.get("params");
    const tool = method === "tools/call" ? params.get("name").string : undefined;
    const request: Recorded = { node: message, method, tool, arguments: params.get("arguments"), interim: [] };
    if (params.has("requestState") || params.has("inputResponses")) {
      // A retry must ask for the same thing as the first request. Otherwise it counts as a new request.
      const asksTheSame = ({ node }: Recorded): boolean =>
        node.get("method").value === method &&
        ["name", "uri", "arguments"].every((key) => isEqual(node.at(["params", key]).value, params.get(key).value));
      request.retryOf = [...this.awaitingInput].findLast(asksTheSame);
      if (request.retryOf) this.awaitingInput.delete(request.retryOf);
    }
    this.requests.push(request);
    return request;
  }

  /** The original request behind a retry, or behind a poll of a task. */
  private originOf(request: Recorded): Recorded {
    const task = request.node.at(["params", "taskId"]).string;
    return request.retryOf ?? (request.method.startsWith("tasks/") ? this.tasks.get(task) : undefined) ?? request;
  }

  private follow(request: Recorded, answer: Node): { result: Node; call?: Recorded } | undefined {
    if (request.method !== "tools/call" && !READS.includes(request.method)) return undefined;
    // Revision 2025-11-25 nests a new task under `task`. From 2026-07-28 the answer is the task, and holds its result.
    const task = [answer.at(["task", "taskId"]), answer.get("taskId")].find(({ string }) => string !== undefined);
    const type = answer.get("resultType").value ?? "complete";
    const isFinal = answer.get("content").isList || (task === undefined && type === "complete");
    const result = isFinal ? answer : answer.get("result");
    if (task && !this.tasks.has(task.string)) this.tasks.set(task.string, request);
    if (type === "input_required") this.awaitingInput.add(request);
    if (!isFinal && answer.has("_meta")) request.interim.push(answer);
    if (!result.object) return undefined;
    if (request.result) request.interim.push(request.result);
    request.result = result;
    return request.method === "tools/call" ? { result, call: request } : undefined;
  }

  /** Reads an entry of an evaluation report's `ToolCalls`, which holds both the call and its result. */
  reported(entry: Node): { result: Node; call: Recorded } {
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
      interim: [],
      result: entry.get("result").object && entry.get("result"),
    };
    this.requests.push(call);
    return { result: entry.get("result"), call };
  }
}
