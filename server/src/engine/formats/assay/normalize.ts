import { unique } from "../../base/collections";
import { asList, child, isObject, type Json, type JsonObject } from "../../base/json";
import type { Node } from "../../syntax/document/document";
import { allowsType, type Schema } from "../../syntax/validation/schema";
import { proxySchema } from "./shared-keys";

/** One v1 rule, from the list form or the map form. */
export interface Constraint {
  node: Node;
  tool: string;
  /** The schema that Assay makes of it. */
  schema: JsonObject;
  patterns: Node[];
}

/** Rust orders strings by their UTF-8 bytes, and JavaScript by UTF-16 code units. */
export function byCodePoint(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export function constraintsOf(policy: Node): Constraint[] {
  const written = policy.get("constraints");
  return written.children().flatMap((node) => {
    const tool = written.isList ? node.get("tool").string : node.name;
    const parameters = (written.isList ? node.get("params") : node)
      .members()
      .map((parameter) => ({ name: parameter.name, pattern: parameter.object ? parameter.get("matches") : parameter }))
      .filter(({ pattern }) => pattern.string !== undefined);
    const properties = parameters.map(({ name, pattern }): [string, Json] => [
      name,
      { type: "string", pattern: pattern.string ?? "", minLength: 1 },
    ]);
    const required = parameters.map(({ name }) => name).sort(byCodePoint);
    const schema = { type: "object", additionalProperties: true, properties: Object.fromEntries(properties), required };
    return tool === undefined ? [] : [{ node, tool, schema, patterns: parameters.map(({ pattern }) => pattern) }];
  });
}

function withoutNonFinite(value: Json): Json {
  return JSON.parse(JSON.stringify(value)) as Json;
}

/** Drops unknown keys and fills in defaults. A member without a default is optional, and null when absent. */
function filled(written: Json | undefined, schema: Schema): Json {
  const value =
    written === undefined
      ? schema.default
      : written === null && "default" in schema
        ? allowsType(schema, "array")
          ? []
          : {}
        : written;
  const { properties, additionalProperties, items } = schema;
  if (Array.isArray(value)) return value.map((item) => filled(item, items ?? {}));
  if (!isObject(value)) return value ?? null;
  if (properties) {
    // The `not` of a match is itself a match, so it is filled by the same schema.
    const members = Object.entries(properties).map(([key, member]): [string, Json] => [
      key,
      key === "not" && child(value, key) ? filled(child(value, key), schema) : filled(child(value, key), member),
    ]);
    return Object.fromEntries(members);
  }
  return additionalProperties
    ? Object.fromEntries(Object.entries(value).map(([key, member]) => [key, filled(member, additionalProperties)]))
    : withoutNonFinite(value);
}

/** The policy as Assay holds it after loading, which is what its digest covers. It must be one that loads. */
export function normalize(policy: Node): JsonObject {
  const loaded = filled(policy.value, proxySchema()) as JsonObject;
  const { tools, schemas, tool_classes: classes } = loaded as Record<"tools" | "schemas" | "tool_classes", JsonObject>;
  const merged = (list: "allow" | "deny"): Json =>
    loaded[list] ? [...asList(tools[list] ?? []), ...asList(loaded[list])] : (tools[list] ?? null);
  const constraints = constraintsOf(policy);
  const upgrades = constraints.length > 0 && (loaded.version === "" || loaded.version === "1.0");
  return {
    ...loaded,
    ...(upgrades && { version: "2.0" }),
    tools: { ...tools, allow: merged("allow"), deny: merged("deny") },
    allow: null,
    deny: null,
    schemas: { ...schemas, ...Object.fromEntries(constraints.map(({ tool, schema }) => [tool, schema])) },
    constraints: [],
    tool_classes: Object.fromEntries(
      Object.entries(classes).map(([tool, names]) => [tool, unique(names as string[]).sort(byCodePoint)]),
    ),
  };
}
