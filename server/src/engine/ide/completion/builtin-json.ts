import { labelAt, NOT_DATA } from "../../mcp/definitions/labels";
import type { Node } from "../../syntax/document/document";
import type { Slot } from "../places/slot";
import type { Draft } from "./drafts";

/** The names to which package.json gives an empty schema, so that the editor suggests nothing of its own. */
const HAS_EMPTY_SCHEMA = /\.(tools|policy|session|labelwright)\.json$/;

function withSameKey(node: Node): Node[] {
  return [...(node.ancestry.at(-1) ?? node).descendants()].filter(({ key }) => key === node.key);
}

/** Without a schema, VS Code suggests the keys of similar objects, and the values that the same key has elsewhere. */
function suggestedWithoutSchema({ role, node }: Slot): string[] {
  const { parent } = node;
  if (!parent) return [];
  if (role === "key") {
    const similar = typeof parent.key === "number" ? parent.parent?.items() : parent.parent && withSameKey(parent);
    return similar?.flatMap(({ keys }) => keys) ?? [];
  }
  const values = typeof node.key === "number" ? withSameKey(parent).flatMap((list) => list.items()) : withSameKey(node);
  return values.flatMap(({ value }) =>
    typeof value === "boolean" ? ["true", "false"] : typeof value === "string" ? [value] : [],
  );
}

/** Whether VS Code's own JSON support inserts the same as a draft, which would then be shown twice. */
export function leftToEditor(slot: Slot): (draft: Draft) => boolean {
  const { node, role, hasColon, commaAt } = slot;
  // In a file with `$schema`, the editor suggests that schema's keys. No such schema knows labels, or the inside of a
  // tool's input schema, so those are ours.
  if (node.ancestry.at(-1)?.has("$schema")) {
    const isOursAlone = node.ancestry.some((ancestor) => labelAt(ancestor) ?? NOT_DATA.has(ancestor.name));
    return ({ label }) => role === "key" && !isOursAlone && !label.includes("/");
  }
  if (HAS_EMPTY_SCHEMA.test(node.document.name)) return () => false;
  // Our suggestion is kept where it does more than the editor's, which adds no colon or value to a key, and no comma
  // before it.
  if ((role === "key" && !hasColon) || commaAt !== undefined) return () => false;
  const labels = new Set(suggestedWithoutSchema(slot));
  return ({ label }) => labels.has(label);
}
