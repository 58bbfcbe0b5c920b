import { quote } from "../../base/wording";
import { errorIn, type Pattern, patternsIn } from "../../mcp/json-schema/patterns";
import { allSchemasOf } from "../../mcp/json-schema/subschemas";
import { set } from "../../syntax/edit/operations";
import { safeFix, type Report, type Rule } from "../rule";

function judge({ at, part, text: pattern }: Pattern): Report[] {
  const strict = errorIn(pattern, "u");
  if (strict === undefined) return [];
  const lenient = errorIn(pattern, "");
  if (lenient === undefined) {
    return [
      {
        at,
        part,
        severity: "info",
        message: `${quote(pattern)} does not compile in Unicode mode (${strict}), which some validators use. Escape only the characters that need it.`,
      },
    ];
  }
  const translated = pattern.replaceAll("(?P<", "(?<");
  const message = `${quote(pattern)} is not an ECMAScript regular expression (${lenient}), so a client that compiles this schema fails. Correct it, or rewrite what only Python or Go understands.`;
  return [
    {
      at,
      part,
      message,
      fixes: [
        part === "value" &&
          errorIn(translated, "u") === undefined &&
          safeFix("Write named groups as (?<name>…)", set(at, translated)),
      ],
    },
  ];
}

export const invalidPattern: Rule = {
  id: "invalid-pattern",
  severity: "error",
  summary: "A `pattern` is not a regular expression.",
  doc: `JSON Schema uses ECMAScript's syntax, so Python's \`(?P<name>…)\` and a leading \`(?i)\` fail in clients. A pattern that fails
only in Unicode mode, as \`\\_\` does, is an info. Keys of \`patternProperties\` are checked too. Patterns are compiled, never run.`,
  example: {
    bad: `
name: read
inputSchema: { type: object, properties: { id: { type: string, pattern: "^[a-z+$" } } }`,
    good: `
name: read
inputSchema: { type: object, properties: { id: { type: string, pattern: "^[a-z]+$" } } }`,
  },
  checks: {
    tool: (tool) => patternsIn(allSchemasOf(tool)).flatMap(judge),
  },
};
