import { Node } from "../../syntax/document/document";
import type { Rule } from "../rule";

const CODE_FENCE = /^\s*(```|~~~).*/;

export const syntaxError: Rule = {
  id: "syntax-error",
  severity: "error",
  summary: "The file cannot be parsed.",
  doc: `What could be read is still checked, but the file is never fixed or simulated. A broken file is reported only if it
is clearly in a format that Labelwright reads, or is named \`*.tools.*\`, \`*.policy.*\` or \`*.session.*\`. Comments and trailing commas are accepted in JSON.`,
  example: {
    file: "tool.json",
    bad: `{ "name": "ping", "inputSchema": { "type": "object" } "title": "Ping" }`,
    good: `{ "name": "ping", "inputSchema": { "type": "object" }, "title": "Ping" }`,
  },
  checks: {
    *document({ document }) {
      const at = new Node(document, 0, null);
      const fence = document.problems.length > 0 && CODE_FENCE.exec(document.text);
      if (fence) {
        const span = { start: fence[0].length - fence[0].trimStart().length, end: fence[0].length };
        yield {
          at,
          span,
          message: "The text is inside a Markdown code fence. Remove this line and the closing one.",
        };
        return;
      }
      for (const { start, end, message } of document.problems) {
        yield { at, span: { start, end }, message: message.replace(/\.?$/, ".") };
      }
    },
  },
};
