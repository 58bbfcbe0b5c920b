import { type List, type ObjectValue, scalar, type Value } from "../program/values";

/** Builds the JSON Schema that an SDK would generate. The schema has no place in the source, though its bounds and descriptions may have. */

export type Keywords = Record<string, Value | string | boolean | undefined>;

export interface Property {
  name: string;
  schema: ObjectValue;
  isRequired: boolean;
}

export const listOf = (items: Value[]): List => ({ kind: "list", items, exact: true, born: 0 });

export function schemaWith(keywords: Keywords, base?: ObjectValue): ObjectValue {
  const members = new Map(base?.members);
  for (const [key, value] of Object.entries(keywords))
    if (value !== undefined) members.set(key, typeof value === "object" ? value : scalar(value));
  return { kind: "object", members, born: 0, rest: base?.rest };
}

/** `rest` stands for the properties that could not be read. */
export function objectSchema(properties: Property[], rest?: Value): ObjectValue {
  const required = properties.filter(({ isRequired }) => isRequired).map(({ name }) => scalar(name));
  return schemaWith({
    type: "object",
    properties: {
      kind: "object",
      members: new Map(properties.map(({ name, schema }) => [name, schema])),
      born: 0,
      rest,
    },
    required: required.length > 0 ? listOf(required) : undefined,
  });
}

export function propertiesOf({ members }: ObjectValue): Property[] {
  const properties = members.get("properties");
  const required = members.get("required");
  const names = required?.kind === "list" ? required.items.map((item) => item.kind === "scalar" && item.value) : [];
  return [...(properties?.kind === "object" ? properties.members : [])].map(([name, schema]) => ({
    name,
    schema: schema.kind === "object" ? schema : schemaWith({}),
    isRequired: names.includes(name),
  }));
}

/** The keywords that bound a value, for each type that has some. */
export const BOUNDS: Record<string, [least: string, most: string]> = {
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems"],
  number: ["minimum", "maximum"],
  integer: ["minimum", "maximum"],
};

export function enumSchema(values: Value[]): ObjectValue {
  const [type, other] = new Set(values.map((value) => (value.kind === "scalar" ? typeof value.value : "")));
  return schemaWith({
    type: !other && (type === "string" || type === "number") ? type : undefined,
    enum: listOf(values),
  });
}

export const nullable = (schema: ObjectValue): ObjectValue =>
  schemaWith({ anyOf: listOf([schema, schemaWith({ type: "null" })]) });
