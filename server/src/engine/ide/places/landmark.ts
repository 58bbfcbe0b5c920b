import { visible } from "../../base/wording";
import type { Node } from "../../syntax/document/document";

/** An entry of a file's outline. */
export interface Landmark {
  name: string;
  detail?: string;
  kind: "group" | "server" | "tool" | "entry" | "step" | "record" | "result";
  node: Node;
  children?: Landmark[];
}

export const shown = (text: string | undefined, otherwise: string): string => visible(text?.trim() || otherwise);

export function group(node: Node, children: Landmark[]): Landmark[] {
  return children.length > 0 ? [{ name: node.name, kind: "group", node, children }] : [];
}
