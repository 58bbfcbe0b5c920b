import { quote } from "../../base/wording";
import { malformedHashes } from "../../formats/assay/refusals";
import { OTHER_ALGORITHM, WELL_FORMED_DIGEST } from "../../mcp/evidence/digest";
import { digestFixes } from "../../mcp/evidence/recompute";
import { replaceWithFides } from "../../mcp/evidence/remake";
import { remove, set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

const HEX = /^\s*(?:sha-?256[:-]\s*)?([0-9a-f]{64})\s*$/i;
const PLACEHOLDER = /^sha256:0{64}$/;

export const malformedDigest: Rule = {
  id: "malformed-digest",
  severity: "error",
  summary: "A digest is not `sha256:` and 64 lower-case hex digits.",
  doc: `Hosts compare digests as text, so a placeholder, a shortened digest or upper-case hex never verifies. A digest with no
algorithm in front is a warning. One that names another algorithm, such as \`sha512:\`, is accepted unchecked.
A digest of 64 zeros, which completion leaves to be filled in, is an error too.

The hashes of an Assay pin are the 64 digits alone, and Assay refuses a policy with any other form.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef: { type: sequence, canonicalization: jcs/rfc8785, digest: "sha256:abc" }`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef:
      type: sequence
      canonicalization: jcs/rfc8785
      digest: sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a`,
  },
  checks: {
    assay: ({ node }) =>
      malformedHashes(node).map((at) => {
        const hex = HEX.exec(at.string ?? "")?.[1];
        return {
          at,
          message: `${quote(at.value)} is not 64 lower-case hex digits with nothing before them, so Assay does not load the policy. ${hex ? "Write the digits alone." : "The editor can pin a tool from its manifest."}`,
          fixes: [hex !== undefined && unsafeFix("Write the digits alone", set(at, hex.toLowerCase()))],
        };
      }),

    *record({ node, schema }) {
      const digests =
        schema === "lineage"
          ? node
              .get("derivedFrom")
              .items()
              .flatMap((ancestor) => ancestor.get("digest").strings())
          : [];
      for (const { node: at, text } of digests.filter(
        ({ text }) => text.startsWith("sha256:") && !WELL_FORMED_DIGEST.test(text),
      )) {
        yield {
          at,
          message: `${quote(text)} is not "sha256:" followed by 64 lower-case hex digits, so no ancestor can match it. Write the whole digest, or leave it out.`,
        };
      }
    },
    *evidence(evidence) {
      const at = evidence.node.get("digest");
      const digest = at.string;
      // Where there is a record to compare with, digest-mismatch says more.
      if (PLACEHOLDER.test(digest ?? "") && evidence.verdict === "unknown")
        yield {
          at,
          message:
            'This digest is a placeholder, so no record can match it. Write that of the record, which `labelwright digest` prints, or name the record\'s file as "ref" and take the fix.',
          fixes: [
            replaceWithFides(evidence),
            { title: "Remove the evidenceRef", safe: false, operations: [remove(evidence.node)] },
          ],
        };
      if (digest === undefined || WELL_FORMED_DIGEST.test(digest) || OTHER_ALGORITHM.test(digest)) return;
      const hex = HEX.exec(digest)?.[1];
      yield {
        at,
        severity: digest.startsWith("sha256:") || !hex ? "error" : "warning",
        message: `${quote(digest)} is not "sha256:" followed by 64 lower-case hex digits, so no record can match it. ${hex ? "Write it in that form." : "`labelwright digest` prints a record's digest."}`,
        fixes: hex
          ? [unsafeFix("Write it in the usual form", set(at, `sha256:${hex.toLowerCase()}`))]
          : digestFixes(evidence),
      };
    },
  },
};
