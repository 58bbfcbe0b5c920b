import type { Node } from "../../syntax/document/document";

/**
 * Either `apiVersion` or `kind` is enough, so that a typo in the other is reported. Other programs use the same `kind`,
 * under their own `apiVersion`.
 */
export function isAgentManifest(node: Node): boolean {
  if (!node.has("apiVersion") && !node.has("kind")) return false;
  const version = node.get("apiVersion");
  if (/^agentic[-_]?auth\b/i.test(version.string ?? "")) return node.has("spec") || node.has("kind");
  return (
    node.get("kind").value === "AgentManifest" &&
    (node.get("spec").has("hop_budget") || node.get("metadata").has("agent"))
  );
}
