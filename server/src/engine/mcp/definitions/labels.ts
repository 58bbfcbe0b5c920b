import { bareSpelling, suggestionFor } from "../../base/spelling";
import { ACTION_METADATA, OBSOLETE_FIDES, PATH_LABELS, TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { isPathMap } from "../../monitor/claims";
import type { Node } from "../../syntax/document/document";
import type { SchemaName } from "../../syntax/validation/schema";

export type LabelForm = "trust" | "action" | "ifc" | "paths" | "obsolete-fides" | "older-hints";

/** What a label was found in: its nearest enclosing tool, result or content block. */
export interface LabelOwner {
  kind: "tool" | "result" | "block";
  node: Node;
}

export interface LabelSite {
  form: LabelForm;
  node: Node;
  owner?: LabelOwner;
  /** The key that it should have, if its own is misspelt. */
  intendedKey?: string;
}

const NAMESPACED = new Map<string, LabelForm>([
  [TRUST_ANNOTATIONS, "trust"],
  [ACTION_METADATA, "action"],
  [PATH_LABELS, "paths"],
  [OBSOLETE_FIDES, "obsolete-fides"],
]);
export const OLDER_HINTS = ["sensitiveHint", "privateHint", "openWorldHint", "maliciousActivityHint", "attribution"];

export const LABEL_SCHEMAS: Partial<Record<LabelForm, SchemaName>> = {
  trust: "trustAnnotations",
  action: "actionMetadata",
  ifc: "ifc",
  paths: "pathLabels",
  "obsolete-fides": "ifc",
};

/**
 * These keys hold schemas or lists of capabilities. A label's key under one of them describes or announces labels, and is
 * not itself a label.
 */
export const NOT_DATA = new Set([
  "inputSchema",
  "outputSchema",
  "properties",
  "$defs",
  "definitions",
  "extensions",
  "experimental",
]);

function intendedNamespace(key: string, inContainer: boolean): string | undefined {
  if (key.length < 13 || !/trust|action|ifc|annot|metad/i.test(key)) return undefined;
  const slip = suggestionFor(key, NAMESPACED.keys());
  if (slip || !inContainer) return slip;
  // Only a missing or garbled official prefix is a mistake. A key with another vendor's prefix belongs to that vendor.
  const unprefixed = bareSpelling(key).replace(/^(io|org|dev|com)?(modelcontextprotocol|mcp)(io)?/, "");
  const name = suggestionFor(`${unprefixed} `, ["trust-annotations", "action-metadata"]);
  return name && `io.modelcontextprotocol/${name}`;
}

/** Whether a key is a label's key, or a misspelling of one. */
export function isLabelKey(key: string, { inMeta = false } = {}): boolean {
  return NAMESPACED.has(key) || (inMeta && key === "ifc") || intendedNamespace(key, inMeta) !== undefined;
}

/** Reads a member as a label. Returns undefined if it is not one. */
export function labelAt(node: Node, owner?: LabelOwner): LabelSite | undefined {
  const { name } = node;
  const exact = NAMESPACED.get(name);
  if (exact) return { form: exact, node, owner };

  const container = node.parent?.name;
  const inMeta = container === "_meta" || (container === "meta" && owner !== undefined);
  if (inMeta && name === "ifc") return { form: isPathMap(node.value) ? "paths" : "ifc", node, owner };
  if (inMeta && name === "annotations" && OLDER_HINTS.some((hint) => node.has(hint)))
    return { form: "older-hints", node, owner };
  if (inMeta && name.toLowerCase() === "ifc" && node.has("confidentiality"))
    return { form: "ifc", node, owner, intendedKey: "ifc" };

  const intendedKey =
    node.object && intendedNamespace(name, inMeta || (container === "annotations" && owner !== undefined));
  const form = intendedKey && NAMESPACED.get(intendedKey);
  return form ? { form, node, owner, intendedKey } : undefined;
}

/** The labels at any depth of a tool, result or block, apart from those inside its content blocks. */
export function labelsIn(owner: LabelOwner): LabelSite[] {
  const labels: LabelSite[] = [];
  const visit = (parent: Node): void => {
    for (const node of parent.children()) {
      const label = labelAt(node, owner);
      const isBlockList = owner.kind === "result" && parent === owner.node && node.name === "content";
      if (label) labels.push(label);
      else if (!NOT_DATA.has(node.name) && !isBlockList && typeof node.value === "object") visit(node);
    }
  };
  visit(owner.node);
  return labels;
}
