import { quote } from "../../base/wording";
import { set } from "../../syntax/edit/operations";
import { safeFix, unsafeFix, type Rule } from "../rule";

/** ISO 4217 keeps the codes that start with X for metals, testing and "no currency", which the runtime's list leaves out. */
function isCurrency(code: string): boolean {
  return /^X[A-Z]{2}$/.test(code) || Intl.supportedValuesOf("currency").includes(code);
}

export const invalidCost: Rule = {
  id: "invalid-cost",
  severity: "warning",
  summary: "A `cost` cannot be added up.",
  doc: `A host budgets by \`max\` and converts by \`currency\`. The currency must be an ISO 4217 code, amounts need one, and the
typical cost cannot exceed \`max\`.`,
  example: {
    bad: `
name: translate
inputSchema: { type: object }
annotations:
  io.modelcontextprotocol/action-metadata:
    cost: { currency: USD, typical: 0.5, max: 0.1 }`,
    good: `
name: translate
inputSchema: { type: object }
annotations:
  io.modelcontextprotocol/action-metadata:
    cost: { currency: USD, typical: 0.1, max: 0.5 }`,
  },
  checks: {
    *label({ form, node }) {
      const cost = node.get("cost");
      if (form !== "action" || !cost.object) return;
      const { typical, max } = cost.object;
      const currency = cost.get("currency");
      if (currency.string !== undefined && !isCurrency(currency.string)) {
        const code = currency.string.trim().toUpperCase();
        const message = `${quote(currency.string)} is not an ISO 4217 code, so a host cannot convert the cost. Write ${isCurrency(code) ? quote(code) : 'one such as "USD"'}.`;
        yield {
          at: currency,
          message,
          fixes: [isCurrency(code) && safeFix(`Change to ${quote(code)}`, set(currency, code))],
        };
      }
      if (!currency.exists && (typical || max))
        yield {
          at: cost,
          message: 'This cost has no "currency", so its amounts mean nothing. Add an ISO 4217 code such as "USD".',
        };
      if (typeof typical === "number" && typeof max === "number" && typical > max) {
        const message = `The typical cost, ${typical}, is more than the most, ${max}, so a budget based on "max" would be overrun. Correct one of them.`;
        yield {
          at: cost.get("typical"),
          message,
          fixes: [unsafeFix(`Raise "max" to ${typical}`, set(cost.get("max"), typical))],
        };
      }
    },
  },
};
