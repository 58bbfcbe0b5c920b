import { manifestWith } from "../../../formats/agents/example";
import { shortestWayTo } from "../../../formats/agents/graph";
import { agentsAround, resolverFor } from "../../../formats/agents/neighbours";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const strandedDelegate: Rule = {
  id: "stranded-delegate",
  severity: "warning",
  summary: "A delegation is allowed, and the delegate can then call nothing.",
  doc: `\`max_hop_depth\` counts from the agent that the user talks to, not from the agent that declares it. That agent's calls are hop 1, so its delegate's
are hop 2, and the next one's are hop 3. Where other manifests in the workspace delegate to this agent, the shortest way to
it counts, and the finding is an info, since a user may also talk to it directly.`,
  example: {
    bad: manifestWith("downstream_agents: [{ ref: agent://billing, max_hop_depth: 1 }]"),
    good: manifestWith("downstream_agents: [{ ref: agent://billing, max_hop_depth: 2 }]"),
  },
  checks: {
    *agent(manifest, { files }) {
      const { edges, budget, name } = manifest;
      const way =
        edges.length > 0
          ? shortestWayTo(manifest, agentsAround(manifest.node.document, files), resolverFor(files))
          : [];
      const hop = way.length + 1;
      for (const { node, delegate, depth } of edges.filter((edge) => edge.depth >= 1 && edge.depth < hop)) {
        const at = node.get("max_hop_depth");
        const needed = depth === 1 ? 2 : hop;
        yield {
          at,
          severity: depth === 1 ? "warning" : "info",
          message: `Depth counts from the first agent, so ${depth === 1 ? `the calls of ${delegate} are hop 2 at the least` : `by way of ${way.slice(0, -1).join(" → ")} → ${name}, the calls of ${delegate} are hop ${hop}`}, and all of them are denied. Write ${needed}${needed > budget ? ", and raise the hop_budget to match" : ""}.`,
          fixes: [
            unsafeFix(
              `Raise it to ${needed}`,
              set(at, needed),
              ...(needed > budget ? [set(manifest.spec.get("hop_budget"), needed)] : []),
            ),
          ],
        };
      }
    },
  },
};
