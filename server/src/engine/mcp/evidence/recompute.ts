import { bareSpelling, misspellingOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import { FIDES_SCHEME } from "../../knowledge/namespaces";
import { type Fix, unsafeFix, set } from "../../syntax/edit/operations";
import { type Canonicalization, CBOR, digestOf, JCS } from "./digest";
import { type Evidence, FIDES_RECORDS } from "./evidence";

const NICKNAMES: [RegExp, Canonicalization][] = [
  [/^(json)?(jcs(rfc)?(8785)?|(rfc)?8785(jcs)?)(json)?$/, JCS],
  [/^(canonical|deterministic)?(cbor(rfc)?(8949)?|(rfc)?8949(cbor)?)(canonical|deterministic)?$/, CBOR],
];
/** This looks like a misspelling of `cbor/rfc8949`, but it is a different encoding. */
const OLDER_CBOR = "cbor/rfc7049";

/** The canonicalization that an `evidenceRef` names, allowing for a misspelling. */
export function intendedCanonicalization({ node, named }: Evidence): Canonicalization | undefined {
  const written = node.get("canonicalization").string;
  if (named || written === undefined || written === OLDER_CBOR) return named;
  return (
    NICKNAMES.find(([pattern]) => pattern.test(bareSpelling(written)))?.[1] ??
    (misspellingOf(written, [JCS, CBOR]) as Canonicalization | undefined)
  );
}

/** Fixes that write the right digest. None is safe, because the record may have been tampered with. */
export function digestFixes(evidence: Evidence): Fix[] {
  const { node, record, type, unfaithful } = evidence;
  const canonicalization = intendedCanonicalization(evidence);
  const digest = node.get("digest");
  if (!canonicalization || unfaithful.length > 0) return [];
  if (record)
    return [
      unsafeFix("Replace with the record's digest", set(digest, digestOf(record.value ?? null, canonicalization))),
    ];
  if (type !== FIDES_SCHEME) return [];
  const agrees = (flag: string, strict: boolean): boolean => (node.sibling(flag).value ?? strict) === strict;
  return FIDES_RECORDS.filter(
    ({ integrity, confidentiality }) =>
      agrees("untrusted", integrity === "untrusted") && agrees("sensitive", confidentiality === "private"),
  )
    .toReversed()
    .map((candidate) =>
      unsafeFix(`Use the digest of ${quote(candidate)}`, set(digest, digestOf(candidate, canonicalization))),
    );
}
