import { quote } from "../../base/wording";
import { FIDES_SCHEME, TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { digestOf, JCS } from "../../mcp/evidence/digest";
import { FIDES_RECORDS } from "../../mcp/evidence/evidence";
import type { Node } from "../../syntax/document/document";
import { isVacant, move } from "../../syntax/edit/operations";
import { type Fix, fix, type Rule } from "../rule";

function toTrustAnnotation(label: Node): Fix | undefined {
  const record = FIDES_RECORDS.find((candidate) =>
    Object.entries(candidate).every(([key, value]) => label.get(key).value === value),
  );
  const target = label.sibling(TRUST_ANNOTATIONS);
  if (!record || !isVacant(target)) return undefined;
  const sensitive = record.confidentiality === "private";
  const untrusted = record.integrity === "untrusted";
  const evidenceRef = { type: FIDES_SCHEME, digest: digestOf(record, JCS), canonicalization: JCS };
  return fix(
    "Rewrite as a trust annotation",
    { safe: sensitive && untrusted && label.keys.length === 2 },
    ...move(label, target, { sensitive, untrusted, evidenceRef }),
  );
}

export const obsoleteLabel: Rule = {
  id: "obsolete-label",
  severity: "warning",
  summary: "A label is in a form that the drafts have dropped.",
  doc: `\`io.modelcontextprotocol/ifc-fides\` was once a key of its own. FIDES is now a scheme, \`ifc.fides.v1\`, that a trust
annotation's \`evidenceRef\` selects.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/ifc-fides: { integrity: untrusted, confidentiality: private }`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations: { sensitive: true, untrusted: true }`,
  },
  checks: {
    *label({ form, node, intendedKey }) {
      if (form !== "obsolete-fides" || intendedKey) return;
      const message = `${quote(node.name)} is obsolete, so hosts ignore this label. Use a trust annotation whose evidenceRef has the type ${quote(FIDES_SCHEME)}.`;
      yield { at: node, part: "key", message, fixes: [toTrustAnnotation(node)] };
    },
  },
};
