import { suggestionFor } from "../../base/spelling";
import { choices, didYouMean, quote } from "../../base/wording";
import { isBefore, NAMES_AND_DIALECTS } from "../../knowledge/protocol";
import { dialectOf } from "../../mcp/json-schema/dialects";
import { type KeywordFault, keywordFaults, TYPES } from "../../mcp/json-schema/keyword-faults";
import { nontrivialSchemasOf } from "../../mcp/json-schema/subschemas";
import type { Node } from "../../syntax/document/document";
import { append, remove, rename, set } from "../../syntax/edit/operations";
import { sentences } from "../../syntax/validation/phrases";
import { type Fix, fix, safeFix, type Rule } from "../rule";

const FOREIGN_TYPES = new Map(
  Object.entries({
    str: "string",
    text: "string",
    int: "integer",
    long: "integer",
    float: "number",
    double: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    map: "object",
    none: "null",
  }),
);

interface Remedy {
  advice?: string;
  fix?: Fix | false;
}

function typeFor(node: Node): string | undefined {
  const written = node.value === null ? "null" : (node.string ?? "");
  return (
    FOREIGN_TYPES.get(written.toLowerCase()) ?? TYPES.find((type) => type === written) ?? suggestionFor(written, TYPES)
  );
}

/** Draft 3 and OpenAPI write `required: true` on the property itself. Later drafts list it in the parent. */
function requiredFlag(flag: Node): Remedy {
  const property = flag.parent;
  const list = property?.parent?.name === "properties" ? property.parent.sibling("required") : undefined;
  const advice = 'List required properties by name, in a "required" beside "properties".';
  if (!property || !list || (list.exists && !list.isList)) return { advice };
  const listed = flag.value === false || list.strings().some(({ text }) => text === property.name);
  return {
    advice,
    fix: safeFix(
      listed ? 'Remove "required"' : 'Move it to the "required" list',
      remove(flag),
      ...(listed ? [] : append(list, [property.name])),
    ),
  };
}

function exclusiveFlag(flag: Node): Remedy {
  const bound = flag.sibling(flag.name === "exclusiveMinimum" ? "minimum" : "maximum");
  const advice = "Since draft 6 it is the bound itself.";
  if (flag.value === false) return { advice, fix: safeFix(`Remove ${quote(flag.name)}`, remove(flag)) };
  return {
    advice,
    fix: typeof bound.value === "number" && safeFix(`Change to ${bound.value}`, set(flag, bound.value), remove(bound)),
  };
}

function remedyFor({ node, keyword, wanted, repeated }: KeywordFault): Remedy {
  const { name } = keyword;
  const { value } = node;
  const change = (to: NonNullable<typeof value>, safe = true): Fix =>
    fix(`Change to ${quote(to)}`, { safe }, set(node, to));
  if (repeated) return { fix: safeFix("Remove the repeat", remove(node)) };
  if (value === null && node === keyword && name !== "type")
    return { advice: "Give it a value, or leave it out.", fix: safeFix(`Remove ${quote(name)}`, remove(node)) };
  if (name === "type") {
    const type = typeFor(node);
    return {
      advice: didYouMean(type, `The types are ${choices(TYPES)}.`),
      fix: type !== undefined && change(type, value !== null || node !== keyword),
    };
  }
  if (name === "required" && typeof value === "boolean" && node === keyword) return requiredFlag(node);
  if (name.startsWith("exclusiveM") && typeof value === "boolean") return exclusiveFlag(node);
  if (name === "items" && node === keyword && node.items().length > 0) {
    const rest = node.sibling("additionalItems");
    const operations = [rename(node, "prefixItems"), ...(rest.exists ? [rename(rest, "items")] : [])];
    return {
      advice: 'A tuple is now written "prefixItems".',
      fix: !node.sibling("prefixItems").exists && safeFix('Rename to "prefixItems"', ...operations),
    };
  }
  if (wanted === "a schema" && name === "properties" && node.name === "required" && node.isList)
    return { advice: '"required" belongs beside "properties", not inside it.' };
  if (typeof value !== "string") return {};
  if (wanted === "a schema") return { fix: TYPES.includes(value) && change({ type: value }) };
  if (wanted.startsWith("a list") && !wanted.includes("schema")) return { fix: change([value]) };
  return { fix: wanted.includes("number") && /^[1-9]\d*$/.test(value) && change(Number(value)) };
}

export const invalidSchema: Rule = {
  id: "invalid-schema",
  severity: "error",
  summary: "An `inputSchema` or `outputSchema` is not valid in its own dialect.",
  doc: `MCP requires a valid schema. The dialect is the one that \`$schema\` names, from draft 4 to 2020-12, and otherwise 2020-12. Before
revision 2025-11-25 there was no default, so there draft 7 is accepted too; where no revision is named, what only draft 7
allows is a warning. Unknown keywords and unknown dialects pass.`,
  example: {
    bad: `
name: read
inputSchema:
  type: object
  properties:
    id: { type: int, required: true }`,
    good: `
name: read
inputSchema:
  type: object
  properties:
    id: { type: integer }
  required: [id]`,
  },
  checks: {
    *tool(tool) {
      for (const subschemas of Object.values(nontrivialSchemasOf(tool))) {
        const root = subschemas[0]?.node;
        const dialect = root && dialectOf(root);
        if (!root || !dialect) continue;
        const faults = keywordFaults(subschemas, dialect);
        const { revision } = tool.traits;
        const inDraft7 = new Set(
          (faults.length > 0 && !root.has("$schema") ? keywordFaults(subschemas, "draft-07") : faults).map(
            ({ node }) => node.id,
          ),
        );
        for (const fault of faults) {
          const onlyNewer = !inDraft7.has(fault.node.id);
          if (onlyNewer && isBefore(revision, NAMES_AND_DIALECTS)) continue;
          const { node, keyword, wanted, repeated } = fault;
          // The check of the tool's format already reports an `inputSchema` whose type is not "object".
          if (root.name === "inputSchema" && keyword.parent === root && keyword.name === "type") continue;
          const { advice, fix: remedy } = remedyFor(fault);
          const subject =
            typeof node.key === "string"
              ? `${quote(node.name)} is ${quote(node.value)}`
              : `${quote(keyword.name)} holds ${quote(node.value)}`;
          const complaint = repeated
            ? `${subject} twice, which JSON Schema ${dialect} forbids`
            : `${subject}, but in JSON Schema ${dialect} it must be ${wanted}`;
          yield {
            at: node,
            severity: onlyNewer && revision === undefined ? "warning" : "error",
            message: sentences(`${complaint}, so clients may refuse the tool.`, advice),
            fixes: [remedy],
          };
        }
      }
    },
  },
};
