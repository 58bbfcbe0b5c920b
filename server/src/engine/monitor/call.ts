import { memoize } from "../base/collections";
import type { Json } from "../base/json";
import type { Arguments } from "./arguments";
import { type Because, because } from "./because";
import type { ResultSource } from "./claims";
import { entriesFor, takenEntries } from "./entries";
import type { CompiledPolicy, CompiledServer, Declaration, Entry, EntryField } from "./policy";
import type { Readers } from "./readers";
import { AGENT_PREFIX, parseRef } from "./tool-ref";

/** One call, as a client of the monitor describes it. */
export interface Call {
  /** Its place in the conversation, from 1. */
  step: number;
  /** `mcp://SERVER/TOOL`, `host://TOOL`, or `agent://NAME` for a delegation. */
  ref: string;
  args?: Json;
  /** A `CallToolResult`, if there is one. */
  result?: Json;
  /** Set by a client that read the result from a file, so that explanations can point into it. */
  resultSource?: ResultSource;
  /** The calling agent, if it is not the one that the user talks to. */
  agent?: string;
  /**
   * Set if the flow rules do not decide the call: a `read` is no tool call, and a `retry` continues one that was
   * decided.
   */
  exempt?: "read" | "retry";
  /** The call is a single action, and is not taken apart again. Only an analysis or a session sets this. */
  isAction?: boolean;
}

/** What is called, with all that the policy's manifests say about it. */
export interface Callee {
  ref: string;
  name: string;
  /** Empty for an agent, and for one of a host's own tools. */
  serverName: string;
  believed: boolean;
  declarations: readonly Declaration[];
  /** The agent that is called, if this is a delegation. */
  delegate?: string;
}

/** A call, together with everything else that deciding and labelling it may look at. */
export interface ResolvedCall extends Call {
  callee: Callee;
  arguments: Arguments;
  policy: CompiledPolicy;
  readers: Readers;
}

const toolsOf = memoize(({ tools }: CompiledServer) => new Map(tools.map((tool) => [tool.name, tool.declarations])));

export function calleeOf(ref: string, { servers }: CompiledPolicy): Callee {
  const delegate = ref.startsWith(AGENT_PREFIX) ? ref.slice(AGENT_PREFIX.length) : undefined;
  const { server: serverName = "", tool: name = delegate ?? ref } = parseRef(ref) ?? {};
  const server = serverName === "" ? undefined : servers.find((candidate) => candidate.name === serverName);
  const declarations = (server && toolsOf(server).get(name)) ?? [];
  return { ref, name, serverName, believed: server?.believed ?? false, declarations, delegate };
}

/** The entries whose field governs a call. Among them, `undefined` stands for what applies without an entry. */
export function entriesTakenBy(call: ResolvedCall, field: EntryField): (Entry | undefined)[] {
  return takenEntries(entriesFor(call.policy.entries, call.ref), field, call.arguments);
}

export function fieldsFor<Name extends EntryField>(call: ResolvedCall, field: Name): (Entry[Name] | undefined)[] {
  return entriesTakenBy(call, field).map((entry) => entry?.[field]);
}

/** The flow rules decide calls to tools, and only if there is a flow policy. */
export function isUnderFlowRules({ policy, callee }: ResolvedCall): boolean {
  return policy.decides && callee.delegate === undefined;
}

/** Why the tool's own definition is not believed. Returns nothing if it is. */
export function whyUndeclared({ believed, serverName, declarations }: Callee, field: EntryField): Because | undefined {
  if (believed && declarations.length > 0) return undefined;
  const cause = believed || serverName === "" ? "no manifest defines it" : `does not believe ${serverName}`;
  return because("default", `The policy has no ${field} for this tool and ${cause}.`);
}
