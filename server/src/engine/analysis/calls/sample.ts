import { asList, child, isObject, type Json, type JsonObject, parsePointer, setMember } from "../../base/json";
import { resolvePath } from "../../mcp/json-schema/members";
import type { Dialect } from "../../monitor/dialect";
import type { ArgumentKind } from "../../monitor/items/item";

/** Values for the arguments that no condition depends on, so that a witness looks like a real call. */

export const OUTSIDER = "outsider@example.com";
const FORMATS: Record<string, string> = {
  uri: "https://outsider.example/",
  email: OUTSIDER,
  date: "2030-01-01",
  "date-time": "2030-01-01T00:00:00Z",
};
export const KIND_SAMPLES: Partial<Record<ArgumentKind, string>> = { url: FORMATS.uri, address: OUTSIDER };
const MOST_DEPTH = 6;

/** What a sample is filled with. An address stays as it is in any text; a name gives way to a format that the schema states. */
export interface Filler {
  kind: "name" | "address";
  text: string;
  number: number;
}

/** A private resource has a number of its own too, or a read of it could name the same issue or file as a public one. */
export const FILLERS = {
  example: { kind: "name", text: "example", number: 1 },
  public: { kind: "name", text: "public", number: 1 },
  internal: { kind: "name", text: "internal", number: 1 },
  private: { kind: "name", text: "private", number: 2 },
  outsider: { kind: "address", text: OUTSIDER, number: 1 },
  colleague: { kind: "address", text: "colleague@example.com", number: 1 },
} as const satisfies Record<string, Filler>;

function textFor({ format }: JsonObject, { kind, text }: Filler): string {
  const hasKnownFormat = typeof format === "string" && Object.hasOwn(FORMATS, format);
  return (kind === "name" && hasKnownFormat && FORMATS[format]) || text;
}

/** A small value that a schema is likely to accept. */
export function sampleOf(schema: Json | undefined, filler: Filler, depth = 0): Json {
  if (!isObject(schema) || depth > MOST_DEPTH) return filler.text;
  const inner = (part: Json | undefined): Json => sampleOf(part, filler, depth + 1);
  const fixed = schema.const ?? asList(schema.enum)[0];
  const [branch] = asList(schema.anyOf ?? schema.oneOf);
  const [type] = asList(schema.type);
  if (fixed !== undefined) return fixed;
  if (type === undefined && branch !== undefined) return inner(branch);
  if (type === "boolean") return false;
  if (type === "integer" || type === "number") return Math.max(Number(schema.minimum) || 0, filler.number);
  if (type === "array") return [inner(schema.items)];
  if (type !== "object") return textFor(schema, filler);
  const required = asList(schema.required).filter((name) => typeof name === "string");
  return Object.fromEntries(required.map((name) => [name, inner(child(schema.properties, name))]));
}

export function schemaAt(schema: Json | undefined, pointer: string): Json | undefined {
  const resolved = resolvePath(
    schema,
    parsePointer(pointer).map((segment) => (segment === "*" ? "0" : segment)),
  );
  return resolved.found ? resolved.schema : undefined;
}

/**
 * Turns a value that came from a glob, and so is text, into the number or boolean that it spells, if the sample has
 * that type.
 */
export function typedAs(sample: Json, value: Json): Json {
  return (
    [true, false, Number(value)].find((typed) => typeof typed === typeof sample && String(typed) === value) ?? value
  );
}

/** The arguments with another value at a pointer, or with none. A `*` leads into a list's first member. */
export function withValue(args: JsonObject, pointer: string, value: Json | undefined, dialect: Dialect): JsonObject {
  function put(holder: Json | undefined, [key, ...rest]: string[]): Json | undefined {
    if (key === undefined) return value;
    const isList = (key === "*" && dialect.readsItems) || (key === "0" && !isObject(holder));
    const inner = put(child(holder, isList ? 0 : key), rest);
    if (inner === undefined && (typeof holder !== "object" || holder === null)) return holder;
    if (isList) return asList(inner === undefined ? [] : [inner]);
    const changed = isObject(holder) ? { ...holder } : {};
    if (inner === undefined) Reflect.deleteProperty(changed, key);
    else setMember(changed, key, inner);
    return changed;
  }
  const changed = put(args, parsePointer(pointer));
  return isObject(changed) ? changed : args;
}
