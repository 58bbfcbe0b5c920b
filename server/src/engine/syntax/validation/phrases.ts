import { asList, type Json } from "../../base/json";
import { choices, quote, series } from "../../base/wording";
import type { Node } from "../document/document";
import { type Fix, fix, rename, set } from "../edit/operations";
import { closedValues, isSafeValue, memberSchema, type Schema } from "./schema";
import type { FormatProblem } from "./validate";

/** The wording and fixes shared by the rules that report a `FormatProblem`. */

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  object: "an object",
  boolean: "true or false",
  string: "a string",
  number: "a number",
  integer: "a whole number",
  null: "null",
};

export function typeNames(types: string | string[] | undefined): string {
  return series(
    asList(types)
      .filter((type, _, all) => type !== "null" || all.length === 1)
      .map((type) => TYPE_NAMES[type] ?? type),
    "or",
  );
}

/** A member as the subject of a sentence. */
export function subjectOf({ node, schema }: Pick<FormatProblem, "node" | "schema">): string {
  if (typeof node.key === "string" && node.parent) return quote(node.name);
  return node.parent && !schema.title ? `This item of ${quote(node.parent.name)}` : `This ${schema.title ?? "value"}`;
}

export function ignoredBy({ reader }: FormatProblem): string {
  return reader ? `${reader} drops it, or from version 6 refuses the policy` : "hosts ignore it";
}

export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

/** What is wrong with a value that has the right type. */
export function valueComplaint(problem: FormatProblem): string | undefined {
  const { keyword, node, schema } = problem;
  if (keyword === "not") return undefined;
  if (/^min(Length|Items|Properties)$/.test(keyword))
    return `${subjectOf(problem)} is empty, so it says nothing. Fill it in.`;
  if (keyword === "maxLength")
    return `${subjectOf(problem)} is longer than ${schema.maxLength} characters. Shorten it.`;
  if (keyword === "maxItems") return `${subjectOf(problem)} has more than ${schema.maxItems} items. Shorten it.`;
  const wanted =
    keyword === "maximum"
      ? `at most ${schema.maximum}`
      : keyword === "minimum"
        ? `at least ${schema.minimum}`
        : (schema.patternErrorMessage ?? choices(closedValues(schema)));
  return `${subjectOf(problem)} is ${quote(node.value)}, but must be ${wanted}.`;
}

export function changeTo({ node, schema, pinned }: FormatProblem, value: Json): Fix {
  return fix(`Change to ${quote(value)}`, { safe: !pinned && isSafeValue(schema, value) }, set(node, value));
}

/** A fix that renames a key. Hosts obey the key once it is spelt right, so the fix is safe only if the key's value is safe. */
export function renameTo(node: Node, key: string, owner: Schema, pinned = false): Fix | undefined {
  if (node.sibling(key).exists) return undefined;
  return fix(
    `Rename to ${quote(key)}`,
    { safe: !pinned && isSafeValue(memberSchema(owner, key) ?? {}, node.value) },
    rename(node, key),
  );
}
