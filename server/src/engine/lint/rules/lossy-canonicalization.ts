import { sourceOf } from "../../syntax/document/locate";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const lossyCanonicalization: Rule = {
  id: "lossy-canonicalization",
  severity: "warning",
  summary: "A record holds a number or string that cannot be canonicalized faithfully.",
  doc: `JCS reads every number as a double, so 9007199254740993 and 9007199254740992 have one digest. CBOR encoders disagree
on whether \`1.0\` is an integer. Infinity and half of a surrogate pair have no canonical form at all, which is an error.`,
  example: {
    bad: `
record: { id: 9007199254740993 }
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef: { type: sequence, canonicalization: jcs/rfc8785, digest: "sha512:00" }`,
    good: `
record: { id: "9007199254740993" }
_meta:
  io.modelcontextprotocol/trust-annotations:
    evidenceRef: { type: sequence, canonicalization: jcs/rfc8785, digest: "sha512:00" }`,
  },
  checks: {
    *evidence({ unfaithful }) {
      for (const { node, why, fatal } of unfaithful) {
        const isNumber = typeof node.value === "number";
        yield {
          at: node,
          severity: fatal ? "error" : "warning",
          message: `${why}. ${fatal ? "The digest cannot be re-derived" : "The digest does not reliably pin this record"}; ${isNumber ? "write the number as a string" : "mend the string"}.`,
          fixes: [isNumber && unsafeFix("Write it as a string", set(node, sourceOf(node)))],
        };
      }
    },
  },
};
