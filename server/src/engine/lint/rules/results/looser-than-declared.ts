import { asList } from "../../../base/json";
import { quote } from "../../../base/wording";
import { declaredAlwaysStrict } from "../../../mcp/definitions/declared";
import type { Axis } from "../../../monitor/claims";
import { NEVER } from "../../../source/program/conditions";
import { AXES, claimsIn, LAX_WORDS, whenAllGoesWell } from "../../../source/results/summary";
import type { Node } from "../../../syntax/document/document";
import { blameLabel, type Handler, handlersIn, reportOn } from "../../results/in-source";
import type { Report, Rule } from "../../rule";
import { laxClaimOf, reportOnClaim } from "../../results/recorded";

const LAX_DECLARATION = { private: "public", untrusted: "first-party" };

function complaint(declared: Node, axis: Axis): string {
  const both = quote([LAX_DECLARATION[axis], ...asList(declared.value)]);
  return `returnMetadata gives its ${declared.name} as ${quote(declared.value)}. A host goes by the result's label. Label it ${axis}, or declare ${both} if results vary.`;
}

function inSource(handler: Handler, axis: Axis): Report[] {
  const { name, of, ways } = handler;
  const declared = of && declaredAlwaysStrict(of.tool, axis);
  const way = declared && ways.find((candidate) => candidate[axis].lax !== NEVER);
  if (!declared || !way) return [];
  const isAlways = whenAllGoesWell(claimsIn(ways, axis).strict) === NEVER;
  const message = `${name} ${isAlways ? "labels" : "can label"} its result ${LAX_WORDS[axis]}, but its ${complaint(declared, axis)}`;
  const blame = blameLabel({ way, site: way[axis].sites[0]?.site }, axis);
  return [{ ...reportOn(handler, blame, message), severity: isAlways ? "warning" : "info" }];
}

export const looserThanDeclared: Rule = {
  id: "looser-than-declared",
  severity: "warning",
  summary: "A result's label is looser than its tool's returnMetadata.",
  doc: `A reviewer reads the tool's \`returnMetadata\`, and a host goes by each result's own label. If the first says confidential and the second public,
data leaves that the review took to be held back. A tool whose results vary can list both values.

In source code, a label that is always looser is a warning. One that is looser only for some results, such as those of a public repository, is an info.`,
  example: {
    file: "calls.jsonl",
    bad: `
{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "get_salary", "inputSchema": {"type": "object"}, "_meta": {"io.modelcontextprotocol/action-metadata": {"returnMetadata": {"sensitivity": "confidential"}}}}]}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "get_salary"}}
{"jsonrpc": "2.0", "id": 2, "result": {"content": [], "_meta": {"io.modelcontextprotocol/trust-annotations": {"sensitive": false}}}}`,
    good: `
{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "get_salary", "inputSchema": {"type": "object"}, "_meta": {"io.modelcontextprotocol/action-metadata": {"returnMetadata": {"sensitivity": "confidential"}}}}]}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "get_salary"}}
{"jsonrpc": "2.0", "id": 2, "result": {"content": [], "_meta": {"io.modelcontextprotocol/trust-annotations": {"sensitive": true}}}}`,
  },
  checks: {
    document: (contents) => handlersIn(contents).flatMap((handler) => AXES.flatMap((axis) => inSource(handler, axis))),

    *result(result, definitions, { files }) {
      // A session's result is an example, which may be wrong on purpose.
      if (result.fragment) return;
      for (const axis of AXES) {
        const [declared, ...others] = definitions.map((tool) => declaredAlwaysStrict(tool, axis));
        const claim = declared && others.every(Boolean) && laxClaimOf(result, axis, files);
        if (claim)
          yield reportOnClaim(
            claim,
            axis,
            `This result is labelled ${LAX_WORDS[axis]}, but its tool's ${complaint(declared, axis)}`,
          );
      }
    },
  },
};
