import { manifestWith } from "../../../formats/agents/example";
import { cycleThrough } from "../../../formats/agents/graph";
import { resolverFor } from "../../../formats/agents/neighbours";
import { remove } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const delegationCycle: Rule = {
  id: "delegation-cycle",
  severity: "error",
  summary: "Agent manifests delegate in a cycle.",
  doc: `agentic-auth refuses to compile a set of manifests in which an agent can reach itself. Each \`agent://\` ref is taken to mean the
nearest manifest of that name in the workspace.`,
  example: {
    bad: manifestWith("downstream_agents: [{ ref: agent://desk, max_hop_depth: 2 }]"),
    good: manifestWith("downstream_agents: [{ ref: agent://billing, max_hop_depth: 2 }]"),
  },
  checks: {
    *agent(manifest, { files }) {
      for (const edge of manifest.edges) {
        const cycle = cycleThrough(manifest, edge, resolverFor(files));
        if (cycle)
          yield {
            at: edge.node.get("ref"),
            message: `This edge closes the cycle ${cycle.join(" → ")}, so the policy does not compile. Remove one of its edges.`,
            fixes: [unsafeFix("Remove this edge", remove(edge.node))],
          };
      }
    },
  },
};
