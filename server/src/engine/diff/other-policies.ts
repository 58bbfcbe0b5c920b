import type { AgentManifest } from "../agents/manifest";
import { normalize } from "../assay/normalize";
import { type AssayPolicy, OBLIGATIONS } from "../assay/policy";
import { toolSchemasOf } from "../assay/schemas";
import type { Node } from "../document/node";
import { canonicalText } from "../evidence/digest";
import { AGENT_PREFIX } from "../flow/tool-ref";
import { series } from "../wording";
import { compareAll, type Difference, either, type Fact, type Facts } from "./difference";

const limitOf = (at: Node): Fact => ({
  rank: typeof at.value === "number" ? -at.value : -Infinity,
  says: typeof at.value === "number" ? String(at.value) : "none",
  at,
});

function assayFacts(policy: AssayPolicy, subject: string): Facts {
  const name = subject.replaceAll("*", "any");
  const schema = toolSchemasOf(policy).get(name);
  const mode = policy.node.at(["enforcement", "unconstrained_tools"]);
  const listed = !policy.listing("deny", name) && (policy.allowLists.length === 0 || policy.listing("allow", name));
  if (!listed || (!schema && mode.value === "deny")) return { Calls: either(true, "denied", "") };
  const pin = policy.node.at(["tool_pins", name]);
  const obligations = OBLIGATIONS.filter((list) => policy.listing(list, name));
  return {
    Calls: either(false, "", "allowed", policy.listing("allow", name)?.byName?.node),
    Arguments: {
      ...either(schema !== undefined, "checked by a schema", "not checked", schema?.at),
      exactly: schema?.value,
    },
    Definition: { ...either(pin.exists, "pinned", "not pinned", pin), exactly: pin.value },
    Obligations: {
      guards: obligations.map(
        (list) => list + canonicalText(policy.node.at(["tools", `${list}_contract`]).value ?? null),
      ),
      says: series(obligations) || "none",
    },
  };
}

export function compareAssayPolicies(before: AssayPolicy, after: AssayPolicy): Difference[] {
  const both: [AssayPolicy, AssayPolicy] = [before, after];
  const rest = (policy: AssayPolicy, key: string): Fact => ({
    exactly: normalize(policy.node)[key],
    says: "",
    at: policy.node.get(key),
  });
  return [
    ...compareAll(
      [...both.flatMap(({ toolMentions }) => toolMentions.map(({ text }) => text)), "any other tool"],
      both,
      assayFacts,
    ),
    ...compareAll(["limits"], both, ({ node }) =>
      Object.fromEntries(
        ["max_requests_total", "max_tool_calls_total"].map((key) => [key, limitOf(node.at(["limits", key]))]),
      ),
    ),
    ...compareAll(["runtime"], both, (policy) =>
      Object.fromEntries(
        ["runtime_monitor", "kill_switch", "discovery", "signatures"].map((key) => [key, rest(policy, key)]),
      ),
    ),
  ];
}

function agentFacts(manifest: AgentManifest, ref: string): Facts {
  const [entry] = manifest.entriesFor(ref);
  const edge = manifest.edges.find(({ delegate }) => AGENT_PREFIX + delegate === ref);
  if (!entry && !edge) return { Calls: either(true, "denied", "") };
  const pointers = manifest.privilegedEntry(ref)?.get("binding_params");
  const bound = pointers?.isList ? pointers.strings().map(({ text }) => text) : undefined;
  const exposed = manifest.classes.filter(({ text }) => !manifest.protectionOf(ref, text));
  return {
    Calls: either(false, "", "allowed", entry ?? edge?.node),
    "Its results": either(!manifest.trustOf(ref), "untrusted", "trusted", manifest.trustOf(ref)),
    "From a tainted context": {
      rank: Number(exposed.length === 0) + Number(exposed.length < manifest.classes.length),
      says:
        exposed.length === 0
          ? "denied"
          : exposed.length < manifest.classes.length
            ? "allowed for some classes"
            : "allowed",
      at: entry,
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
      agentFacts,
    ),
    ...compareAll(classes, both, (manifest, name) => ({
      Reads: access(manifest, name, "reads"),
      Writes: access(manifest, name, "writes"),
    })),
    ...compareAll([after.name], both, ({ spec }) => ({ hop_budget: limitOf(spec.get("hop_budget")) })),
  ];
}
