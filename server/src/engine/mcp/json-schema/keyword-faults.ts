import { canonicalText } from "../../base/hash";
import { isObject, type Json } from "../../base/json";
import type { Node } from "../../syntax/document/document";
import { type Dialect, type Form, isSchema, KEYWORDS } from "./dialects";
import type { Subschema } from "./subschemas";

export const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

export interface KeywordFault {
  /** The keyword's value, or the part of it that is wrong. */
  node: Node;
  keyword: Node;
  /** What it must be, as in "a list of names". */
  wanted: string;
  repeated?: boolean;
}

type Fault = Omit<KeywordFault, "keyword">;

function must(node: Node, wanted: string, test: (value: Json | undefined) => boolean): Fault[] {
  return test(node.value) ? [] : [{ node, wanted }];
}

function distinct(list: Node): Fault[] {
  const items = list.items();
  const seen = new Set<string | undefined>();
  const repeats = items.filter(
    ({ value = null }) =>
      seen.size === seen.add((typeof value === "object" && canonicalText(value)) || JSON.stringify(value)).size,
  );
  return repeats.map((node) => ({ node, wanted: "there only once", repeated: true }));
}

const filled = (value: Json | undefined): boolean => Array.isArray(value) && value.length > 0;
const schema = (node: Node): Fault[] => must(node, "a schema", isSchema);
const typeName = (node: Node): Fault[] =>
  must(node, "the name of a JSON Schema type", (value) => TYPES.some((type) => type === value));
const mapOf = (node: Node, wanted: string, check: (member: Node) => Fault[]): Fault[] => [
  ...must(node, wanted, isObject),
  ...node.members().flatMap(check),
];

function names(node: Node): Fault[] {
  return [
    ...must(node, "a list of names", Array.isArray),
    ...node.items().flatMap((item) => must(item, "a name", (value) => typeof value === "string")),
    ...distinct(node),
  ];
}

function schemas(node: Node): Fault[] {
  return [...must(node, "a list of at least one schema", filled), ...node.items().flatMap(schema)];
}

const CHECKS: Record<Form, (node: Node) => Fault[]> = {
  schema,
  schemas,
  names,
  schemaOrSchemas: (node) => (node.isList ? schemas(node) : schema(node)),
  schemaMap: (node) => mapOf(node, "an object of schemas", schema),
  namesMap: (node) => mapOf(node, "an object of lists of names", names),
  dependencies: (node) => mapOf(node, "an object", (member) => (member.isList ? names(member) : schema(member))),
  types: (node) => (filled(node.value) ? [...node.items().flatMap(typeName), ...distinct(node)] : typeName(node)),
  string: (node) => must(node, "a string", (value) => typeof value === "string"),
  boolean: (node) => must(node, "true or false", (value) => typeof value === "boolean"),
  number: (node) => must(node, "a number", (value) => typeof value === "number"),
  positive: (node) => must(node, "a number above 0", (value) => typeof value === "number" && value > 0),
  count: (node) => must(node, "a whole number, 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0),
  list: (node) => must(node, "a list", Array.isArray),
  choices: (node) => [...must(node, "a list of at least one value", filled), ...distinct(node)],
};

/** A quick test that most valid keywords pass, which spares them the slower checks. */
function isPlainlyValid(value: Json | undefined, form: Form): boolean {
  if (typeof value === "string") return form === "string" || (form === "types" && TYPES.includes(value));
  if (typeof value === "number") return form === "number";
  if (isObject(value))
    return form === "schemaMap"
      ? Object.values(value).every(isObject)
      : form === "schema" || form === "schemaOrSchemas";
  return (
    (form === "names" || form === "choices") &&
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((item) => typeof item === "string") &&
    new Set(value).size === value.length
  );
}

/** Where schemas break their dialect's meta-schema. */
export function keywordFaults(subschemas: readonly Subschema[], dialect: Dialect): KeywordFault[] {
  const faults: KeywordFault[] = [];
  for (const { node } of subschemas) {
    for (const key of node.keys) {
      const form = KEYWORDS[dialect].get(key);
      const value = node.object?.[key];
      if (!form || isPlainlyValid(value, form)) continue;
      const keyword = node.get(key);
      for (const fault of CHECKS[form](keyword)) faults.push({ ...fault, keyword });
    }
  }
  return faults;
}
