import type { Rule } from "../lint/rule";
import { intendedKey } from "../shape/intent";
import { renameTo } from "../shape/phrases";
import { quote } from "../wording";

export const misspeltKey: Rule = {
  id: "misspelt-key",
  severity: "warning",
  summary: "A key is almost, but not quite, a known one.",
  doc: `MCP allows unknown keys, so nothing complains about \`readonlyHint\` or \`untrustd\`: the hint or label is just lost. Keys
that resemble no known one are left alone.

Renaming makes the value count. The fix is safe only if that tightens things, as \`untrusted: true\` does and
\`readOnlyHint: true\` does not.`,
  example: {
    bad: `
name: list_notes
inputSchema: { type: object }
annotations: { readonlyHint: true }`,
    good: `
name: list_notes
inputSchema: { type: object }
annotations: { readOnlyHint: true }`,
  },
  checks: {
    *shape({ kind, node, owner, pinned }) {
      const meant = kind === "unknown" && owner["x-unknown"] ? intendedKey(node.name, owner) : undefined;
      if (meant === undefined) return;
      // Beside the real key, a similar one is somebody's own: `icon` beside `icons`, or `sha256` beside `digest`.
      const beside = node.sibling(meant).exists;
      if (beside && owner["x-unknown"] !== "warn" && node.name.toLowerCase() !== meant.toLowerCase()) return;
      const advice = beside ? `${quote(meant)} is the one that counts; remove this.` : `Did you mean ${quote(meant)}?`;
      yield {
        at: node,
        part: "key",
        message: `${quote(node.name)} is not a known key, so hosts ignore it. ${advice}`,
        fixes: [renameTo(node, meant, owner, pinned)],
      };
    },
  },
};
