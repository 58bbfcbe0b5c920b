import { asList } from "../../base/json";
import { quote } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { safeFix, unsafeFix, remove, rename, set } from "../../syntax/edit/operations";
import { isStrayProperty } from "../json-schema/dialects";
import { constructsIn, errorIn, patternsIn, withoutNeedlessEscapes } from "../json-schema/patterns";
import { nontrivialSchemasOf, schemasOf, type Subschema } from "../json-schema/subschemas";
import type { Hit, Probe } from "./hit";

type Remedy = Pick<Hit, "advice" | "fix">;

const CONSTRUCTS: Record<string, RegExp> = {
  lookaround: /^\(\?<?[=!]/,
  "Unicode property": /^\\[pP]\{/,
  "code point in braces": /^\\u\{/,
  "named group": /^\(\?<\w/,
};
const INCLUSIVE_BOUNDS = new Map([
  ["exclusiveMinimum", { keyword: "minimum", step: 1 }],
  ["exclusiveMaximum", { keyword: "maximum", step: -1 }],
]);
const TELLS_TYPE = ["type", "anyOf", "oneOf", "allOf", "$ref", "enum", "const", "properties", "items"];

/** How to replace a keyword with ones that every client knows. */
function remedyFor(member: Node, schema: Node): Remedy {
  const { name, value } = member;
  const bound = INCLUSIVE_BOUNDS.get(name);
  if (bound && schema.get("type").value === "integer" && Number.isSafeInteger(value) && !schema.has(bound.keyword)) {
    const inclusive = Number(value) + bound.step;
    const wanted = `"${bound.keyword}": ${inclusive}`;
    return {
      advice: `Write ${wanted}.`,
      fix: safeFix(`Change to ${wanted}`, set(schema.get(bound.keyword), inclusive), remove(member)),
    };
  }
  if (name === "const" && typeof value === "string" && !schema.has("enum"))
    return {
      advice: 'Write an "enum" of one value.',
      fix: safeFix('Change to "enum"', set(schema.get("enum"), [value]), remove(member)),
    };
  if (name === "oneOf" && !schema.has("anyOf") && !schema.has("type"))
    return { advice: 'Write "anyOf".', fix: unsafeFix('Change to "anyOf"', rename(member, "anyOf")) };
  if (name === "not" && member.object && member.keys.length === 0)
    return {
      advice: 'It allows nothing. For an optional argument, give the plain type and leave it out of "required".',
    };
  return { advice: "Remove it, and say in the description what the model needs to know." };
}

/**
 * Whether every keyword above a schema is one that the client accepts. A schema under any other keyword needs no finding,
 * since that keyword gets one or is dropped.
 */
function isReachedThrough({ keyword, outer }: Subschema, keywords: readonly string[]): boolean {
  return !outer || (keywords.includes(keyword ?? "") && isReachedThrough(outer, keywords));
}

/** What Ajv refuses to compile, although JSON Schema allows or ignores it. */
function ajvRefusals({ node }: Subschema): Hit[] {
  const { id, nullable, type } = node.object ?? {};
  const hits: Hit[] = [];
  if (id !== undefined)
    hits.push({ at: node.get("id"), part: "key", fact: 'This schema has "id"', advice: 'Remove it, or write "$id".' });
  if (nullable !== undefined && (type === undefined || (nullable === false && asList(type).includes("null"))))
    hits.push({
      at: node.get("nullable"),
      part: "key",
      fact: `This schema has "nullable" ${type === undefined ? 'without a "type"' : "false, but its type allows null"}`,
      advice: 'Remove it, and allow null in "type" or "anyOf".',
    });
  return hits;
}

/** The limits on which keywords, patterns and formats a schema may use. */
export const KEYWORD_PROBES: Record<string, Probe> = {
  "pattern-syntax": (tool, { keywords = [] }) =>
    patternsIn(nontrivialSchemasOf(tool).input).flatMap(({ at, part, text }) => {
      const constructs = constructsIn(text);
      for (const kind of keywords) {
        const found = constructs.find((construct) => CONSTRUCTS[kind]?.test(construct));
        if (!found) continue;
        const advice = "Write the pattern without it, or check the value in the handler instead.";
        return { at, part, fact: `This pattern has a ${kind}, ${quote(found)}`, advice };
      }
      return [];
    }),
  "keywords-other-than": (tool, { keywords = [], tolerated = [] }) =>
    schemasOf(tool)
      .input.filter((schema) => isReachedThrough(schema, keywords))
      .flatMap(({ node }) =>
        node.keys
          .filter((key) => !keywords.includes(key) && !tolerated.includes(key))
          // misplaced-field already reports an argument that stands outside "properties".
          .filter((key) => node !== tool.inputSchema || !isStrayProperty(node.get(key)))
          .map((key) => ({
            at: node.get(key),
            part: "key",
            fact: `This schema uses ${quote(key)}`,
            ...remedyFor(node.get(key), node),
          })),
      ),
  "root-without-properties": ({ inputSchema }) =>
    inputSchema.get("type").value === "object" && !inputSchema.has("properties")
      ? [
          {
            at: inputSchema.get("type"),
            fact: 'The inputSchema has no "properties"',
            advice: "Add them, even if there are none.",
            fix: safeFix('Add "properties": {}', set(inputSchema.get("properties"), {})),
          },
        ]
      : [],
  "untyped-argument": ({ inputSchema }) =>
    inputSchema
      .get("properties")
      .members()
      .filter((schema) => schema.value === true || (schema.object && !TELLS_TYPE.some((key) => schema.has(key))))
      .map((at) => ({
        at,
        part: "key",
        fact: `The argument ${quote(at.name)} has no type`,
        advice: 'Give it a "type", or an "anyOf" of those that it takes.',
      })),
  "items-list": (tool) =>
    nontrivialSchemasOf(tool)
      .input.filter(({ node }) => Array.isArray(node.object?.items))
      .map(({ node }) => ({
        at: node.get("items"),
        part: "key",
        fact: '"items" is a list, as for a tuple in draft 7',
        advice: 'Give one schema for all items, and the length in "minItems" and "maxItems".',
      })),

  "output-pattern-outside-unicode-mode": (tool) =>
    patternsIn(nontrivialSchemasOf(tool).output).flatMap(({ at, part, text }) => {
      const error = errorIn(text, "u");
      // invalid-pattern already reports a pattern that fails in both modes.
      if (error === undefined || errorIn(text, "") !== undefined) return [];
      const mended = withoutNeedlessEscapes(text);
      const isMended = part === "value" && errorIn(mended, "u") === undefined;
      return {
        at,
        part,
        fact: `This pattern does not compile in Unicode mode (${error})`,
        advice: "Escape exactly the characters that need it.",
        fix: isMended && unsafeFix("Remove the needless escapes", set(at, mended)),
      };
    }),
  "output-closed-tuple": (tool) =>
    schemasOf(tool)
      .output.filter(({ node }) => node.object?.items === false && node.has("prefixItems"))
      .map(({ node }) => ({
        at: node.get("items"),
        fact: 'This tuple ends with "items": false',
        advice: 'Give its length in "maxItems" instead.',
      })),
  "output-id-or-stray-nullable": (tool) => schemasOf(tool).output.flatMap(ajvRefusals),
  "output-formats-other-than": (tool, { keywords = [] }) =>
    schemasOf(tool)
      .output.map(({ node }) => node.get("format"))
      .filter(({ string }) => string !== undefined && !keywords.includes(string))
      .map((at) => ({
        at,
        fact: `${quote(at.value)} is not a well-known format`,
        advice: "Remove it, and give bounds or a pattern instead.",
        fix: unsafeFix("Remove the format", remove(at)),
      })),
};
