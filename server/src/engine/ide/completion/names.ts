import { isWildcard, matchesGlob } from "../../base/glob";
import type { AgentManifest } from "../../formats/agents/manifest";
import { toolsAround } from "../../formats/files/neighbours";
import type { FlowPolicy } from "../../formats/flow/policy";
import { RULES } from "../../lint/rules";
import type { Tool } from "../../mcp/definitions/tool";
import { AGENT_PREFIX, HOST_PREFIX, REF_PREFIX, toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { sourcesInOtherFormat } from "../formats/registry";
import { hostToolsMatching, hostToolsUnder } from "../places/host-tools";
import {
  argumentNames,
  argumentsOf,
  describeTool,
  type Name,
  named,
  pointers,
  refsAround,
  type Source,
  type Sources,
  textsOf,
} from "../places/name-source";
import type { Slot } from "../places/slot";
import type { Surroundings } from "../places/surroundings";
import { filesOfKind } from "./file-names";
import { argumentKeys, argumentValues, namesAndPointers, recipients, voucherKeys } from "./policy-arguments";
import { principals, resourceGlobsOf, resources, templatesOf } from "./resources";
import { namesInToolSchema } from "./tool-schemas";

function refsAndGlobs(policy: FlowPolicy | undefined): Name[] {
  const globs = [...(policy?.servers.keys() ?? [])].map((server) => ({
    value: toRef(server, "*"),
    about: `Every tool of ${server}.`,
  }));
  return [...refs(policy), ...globs];
}

function refs(policy: FlowPolicy | undefined): Name[] {
  const mentioned = policy?.matchGlobs.filter(
    (text) =>
      !isWildcard(text) &&
      (text.startsWith(HOST_PREFIX)
        ? hostToolsMatching(text, policy).length === 0
        : text.startsWith(REF_PREFIX) && !policy.hasManifestFor(text)),
  );
  return [
    ...(policy?.targets ?? []).map(({ ref, definitions }) => ({ value: ref, about: definitions[0]?.description })),
    ...named(mentioned ?? []),
    ...hostToolsUnder(policy).map(({ ref, tool }) => ({ value: ref, about: tool.description })),
  ];
}

const templates: Source = (slot, around) => {
  const { node, typed, untyped } = slot;
  const tail = untyped.replace(/^[^{}]*\}|^\w*/, "");
  const opened = /^.*\{(?=[^{}]*$)/s.exec(typed)?.[0];
  const policy = around.policyAt(node);
  if (opened === undefined)
    return named([
      ...templatesOf(policy),
      ...(policy?.node.get("readers").keys ?? []).filter((key) => !isWildcard(key)),
    ]);
  return namesAndPointers(slot, around).map(({ value, about }) => {
    const filled = `${opened}${value as string}}`;
    return { value: filled + tail, about, cursor: filled.length };
  });
};

const sources: Source = ({ node }, around) => {
  const policy = around.policyAt(node);
  return [...refsAndGlobs(policy), ...named(resourceGlobsOf(policy))];
};
const toolGlobs: Source = ({ node }, around) => refsAndGlobs(around.policyAt(node));
const ownTools = ({ contents: { toolLists } }: Surroundings): Tool[] => toolLists.flatMap(({ tools }) => tools);
const ruleIds: Source = () => RULES.map(({ id, summary }) => ({ value: id, about: summary }));

const manifestsOf = ({ node }: Slot, around: Surroundings): AgentManifest[] => [
  ...(around.sessionAt(node)?.agents.values() ?? []),
];
const agentNames: Source = (slot, around) => named(manifestsOf(slot, around).map(({ name }) => name));
const dataClasses: Source = (slot, around) => textsOf(manifestsOf(slot, around).flatMap(({ classes }) => classes));

const callable: Source = ({ node }, around) => {
  const session = around.sessionAt(node);
  const caller = session?.agents.get(node.sibling("as").string ?? session.root ?? "");
  const known = refs(around.policyAt(node));
  if (caller) return named(caller.refs);
  // Only a flow policy names manifests. Under another format, or no policy, those of the workspace stand in.
  const namesNoManifest = session?.opened.some(({ format }) => format !== "flow") || !session?.node.has("policy");
  return known.length === 0 && namesNoManifest ? refsAround(node, around.files) : known;
};

const SOURCES: Sources = {
  key: [
    ["steps arguments", argumentNames],
    ["*tools arguments", argumentKeys],
    ["*tools unless_vouched", voucherKeys],
    ["*tools*when", namesAndPointers],
    ["readers", resources],
    ["policy readers", resources],
    ["steps readers", resources],
    ["rules", ruleIds],
    [
      "*undo argumentsFrom",
      ({ node }, around) =>
        argumentsOf(ownTools(around).filter(({ name }) => name === node.parent?.sibling("tool").value)),
    ],
  ],
  value: [
    ["steps call", callable],
    ["steps authorize", callable],
    ["agent", agentNames],
    ["steps as", agentNames],
    ["steps revoke", (slot, around) => named(manifestsOf(slot, around).map(({ name }) => AGENT_PREFIX + name))],
    ["steps data_class", dataClasses],
    ["consented", dataClasses],
    [
      "steps token",
      ({ node }, around) =>
        textsOf(
          around
            .sessionAt(node)
            ?.node.get("steps")
            .items()
            .flatMap((step) => step.get("token").strings()),
        ),
    ],
    ["steps arguments *", argumentValues],
    ["*tools match", toolGlobs],
    ["*tools*when resource", templates],
    ["*tools*when *", argumentValues],
    ["*tools returns resource", templates],
    ["*tools sends resource", templates],
    ["*tools carries", templates],
    ["*tools unless_vouched * known", argumentValues],
    ["*tools sends recipients", recipients],
    ["*tools binding_params", pointers],
    ["*taint_policy *_sources", sources],
    ["*taint_policy block_tainted_into", toolGlobs],
    ["*readers *", (slot, around) => (typeof slot.node.key === "number" ? principals(slot, around) : [])],
    ["policy", filesOfKind("policy", "assay-policy", "agent-manifest")],
    [
      "*servers * tools",
      (slot, around) => (typeof slot.node.key === "string" ? filesOfKind("tools")(slot, around) : []),
    ],
    ["*evidenceRef ref", ({ node }, around) => named(around.sessionAt(node)?.node.get("records").keys ?? [])],
    ["*undo tool", (_, around) => ownTools(around).map(describeTool)],
    ["suppress rule", ruleIds],
    ["suppress tool", ({ node }, { files }) => toolsAround(node.document, files).map(describeTool)],
    ["suppress file", filesOfKind("tools", "policy", "session", "assay-policy", "agent-manifest")],
  ],
};

function keysOf(node: Node): string {
  return node.path.filter((key) => typeof key === "string").join(" ");
}

export function namesFor(slot: Slot, around: Surroundings): Name[] {
  const inToolSchema = namesInToolSchema(slot);
  if (inToolSchema) return inToolSchema;
  const place = keysOf(slot.role === "key" ? (slot.node.parent ?? slot.node) : slot.node);
  const sources = sourcesInOtherFormat(slot.node, around) ?? SOURCES;
  return sources[slot.role].find(([glob]) => matchesGlob(glob, place))?.[1](slot, around) ?? [];
}
