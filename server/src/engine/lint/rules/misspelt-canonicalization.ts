import { quote } from "../../base/wording";
import { intendedCanonicalization } from "../../mcp/evidence/recompute";
import { set } from "../../syntax/edit/operations";
import { safeFix, type Rule } from "../rule";

export const misspeltCanonicalization: Rule = {
  id: "misspelt-canonicalization",
  severity: "warning",
  summary: "A canonicalization is almost `jcs/rfc8785` or `cbor/rfc8949`.",
  doc: `Elsewhere JCS is written \`JCS\` or \`jcs-rfc8785\`, but a host knows only the draft's names and cannot verify a digest under
any other. Names that resemble neither are allowed, since the draft leaves room for more.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef:
      type: sequence
      canonicalization: JCS
      digest: sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef:
      type: sequence
      canonicalization: jcs/rfc8785
      digest: sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a`,
  },
  checks: {
    *evidence(evidence) {
      const at = evidence.node.get("canonicalization");
      const spelt = evidence.named ? undefined : intendedCanonicalization(evidence);
      if (!spelt) return;
      const meant = evidence.match?.canonicalization ?? spelt;
      const advice = meant === spelt ? `Did you mean ${quote(meant)}?` : `The digest was made under ${quote(meant)}.`;
      yield {
        at,
        message: `No host knows the canonicalization ${quote(at.value)}, so the digest cannot be verified. ${advice}`,
        fixes: [safeFix(`Change to ${quote(meant)}`, set(at, meant))],
      };
    },
  },
};
