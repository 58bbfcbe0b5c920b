import { quote } from "../../base/wording";
import { refOf } from "../../formats/files/step";
import type { FlowPolicy } from "../../formats/flow/policy";
import type { Node } from "../../syntax/document/document";
import type { Report, Rule } from "../rule";

/** What the snippets in `schemas/` leave for the user to type over, and what belongs there. */
const PLACEHOLDERS = new Map([
  ["mcp://server/tool", "a tool"],
  ["agent://name", "an agent"],
  ["kind:name", "a resource"],
]);

function* leftoversIn(nodes: Iterable<Node>, policy?: FlowPolicy): Iterable<Report> {
  for (const at of nodes) {
    const wanted = PLACEHOLDERS.get(at.string ?? "");
    if (!wanted || policy?.target(at.string ?? "").definitions.length) continue;
    yield {
      at,
      message: `${quote(at.string)} is a snippet's placeholder, and stands for nothing. Name ${wanted} here.`,
    };
  }
}

export const leftoverPlaceholder: Rule = {
  id: "leftover-placeholder",
  severity: "warning",
  summary: "A snippet's placeholder was never filled in.",
  doc: `An entry for \`mcp://server/tool\` protects nothing, and a step that calls it is denied for the wrong reason. The rule covers that
placeholder, \`agent://name\` and \`kind:name\`, in a policy's entries, a session's calls and an agent manifest. A tool that really has
that name in a manifest passes.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - { match: mcp://server/tool, forbidden: true }`,
    good: `
labelwright: policy/v2
tools:
  - { match: mcp://github/delete_repository, forbidden: true }`,
  },
  checks: {
    *policy(policy) {
      for (const section of ["tools", "taint_policy"])
        yield* leftoversIn(policy.node.get(section).descendants(), policy);
    },
    session: ({ node, policy }) => leftoversIn(node.get("steps").items().map(refOf), policy),
    agent: ({ spec }) => leftoversIn(spec.descendants()),
  },
};
