import type { Node } from "../document/node";
import type { Slot } from "./slot";

function withSameKey(node: Node): Node[] {
  return [...(node.ancestry.at(-1) ?? node).descendants()].filter(({ key }) => key === node.key);
}

/**
 * The labels that VS Code's own JSON support suggests without a schema: the keys of similar objects, and the values that the
 * same key has elsewhere. Suggesting those too would show each twice.
 */
export function suggestedByEditor({ role, node }: Slot): Set<string> {
  const { parent } = node;
  if (!parent) return new Set();
  if (role === "key")
    return new Set(
      (typeof parent.key === "number"
        ? (parent.parent?.items() ?? [])
        : parent.parent
          ? withSameKey(parent)
          : []
      ).flatMap(({ keys }) => keys),
    );
  const values = (
    typeof node.key === "number" ? withSameKey(parent).flatMap((list) => list.items()) : withSameKey(node)
  ).map(({ value }) => value);
  return new Set(
    values.flatMap((value) =>
      typeof value === "boolean" ? ["true", "false"] : typeof value === "string" ? [value] : [],
    ),
  );
}
