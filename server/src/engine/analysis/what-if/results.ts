import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import type { Json } from "../../base/json";
import type { Session } from "../../formats/session";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { resultSourceOf } from "../../mcp/evidence/result-claims";
import { claimsOf } from "../../monitor/claims";
import { inCaseOf } from "../../monitor/dialect";
import { argumentsOf, takenEntries } from "../../monitor/entries";
import type { Returns } from "../../monitor/policy";
import { fill } from "../../monitor/template";
import type { Node } from "../../syntax/document/document";
import { type Operation, set } from "../../syntax/edit/operations";
import { type CallTrace, foldersOf } from "../simulation/simulate";

/** The changes to a session and its policy that make a result trusted or untrusted. */

/** For each member of a label that can mark a result untrusted, the value that does not. */
const TRUSTING = new Map<string, Json>([
  ["untrusted", false],
  ["integrity", "trusted"],
  ["openWorldHint", false],
  ["maliciousActivityHint", false],
]);

function withTrustingWords(label: Node): Operation[] {
  return label.members().flatMap((member) => {
    const trusting = TRUSTING.get(member.name);
    return trusting === undefined ? withTrustingWords(member) : [set(member, trusting)];
  });
}

export function annotate({ node }: CallTrace, { untrusted }: { untrusted: boolean }): Operation {
  return set(node.at(["result", "_meta", TRUST_ANNOTATIONS, "untrusted"]), untrusted);
}

/** Edits a result's labels so that none says untrusted, and so that a believed server claims it trusted. */
export function vouchInResult(call: CallTrace, { files }: Session): Operation[] {
  const result = call.node.get("result");
  const claims = claimsOf(result.value, resultSourceOf(result, files));
  // A malformed label also makes the result private, and mending it would suppose more than was asked.
  if (claims.some(({ flaw }) => flaw)) return [];
  return [
    ...claims.filter(({ untrusted }) => untrusted).flatMap(({ at }) => withTrustingWords(at)),
    ...(call.target.server?.believed ? [annotate(call, { untrusted: false })] : []),
  ];
}

/** The resources that a call reads, each with the policy's `returns` that names it. */
export function originsOf({ node, target }: CallTrace, session: Session): { returns: Returns; resource: string }[] {
  const { policy } = session;
  const args = argumentsOf(policy.rules, target.ref, node.get("arguments").value, foldersOf(session.node));
  return takenEntries(policy.entriesFor(target.ref), "returns", args).flatMap((entry) => {
    const returns = entry?.returns;
    return returns ? (fill(returns.resource?.value, args) ?? []).map((resource) => ({ returns, resource })) : [];
  });
}

/** Edits the policy to trust these calls where their server cannot. The edit may affect other calls too. */
export function vouchInPolicy(calls: readonly CallTrace[], session: Session): Operation[] {
  const { policy } = session;
  if (!policy.node.exists) return [];
  const rewrite = (name: "trusted_sources" | "untrusted_sources", edit: (globs: string[]) => string[]): Operation[] => {
    const globs = policy.rules[name].map(({ value }) => value);
    const edited = edit(globs);
    return edited.length === globs.length ? [] : [set(policy.node.at(["taint_policy", name]), edited)];
  };
  const resources = calls.flatMap((call) => originsOf(call, session).map(({ resource }) => resource));
  const distrusts = (glob: string): boolean =>
    calls.some(({ target }) => matchesGlob(glob, target.ref)) ||
    resources.some((resource) => matchesGlob(inCaseOf(policy.rules.dialect, glob), resource));
  const unvouched = unique(calls.filter(({ target }) => !target.server?.believed).map(({ target }) => target.ref));
  return [
    ...rewrite("untrusted_sources", (globs) => globs.filter((glob) => !distrusts(glob))),
    ...rewrite("trusted_sources", (globs) => [...globs, ...unvouched.filter((ref) => !globs.includes(ref))]),
  ];
}
