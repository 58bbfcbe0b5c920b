import { unique } from "../../base/collections";
import { series } from "../../base/wording";
import type { AgentManifest } from "../../formats/agents/manifest";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import { allowedAt, compareAll, DENIED, type Difference, either, type Fact, type Facts } from "./difference";
import { limitOf } from "./limit";

function agentFacts(manifest: AgentManifest, ref: string, [before, after]: [AgentManifest, AgentManifest]): Facts {
  const [entry] = manifest.entriesFor(ref);
  const [edge] = manifest.edges
    .filter(({ delegate }) => AGENT_PREFIX + delegate === ref)
    .sort((a, b) => a.depth - b.depth);
  if (!entry && !edge) return { Calls: DENIED };
  const pointers = manifest.privilegedEntry(ref)?.get("binding_params");
  const bound = pointers?.isList ? pointers.strings().map(({ text }) => text) : undefined;
  // Only the data classes of both versions count here. One that was added or removed is reported once, and not again
  // for every tool.
  const classes = unique(before.classes.map(({ text }) => text)).filter((name) => after.declares(name));
  const exposed = classes.filter((name) => !manifest.protectionOf(ref, name));
  const own = manifest.entriesFor(ref).flatMap((tool) =>
    tool
      .get("data_classes")
      .strings()
      .map(({ text }) => text),
  );
  return {
    Calls: allowedAt(entry ?? edge?.node),
    "Its results": either(!manifest.trustOf(ref), "untrusted", "trusted", manifest.trustOf(ref)),
    "From a tainted context": {
      guards: classes.filter((name) => !exposed.includes(name)),
      says:
        exposed.length === 0
          ? "denied"
          : exposed.length < classes.length
            ? `allowed for ${series(exposed)}`
            : "allowed",
      at: entry,
    },
    "Its data classes": {
      // A call that names no data class gets its tool's first, so reordering the classes can take its protection away.
      guards: [
        ...classes.filter((name) => !own.includes(name)).map((name) => `not ${name}`),
        ...(after.protectionOf(ref, own[0]) ? ["protected"] : []),
      ],
      says: series(own),
      at: entry?.get("data_classes"),
    },
    "A token binds": {
      rank: pointers ? 1 + Number(!bound) : 0,
      guards: bound,
      says: bound ? series(bound) : pointers ? "every argument" : "nothing",
      at: pointers,
    },
    ...(edge && { max_hop_depth: limitOf(edge.node.get("max_hop_depth")) }),
  };
}

export function compareAgentManifests(before: AgentManifest, after: AgentManifest): Difference[] {
  const both: [AgentManifest, AgentManifest] = [before, after];
  const classes = both.flatMap((manifest) => manifest.classes.map(({ text }) => text));
  const access = ({ spec }: AgentManifest, name: string, key: string): Fact => {
    const listed = spec
      .at(["data_classes", key])
      .strings()
      .find(({ text }) => text === name);
    return either(!listed, "no", "yes", listed?.node);
  };
  return [
    ...compareAll(
      both.flatMap(({ refs }) => refs),
      both,
      (manifest, ref) => agentFacts(manifest, ref, both),
    ),
    ...compareAll(classes, both, (manifest, name) => ({
      Reads: access(manifest, name, "reads"),
      Writes: access(manifest, name, "writes"),
    })),
    ...compareAll([after.name], both, ({ node, name, spec }) => ({
      hop_budget: limitOf(spec.get("hop_budget")),
      // If the manifest's name changes, another agent gets all of its rights.
      "The agent": { exactly: name, says: name, at: node.at(["metadata", "agent"]) },
    })),
  ];
}
