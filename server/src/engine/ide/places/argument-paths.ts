import type { Tool } from "../../mcp/definitions/tool";
import type { Node } from "../../syntax/document/document";

/** Follows a policy's pointers, such as `/files/0/path` or one with a `*` for the index, through a tool's input schema. */

export interface NestedArgument {
  path: string[];
  schema: Node;
}

const DEEPEST = 5;

export function schemaOfArgument({ inputSchema }: Tool, path: readonly string[]): Node {
  return path.reduce(
    (schema, key) =>
      /^(\*|\d+)$/.test(key) && schema.has("items") ? schema.get("items") : schema.at(["properties", key]),
    inputSchema,
  );
}

function propertiesUnder({ path, schema }: NestedArgument): NestedArgument[] {
  if (path.length >= DEEPEST) return [];
  if (schema.has("items")) return propertiesUnder({ path: [...path, "*"], schema: schema.get("items") });
  return schema
    .get("properties")
    .members()
    .map((member) => ({ path: [...path, member.name], schema: member }))
    .flatMap((property) => [property, ...propertiesUnder(property)]);
}

/** The properties inside a tool's arguments. */
export function nestedArgumentsOf(tool: Tool): NestedArgument[] {
  return tool.arguments.flatMap(({ name, schema }) => propertiesUnder({ path: [name], schema }));
}
