import { quote } from "../../base/wording";
import { violationsOf } from "../../mcp/json-schema/conformance";
import { remove } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

const MOST_VIOLATIONS = 5;

export const nonconformingResult: Rule = {
  id: "nonconforming-result",
  severity: "error",
  summary: "A result does not fit its tool's `outputSchema`.",
  doc: `A tool with an \`outputSchema\` must return \`structuredContent\` that conforms, and clients that validate refuse the call
otherwise. An error result needs none. If it has some that does not conform, that is a warning: the client's complaint then hides
the real error.

The tool is known in a recording that lists it, and in a session, whose results may leave \`structuredContent\` out.`,
  example: {
    file: "traffic.jsonl",
    bad: `
{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "count", "inputSchema": {"type": "object"}, "outputSchema": {"type": "object"}}]}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "count"}}
{"jsonrpc": "2.0", "id": 2, "result": {"content": [{"type": "text", "text": "3"}]}}`,
    good: `
{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "count", "inputSchema": {"type": "object"}, "outputSchema": {"type": "object"}}]}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "count"}}
{"jsonrpc": "2.0", "id": 2, "result": {"content": [{"type": "text", "text": "3"}], "structuredContent": {"count": 3}}}`,
  },
  checks: {
    *result({ node, call, fragment, dumped }, definitions) {
      const schemas = definitions.flatMap(({ outputSchema }) => (outputSchema.object ? [outputSchema.object] : []));
      if (!call || schemas.length === 0 || schemas.length < definitions.length) return;
      const structured = node.get("structuredContent");
      const failed = node.get("isError").value === true;
      if (!structured.exists || (dumped && structured.value === null)) {
        if (!failed && !fragment)
          yield {
            at: node,
            message: `${call.tool} has an outputSchema, but this result has no "structuredContent", so a client that validates refuses it. Return the data there too.`,
          };
        return;
      }
      const [violations = []] = schemas
        .map((schema) => violationsOf(structured, schema))
        .sort((a, b) => a.length - b.length);
      if (failed && violations.length > 0) {
        const message = `This error's "structuredContent" does not fit the outputSchema of ${call.tool}, so a client may report that instead of the error. Leave it out of errors.`;
        yield {
          at: structured,
          severity: "warning",
          message,
          fixes: [unsafeFix('Remove "structuredContent"', remove(structured))],
        };
        return;
      }
      for (const { node: at, what } of violations.slice(0, MOST_VIOLATIONS)) {
        const name = quote(at.path.slice(structured.path.length).join("/") || structured.name);
        yield {
          at: at.exists ? at : (at.parent ?? at),
          message: `${name} ${what}, by the outputSchema of ${call.tool}. A client that validates refuses this result; correct it or the schema.`,
        };
      }
    },
  },
};
