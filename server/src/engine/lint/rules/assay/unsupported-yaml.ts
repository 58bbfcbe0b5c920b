import { quote } from "../../../base/wording";
import { type Fix, unsafeFix, type Rule } from "../../rule";

export const unsupportedYaml: Rule = {
  id: "unsupported-yaml",
  severity: "error",
  summary: "Assay refuses text that other readers accept.",
  doc: `Assay reads every policy, JSON too, with one strict YAML parser. It does not load a file with several documents, a key that is
not a string, \`1.0\` for a whole number, an integer past 64 bits, a custom tag in a schema, a \`//\` comment, a control character, an escaped
surrogate, or a byte-order mark before the first of several keys.`,
  example: {
    bad: `
version: "2.0"
limits: { max_tool_calls_total: 100.0 }`,
    good: `
version: "2.0"
limits: { max_tool_calls_total: 100 }`,
  },
  checks: {
    assay: ({ refusals }) =>
      refusals.map(({ kind, at, span, why, wayOut }) => {
        const written = at.document.text.slice(span.start, span.end);
        const rewrite = (text: string): Fix => ({ ...unsafeFix(`Write ${text}`), edits: [{ ...span, text }] });
        return {
          at,
          span,
          message: `${why}, so Assay does not load the policy. ${wayOut}`,
          fixes: [
            kind === "fraction" && Number.isSafeInteger(at.value) && rewrite(quote(at.value)),
            kind === "key" && /^[\w.+-]+$/.test(written) && rewrite(`"${written}"`),
          ],
        };
      }),
  },
};
