import { bareSpelling, misspellingOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import { isStrayProperty, KNOWN_KEYWORDS } from "../../mcp/json-schema/dialects";
import { nontrivialSchemasOf, type Subschema, subschemasOf } from "../../mcp/json-schema/subschemas";
import { rename } from "../../syntax/edit/operations";
import { intendedKey } from "../../syntax/validation/intent";
import { ignoredBy, renameTo } from "../../syntax/validation/phrases";
import { memberSchema } from "../../syntax/validation/schema";
import { unsafeFix, type Report, type Rule } from "../rule";

function* inSchemas(subschemas: Subschema[]): Iterable<Report> {
  for (const { node: schema } of subschemas) {
    for (const key of schema.keys.filter((name) => !KNOWN_KEYWORDS.has(name) && !name.startsWith("x-"))) {
      const at = schema.get(key);
      const meant = misspellingOf(key, KNOWN_KEYWORDS);
      if (!meant || schema.has(meant) || meant.startsWith("$") || isStrayProperty(at)) continue;
      yield {
        at,
        part: "key",
        message: `${quote(key)} is not a JSON Schema keyword, so it constrains nothing. Did you mean ${quote(meant)}?`,
        fixes: [unsafeFix(`Rename to ${quote(meant)}`, rename(at, meant))],
      };
    }
  }
}

export const misspeltKey: Rule = {
  id: "misspelt-key",
  severity: "warning",
  summary: "A key is almost, but not quite, a known one.",
  doc: `MCP allows unknown keys, so nothing complains about \`readonlyHint\` or \`untrustd\`: the hint or label is just lost. The same goes for \`requried\` in a schema. Keys
that resemble no known one are left alone.

Renaming makes the value count. The fix is safe only if that tightens things, as \`untrusted: true\` does and
\`readOnlyHint: true\` does not.`,
  example: {
    bad: `
name: list_notes
inputSchema: { type: object }
annotations: { readonlyHint: true }`,
    good: `
name: list_notes
inputSchema: { type: object }
annotations: { readOnlyHint: true }`,
  },
  checks: {
    tool: (tool) => inSchemas(Object.values(nontrivialSchemasOf(tool)).flat()),
    assay: ({ node }) =>
      inSchemas(
        node
          .get("schemas")
          .members()
          .flatMap((schema) => (schema.name === "$defs" ? schema.members() : [schema]))
          .flatMap(subschemasOf),
      ),
    *formatProblem(problem) {
      const { kind, node, owner, pinned } = problem;
      const meant = kind === "unknown" && owner["x-unknown"] ? intendedKey(node.name, owner) : undefined;
      if (meant === undefined) return;
      // If the real key is present too, a similar key is deliberate: `icon` beside `icons`, `sha256` beside `digest`.
      const beside = node.sibling(meant).exists;
      if (beside && owner["x-unknown"] !== "warn" && node.name.toLowerCase() !== meant.toLowerCase()) return;
      // `icon: "🔍"` is not a misspelt `icons`, which would be a list.
      const { type } = memberSchema(owner, meant) ?? {};
      if (
        (typeof node.value === "object") !== (type === "object" || type === "array") &&
        typeof type === "string" &&
        bareSpelling(node.name) !== bareSpelling(meant) &&
        owner["x-unknown"] !== "warn"
      )
        return;
      const advice = beside
        ? `${quote(meant)} is the one that counts; move what is needed there, and remove this.`
        : `Did you mean ${quote(meant)}?`;
      yield {
        at: node,
        part: "key",
        message: `${quote(node.name)} is not a known key, so ${ignoredBy(problem)}. ${advice}`,
        fixes: [renameTo(node, meant, owner, pinned)],
      };
    },
  },
};
