import type { Json } from "../../base/json";
import type { Files } from "../../formats/files/files";
import { resultSourceOf } from "../../mcp/evidence/result-claims";
import { type Axis, type Claim, claimsOf } from "../../monitor/claims";
import { inPlaceOf } from "../../syntax/document/composed-node";
import type { Node } from "../../syntax/document/document";
import type { ClaimedLabel, VerifiedStep } from "./model";
import { describeClaims } from "./phrases";

const AXES: [member: keyof ClaimedLabel, axis: Axis][] = [
  ["sensitive", "private"],
  ["untrusted", "untrusted"],
];

/**
 * The claim that decides an axis. A strict one counts wherever it stands, but a lax one on a content block does not
 * speak for the whole result.
 */
function claimOn(axis: Axis, claims: readonly Claim<Node>[]): Claim<Node> | undefined {
  return claims.find((claim) => claim[axis]) ?? claims.find((claim) => claim[axis] === false && !claim.onBlock);
}

function whyNot(wanted: ClaimedLabel, label: ClaimedLabel, claims: readonly Claim<Node>[]): string | undefined {
  const expected = `Expected ${describeClaims(wanted)}`;
  const flawed = claims.find(({ flaw }) => flaw);
  // A flawed label fails. A host reads it as private and untrusted, so it would otherwise meet the strictest
  // expectation by accident.
  if (flawed) return `${expected}, but the label cannot be taken at its word: ${flawed.flaw}.`;
  const unmet = AXES.filter(([member]) => wanted[member] !== undefined && wanted[member] !== label[member]);
  if (unmet.length === 0) return undefined;
  if (claims.length === 0) return `${expected}, but the result has no label.`;
  const silent = unmet.find(([member]) => label[member] === undefined);
  if (!silent) return `${expected}, but the result is labelled ${describeClaims(label)}.`;
  const [, axis] = silent;
  return claims.some((claim) => claim[axis] === false)
    ? `${expected}, but only a content block says that it is not ${axis}, and a block cannot speak for its result.`
    : `${expected}, but the result's label does not say whether it is ${axis}.`;
}

/** Reads what a live result claims, and compares that with the `expect_label` of its step, if there is one. */
export function judgeLabel(
  step: Node,
  result: Json | undefined,
  files: Files,
): Pick<VerifiedStep, "label" | "expect_label"> {
  // The result stands in for the step's own, so that an evidenceRef finds its record among the session's.
  const claims = claimsOf(result, resultSourceOf(inPlaceOf(step.get("result"), result), files));
  const label: ClaimedLabel = {
    sensitive: claimOn("private", claims)?.private,
    untrusted: claimOn("untrusted", claims)?.untrusted,
  };
  const claimed = result === undefined ? {} : { label };
  const expectation = step.get("expect_label");
  const wanted: ClaimedLabel | undefined = expectation.object;
  if (!wanted) return claimed;
  const mismatch =
    result === undefined
      ? `Expected ${describeClaims(wanted)}, but there is no result to carry a label.`
      : whyNot(wanted, label, claims);
  return { ...claimed, expect_label: { wanted, line: expectation.line, holds: mismatch === undefined, mismatch } };
}
