import { misspellingOf, suggestionFor } from "../../base/spelling";
import { choices, didYouMean, quote } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { isSafeValue, knownWords, schemaAt, type SchemaName } from "../../syntax/validation/schema";
import { schemaNamed } from "../../syntax/validation/validate";
import { fix, type Report, type Rule } from "../rule";

/** The members whose vocabulary is open. */
const OPEN: Partial<Record<SchemaName, string[][]>> = {
  actionMetadata: [
    ["inputMetadata", "destination"],
    ["inputMetadata", "sensitivity"],
    ["returnMetadata", "source"],
    ["returnMetadata", "sensitivity"],
    ["outcome"],
  ],
  trustAnnotations: [["evidenceRef", "type"]],
  dataClass: [["class"]],
};

const digitsOf = (text: string): string => text.replace(/\D/g, "");

function* slipsIn(subject: Node, name: SchemaName): Iterable<Report> {
  for (const path of OPEN[name] ?? []) {
    const schema = schemaAt(schemaNamed(name), path) ?? {};
    const words = knownWords(schema);
    const member = subject.at(path);
    const isOutcome = member.name === "outcome";
    for (const { node, text } of member.strings().filter(({ text }) => !words.includes(text))) {
      const meant = (isOutcome ? suggestionFor : misspellingOf)(text, words);
      const otherVersion = meant !== undefined && digitsOf(text) !== "" && digitsOf(text) !== digitsOf(meant);
      if (otherVersion || (!meant && !isOutcome)) continue;
      yield {
        at: node,
        message: `${quote(text)} is not a known ${member.name}, so hosts ${isOutcome ? "cannot tell whether the call can be undone" : "do not recognise it"}. ${didYouMean(meant, `Use ${choices(words)}.`)}`,
        fixes: (meant ? [meant] : words).map((word) =>
          fix(`Change to ${quote(word)}`, { safe: meant !== undefined && isSafeValue(schema, word) }, set(node, word)),
        ),
      };
    }
  }
}

export const misspeltValue: Rule = {
  id: "misspelt-value",
  severity: "warning",
  summary: "A word from an open vocabulary is almost a known one.",
  doc: `The drafts allow any \`destination\`, \`source\`, \`sensitivity\`, data class and evidence \`type\`, so words of your own pass.
Only a near miss of a known word is reported. \`outcome\` has three values in every draft, and any other is reported.`,
  example: {
    bad: `
name: post
inputSchema: { type: object }
annotations:
  io.modelcontextprotocol/action-metadata:
    inputMetadata: { destination: extrenal }`,
    good: `
name: post
inputSchema: { type: object }
annotations:
  io.modelcontextprotocol/action-metadata:
    inputMetadata: { destination: external }`,
  },
  checks: {
    label: ({ form, node }) =>
      form === "action" ? slipsIn(node, "actionMetadata") : form === "trust" ? slipsIn(node, "trustAnnotations") : [],
    record: ({ node, schema }) => (schema ? slipsIn(node, schema) : []),
  },
};
