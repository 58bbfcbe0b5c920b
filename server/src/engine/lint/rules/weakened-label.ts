import { quote } from "../../base/wording";
import { blocksOf, metaOf } from "../../mcp/definitions/results";
import { statementsOf } from "../../mcp/definitions/statements";
import { wholeResultClaims } from "../../mcp/evidence/result-claims";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { safeFix, type Rule } from "../rule";

const stated = ({ name, value }: Node): string => `${quote(name)}: ${quote(value)}`;

export const weakenedLabel: Rule = {
  id: "weakened-label",
  severity: "error",
  summary: "A content block claims less than its result does.",
  doc: `A block may add to its result's label and must not weaken it. A host that follows the draft ignores the block's claim;
any other host may treat the block as public or trusted. If only some blocks are sensitive, label those, and make no claim on the result.

A trust annotation and an \`ifc\` label that disagree in one \`_meta\` are a warning.`,
  example: {
    bad: `
content:
  - type: text
    text: Summary
    _meta: { io.modelcontextprotocol/trust-annotations: { sensitive: false } }
_meta: { io.modelcontextprotocol/trust-annotations: { sensitive: true } }`,
    good: `
content:
  - { type: text, text: Summary }
_meta: { io.modelcontextprotocol/trust-annotations: { sensitive: true } }`,
  },
  checks: {
    *result({ node: result }, _, { files }) {
      for (const statements of [result, ...blocksOf(result)].map((holder) => statementsOf(metaOf(holder)))) {
        for (const { node, axis, strictValue } of statements.filter(({ strict }) => !strict)) {
          const rival = statements.find((other) => other.axis === axis && other.strict);
          if (!rival) continue;
          const message = `This says ${stated(node)}, but the label beside it says ${stated(rival.node)}. A host that reads only this one lets the data through; make them agree.`;
          yield {
            at: node,
            severity: "warning",
            message,
            fixes: [safeFix(`Change to ${quote(strictValue)}`, set(node, strictValue))],
          };
        }
      }
      const claims = wholeResultClaims(result, files).filter(({ flaw }) => !flaw);
      for (const { node, axis, strict, strictValue } of blocksOf(result).flatMap((block) =>
        statementsOf(metaOf(block)),
      )) {
        if (strict || !claims.some((claim) => claim[axis])) continue;
        yield {
          at: node,
          message: `This block says ${stated(node)}, but its result is labelled ${axis}. A block must not weaken its result's label; change it to ${quote(strictValue)} or remove it.`,
          fixes: [safeFix(`Change to ${quote(strictValue)}`, set(node, strictValue))],
        };
      }
    },
  },
};
