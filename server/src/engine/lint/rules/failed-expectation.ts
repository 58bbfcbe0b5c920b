import { expectationFor } from "../../analysis/simulation/expectation";
import { explainDecision } from "../../monitor/explain";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const failedExpectation: Rule = {
  id: "failed-expectation",
  severity: "error",
  summary: "A step's `expect` does not hold.",
  doc: `Sessions are tests of a policy. An \`expect\` names a decision, reasons, or both, and all must hold. Reasons alone also
assert \`deny\`, except that \`REVIEW_REQUIRED\` and \`TAINTED_NEEDS_APPROVAL\`, with no other reason, assert \`ask\`.`,
  example: {
    bad: `
labelwright: session/v1
policy: {}
steps:
  - call: mcp://web/fetch
  - { call: mcp://shell/run, expect: allow }`,
    good: `
labelwright: session/v1
policy: {}
steps:
  - call: mcp://web/fetch
  - { call: mcp://shell/run, expect: TAINTED_INTO_PRIVILEGED }`,
  },
  checks: {
    *session(_, trace) {
      for (const call of trace?.calls ?? []) {
        const { expectation, verdict } = call;
        if (!expectation || expectation.holds) continue;
        yield {
          at: expectation.node,
          message: `Expected ${expectation.wanted}, but the decision is ${expectation.got}. ${explainDecision(call)}`,
          fixes: [unsafeFix(`Expect ${expectation.got}`, set(expectation.node, expectationFor(verdict)))],
        };
      }
    },
  },
};
