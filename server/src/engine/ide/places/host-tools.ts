import { once } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { asList } from "../../base/json";
import { contentsOf } from "../../formats/files/contents";
import { hostSchemaOf, hostToolsOf } from "../../formats/flow/host-tools";
import type { FlowPolicy } from "../../formats/flow/policy";
import type { Tool } from "../../mcp/definitions/tool";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import { Document } from "../../syntax/document/document";

/** Definitions of a host's own tools and actions, for completion and hover. No decision depends on them. */

export interface HostTool {
  ref: string;
  tool: Tool;
}

function definedUnder(judging: Parameters<typeof hostToolsOf>[0]): HostTool[] {
  const tools = hostToolsOf(judging).map(({ name, ref, description }) => ({
    name,
    description,
    inputSchema: hostSchemaOf(ref, judging),
  }));
  return contentsOf(new Document("", JSON.stringify({ tools }), "json"), "tools")
    .toolLists.flatMap((list) => list.tools)
    .map((tool) => ({ ref: HOST_PREFIX + tool.subject, tool }));
}

const asCalls = once(() => definedUnder({}));
const asActions = once(() => definedUnder({ byActions: true }));

const hostTools = (policy: FlowPolicy | undefined): HostTool[] => (policy?.rules.byActions ? asActions() : asCalls());

export function hostToolsMatching(globs: string | string[], policy?: FlowPolicy): HostTool[] {
  return hostTools(policy).filter(({ ref }) => asList(globs).some((glob) => matchesGlob(glob, ref)));
}

/** The host tools to offer under a policy. A policy/v1 gets them only if it already names one. */
export function hostToolsUnder(policy: FlowPolicy | undefined): HostTool[] {
  const isForHost = policy?.rules.dialect.knowsHost || policy?.matchGlobs.some((glob) => glob.startsWith(HOST_PREFIX));
  return isForHost ? hostTools(policy) : [];
}
