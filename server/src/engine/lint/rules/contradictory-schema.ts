import type { Json, JsonObject } from "../../base/json";
import { capitalize, quote } from "../../base/wording";
import { contradictionIn, TYPE_OF_KEYWORD } from "../../mcp/json-schema/contradictions";
import { dialectOf, KEYWORDS } from "../../mcp/json-schema/dialects";
import { describeType, refusalOf, typeOf, typesOf } from "../../mcp/json-schema/refusals";
import { nontrivialSchemasOf } from "../../mcp/json-schema/subschemas";
import type { Node } from "../../syntax/document/document";
import { append, isVacant, move, remove, rename, set } from "../../syntax/edit/operations";
import { type Fix, safeFix, unsafeFix, type Report, type Rule } from "../rule";

/** The keyword that bounds each type of value, after "min" or "max". */
const BOUND_ENDINGS: Record<string, string> = { string: "Length", array: "Items", number: "imum", integer: "imum" };

/** Ways to write what a value probably stands for: 10 for "10", "10" for 10, ["a"] for "a" and "asc" for "ASC". */
function respellings(value: Json, allowed: Json[] = []): Json[] {
  if (typeof value !== "string") return typeof value === "object" ? [] : [String(value), [value]];
  const lower = value.toLowerCase();
  return [
    ...(/^(-?(0|[1-9]\d{0,14})(\.\d+)?|true|false)$/.test(lower) ? [JSON.parse(lower) as Json] : []),
    ...allowed.filter((choice) => typeof choice === "string" && choice.toLowerCase() === lower),
    ...(value === "" || /[[,]/.test(value) ? [] : [[value]]),
  ];
}

function moveToItems(keyword: Node): Fix | false {
  const target = keyword.sibling("items").get(keyword.name);
  return (
    keyword.sibling("type").value === "array" &&
    isVacant(target) &&
    unsafeFix(`Move ${quote(keyword.name)} into "items"`, ...move(keyword, target))
  );
}

function impossibleSchema(node: Node, schema: JsonObject): Report | undefined {
  const found = contradictionIn(node, schema);
  if (!found) return undefined;
  const { at, fact, upper } = found;
  return {
    at,
    message: `${fact}, so no value is valid. Correct whichever is wrong.`,
    fixes: [upper && unsafeFix("Swap the bounds", set(at, upper.value ?? 0), set(upper, at.value ?? 0))],
  };
}

/** Reports the values of an `enum` or `const` that the rest of the schema refuses. */
function refusedChoices(node: Node, schema: JsonObject, root: Node): Report | undefined {
  const keyword = schema.const === undefined ? "enum" : "const";
  if (keyword === "enum" && !Array.isArray(schema.enum)) return undefined;
  const at = node.get(keyword);
  const choices = keyword === "const" ? [at] : at.items();
  // The older dialects forbid an empty enum, so `invalid-schema` reports it there.
  if (choices.length === 0 && KEYWORDS[dialectOf(root) ?? "2020-12"].get("enum") === "list") {
    const message = '"enum" is empty, so no value is valid. List the values, or leave it out.';
    return { at, message, fixes: [unsafeFix('Remove "enum"', remove(at))] };
  }

  const rest = { ...schema };
  delete rest[keyword];
  const reasonFor = ({ value = null }: Node): string | undefined => refusalOf(rest, value, root.value ?? {})?.reason;
  const refused = choices.filter(reasonFor);
  const [first] = refused;
  if (!first) return undefined;
  const fact = `${quote(keyword)} ${keyword === "enum" ? "holds" : "is"} ${quote(first.value)}, but ${reasonFor(first)}`;
  if (refused.length < choices.length) {
    const type = node.get("type");
    const mayBeNull = first.value === null && type.exists && !type.isList;
    return {
      at: first,
      message: `${fact}, so a model that picks it is refused. Correct whichever is wrong.`,
      fixes: [
        mayBeNull && unsafeFix("Allow null", set(type, [type.value ?? null, "null"])),
        unsafeFix(`Remove ${quote(first.value)}`, remove(first)),
      ],
    };
  }

  const types = new Set(choices.map(({ value = null }) => typeOf(value)));
  const type = types.size === 1 ? [...types][0] : undefined;
  const isMistyped = type !== undefined && typesOf(schema)?.includes(type) === false;
  const forItems = schema.type === "array" && !types.has("array");
  return {
    at,
    message: `${fact}, so no value is valid. ${forItems ? 'The choices for the elements belong in "items".' : "Correct whichever is wrong."}`,
    fixes: [
      forItems ? moveToItems(at) : isMistyped && unsafeFix(`Change the type to "${type}"`, set(node.get("type"), type)),
    ],
  };
}

function refusedDefault(node: Node, schema: JsonObject, root: Node): Report | undefined {
  const value = schema.default;
  const refusal = value === undefined ? undefined : refusalOf(schema, value, root.value ?? {});
  if (value === undefined || !refusal) return undefined;
  const at = node.get("default");
  const meant = respellings(value, refusal.allowed).find((other) => !refusalOf(schema, other, root.value ?? {}));
  return {
    at,
    // Generators write a null default to mean that there is none, and few models send it.
    severity: value === null ? "info" : "warning",
    message: `The default is ${quote(value)}, but ${refusal.reason}, so a call that spells it out is refused. Correct whichever is wrong.`,
    fixes: [
      meant !== undefined && safeFix(`Change to ${quote(meant)}`, set(at, meant)),
      unsafeFix('Remove "default"', remove(at)),
    ],
  };
}

function refusedNull(node: Node, schema: JsonObject): Report | undefined {
  const { type, enum: choices } = schema;
  if (!Array.isArray(type) || !type.includes("null") || !Array.isArray(choices) || choices.includes(null))
    return undefined;
  return {
    at: node.get("enum"),
    message:
      'The type allows null, but "enum" does not, so a model that sends null is refused. Correct whichever is wrong.',
    fixes: [unsafeFix('Add null to "enum"', ...append(node.get("enum"), [null]))],
  };
}

/** Whether a keyword would constrain nothing even on its own type, as an empty `properties` does. */
function isVacuous(value: Json | undefined): boolean {
  return value === null || value === false || (typeof value === "object" && Object.keys(value).length === 0);
}

function ignoredKeywords(node: Node, schema: JsonObject): Report[] {
  return Object.keys(schema).flatMap((keyword) => {
    const own = TYPE_OF_KEYWORD.get(keyword);
    if (own === undefined || own === schema.type || isVacuous(schema[keyword])) return [];
    // `required: true` is an older way to write it, which `invalid-schema` explains.
    if (schema[keyword] === true && keyword === "required") return [];
    if (typesOf(schema)?.includes(own === "number" ? "integer" : own) !== false) return [];
    const at = node.get(keyword);
    const ending = /^(min|max)/.test(keyword) ? BOUND_ENDINGS[node.get("type").string ?? ""] : undefined;
    const meant = ending && keyword.slice(0, 3) + ending;
    const isCount = Number.isInteger(at.value) && Number(at.value) >= 0;
    return {
      at,
      part: "key",
      message: `${capitalize(describeType(schema))}, but ${quote(keyword)} applies only to ${own}s, so it is ignored. Correct whichever is wrong.`,
      fixes: [
        !!meant && isCount && !node.has(meant) && unsafeFix(`Rename to ${quote(meant)}`, rename(at, meant)),
        node.at(["items", "type"]).value === own && moveToItems(at),
        unsafeFix(`Remove ${quote(keyword)}`, remove(at)),
      ],
    };
  });
}

export const contradictorySchema: Rule = {
  id: "contradictory-schema",
  severity: "warning",
  summary: "A schema is valid, but contradicts itself.",
  doc: `A model follows one half of such a schema, and the server's validator refuses the call because of the other half. Some
clients refuse the whole tool.

| Reported | For example |
|---|---|
| an \`enum\` or \`const\` that the rest of the schema refuses | numbers in the \`enum\` of a string; an \`enum\` on an array and not on its \`items\` |
| an empty \`enum\`, or one without the null that the type allows | |
| bounds that nothing meets | \`minimum\` above \`maximum\`; more \`required\` names than \`maxProperties\` |
| parts that exclude each other | an \`allOf\` of two objects that each forbid the other's properties |
| a keyword on the wrong type, where it is ignored | \`maxLength\` on an array; \`minimum\` on a string |
| a \`default\` that its own schema refuses | \`"10"\` for an integer; a value outside the \`enum\` |

Generators write \`default: null\` to mean that there is no default, so that is only an info. Only the author knows which half is
right, so the one fix that is applied unasked respells a default, as from \`"10"\` to \`10\`.`,
  example: {
    bad: `
name: list_builds
inputSchema:
  type: object
  properties:
    states: { type: array, items: { type: string }, enum: [queued, done] }`,
    good: `
name: list_builds
inputSchema:
  type: object
  properties:
    states: { type: array, items: { type: string, enum: [queued, done] } }`,
  },
  checks: {
    *tool(tool) {
      for (const subschemas of Object.values(nontrivialSchemasOf(tool))) {
        const root = subschemas[0]?.node;
        for (const { node } of subschemas) {
          const schema = node.object;
          if (!root || !schema) continue;
          // A schema that refuses everything refuses its default too, so only the first cause is reported.
          const report =
            impossibleSchema(node, schema) ??
            refusedChoices(node, schema, root) ??
            refusedNull(node, schema) ??
            refusedDefault(node, schema, root);
          if (report) yield report;
          yield* ignoredKeywords(node, schema);
        }
      }
    },
  },
};
