import type { Place, Written } from "../../base/place";
import { Node } from "./document";

export interface StringNode {
  node: Node;
  text: string;
}

/** The node behind a place. A place that was read back from JSON has none. */
export function nodeAt(place: Place | undefined): Node | undefined {
  return place instanceof Node ? place : undefined;
}

export function asStringNode({ value, at }: Written<string, Node>): StringNode {
  return { node: at, text: value };
}
