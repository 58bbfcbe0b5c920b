import { quote } from "../../base/wording";
import { onlyTightens } from "../../mcp/definitions/tightening";
import { rename } from "../../syntax/edit/operations";
import { fix, type Rule } from "../rule";

export const misspeltNamespace: Rule = {
  id: "misspelt-namespace",
  severity: "warning",
  summary: "A label's key is almost, but not quite, the official one.",
  doc: `Hosts look a label up by its exact key, so the whole label is lost. A key under another vendor's prefix is that
vendor's, and is left alone. The fix is safe if the label can only make hosts stricter.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/trust-annotation: { sensitive: true }`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: true }`,
  },
  checks: {
    *label(label) {
      const { node, intendedKey } = label;
      if (intendedKey === undefined) return;
      yield {
        at: node,
        part: "key",
        message: `No host looks for ${quote(node.name)}, so this label is lost. Did you mean ${quote(intendedKey)}?`,
        fixes: [
          !node.sibling(intendedKey).exists &&
            fix(`Rename to ${quote(intendedKey)}`, { safe: onlyTightens(label) }, rename(node, intendedKey)),
        ],
      };
    },
  },
};
