import { child, isObject, type Json, type Path } from "../../base/json";

/** What a user's JSON Schema says about a path into its instances. */
export type Resolution =
  | { found: true; schema: Json }
  /** The schema lists its members, and this is none of them. */
  | { found: false; key: string; known: string[] }
  /** The schema allows other members or is composed of others, so whether the member exists is unknown. */
  | { found: undefined };

const COMPOSING = ["$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "if", "patternProperties", "dependentSchemas"];

export function resolvePath(schema: Json | undefined, path: Path): Resolution {
  const [key, ...rest] = path;
  if (schema === undefined) return { found: undefined };
  if (key === undefined) return { found: true, schema };
  if (!isObject(schema)) return { found: undefined };
  if (schema.type === "array")
    return /^\d+$/.test(String(key)) ? resolvePath(schema.items, rest) : { found: false, key: String(key), known: [] };

  const member = child(schema.properties, key);
  if (member !== undefined) return resolvePath(member, rest);
  const scalar = typeof schema.type === "string" && schema.type !== "object";
  const listed = isObject(schema.properties) ? !schema.additionalProperties : schema.additionalProperties === false;
  if (!scalar && (!listed || COMPOSING.some((keyword) => keyword in schema))) return { found: undefined };
  return { found: false, key: String(key), known: isObject(schema.properties) ? Object.keys(schema.properties) : [] };
}
