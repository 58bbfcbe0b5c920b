import { rememberingLast } from "../../base/collections";
import type { JsonObject } from "../../base/json";
import type { Node } from "../../syntax/document/document";
import type { Tool } from "../definitions/tool";
import { KEYWORDS } from "./dialects";

export interface Subschema {
  node: Node;
  /** The keyword that it stands under, and the schema that has that keyword. Absent at the root. */
  keyword?: string;
  outer?: Subschema;
}

/** The walk follows the keywords of every dialect, because people use `$defs` under draft 7 too. */
const FORMS = new Map([...KEYWORDS["2020-12"], ...KEYWORDS["2019-09"]]);

function schemasUnder(member: Node): Node[] {
  const form = FORMS.get(member.name);
  if (form === "schemaMap" || form === "dependencies") return member.members();
  return form === "schema" || form === "schemas" || form === "schemaOrSchemas" ? member.oneOrMany() : [];
}

/** A schema and the object schemas within it, outermost first. Values such as `default` and `examples` are not schemas. */
export function subschemasOf(root: Node): Subschema[] {
  const found: Subschema[] = root.object ? [{ node: root }] : [];
  for (const outer of found) {
    for (const keyword of outer.node.keys) {
      if (typeof outer.node.object?.[keyword] !== "object") continue;
      for (const node of schemasUnder(outer.node.get(keyword))) if (node.object) found.push({ node, keyword, outer });
    }
  }
  return found;
}

export const schemasOf = rememberingLast((tool: Tool) => ({
  input: subschemasOf(tool.inputSchema),
  output: subschemasOf(tool.outputSchema),
}));

export function allSchemasOf(tool: Tool): Subschema[] {
  const { input, output } = schemasOf(tool);
  return [...input, ...output];
}

const SCALAR_TYPES: unknown[] = ["string", "number", "integer", "boolean"];

function isChoiceOfStrings({ type, enum: choices }: JsonObject): boolean {
  if (type !== "string" || !Array.isArray(choices) || choices.length === 0) return false;
  return choices.every((choice) => typeof choice === "string") && new Set(choices).size === choices.length;
}

function isTrivial(schema: JsonObject): boolean {
  for (const keyword in schema) {
    const isProse = (keyword === "description" || keyword === "title") && typeof schema[keyword] === "string";
    if (keyword !== "type" && !isProse && !(keyword === "enum" && isChoiceOfStrings(schema))) return false;
  }
  return SCALAR_TYPES.includes(schema.type);
}

/**
 * Like `schemasOf`, for the rules that look for faults in keywords. Most schemas are only a scalar type and prose, perhaps with
 * strings to choose from. They can have no such fault, so they are left out, unless they are a root.
 */
export const nontrivialSchemasOf = rememberingLast((tool: Tool) => {
  const { input, output } = schemasOf(tool);
  const matters = ({ node, outer }: Subschema): boolean => !outer || !isTrivial(node.object ?? {});
  return { input: input.filter(matters), output: output.filter(matters) };
});
