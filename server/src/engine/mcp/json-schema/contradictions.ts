import isEqual from "fast-deep-equal";
import { asList, isObject, type Json, type JsonObject } from "../../base/json";
import { count, quote } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { describeType, typesOf } from "./refusals";

/** Two parts of a schema that no value can satisfy together. */
export interface Contradiction {
  at: Node;
  /** A sentence without its full stop. */
  fact: string;
  /** The upper bound, if `at` is a lower bound that is above it. */
  upper?: Node;
}

/** The keywords that constrain only one type of value. On any other type, validators ignore them. */
export const TYPE_OF_KEYWORD: ReadonlyMap<string, string> = new Map(
  Object.entries({
    string: ["minLength", "maxLength", "pattern"],
    number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
    array: ["items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains"],
    object: ["properties", "required", "minProperties", "maxProperties", "patternProperties"],
  }).flatMap(([type, keywords]) => keywords.map((keyword) => [keyword, type] as const)),
);

const BOUNDS = [
  { lower: "minimum", upper: "maximum" },
  { lower: "minimum", upper: "exclusiveMaximum" },
  { lower: "exclusiveMinimum", upper: "maximum" },
  { lower: "exclusiveMinimum", upper: "exclusiveMaximum" },
  { lower: "minLength", upper: "maxLength" },
  { lower: "minItems", upper: "maxItems" },
  { lower: "minContains", upper: "maxContains" },
  { lower: "minProperties", upper: "maxProperties" },
] as const;

function crossedBounds(node: Node, schema: JsonObject): Contradiction | undefined {
  for (const { lower, upper } of BOUNDS.filter((bound) => bound.lower in schema)) {
    const least = schema[lower];
    if (typeof least !== "number") continue;
    const most = schema[upper];
    if (typeof most !== "number") continue;
    const above = lower === "exclusiveMinimum";
    const below = upper === "exclusiveMaximum";
    const fact = (): string => `${quote(lower)} is ${least}, but ${quote(upper)} is ${most}`;
    if (least > most) return { at: node.get(lower), fact: fact(), upper: node.get(upper) };
    const firstInteger = above ? Math.floor(least) + 1 : Math.ceil(least);
    const hasNoInteger = below ? firstInteger >= most : firstInteger > most;
    if ((least === most && (above || below)) || (schema.type === "integer" && hasNoInteger))
      return { at: node.get(lower), fact: fact() };
  }
  return undefined;
}

function tooFewChoices(
  node: Node,
  { uniqueItems, minItems, items, prefixItems }: JsonObject,
): Contradiction | undefined {
  if (uniqueItems !== true || typeof minItems !== "number" || prefixItems || !isObject(items)) return undefined;
  if (!Array.isArray(items.enum) || items.enum.length >= minItems) return undefined;
  const fact = `"minItems" is ${minItems}, but the items must be unique and have ${count(items.enum.length, "choice")}`;
  return { at: node.get("minItems"), fact };
}

function noMultiple(node: Node, { multipleOf, minimum, maximum }: JsonObject): Contradiction | undefined {
  if (typeof multipleOf !== "number" || typeof minimum !== "number" || typeof maximum !== "number") return undefined;
  // Fractions are left alone, because floating point does not divide them exactly.
  if (!Number.isInteger(multipleOf) || multipleOf <= 0) return undefined;
  if (Math.ceil(minimum / multipleOf) * multipleOf <= maximum) return undefined;
  return { at: node.get("multipleOf"), fact: `No multiple of ${multipleOf} lies between ${minimum} and ${maximum}` };
}

function impossibleRequirement(
  node: Node,
  { required, maxProperties, properties }: JsonObject,
): Contradiction | undefined {
  if (!Array.isArray(required)) return undefined;
  const names = new Set(required);
  if (typeof maxProperties === "number" && names.size > maxProperties) {
    const fact = `"maxProperties" is ${maxProperties}, but "required" has ${count(names.size, "name")}`;
    return { at: node.get("maxProperties"), fact };
  }
  const index = required.findIndex(
    (name) => typeof name === "string" && isObject(properties) && properties[name] === false,
  );
  return index < 0
    ? undefined
    : { at: node.at(["required", index]), fact: `${quote(required[index])} is required, but its schema is false` };
}

function shareNoType(one: JsonObject, other: Json): boolean {
  const mine = typesOf(one);
  const theirs = isObject(other) ? typesOf(other) : undefined;
  return mine !== undefined && theirs !== undefined && !mine.some((type) => theirs.includes(type));
}

/**
 * A property that `other` requires and `closed` forbids. `additionalProperties: false` allows only the properties beside it,
 * and not those in other parts of an `allOf`.
 */
function forbiddenBy(closed: JsonObject, other: JsonObject): Json | undefined {
  const { additionalProperties, patternProperties, properties } = closed;
  if (additionalProperties !== false || patternProperties || !isObject(other.properties)) return undefined;
  const own = isObject(properties) ? Object.keys(properties) : [];
  return Object.keys(other.properties).find((name) => asList(other.required).includes(name) && !own.includes(name));
}

function clashingParts(node: Node, schema: JsonObject): Contradiction | undefined {
  if (!Array.isArray(schema.allOf)) return undefined;
  const parts = [schema, ...schema.allOf.filter(isObject)];
  for (const part of parts) {
    for (const other of parts) {
      const at = node.get("allOf");
      if (shareNoType(part, other))
        return { at, fact: `In one part of this schema ${describeType(part)}, but in another ${describeType(other)}` };
      const name = forbiddenBy(part, other);
      if (name !== undefined) {
        const fact = `One part of this schema requires ${quote(name)}, but another forbids it with "additionalProperties": false`;
        return { at, fact };
      }
    }
  }
  return undefined;
}

function impossibleAlternatives(node: Node, schema: JsonObject): Contradiction | undefined {
  for (const keyword of ["anyOf", "oneOf"]) {
    const branches = schema[keyword];
    if (!Array.isArray(branches) || branches.length === 0) continue;
    if (branches.every((branch) => shareNoType(schema, branch)))
      return { at: node.get("type"), fact: `No alternative of ${quote(keyword)} has the type ${quote(schema.type)}` };
    if (keyword === "oneOf" && branches.length > 1 && branches.every((branch) => isEqual(branch, branches[0])))
      return { at: node.get(keyword), fact: 'Exactly one alternative of "oneOf" must fit, but they are all the same' };
  }
  return undefined;
}

/** The first reason, apart from its `enum` and `const`, why no value can satisfy a schema. */
export function contradictionIn(node: Node, schema: JsonObject): Contradiction | undefined {
  return (
    crossedBounds(node, schema) ??
    noMultiple(node, schema) ??
    tooFewChoices(node, schema) ??
    impossibleRequirement(node, schema) ??
    clashingParts(node, schema) ??
    impossibleAlternatives(node, schema)
  );
}
