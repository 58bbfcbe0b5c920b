import type { Json } from "../../base/json";
import { quote } from "../../base/wording";
import { isBefore, isSince, NAMES_AND_DIALECTS, STATELESS } from "../../knowledge/protocol";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { type Fix, fix, safeFix, type Report, type Rule } from "../rule";

/** Reports something that only revision 2026-07-28 and later allow. */
function tooNew(at: Node, revision: string | undefined, what: string, advice: string, remedy?: Fix | false): Report[] {
  if (isSince(revision, STATELESS)) return [];
  const harm = revision
    ? `revision ${revision} does not allow that, and its clients may refuse it`
    : `only revision ${STATELESS} allows that, and older clients may refuse it`;
  return [{ at, severity: revision ? "error" : "info", message: `${what}, but ${harm}. ${advice}`, fixes: [remedy] }];
}

function booleanProperties(schema: Node): Node[] {
  const properties = schema.get("properties");
  const isBoolean = (value: unknown): boolean => typeof value === "boolean";
  return Object.values(properties.object ?? {}).some(isBoolean)
    ? properties.members().filter(({ value }) => isBoolean(value))
    : [];
}

export const wrongRevision: Rule = {
  id: "wrong-revision",
  severity: "error",
  summary: "Something belongs to another revision of MCP than the file's.",
  doc: `The revision comes from the file, such as a recording's handshake, or else from \`protocol\` in the
[configuration](../configuration.md). If neither names a revision, something that only some revisions allow is an info.

| | Allowed |
|---|---|
| an \`outputSchema\` or \`structuredContent\` that is not an object; \`true\` or \`false\` as a top-level property's schema | from 2026-07-28 |
| \`icons\` (an info) | from 2025-11-25 |
| \`execution\` (an info) | in 2025-11-25 only |

From 2026-07-28, a response also needs \`resultType\`, and a tool list \`ttlMs\` and \`cacheScope\`; [missing-field](missing-field.md)
reports those.`,
  example: {
    config: "protocol: 2025-11-25",
    bad: `
name: list_ids
inputSchema: { type: object }
outputSchema: { type: array, items: { type: string } }`,
    good: `
name: list_ids
inputSchema: { type: object }
outputSchema: { type: object, properties: { ids: { type: array, items: { type: string } } } }`,
  },
  checks: {
    *tool({ node, inputSchema, outputSchema, traits: { revision } }) {
      const type = outputSchema.get("type");
      if (outputSchema.object && type.value !== "object") {
        const addType =
          !type.exists && fix('Add "type": "object"', { safe: outputSchema.has("properties") }, set(type, "object"));
        yield* tooNew(
          type.exists ? type : outputSchema,
          revision,
          "The root of this outputSchema is not an object",
          'Give it "type": "object", and wrap any other value in one.',
          addType,
        );
      }
      for (const property of [...booleanProperties(inputSchema), ...booleanProperties(outputSchema)]) {
        const same: Json = property.value ? {} : { not: {} };
        yield* tooNew(
          property,
          revision,
          `The schema of ${quote(property.name)} is ${quote(property.value)}`,
          `${quote(same)} means the same.`,
          safeFix(`Change to ${quote(same)}`, set(property, same)),
        );
      }
      const unknown = [
        isBefore(revision, NAMES_AND_DIALECTS) && "icons",
        (isBefore(revision, NAMES_AND_DIALECTS) || isSince(revision, STATELESS)) && "execution",
      ];
      for (const key of unknown.filter((name) => name !== false).filter((name) => node.has(name))) {
        yield {
          at: node.get(key),
          part: "key",
          severity: "info",
          message: `Revision ${revision} has no ${quote(key)}, so its clients ignore it.`,
        };
      }
    },
    result({ node, revision, dumped }) {
      const structured = node.get("structuredContent");
      return structured.exists && !structured.object && !(dumped && structured.value === null)
        ? tooNew(structured, revision, '"structuredContent" is not an object', "Wrap it in one.")
        : [];
    },
  },
};
