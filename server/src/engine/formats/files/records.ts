import { DATA_CLASS_SCHEME, FIDES_SCHEME, LINEAGE_SCHEME } from "../../knowledge/namespaces";
import type { Node } from "../../syntax/document/document";
import type { Contents } from "./contents";

/** Whether a node stands where evidence records are kept. */
export function isRecord(node: Node, { sessions, records }: Contents): boolean {
  const listed = node.parent?.name === "records" && sessions.some(({ id }) => id === node.parent?.parent?.id);
  return (
    node.object !== undefined &&
    (listed ||
      (node.name === "record" && node.parent?.object !== undefined) ||
      records.some(({ id }) => id === node.id))
  );
}

/** The scheme that a record's members suggest. */
export function recordTypeOf(node: Node, contents: Contents): string | undefined {
  if (!isRecord(node, contents)) return undefined;
  if (node.has("class")) return DATA_CLASS_SCHEME;
  if (node.has("derivedFrom")) return LINEAGE_SCHEME;
  return node.has("integrity") || node.has("confidentiality") ? FIDES_SCHEME : undefined;
}
