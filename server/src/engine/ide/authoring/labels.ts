import type { Json } from "../../base/json";
import { contains } from "../../formats/schema-map";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { declaredReach } from "../../mcp/definitions/declared";
import { metaOf } from "../../mcp/definitions/results";
import type { Tool } from "../../mcp/definitions/tool";
import type { Node } from "../../syntax/document/document";
import { isVacant, set } from "../../syntax/edit/operations";
import type { Surroundings } from "../places/surroundings";
import { type Action, edit } from "./action";

/** Labels start as strict as the hints allow. Loosening them is the author's choice. */
export function strictestMetadata(tool: Tool): Json {
  const closed = tool.hint("openWorldHint").value === false;
  return {
    inputMetadata: { destination: declaredReach(tool).reach === "none" ? "local" : closed ? "internal" : "external" },
    returnMetadata: { source: "open-world", sensitivity: "confidential" },
    outcome: tool.hint("readOnlyHint").value === true ? "benign" : "irreversible",
  };
}

export function addLabels(node: Node, around: Surroundings): Action[] {
  const tool = around.toolAt(node);
  if (tool && isVacant(tool.actionMetadata) && tool.node === tool.written) {
    return [edit(`Add labels to ${tool.name ?? "this tool"}`, node, set(tool.actionMetadata, strictestMetadata(tool)))];
  }
  const step = around.stepAt(node);
  const result = step?.has("call")
    ? step.get("result")
    : around.contents.results.find((site) => contains(site.node, node))?.node;
  const label = result && metaOf(result).get(TRUST_ANNOTATIONS);
  return label && isVacant(label)
    ? [edit("Add a trust annotation to the result", node, set(label, { sensitive: true, untrusted: true }))]
    : [];
}
