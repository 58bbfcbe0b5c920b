import { quote } from "../../base/wording";
import { FIDES_SCHEME } from "../../knowledge/namespaces";
import { digestOf, OTHER_ALGORITHM, WELL_FORMED_DIGEST } from "../../mcp/evidence/digest";
import { digestFixes, intendedCanonicalization } from "../../mcp/evidence/recompute";
import { lineOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

const HARM = "A host treats the result as private and untrusted.";

function whereIs(record: Node, envelope: Node): string {
  return record.document === envelope.document ? `on line ${lineOf(record)}` : `in ${record.document.name}`;
}

export const digestMismatch: Rule = {
  id: "digest-mismatch",
  severity: "error",
  summary: "A digest is not that of its record.",
  doc: `The record is looked for in this order: a session's \`records\`, the workspace file that \`ref\` names (\`#/a/b\` selects a
part of it), a \`record\` member of an enclosing object, and for \`ifc.fides.v1\` the four records that exist. The digest is
computed under both JCS and CBOR, so the message can say when only the \`canonicalization\` is wrong. Any other hash or
canonicalization cannot be verified, which is an info.

Replacing a digest is never a safe fix: it may be the record that was changed.`,
  example: {
    bad: `
record: { steps: 3 }
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef:
      type: sequence
      canonicalization: jcs/rfc8785
      digest: sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a`,
    good: `
record: {}
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef:
      type: sequence
      canonicalization: jcs/rfc8785
      digest: sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a`,
  },
  checks: {
    *evidence(evidence) {
      const { node, verdict, match, record, unfaithful } = evidence;
      const digest = node.get("digest");
      const name = node.get("canonicalization");
      const canonicalization = intendedCanonicalization(evidence);
      const computable = canonicalization !== undefined || !name.exists;
      if (verdict !== "differs" || unfaithful.length > 0) return;
      const foreign = OTHER_ALGORITHM.test(digest.string ?? "")
        ? digest
        : !computable && name.string !== undefined
          ? name
          : undefined;
      if (foreign) {
        const message = `Labelwright knows only SHA-256 under JCS or CBOR, so it cannot verify this, and a simulation counts the result as private and untrusted.`;
        yield { at: foreign, severity: "info", message };
      }
      if (!computable || !WELL_FORMED_DIGEST.test(digest.string ?? "")) return;
      if (match) {
        const message = `The digest was made under ${quote(match.canonicalization)}, not ${quote(name.value)}, so it does not verify. ${HARM} Correct the name.`;
        yield {
          at: name,
          message,
          fixes: [unsafeFix(`Change to ${quote(match.canonicalization)}`, set(name, match.canonicalization))],
        };
      } else if (record) {
        const actual = canonicalization
          ? `, which is ${digestOf(record.value ?? null, canonicalization)}`
          : " under either canonicalization";
        yield {
          at: digest,
          message: `This is not the digest of the record ${whereIs(record, node)}${actual}. ${HARM} Restore the record, or recompute the digest.`,
          fixes: digestFixes(evidence),
        };
      } else {
        yield {
          at: digest,
          message: `This is not the digest of any of the four ${FIDES_SCHEME} records. ${HARM} Hash an object with only "integrity" and "confidentiality".`,
          fixes: digestFixes(evidence),
        };
      }
    },
  },
};
