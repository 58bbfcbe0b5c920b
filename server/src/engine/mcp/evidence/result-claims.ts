import isEqual from "fast-deep-equal";
import { DATA_CLASS_SCHEME, FIDES_SCHEME } from "../../knowledge/namespaces";
import { type Axes, type Claim, claimsIn, flatLabel, flawed, type ResultSource } from "../../monitor/claims";
import type { Node } from "../../syntax/document/document";
import { validate } from "../../syntax/validation/validate";
import { metaOf } from "../definitions/results";
import { WELL_FORMED_DIGEST } from "./digest";
import { type Evidence, FIDES_RECORDS, readEvidence, type RecordFiles } from "./evidence";

/**
 * Reads the labels of a result that is written in a file. Each claim gets its node, and an evidenceRef is checked against
 * its record.
 */

function whyUnverified({ node, record, named }: Evidence): string {
  if (!record) return `its digest fits no ${FIDES_SCHEME} record`;
  return named && WELL_FORMED_DIGEST.test(node.get("digest").string ?? "")
    ? "its record does not have the digest that it gives"
    : "its digest cannot be verified against its record";
}

/** What a record claims, if its digest verifies. */
export function recordAxes(evidence: Evidence): Axes {
  const { type, match, verdict, record } = evidence;
  if (verdict === "differs") return flawed(whyUnverified(evidence));
  if (!match) return {};
  if (type === FIDES_SCHEME)
    return FIDES_RECORDS.some((candidate) => isEqual(candidate, match.value))
      ? flatLabel(match.value, "record")
      : flawed(`its record is none of the four ${FIDES_SCHEME} records`);
  if (type !== DATA_CLASS_SCHEME || !record) return {};
  return validate(record, "dataClass").some(({ kind }) => kind !== "unknown")
    ? flawed("its record is malformed")
    : { private: record.get("class").value !== "public" };
}

export function resultSourceOf(holder: Node, files: RecordFiles): ResultSource<Node> {
  return {
    placeOf: (path) => holder.at(path),
    recordAxes(path) {
      const evidence = readEvidence(holder.at(path), files);
      return evidence.record && recordAxes(evidence);
    },
  };
}

/** The claims in one `_meta`, which is a content block's or a whole result's. */
export function claimsAt(meta: Node, { onBlock }: { onBlock: boolean }, files: RecordFiles): Claim<Node>[] {
  return claimsIn(meta.value, [], onBlock, resultSourceOf(meta, files));
}

/** The claims that a result makes for itself as a whole, without those of its content blocks. */
export function wholeResultClaims(result: Node, files: RecordFiles): Claim<Node>[] {
  return claimsAt(metaOf(result), { onBlock: false }, files);
}
