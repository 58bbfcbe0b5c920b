import { quote } from "../../base/wording";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import type { Blocker, PolicyFile } from "../files/policy-file";
import { cycleThrough } from "./graph";
import { AgentManifest } from "./manifest";

export interface SessionAgents {
  agents: ReadonlyMap<string, AgentManifest>;
  /** The agent that the user talks to. */
  root?: string;
}

export function agentsOf(session: Node, policies: readonly PolicyFile[]): SessionAgents {
  const manifests = policies.filter((policy) => policy instanceof AgentManifest);
  return {
    agents: new Map(manifests.map((manifest) => [manifest.name, manifest])),
    root: session.get("agent").string ?? (manifests.length === 1 ? manifests[0]?.name : undefined),
  };
}

/** The places where a session names an agent. */
export function agentMentions(session: Node): { node: Node; name: string }[] {
  const places = session
    .get("steps")
    .items()
    .flatMap((step) => [step.get("as"), step.get("call"), step.get("revoke")]);
  return [session.get("agent"), ...places].flatMap((node) => {
    const isRef = node.name === "call" || node.name === "revoke";
    if (node.string === undefined || (isRef && !node.string.startsWith(AGENT_PREFIX))) return [];
    return [{ node, name: isRef ? node.string.slice(AGENT_PREFIX.length) : node.string }];
  });
}

export function agentBlocker(
  node: Node,
  { agents, root }: SessionAgents,
  entries: ReadonlyMap<PolicyFile, Node>,
): Blocker | undefined {
  if (agents.size === 0) {
    const at = agentMentions(node)[0]?.node;
    return at && { text: "The session names an agent, but has no agent manifest", at, aboutAgents: true };
  }
  if (root === undefined)
    return {
      text: 'The session has several agent manifests, and no "agent" to start from',
      at: node.get("policy"),
      aboutAgents: true,
    };
  if (!agents.has(root))
    return { text: `No manifest is for the agent ${quote(root)}`, at: node.get("agent"), aboutAgents: true };
  for (const manifest of agents.values()) {
    for (const edge of manifest.edges) {
      const cycle = cycleThrough(manifest, edge, (name) => agents.get(name));
      if (cycle)
        return {
          text: `The manifests delegate in a cycle, ${cycle.join(" → ")}`,
          at: edge.node,
          via: entries.get(manifest),
        };
    }
  }
  return undefined;
}
