import { asList, isPointer, type Json } from "../../base/json";
import { bareSpelling, misspellingOf, suggestionFor } from "../../base/spelling";
import type { Node } from "../document/document";
import { allowsType, closedValues, knownWords, type Schema, typeOf } from "./schema";

/** What the author of a malformed member most likely meant. */

const BOOLEAN_WORDS = new Map<Json, boolean>([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);

/** The known key that an unknown one was meant to be. Where any key is legal, only a clear misspelling counts. */
export function intendedKey(key: string, owner: Schema): string | undefined {
  const members = Object.entries(owner.properties ?? {});
  if (members.some(([name]) => name === key)) return undefined;
  const aliased = members.find(([, schema]) =>
    schema["x-aliases"]?.some((alias) => bareSpelling(alias) === bareSpelling(key)),
  );
  const guess = owner["x-unknown"] === "misspelt" || owner["x-unknown"] === "note" ? misspellingOf : suggestionFor;
  return (
    aliased?.[0] ??
    guess(
      key,
      members.map(([name]) => name),
    )
  );
}

/** The sibling that is probably this absent member under a wrong name. */
export function misspeltSibling(absent: Node, owner: Schema): Node | undefined {
  return absent.parent?.members().find((member) => intendedKey(member.name, owner) === absent.name);
}

function fitsList(value: Json, { items }: Schema): boolean {
  if (!items?.type) return typeOf(value) === "object";
  return asList(items.type).includes(typeOf(value));
}

/** The same value, in the type that the schema wants. */
export function coerced(value: Json, schema: Schema): Json | undefined {
  if (value === null) return undefined;
  if (allowsType(schema, "array") && !Array.isArray(value) && fitsList(value, schema)) return [value];
  if (typeof value === "object") return undefined;
  const text = String(value).trim();
  if (allowsType(schema, "boolean")) return BOOLEAN_WORDS.get(text.toLowerCase());
  if (allowsType(schema, "integer")) return /^\d+$/.test(text) ? Number(text) : undefined;
  if (allowsType(schema, "number")) return /^\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
  const words = knownWords(schema);
  // YAML reads an unquoted 2.0 as the number 2, so look for the allowed word that has this value.
  return schema.type === "string"
    ? words.length === 0
      ? text
      : (words.find((word) => Number(word) === value) ?? (words.some(Number) ? text : undefined))
    : undefined;
}

/** The allowed value that a wrong one is closest to. */
export function intendedValue(value: Json, schema: Schema): Json | undefined {
  if (typeof value !== "string") return undefined;
  if (schema.patternErrorMessage?.includes("JSON Pointer")) {
    const pointer = `/${value.replace(/^(\$\.|#\/)/, "").replaceAll(".", "/")}`;
    return value !== "" && !value.startsWith("/") && isPointer(pointer) ? pointer : undefined;
  }
  return suggestionFor(value, knownWords(schema));
}

/** The values to offer as fixes when the intended one cannot be guessed. */
export function offeredValues(schema: Schema): Json[] {
  const values = closedValues(schema).length > 0 ? closedValues(schema) : (schema.examples ?? []);
  return values.length <= 3 ? values : [];
}
