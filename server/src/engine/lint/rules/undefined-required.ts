import { groupBy, memoize } from "../../base/collections";
import { isObject } from "../../base/json";
import { suggestionFor } from "../../base/spelling";
import { didYouMean, quote } from "../../base/wording";
import { allSchemasOf, type Subschema } from "../../mcp/json-schema/subschemas";
import type { Node } from "../../syntax/document/document";
import { remove, set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

/** Keywords whose schemas describe the same object as the schema that has them. */
const SAME_OBJECT = new Set<string | undefined>([
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
  "dependentSchemas",
  "dependencies",
]);

function describedObject(subschema: Subschema): Subschema {
  return subschema.outer && SAME_OBJECT.has(subschema.keyword) ? describedObject(subschema.outer) : subschema;
}

/** A branch can narrow a property that the schema around it defines. */
function isWithinBranch({ keyword, outer }: Subschema): boolean {
  return outer !== undefined && (SAME_OBJECT.has(keyword) || isWithinBranch(outer));
}

function definesMore(subschema: Subschema): boolean {
  const { node, keyword } = subschema;
  const narrows = keyword === "properties" && !node.has("properties") && isWithinBranch(subschema);
  const isMixin = (keyword === "$defs" || keyword === "definitions") && !node.has("properties");
  return isMixin || narrows || node.has("$ref");
}

/** A quick test that nearly every schema passes, which spares working out which schemas describe the same object. */
function definesAllItRequires({ node }: Subschema): boolean {
  const { required, properties } = node.object ?? {};
  return (
    !Array.isArray(required) ||
    required.every((name) => typeof name === "string" && isObject(properties) && Object.hasOwn(properties, name))
  );
}

export const undefinedRequired: Rule = {
  id: "undefined-required",
  severity: "warning",
  summary: "`required` names a property that is not defined.",
  doc: `That is legal, but the model is never told what to send, and with \`additionalProperties: false\` no call can be valid.
Properties from the other branches of the same object count. A schema that may get more from a \`$ref\` is not judged, and in one that
allows others through \`patternProperties\` or \`additionalProperties\`, only a near miss is reported.`,
  example: {
    bad: `
name: read
inputSchema: { type: object, properties: { id: { type: string } }, required: [ID] }`,
    good: `
name: read
inputSchema: { type: object, properties: { id: { type: string } }, required: [id] }`,
  },
  checks: {
    *tool(tool) {
      const schemas = allSchemasOf(tool);
      if (schemas.every(definesAllItRequires)) return;
      for (const parts of groupBy(schemas, describedObject).values()) {
        const required = parts.flatMap(({ node, keyword }) =>
          node.get("required").isList && keyword !== "not" ? node.get("required").strings() : [],
        );
        if (required.length === 0 || parts.some(definesMore)) continue;
        const isOpen = parts.some(
          ({ node }) => node.has("patternProperties") || (node.get("additionalProperties").value ?? false) !== false,
        );
        const defined = new Set(parts.flatMap(({ node }) => node.get("properties").keys));
        const spareBeside = memoize((list: Node) => {
          const listed = new Set(list.strings().map(({ text }) => text));
          return [...defined].filter((name) => !listed.has(name));
        });
        for (const { node, text } of required.filter(({ text }) => !defined.has(text))) {
          const meant = suggestionFor(text, spareBeside(node.parent ?? node));
          if (isOpen && meant === undefined) continue;
          yield {
            at: node,
            message: `${quote(text)} is required, but "properties" does not define it, so the model is not told what to send. ${didYouMean(meant, "Define it, or take it off the list.")}`,
            fixes: [
              meant === undefined
                ? unsafeFix(`Remove ${quote(text)}`, remove(node))
                : unsafeFix(`Change to ${quote(meant)}`, set(node, meant)),
            ],
          };
        }
      }
    },
  },
};
