import { unique, uniqueBy } from "../../base/collections";
import { asList } from "../../base/json";
import { count, quote } from "../../base/wording";
import { DEFAULT_LABEL, pinOf } from "../../formats/assay/identity";
import { type AssayPolicy, assayPolicyAt, matchesName } from "../../formats/assay/policy";
import { definitionsAround, toolsAround } from "../../formats/files/neighbours";
import { contains } from "../../formats/schema-map";
import type { Tool } from "../../mcp/definitions/tool";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { assayAt } from "../formats/assay";
import type { Surroundings } from "../places/surroundings";
import { type Action, edit } from "./action";

/** The `server_id` for a new pin: the one that the policy's other pins have, or else the default of Assay's proxy. */
function labelOf({ node }: AssayPolicy): string {
  return (
    node
      .get("tool_pins")
      .members()
      .map((pin) => pin.get("server_id").string)
      .find(Boolean) ?? DEFAULT_LABEL
  );
}

function pinAll(policy: AssayPolicy, tools: readonly Tool[]): Action[] {
  const pins = policy.node.get("tool_pins");
  const label = labelOf(policy);
  const unpinned = uniqueBy(tools, ({ subject }) => subject).filter(({ subject }) => !pins.has(subject));
  const operations = unpinned.flatMap((tool) =>
    asList(pinOf(tool, label)).map((pin) => set(pins.get(tool.subject), pin)),
  );
  const [first] = unpinned;
  if (!first || operations.length === 0) return [];
  const what =
    unpinned.length === 1
      ? `${first.subject} as ${first.node.document.name} defines it`
      : count(operations.length, "tool");
  return [
    edit(
      `Pin ${what}, in ${policy.node.document.name}, for the server label ${quote(label)}`,
      policy.node,
      ...operations,
    ),
  ];
}

/**
 * Offers to pin tools, from a name or pattern in an Assay policy, or from a tool's definition if the workspace has such
 * a policy.
 */
export function pinTools(node: Node, around: Surroundings): Action[] {
  const { files } = around;
  const tool = around.toolAt(node);
  if (tool?.name && !tool.traits.summary)
    return files
      .around(node.document, "assay-policy")
      .flatMap((contents) => contents.nodesOf("assay-policy").map(assayPolicyAt))
      .filter((policy) => !policy.flaw() && (policy.listing("allow", tool.subject) || policy.allowLists.length === 0))
      .flatMap((policy) => pinAll(policy, [tool]));

  const policy = assayAt(node, around);
  if (!policy) return [];
  const here = policy.toolMentions.filter(
    (mention) => contains(node, mention.node) || (mention.part === "key" && contains(mention.node, node)),
  );
  const names = unique(toolsAround(node.document, files).map(({ subject }) => subject)).filter(
    (name) => here.some(({ text }) => matchesName(text, name)) && !policy.listing("deny", name),
  );
  return pinAll(
    policy,
    names.flatMap((name) => definitionsAround(node.document, files, name, labelOf(policy))),
  );
}
