import { isPointer, parsePointer } from "../../base/json";
import { misspellingOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import knowledge from "../../knowledge/assay.json";
import { dialectOf, KEYWORDS } from "../../mcp/json-schema/dialects";
import type { Node } from "../../syntax/document/document";

/** A part of a schema that looks like a constraint and constrains nothing. Assay 6 denies every call to a tool that has one. */
export interface Vacuity {
  kind: "unread key" | "no assertion";
  at: Node;
  /** A clause. */
  why: string;
  /** What the key at `at` was probably meant to be. */
  meantKey?: string;
}

const ANNOTATIONS = new Set(knowledge.schemaAnnotations);
const READ_KEYWORDS = new Set([...KEYWORDS["2020-12"].keys(), ...ANNOTATIONS, ...knowledge.otherSchemaKeywords]);
const NEVER_CHECKED = new Set([
  "contentEncoding",
  "contentMediaType",
  "contentSchema",
  "if",
  "minContains",
  "maxContains",
]);

const isAnnotation = (key: string): boolean => key.startsWith("x-") || ANNOTATIONS.has(key);

/** Whether some value could fail the schema. In doubt it answers yes, so that no working schema is reported. */
function asserts(root: Node): boolean {
  const checksFormat = dialectOf(root)?.startsWith("draft") ?? true;
  const known = new Map<string, boolean>();

  function schemaAsserts(schema: Node): boolean {
    if (!schema.object) return schema.value !== true;
    if (!known.has(schema.id)) {
      // Set before the recursion, so that a schema that refers to itself ends it and counts as asserting.
      known.set(schema.id, true);
      known.set(schema.id, schema.members().some(keywordAsserts));
    }
    return known.get(schema.id) ?? true;
  }

  function keywordAsserts(keyword: Node): boolean {
    const { name, value } = keyword;
    switch (name) {
      case "$ref": {
        const [address, pointer = ""] = (keyword.string ?? "").split("#");
        return address !== "" || !isPointer(pointer) || schemaAsserts(root.at(parsePointer(pointer)));
      }
      case "pattern":
        return value !== "";
      case "minLength":
      case "minItems":
      case "minProperties":
        return value !== 0;
      case "uniqueItems":
      case "not":
        return value !== false;
      case "required":
        return keyword.items().length > 0;
      case "format":
        return checksFormat;
      case "properties":
      case "patternProperties":
      case "dependentSchemas":
      case "prefixItems":
      case "allOf":
        return keyword.children().some(schemaAsserts);
      case "dependencies":
      case "dependentRequired":
        return keyword.members().some((entry) => (entry.isList ? entry.items().length > 0 : schemaAsserts(entry)));
      case "anyOf":
        return keyword.items().every(schemaAsserts);
      case "oneOf":
        return keyword.items().length !== 1 || schemaAsserts(keyword.get(0));
      case "then":
      case "else":
        return keyword.sibling("if").exists && schemaAsserts(keyword);
      case "items":
      case "additionalItems":
      case "additionalProperties":
      case "unevaluatedItems":
      case "unevaluatedProperties":
      case "propertyNames":
        return schemaAsserts(keyword);
      default:
        return READ_KEYWORDS.has(name) && !ANNOTATIONS.has(name) && !NEVER_CHECKED.has(name);
    }
  }

  return schemaAsserts(root);
}

/**
 * The vacuities of a tool's schema, which must have the shared definitions copied in. Assay demands known keywords only at
 * the schema's root.
 */
export function vacuitiesOf(schema: Node): Vacuity[] {
  const unread = schema.members().filter(({ name }) => !isAnnotation(name) && !READ_KEYWORDS.has(name));
  if (unread.length > 0)
    return unread.map((at) => ({
      kind: "unread key",
      at,
      why: `${quote(at.name)} is not a JSON Schema keyword`,
      meantKey: misspellingOf(at.name, READ_KEYWORDS),
    }));
  return schema.keys.every(isAnnotation) || asserts(schema)
    ? []
    : [{ kind: "no assertion", at: schema, why: "the schema asserts nothing" }];
}
