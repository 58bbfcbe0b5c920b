import type { Json, Key } from "../../base/json";
import { Node } from "./document";

/** A value made of nodes from several places. Each part keeps its own position, and the whole is reported at `anchor`. */
export class ComposedNode extends Node {
  constructor(
    anchor: Node,
    private readonly parts: Node[] | Record<string, Node>,
  ) {
    const present = Object.entries(parts).flatMap(([key, { value }]) =>
      value === undefined ? [] : [[key, value] as const],
    );
    super(
      anchor.document,
      anchor.rootIndex,
      Array.isArray(parts) ? present.map(([, value]) => value) : Object.fromEntries(present),
      anchor.parent,
      anchor.key,
    );
  }

  override get(key: Key): Node {
    return (Object.hasOwn(this.parts, key) ? (this.parts as Record<Key, Node>)[key] : undefined) ?? super.get(key);
  }

  override items(): Node[] {
    return Array.isArray(this.parts) ? this.parts : [];
  }
}

/** A node that has the position of the given one, and another value. */
export function inPlaceOf({ document, rootIndex, parent, key }: Node, value: Json | undefined): Node {
  return new Node(document, rootIndex, value, parent, key);
}
