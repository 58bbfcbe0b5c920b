import { Node } from "../document/node";
import type { Rule } from "../lint/rule";

export const syntaxError: Rule = {
  id: "syntax-error",
  severity: "error",
  summary: "The file cannot be parsed.",
  doc: `What could be read is still checked, but the file is never fixed or simulated. A broken file is reported only if it
is evidently ours. Comments and trailing commas are accepted in JSON.`,
  example: {
    file: "tool.json",
    bad: `{ "name": "ping", "inputSchema": { "type": "object" } "title": "Ping" }`,
    good: `{ "name": "ping", "inputSchema": { "type": "object" }, "title": "Ping" }`,
  },
  checks: {
    *document({ document }) {
      for (const { start, end, message } of document.problems) {
        yield { at: new Node(document, 0, null), span: { start, end }, message: message.replace(/\.?$/, ".") };
      }
    },
  },
};
