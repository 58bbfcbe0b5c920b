import { unique } from "../../base/collections";
import { toPointer } from "../../base/json";
import { bullets, code, excerpt, paragraphs, place, plain } from "../../base/markdown";
import { count, series } from "../../base/wording";
import { DEFAULT_LABEL, definitionDigest } from "../../formats/assay/identity";
import {
  type AssayPolicy,
  assayPolicyAt,
  matchesName,
  OBLIGATIONS,
  TOOL_LISTS,
  type ToolListName,
} from "../../formats/assay/policy";
import { monitorRuleIds } from "../../formats/assay/refusals";
import { toolSchemasOf } from "../../formats/assay/schemas";
import type { Files } from "../../formats/files/files";
import { definitionsAround, serverNamesOf, toolsAround } from "../../formats/files/neighbours";
import type { PolicyFile } from "../../formats/files/policy-file";
import { policiesIn } from "../../formats/registry";
import { contains } from "../../formats/schema-map";
import type { Tool } from "../../mcp/definitions/tool";
import type { Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { group, type Landmark, shown } from "../places/landmark";
import { argumentsOf, describeTool, named, type Source, type Sources, textsOf } from "../places/name-source";
import { defining, keyOf, leadingTo, nameOf, type Occurrence } from "../places/occurrence";
import type { LinesFor, Surroundings } from "../places/surroundings";

/** Completion, hover, navigation and the outline in Assay policies and decision events. */

const tools: Source = ({ node }, around) => [
  ...toolsAround(node.document, around.files).map(describeTool),
  ...textsOf(assayAt(node, around)?.exactNames),
];
const classes: Source = ({ node }, around) => {
  const policy = assayAt(node, around);
  return textsOf(policy && [...policy.classes, ...TOOL_LISTS.flatMap((list) => policy.classList(list).strings())]);
};
const toolArguments: Source = ({ node }, { files }) =>
  argumentsOf(definitionsAround(node.document, files, String(node.path[1])));
const sharedDefinitions: Source = ({ node }, around) =>
  named(
    assayAt(node, around)
      ?.node.at(["schemas", "$defs"])
      .keys.map((key) => `#${toPointer(["$defs", key])}`) ?? [],
  );
const ruleIds: Source = ({ node }, around) => named(monitorRuleIds(assayAt(node, around)?.node ?? node));

export const ASSAY_SOURCES: Sources = {
  key: [
    ...["schemas", "tool_pins", "tool_classes"].map((key): [string, Source] => [key, tools]),
    ["schemas * properties", toolArguments],
  ],
  value: [
    ["tools *_classes", classes],
    ["tool_classes *", classes],
    ...["allow", "deny", ...TOOL_LISTS.map((list) => `tools ${list}`), "constraints tool", "tool_pins * tool_name"].map(
      (place): [string, Source] => [place, tools],
    ),
    ["schemas * required", toolArguments],
    ["schemas * $ref", sharedDefinitions],
    ["kill_switch triggers on_rule", ruleIds],
  ],
};

const POLICY_DIGESTS = ["policy_digest", "policy_snapshot_digest"];
const NO_PROOF = "A digest identifies a policy. It does not show that the policy is correct, safe or approved.";

function policiesWithDigest({ document, string: digest }: Node, files: Files): PolicyFile[] {
  return (["assay-policy", "policy"] as const)
    .flatMap((kind) => files.around(document, kind))
    .flatMap((found) => policiesIn(found, files))
    .filter((policy) => policy.snapshot()?.digest === digest);
}

/**
 * The tools whose digest an event holds. The digest includes the server's label, which the event lacks, so each known
 * label is tried.
 */
function definitionsWithDigest(digest: Node, files: Files): Tool[] {
  const { document } = digest;
  const pinned = files
    .around(document, "assay-policy")
    .flatMap((contents) => contents.nodesOf("assay-policy").flatMap((policy) => policy.get("tool_pins").members()));
  const labels = [DEFAULT_LABEL, ...pinned.flatMap((pin) => pin.get("server_id").string ?? [])];
  return files
    .around(document, "tools")
    .flatMap((manifest) =>
      manifest
        .toolsNamed(digest.sibling("tool").string ?? "")
        .filter((tool) =>
          [...labels, ...serverNamesOf(manifest)].some((label) => definitionDigest(tool, label) === digest.value),
        ),
    );
}

export function aboutEvent(node: Node, { contents, files }: Surroundings): string | undefined {
  if (!contents.nodesOf("decisions")[0] || node.parent?.name !== "data") return undefined;
  if (node.name === "decision" && !POLICY_DIGESTS.some((key) => node.sibling(key).exists))
    return "**The policy is not visible:** this event has no digest. That says nothing of whether the decision was safe.";
  if (node.name === "tool_definition_digest") {
    const found = definitionsWithDigest(node, files).map(({ written }) => place(written));
    return found.length > 0
      ? `**The definition at ${series(found)}** has this digest. It covers no annotation or label.`
      : "**No definition in the workspace has this digest**, under any server label that the workspace shows.";
  }
  if (!POLICY_DIGESTS.includes(node.name)) return undefined;
  const found = policiesWithDigest(node, files).map((policy) => plain(policy.node.document.name));
  return paragraphs(
    found.length > 0
      ? `**${series(found)}** ${found.length === 1 ? "has" : "have"} this digest.`
      : "**No policy in the workspace has this digest.** The one that decided differs from these files, or was loaded by another version of Assay.",
    NO_PROOF,
  );
}

/** What the policy does with one tool, in Assay's order. */
function standingOf(name: string, policy: AssayPolicy): string {
  const listed = (list: ToolListName): string | undefined => {
    const listing = policy.listing(list, name);
    const entry = listing?.byName ?? listing?.byClass[0];
    return entry && `${code(entry.text)} *(${place(entry.node)})*`;
  };
  const denied = listed("deny");
  const allowed = listed("allow");
  const schema = toolSchemasOf(policy).get(name);
  if (denied) return `- **Denied** by ${denied}`;
  if (!allowed && policy.allowLists.length > 0) return "- **Denied:** it is on no allow list";
  const mode = policy.node.at(["enforcement", "unconstrained_tools"]).string ?? "warn";
  return [
    allowed ? `- **Listed** as allowed by ${allowed}` : "- **Not denied**, and there is no allow list",
    schema
      ? `- **Arguments** must fit the schema *(${place(schema.at)})*`
      : `- **No schema**, and unconstrained_tools is ${code(mode)}`,
    ...OBLIGATIONS.filter(listed).map((list) => `- **Obligation** ${code(list)}, by ${listed(list)}`),
  ].join("\n");
}

export function aboutAssayName(node: Node, part: Part, around: Surroundings): string | undefined {
  const policy = assayAt(node, around);
  if (!policy) return undefined;
  const { text } = policy.toolMentions.find((mention) => mention.node.id === node.id && mention.part === part) ?? {};
  if (text === undefined) {
    const holders = policy.classes
      .filter((given) => given.text === node.string)
      .map((given) => String(given.node.path[1]));
    return part === "value" && node.path.some((key) => String(key).endsWith("_classes")) && node.string !== undefined
      ? paragraphs(`**${count(holders.length, "tool has", "tools have")} this class.**`, bullets(holders))
      : undefined;
  }
  if (part === "value" && text.includes("*")) {
    const names = unique(toolsAround(node.document, around.files).map(({ subject }) => subject)).filter((name) =>
      matchesName(text, name),
    );
    return paragraphs(`**Matches ${count(names.length, "tool")}** in the workspace's manifests.`, bullets(names));
  }
  const [tool] = definitionsAround(node.document, around.files, text);
  return paragraphs(`**${plain(text)}**`, tool && excerpt(tool.description), standingOf(text, policy));
}

function inPolicy(policy: AssayPolicy, files: Files): Occurrence[] {
  const { document } = policy.node;
  const names = policy.toolMentions.map(({ node, part, text }): Occurrence => {
    const isGlob = part === "value" && text.includes("*");
    const found = isGlob
      ? toolsAround(document, files).filter(({ subject }) => matchesName(text, subject))
      : definitionsAround(document, files, text);
    return { ...leadingTo("tool", node, part, found.map(nameOf)), isGlob, enforcedBy: node };
  });
  const classKey = (text: string): string[] => [`${keyOf(policy.node)}\0class ${text}`];
  const given = policy.classes.map(({ node, text }) => ({ ...defining("class", node, "value"), keys: classKey(text) }));
  const used = TOOL_LISTS.flatMap((list) => policy.classList(list).strings()).map(({ node, text }) => ({
    ...leadingTo(
      "class",
      node,
      "value",
      policy.classes.filter((other) => other.text === text).map((other) => other.node),
    ),
    keys: classKey(text),
  }));
  return [defining("file", policy.node, "value"), ...names, ...given, ...used];
}

export function digestOccurrence(node: Node, { contents, files }: Surroundings): Occurrence | undefined {
  if (!contents.nodesOf("decisions")[0] || node.parent?.name !== "data") return undefined;
  if (POLICY_DIGESTS.includes(node.name))
    return leadingTo(
      "file",
      node,
      "value",
      policiesWithDigest(node, files).map((policy) => policy.node),
    );
  return node.name === "tool_definition_digest"
    ? leadingTo("file", node, "value", definitionsWithDigest(node, files).map(nameOf))
    : undefined;
}

export function assayOccurrences({ contents, files }: Surroundings): Occurrence[] {
  return contents.nodesOf("assay-policy").flatMap((root) => inPolicy(assayPolicyAt(root), files));
}

export function assayAt(node: Node, { contents }: Surroundings): AssayPolicy | undefined {
  const root = contents.nodesOf("assay-policy").find((policy) => contains(policy, node));
  return root && assayPolicyAt(root);
}

/** The lines that would come to match a tool under its new name. */
export const assayLinesFor: LinesFor = ({ contents }, newName, isAboutTool) =>
  contents
    .nodesOf("assay-policy")
    .flatMap((root) => assayPolicyAt(root).toolMentions)
    .filter(({ text }) => matchesName(text, newName) && isAboutTool());

export function assayOutline(policy: Node): Landmark[] {
  return ["tools", "schemas", "tool_classes", "tool_pins"]
    .map((key) => policy.get(key))
    .flatMap((section) =>
      group(
        section,
        section.members().map((node) => ({
          name: shown(node.name, "entry"),
          kind: section.name === "tools" ? "entry" : "tool",
          node,
        })),
      ),
    );
}
