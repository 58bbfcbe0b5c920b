import { toPointer } from "../../base/json";
import knowledge from "../../knowledge/schema-keywords.json";
import { KEYWORDS } from "../../mcp/json-schema/dialects";
import { type Subschema, subschemasOf } from "../../mcp/json-schema/subschemas";
import type { Node } from "../../syntax/document/document";
import { type Schema, schemaAt } from "../../syntax/validation/schema";
import { type Name, named, valuesAllowedBy } from "../places/name-source";
import type { Slot } from "../places/slot";

/** Completion inside a tool's inputSchema and outputSchema, where what fits depends on the type that is written there. */

/** `for` lists the types that a keyword applies to, if it does not apply to all. */
const OFFERED: Record<string, Schema & { for?: string[] }> = knowledge;

const TYPE = "${2|string,integer,number,boolean|}";
const PROPERTY: Schema = {
  type: "object",
  defaultSnippets: [
    { label: "property", body: { type: TYPE, description: '^"${3:What it is for.}"' } },
    { label: "property with fixed choices", body: { type: "string", enum: ["${2:first}", "${3:second}"] } },
    { label: "property that is a list", body: { type: "array", items: { type: TYPE } } },
  ],
};
const NESTED: Schema = { type: "object", defaultSnippets: [{ label: "schema", body: { type: TYPE } }] };

function rootAbove(node: Node): Node | undefined {
  return node.ancestry.findLast(({ name }) => name === "inputSchema" || name === "outputSchema");
}

/** The innermost schema that holds a node, or is the node. */
function subschemaAround(node: Node): Subschema | undefined {
  const root = rootAbove(node);
  const ids = new Set(node.ancestry.map(({ id }) => id));
  return root && subschemasOf(root).findLast((subschema) => ids.has(subschema.node.id));
}

function withSubschemas(keyword: string, schema: Schema): Schema {
  const form = KEYWORDS["2020-12"].get(keyword);
  if (form === "schemaMap") return { ...schema, additionalProperties: PROPERTY };
  if (form === "schemas") return { ...schema, items: NESTED };
  return form === "schema" ? { ...NESTED, type: undefined, ...schema } : schema;
}

function keywordsOf({ node, outer }: Subschema): Schema {
  const types = outer
    ? node
        .get("type")
        .strings()
        .map(({ text }) => text)
    : ["object"];
  const fitting = Object.entries(OFFERED).filter(
    ([, keyword]) => types.length === 0 || (keyword.for?.some((type) => types.includes(type)) ?? true),
  );
  const properties = Object.fromEntries(fitting.map(([name, keyword]) => [name, withSubschemas(name, keyword)]));
  if (!outer) properties.type = { enum: ["object"], description: "MCP requires an object at the root." };
  return { type: "object", properties };
}

/** What may be written at a place inside a tool's schema, or at the schema itself. Nothing for any other place. */
export function schemaInToolSchema(node: Node): Schema | undefined {
  const around = subschemaAround(node);
  return around && schemaAt(keywordsOf(around), node.path.slice(around.node.path.length));
}

/** The names that the schema itself declares. Nothing, if the slot is not in a tool's schema. */
export function namesInToolSchema({ role, node, typed }: Slot): Name[] | undefined {
  const schema = node.parent && subschemaAround(node.parent)?.node;
  if (!schema) return undefined;
  const [keyword, ...inside] = node.path.slice(schema.path.length);
  if (role === "key") {
    const required = keyword === "properties" && inside.length === 1 ? schema.get("required").strings() : [];
    // A snippet types a property's name into `required` at the same time, so the half-typed name must not be offered
    // back.
    return required
      .filter(({ text }) => text !== typed)
      .map(({ text }) => ({ value: text, about: "Listed in required." }));
  }
  if (keyword === "required")
    return schema
      .get("properties")
      .members()
      .map((member) => ({ value: member.name, about: member.get("description").string }));
  if (keyword === "$ref") {
    const definitions = ["$defs", "definitions"].flatMap((key) => rootAbove(node)?.get(key).members() ?? []);
    return named(definitions.map(({ path }) => `#${toPointer(path.slice(-2))}`));
  }
  return keyword === "default" && inside.length === 0 ? valuesAllowedBy(schema) : [];
}
