import { simulate } from "../../analysis/simulation/simulate";
import { isWildcard, matchesGlob } from "../../base/glob";
import { bullets, code, paragraphs, place, plain } from "../../base/markdown";
import { count } from "../../base/wording";
import { refOf } from "../../formats/files/step";
import type { FlowPolicy } from "../../formats/flow/policy";
import { schemaFor } from "../../formats/schema-map";
import { FIDES_SCHEME } from "../../knowledge/namespaces";
import type { Tool } from "../../mcp/definitions/tool";
import { digestOf } from "../../mcp/evidence/digest";
import { type Evidence, readEvidence } from "../../mcp/evidence/evidence";
import { explainDecision } from "../../monitor/explain";
import { placeholderPath } from "../../monitor/template";
import { HOST_PREFIX, isOverTools } from "../../monitor/tool-ref";
import { childAt, type Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { describeValue } from "../../syntax/validation/schema";
import { hoverInSource } from "../completion/in-source";
import { aboutNameInOtherFormat } from "../formats/registry";
import { refsIn } from "../navigation/occurrences";
import { schemaOfArgument } from "../places/argument-paths";
import { hostToolsMatching } from "../places/host-tools";
import type { Surroundings } from "../places/surroundings";
import { usesOf } from "../places/uses";
import { hoverOnDeclaredTool } from "./declared-tool-card";
import { barePolicyFor, toolCard } from "./tool-card";

function aboutDigest({ verdict, match, record, unread, type, named, unfaithful }: Evidence): string {
  const where = record && `the record at ${place(record)}`;
  const fides =
    type === FIDES_SCHEME && match && `It stands for the FIDES record ${code(JSON.stringify(match.value))}.`;
  if (verdict === "verified")
    return paragraphs(
      `**Verifies** under ${code(match?.canonicalization ?? "")}${where ? `, against ${where}` : ""}.`,
      fides,
    );
  if (verdict === "unknown")
    return `**Not checked:** ${plain(unread ?? "its record is not in the workspace")}, so it makes no claim here.`;
  if (match)
    return paragraphs(`**Does not verify** as written: it was made under ${code(match.canonicalization)}.`, fides);
  const actual =
    record && named && unfaithful.length === 0 && `That has the digest ${code(digestOf(record.value ?? null, named))}.`;
  return paragraphs(`**Does not verify** against ${where ?? "any of the four FIDES records"}.`, actual);
}

function aboutGlob(glob: string, policy: FlowPolicy): string {
  if (glob.startsWith(HOST_PREFIX))
    return paragraphs(
      "**Matches the host's own tools**: these common ones, and any other whose name fits.",
      bullets(hostToolsMatching(glob, policy).map(({ ref }) => ref)),
    );
  const refs = policy.targets.map(({ ref }) => ref).filter((ref) => matchesGlob(glob, ref));
  return paragraphs(
    `**Matches ${count(refs.length, "tool")}** in the manifests${policy.hasManifestFor(glob) ? "" : ", and perhaps others that no manifest shows"}.`,
    bullets(refs),
  );
}

function aboutRef(node: Node, around: Surroundings): string | undefined {
  const policy = around.policyAt(node);
  const text = node.string ?? "";
  const isRef = policy !== undefined && refsIn(around).some((ref) => ref.node.id === node.id);
  if (isRef && isWildcard(text)) return aboutGlob(text, policy);
  const session = node.parent && refOf(node.parent).id === node.id ? around.sessionAt(node) : undefined;
  const call = session && simulate(session)?.calls.find((candidate) => candidate.node.id === node.parent?.id);
  const card =
    isRef && isOverTools(text)
      ? toolCard(policy.target(text), policy, call)
      : aboutNameInOtherFormat(node, "value", around);
  return call ? paragraphs(`**${call.verdict.decision}.** ${plain(explainDecision(call))}`, card && "---", card) : card;
}

function aboutDefinition(tool: Tool, { files }: Surroundings, policies: readonly FlowPolicy[]): string | undefined {
  const use = usesOf(tool, policies)[0] ?? barePolicyFor(tool, files);
  return use && toolCard(use.target, use.policy);
}

const KEYED_BY_ARGUMENT = ["arguments", "when", "unless_vouched"];

function aboutArgument(node: Node, around: Surroundings): string | undefined {
  const tools = KEYED_BY_ARGUMENT.includes(node.parent?.name ?? "") ? around.definitionsAt(node) : [];
  for (const tool of tools) {
    const schema =
      tool.arguments.find(({ name }) => name === node.name)?.schema ??
      schemaOfArgument(tool, placeholderPath(node.name));
    if (schema.exists)
      return paragraphs(
        `**${plain(node.name)}**`,
        plain(`An argument of ${tool.name}. ${schema.get("description").string ?? ""}`),
      );
  }
  return undefined;
}

function aboutField(node: Node, part: Part, { contents }: Surroundings): string | undefined {
  const schema = schemaFor(node, contents);
  const member = typeof node.key === "number" ? node.parent : node;
  const description =
    (part === "value" && schema && describeValue(schema, node.value)) ||
    (member && schemaFor(member, contents)?.description);
  return description ? paragraphs(`**${plain(member?.name ?? "")}**`, plain(description)) : undefined;
}

/** `policies` gives all policies of the workspace, because a tool's definition does not say which of them use it. */
export function hover(
  around: Surroundings,
  offset: number,
  policies: () => readonly FlowPolicy[],
): { span: Span; markdown: string } | undefined {
  if (around.contents.document.lifted)
    return hoverInSource(around.contents, offset) ?? hoverOnDeclaredTool(around.contents.document, offset);
  const found = around.contents.document.nodeAt(offset);
  if (!found || (found.part === "value" && typeof found.node.value === "object" && found.node.value !== null))
    return undefined;
  const { node, part } = found;
  const tool = around.toolAt(node);
  const isDigest = node.name === "digest" && node.parent?.name === "evidenceRef" && schemaFor(node, around.contents);

  let markdown = part === "value" ? aboutRef(node, around) : undefined;
  if (part === "value" && isDigest && node.parent) markdown = aboutDigest(readEvidence(node.parent, around.files));
  if (part === "value" && tool?.name && node.id === tool.node.get("name").id)
    markdown = aboutDefinition(tool, around, policies());
  if (part === "key") markdown = aboutArgument(node, around) ?? aboutNameInOtherFormat(node, part, around);
  markdown ??= aboutField(node, part, around);
  const { keySpan, syntax } = childAt(node);
  return markdown === undefined ? undefined : { span: (part === "key" && keySpan) || syntax, markdown };
}
