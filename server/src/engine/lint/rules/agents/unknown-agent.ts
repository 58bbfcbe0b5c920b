import { misspellingOf, suggestionFor } from "../../../base/spelling";
import { choices, didYouMean, quote } from "../../../base/wording";
import { manifestWith } from "../../../formats/agents/example";
import { agentNamed, agentsAround } from "../../../formats/agents/neighbours";
import { agentMentions } from "../../../formats/agents/session";
import type { Node } from "../../../syntax/document/document";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

function misnamed(at: Node, name: string, meant: string | undefined): Report["fixes"] {
  return [
    meant !== undefined &&
      unsafeFix(`Change to ${quote(meant)}`, set(at, (at.string ?? "").slice(0, -name.length) + meant)),
  ];
}

export const unknownAgent: Rule = {
  id: "unknown-agent",
  severity: "warning",
  summary: "An agent is named that has no manifest.",
  doc: `agentic-auth accepts an edge to such an agent and then drops it, so delegating is denied. In a manifest this is an info, since the
other may live elsewhere, unless the name is a near miss of one in the workspace.

In a session it is a warning, because an \`expect: deny\` would pass for the wrong reason. It is an error if the session cannot
tell which agent to start from.`,
  example: {
    bad: manifestWith("downstream_agents: [{ ref: agent://billing, max_hop_depth: 2 }]"),
    good: manifestWith("downstream_agents: []"),
  },
  checks: {
    *agent(manifest, { files }) {
      for (const { node, delegate } of manifest.edges) {
        if (delegate === "" || delegate === manifest.name || agentNamed(delegate, manifest, files)) continue;
        const others = agentsAround(node.document, files)
          .map(({ name }) => name)
          .filter((name) => name !== manifest.name);
        const meant = misspellingOf(delegate, others);
        yield {
          at: node.get("ref"),
          // Names such as `worker1` and `worker2` differ by one character on purpose, so they do not count as a typo.
          severity: meant && meant.replace(/\d/g, "") !== delegate.replace(/\d/g, "") ? "warning" : "info",
          message: `No manifest in the workspace is for ${quote(delegate)}. Without one the edge is dropped, and delegating is denied. ${didYouMean(meant, "Register one with this manifest.")}`,
          fixes: misnamed(node.get("ref"), delegate, meant),
        };
      }
    },

    *session({ node, agents, blockers }) {
      const blocker = blockers.find(({ aboutAgents }) => aboutAgents);
      if (blocker)
        yield {
          at: blocker.at,
          severity: "error",
          message: `${blocker.text}, so the session cannot run. ${agents.size > 0 ? `Set "agent" to ${choices([...agents.keys()])}.` : 'List the manifests under "policy".'}`,
        };
      if (blockers.length > 0) return;

      for (const { node: at, name } of agentMentions(node).filter((mention) => !agents.has(mention.name))) {
        const meant = suggestionFor(name, agents.keys());
        const declared = [...agents.values()].some(({ edges }) => edges.some(({ delegate }) => delegate === name));
        if (declared && !meant && at.name !== "as") continue;
        yield {
          at,
          message: `None of the session's manifests is for ${quote(name)}, so ${at.name === "revoke" ? "revoking it changes nothing" : "this step is always denied"}. ${didYouMean(meant, 'Add its manifest to "policy".')}`,
          fixes: misnamed(at, name, meant),
        };
      }
    },
  },
};
