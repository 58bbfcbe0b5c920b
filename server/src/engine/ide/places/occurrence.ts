import type { FlowPolicy } from "../../formats/flow/policy";
import type { Tool } from "../../mcp/definitions/tool";
import type { Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { schemaOfArgument } from "./argument-paths";

/** A place that defines or mentions something. Two are about the same thing if they share a key. */
export interface Occurrence {
  kind: "tool" | "server" | "argument" | "resource" | "record" | "file" | "agent" | "class";
  keys: string[];
  node: Node;
  part: Part;
  /** Which characters of the key or value are the name. Absent for all of them. */
  within?: Span;
  /** Where it leads. */
  definitions: Node[];
  isDefinition?: boolean;
  /** For a tool ref or glob, the policy under which it is read. */
  policy?: FlowPolicy;
  isGlob?: boolean;
  /** Set if the name stands in a line that another program enforces, whose effect a rename could change. */
  enforcedBy?: Node;
}

export const keyOf = (node: Node): string => `${node.document.path}\0${node.id}`;
export const nameOf = ({ written }: Tool): Node => written.get("name");

export function leadingTo(kind: Occurrence["kind"], node: Node, part: Part, definitions: Node[]): Occurrence {
  return { kind, node, part, definitions, keys: definitions.map(keyOf) };
}

export function defining(kind: Occurrence["kind"], node: Node, part: Part): Occurrence {
  return { ...leadingTo(kind, node, part, [node]), isDefinition: true };
}

export function argumentsNamed(path: string[], tools: readonly Tool[]): Node[] {
  return tools
    .map((tool) => (tool.written.has("inputSchema") ? schemaOfArgument(tool, path) : tool.written.get("")))
    .filter(({ exists }) => exists);
}
