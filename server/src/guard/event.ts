import { child, isObject, type Json, type JsonObject } from "../engine/base/json";
import { quote } from "../engine/base/wording";
import { HOSTS } from "./hosts";
import { copilot } from "./hosts/copilot";
import type { Host } from "./hosts/host";

/** A tool call in the host's own words. */
export interface ToolUse {
  name: string;
  input: Json;
  id?: string;
  /** The real names of an MCP tool, if the host gives them. */
  exact?: { server: string; tool: string };
  cwd?: string;
  /** When the event was sent, for a host that gives calls no id. It tells a repeated event from a repeated call. */
  sentAt?: string;
}

export type HookEvent = {
  host: Host;
  conversation: string;
  /** The agent that started this one, where a subagent has a conversation id of its own. */
  parent?: string;
} & (
  | { moment: "start"; isFresh: boolean; firstPrompt?: string }
  | { moment: "prompt"; text: string; isFromSubagent: boolean }
  | { moment: "before"; use: ToolUse }
  | {
      moment: "after";
      use: ToolUse;
      result?: JsonObject;
      /** The user or the host may have refused the call, so the event does not prove that it ran. */
      mayBeDeclined?: boolean;
    }
);

/** The sources of a start that begins a new conversation. Any other resumes one, whose context may hold anything. */
const FRESH_STARTS: (Json | undefined)[] = ["startup", "new", "clear"];
/**
 * Claude Code's names for the sources of a prompt that the user typed. Others come from a timer, a task or an agent.
 */
const USER_SOURCES: Json[] = ["user", "sdk"];

function textAt(event: Json | undefined, ...spellings: string[]): string | undefined {
  return spellings.map((key) => child(event, key)).find((value) => typeof value === "string");
}

function required(event: JsonObject, ...spellings: [string, ...string[]]): string {
  const text = textAt(event, ...spellings);
  if (!text) throw new Error(`the event has no ${quote(spellings[0])}`);
  return text;
}

/** Which of VS Code's two agents made a call. Only the older one gives it an id. */
function agentOf(tool: string, event: JsonObject): Host {
  const named = [HOSTS.vscode, copilot].find(({ tools }) => Object.hasOwn(tools, tool));
  return named ?? ("tool_use_id" in event || /^mcp_[^-]*$/.test(tool) ? HOSTS.vscode : copilot);
}

/**
 * Which host sent an event. VS Code and Copilot CLI also run the hooks in Claude Code's settings, but add a timestamp.
 */
function senderOf(event: JsonObject, installedFor: Host): Host {
  const tool = textAt(event, "tool_name");
  if (installedFor === HOSTS.claude) {
    const hasTime = "timestamp" in event || "sessionId" in event;
    const isOlderAgents = tool !== undefined && (Object.hasOwn(HOSTS.vscode.tools, tool) || /^mcp_(?!_)/.test(tool));
    if (!isOlderAgents && (!hasTime || tool?.startsWith(installedFor.naming.prefix))) return installedFor;
  } else if (installedFor !== HOSTS.vscode) return installedFor;
  return tool === undefined ? HOSTS.vscode : agentOf(tool, event);
}

/**
 * In some permission modes a host runs a call that it was told to ask about. It then counts as a host that cannot ask.
 */
function inModeOf(event: JsonObject, host: Host): Host {
  const mode = textAt(event, "permission_mode");
  return mode === undefined || (host.asksInModes?.includes(mode) ?? true) ? host : { ...host, canAsk: false };
}

function useIn(event: JsonObject, host: Host): ToolUse {
  const server = textAt(event.mcp_context, "server_name");
  const tool = textAt(event.mcp_context, "tool_name");
  const input = event.tool_input ?? {};
  const id = textAt(event, "tool_use_id");
  const sentAt = id === undefined && host.repeatsEvents ? textAt(event, "timestamp") : undefined;
  return {
    name: required(event, "tool_name"),
    input,
    // This host gives calls no id, so only the input can match the events before and after a call.
    id: sentAt === undefined ? id : JSON.stringify(input),
    exact: server && tool ? { server, tool } : undefined,
    cwd: textAt(event, "cwd"),
    sentAt,
  };
}

function resultIn(event: JsonObject, host: Host): JsonObject | undefined {
  const error = event.error ?? null;
  if (error !== null) return { ...host.resultOf(error), isError: true };
  const response = event.tool_response ?? child(event.tool_result, "text_result_for_llm") ?? null;
  return response === null ? undefined : host.resultOf(response);
}

function mayBeDeclined(event: JsonObject, { errorOfCallThatRan }: Host): boolean {
  const error = event.error ?? child(event.tool_response, "error") ?? null;
  if (error === null) return event.hook_event_name === "PostToolUseFailure";
  return !(typeof error === "string" && errorOfCallThatRan?.test(error));
}

function parse(text: string): JsonObject {
  try {
    const event: unknown = JSON.parse(text);
    if (isObject(event)) return event;
  } catch {
    // The parser's message is dropped, because it quotes the input, which may hold a private result.
  }
  throw new Error(text.trim() === "" ? "standard input is empty" : "standard input is not one JSON object");
}

/** Returns nothing for an event that does not concern the guard. */
export function readEvent(text: string, installedFor: Host): HookEvent | undefined {
  const event = parse(text);
  const name = required(event, "hook_event_name", "hookEventName");
  const moment = Object.hasOwn(installedFor.events, name) ? installedFor.events[name] : undefined;
  if (moment === undefined) {
    if (!("tool_name" in event)) return undefined;
    throw new Error(`${installedFor.title} has no event ${quote(name)} that the guard knows, so --host may be wrong`);
  }
  const host = inModeOf(event, senderOf(event, installedFor));
  const conversation = required(event, "session_id", "sessionId");
  const parent = event.agent_id === conversation ? textAt(event, "parent_agent_id") : undefined;
  const origin = { host, conversation, parent };
  const isFromSubagent = Boolean(event.agent_id ?? event.agentId);
  const typedIn = (member: string): string | undefined => {
    const prompt = textAt(event, member) ?? "";
    const typed = host.typedText?.(prompt) ?? prompt;
    return typed.trim() === "" ? undefined : typed;
  };
  switch (moment) {
    case "start":
      return {
        ...origin,
        moment,
        isFresh: FRESH_STARTS.includes(event.source),
        firstPrompt: isFromSubagent ? undefined : typedIn("initial_prompt"),
      };
    case "before":
      return { ...origin, moment, use: useIn(event, host) };
    case "after": {
      const use = useIn(event, host);
      return { ...origin, moment, use, result: resultIn(event, host), mayBeDeclined: mayBeDeclined(event, host) };
    }
    case "prompt": {
      const text = USER_SOURCES.includes(event.source ?? "user") ? typedIn("prompt") : undefined;
      // A prompt that nobody typed vouches for nothing, and is not the user's answer to a question.
      return text === undefined ? undefined : { ...origin, moment, text, isFromSubagent };
    }
  }
}
