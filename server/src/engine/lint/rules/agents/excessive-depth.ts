import { manifestWith } from "../../../formats/agents/example";
import { set } from "../../../syntax/edit/operations";
import { safeFix, type Rule } from "../../rule";

export const excessiveDepth: Rule = {
  id: "excessive-depth",
  severity: "error",
  summary: "A `max_hop_depth` is above the agent's `hop_budget`.",
  doc: `agentic-auth refuses such a manifest. \`hop_budget\` would limit the depth in any case, so lowering the depth to it is safe.`,
  example: {
    bad: manifestWith("downstream_agents: [{ ref: agent://billing, max_hop_depth: 4 }]"),
    good: manifestWith("downstream_agents: [{ ref: agent://billing, max_hop_depth: 3 }]"),
  },
  checks: {
    agent: ({ tooDeepEdges, budget }) =>
      tooDeepEdges.map(({ node, depth }) => ({
        at: node.get("max_hop_depth"),
        message: `${depth} is above the hop_budget of ${budget}, so the manifest is refused. Lower it, or raise the budget.`,
        fixes: [safeFix(`Lower it to ${budget}`, set(node.get("max_hop_depth"), budget))],
      })),
  },
};
