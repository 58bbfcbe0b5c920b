import { child, isObject, type Json } from "../../base/json";
import { BLANK } from "../../syntax/document/blank";
import type { Node } from "../../syntax/document/document";
import { labelAt } from "./labels";

export interface ResultSite {
  node: Node;
  /** True if the file holds only a `_meta`, without the result around it. */
  fragment: boolean;
  /** Written by a Python serializer, with nulls for absent fields and `meta` for `_meta`. */
  dumped: boolean;
  /** The call that this result answers, if the file records it. */
  call?: {
    /** The server's name in the policy. Only sessions give it. */
    server?: string;
    /** The server's own name. Only evaluation reports give it. */
    serverName?: string;
    tool: string;
    arguments: Node;
  };
  revision?: string;
}

export const RESULT_KEYS = new Set(["content", "structuredContent", "isError", "_meta", "resultType", "meta"]);
const BLOCK_TYPES = new Set<Json | undefined>(["text", "image", "audio", "resource_link", "resource"]);

export function metaOf(node: Node): Node {
  return node.has("_meta") || !node.has("meta") ? node.get("_meta") : node.get("meta");
}

export function blocksOf(result: Node): Node[] {
  return result.get("content").items();
}

function holdsLabel(node: Node): boolean {
  return [node, metaOf(node), node.get("annotations")].some((container) =>
    container.members().some((member) => labelAt(member)),
  );
}

/**
 * Whether a node is a tool's result. Chat messages have typed `content` too, so it must also have a label, or only a
 * result's keys.
 */
export function looksLikeResult(node: Node): boolean {
  const content = child(node.value, "content");
  if (!Array.isArray(content)) return node.has("structuredContent") && holdsLabel(node);
  if (holdsLabel(node) || blocksOf(node).some(holdsLabel)) return true;
  const typed = content.length > 0 && content.every((block) => isObject(block) && BLOCK_TYPES.has(block.type));
  const marked = node.has("isError") || node.has("structuredContent") || (!node.parent && node.has("_meta"));
  // `BLANK` stands for the key that the user is typing, which must not stop the result from being recognised.
  return node.keys.every((key) => RESULT_KEYS.has(key) || key === BLANK) && (marked || (typed && !node.parent));
}

/** An object that holds a labelled `_meta` and nothing else. */
export function looksLikeFragment(node: Node): boolean {
  return node.has("_meta") && node.keys.length === 1 && holdsLabel(node);
}

export function resultAt(node: Node, known: Partial<ResultSite> = {}): ResultSite {
  const hasNulls = (holder: Node): boolean =>
    ["meta", "_meta", "annotations"].some((key) => holder.get(key).value === null);
  return { node, fragment: false, dumped: hasNulls(node) || blocksOf(node).some(hasNulls), ...known };
}
