import { isObject, type Json } from "../../base/json";
import type { Node } from "../../syntax/document/document";

const DIALECTS = ["draft-04", "draft-06", "draft-07", "2019-09", "2020-12"] as const;
export type Dialect = (typeof DIALECTS)[number];

/** What a keyword's value must be. A test holds this table to the official meta-schemas. */
export type Form =
  | "schema"
  | "schemas"
  | "schemaOrSchemas"
  | "schemaMap"
  | "dependencies"
  | "names"
  | "namesMap"
  | "types"
  | "string"
  | "boolean"
  | "number"
  | "positive"
  | "count"
  | "list"
  | "choices";

const each = (form: Form, ...keywords: string[]): Record<string, Form> =>
  Object.fromEntries(keywords.map((keyword) => [keyword, form]));

const DRAFT_04 = {
  ...each("schema", "additionalProperties", "additionalItems", "not"),
  ...each("schemas", "allOf", "anyOf", "oneOf"),
  ...each("schemaMap", "properties", "patternProperties", "definitions"),
  ...each("string", "$schema", "$ref", "title", "description", "pattern", "format"),
  ...each("number", "minimum", "maximum"),
  ...each("count", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"),
  ...each("boolean", "uniqueItems", "exclusiveMinimum", "exclusiveMaximum"),
  items: "schemaOrSchemas",
  dependencies: "dependencies",
  required: "names",
  type: "types",
  enum: "choices",
  multipleOf: "positive",
} satisfies Record<string, Form>;
const DRAFT_06 = {
  ...DRAFT_04,
  ...each("number", "exclusiveMinimum", "exclusiveMaximum"),
  ...each("schema", "contains", "propertyNames"),
  ...each("string", "$id"),
  ...each("list", "examples"),
};
const DRAFT_07 = {
  ...DRAFT_06,
  ...each("schema", "if", "then", "else"),
  ...each("string", "$comment", "contentMediaType", "contentEncoding"),
  ...each("boolean", "readOnly"),
};
const DRAFT_2019 = {
  ...DRAFT_07,
  ...each("schema", "unevaluatedProperties", "unevaluatedItems", "contentSchema"),
  ...each("schemaMap", "$defs", "dependentSchemas"),
  ...each("count", "minContains", "maxContains"),
  ...each("boolean", "deprecated", "writeOnly"),
  ...each("namesMap", "dependentRequired"),
  ...each("string", "$anchor"),
  ...each("list", "enum"),
};
const DRAFT_2020 = {
  ...DRAFT_2019,
  ...each("schema", "items"),
  ...each("schemas", "prefixItems"),
  ...each("string", "$dynamicRef", "$dynamicAnchor"),
};

const table = (forms: Record<string, Form>, ...dropped: string[]): ReadonlyMap<string, Form> =>
  new Map(Object.entries(forms).filter(([keyword]) => !dropped.includes(keyword)));

export const KEYWORDS: Record<Dialect, ReadonlyMap<string, Form>> = {
  "draft-04": table(DRAFT_04),
  "draft-06": table(DRAFT_06),
  "draft-07": table(DRAFT_07),
  "2019-09": table(DRAFT_2019),
  "2020-12": table(DRAFT_2020, "additionalItems"),
};

/** Absent if the schema names a dialect that we do not know. */
export function dialectOf(schema: Node, unnamed: Dialect = "2020-12"): Dialect | undefined {
  const named = schema.get("$schema").string;
  return named === undefined ? unnamed : DIALECTS.find((dialect) => named.includes(dialect));
}

export function isSchema(value: Json | undefined): boolean {
  return isObject(value) || typeof value === "boolean";
}

/** The keywords of every dialect, and those of OpenAPI and form generators that could be mistaken for misspellings. */
export const KNOWN_KEYWORDS: ReadonlySet<string> = new Set([
  ...Object.values(KEYWORDS).flatMap((forms) => [...forms.keys()]),
  "const",
  "default",
  "id",
  "example",
  "nullable",
  "discriminator",
]);

/** Whether a member of a schema is no keyword, but a property that was written outside `properties`. */
export function isStrayProperty(member: Node): boolean {
  return !KNOWN_KEYWORDS.has(member.name) && !member.name.startsWith("x-") && member.get("type").string !== undefined;
}
