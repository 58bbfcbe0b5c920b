import { unique } from "../../base/collections";
import { because } from "../../monitor/because";
import { arrivalOf } from "../../monitor/context";
import {
  type Decided,
  type Failure,
  FLOW_REASONS,
  type FlowReason,
  outsidersOf,
  type Verdict,
} from "../../monitor/decide";
import type { Ruling } from "../../monitor/enforcer";
import { explainFailure } from "../../monitor/explain";
import { listedReaders } from "../../monitor/readers";
import type { CallTrace } from "../simulation/simulate";
import { audienceName, shortAudienceName } from "./lattice";
import type { Links } from "./links";
import type { CheckView } from "./model";

const NAMES = {
  FORBIDDEN: "Forbidden",
  TAINTED_INTO_PRIVILEGED: "Taint",
  TAINTED_NEEDS_APPROVAL: "Taint",
  CONFIDENTIALITY_LEAK: "Leak",
  READERS_UNRESOLVED: "Readers",
  REVIEW_REQUIRED: "Review",
  NEEDS_APPROVAL: "Question",
};
const SHOWN_IF_FAILED: FlowReason[] = ["FORBIDDEN", "TAINTED_NEEDS_APPROVAL", "NEEDS_APPROVAL"];
const MOST_CAUSES = 3;

const LABEL_REASONS: readonly string[] = [
  "TAINTED_INTO_PRIVILEGED",
  "TAINTED_NEEDS_APPROVAL",
  "CONFIDENTIALITY_LEAK",
  "READERS_UNRESOLVED",
] satisfies FlowReason[];

/** Whether a call is denied, or asks, for no reason that has to do with labels. */
export function isRefusedOtherwise({ decision, failures }: Verdict): boolean {
  return (
    decision !== "allow" &&
    !failures.some((failure) => failure.decision === decision && LABEL_REASONS.includes(failure.reason))
  );
}

export function reasonsOf({ failures }: Verdict): string[] {
  return failures.map(({ reason }) => reason);
}

function whyPassed(reason: FlowReason, { before, effect, verdict }: CallTrace): string {
  if (reason === "REVIEW_REQUIRED") return "The tool does not ask for review.";
  if (verdict.isRemembered) return "The user's earlier yes covers all that would ask.";
  if (reason === "TAINTED_INTO_PRIVILEGED")
    return before.integrity === "trusted"
      ? "The context is trusted."
      : `The context is untrusted, but ${effect.vouching.length > 0 ? "the arguments are vouched for" : "the tool is not privileged"}.`;
  if (before.sources.length + effect.carried.length === 0) return "Nothing private has been read.";
  if (effect.audience.kind === "none") return "The arguments reach nobody else.";
  if (reason === "CONFIDENTIALITY_LEAK") return "Nobody in the audience is known to lack access.";
  return effect.audience.kind === "public"
    ? "The audience is everyone, so there is nothing to look up."
    : "The audience and every source's readers are known.";
}

function causesOf(reason: FlowReason, { verdict, context, before, effect: { audience } }: Decided): number[] {
  if (reason === "REVIEW_REQUIRED" || reason === "FORBIDDEN" || reason === "NEEDS_APPROVAL") return [];
  if (reason === "TAINTED_INTO_PRIVILEGED" || reason === "TAINTED_NEEDS_APPROVAL")
    return context.taintedBy ? [context.taintedBy.step] : [];
  const blamed = verdict.checked.filter((lookup) =>
    reason === "CONFIDENTIALITY_LEAK"
      ? audience.kind === "public" || outsidersOf(lookup, audience.members).length > 0
      : audience.kind === "unknown" || !listedReaders(lookup),
  );
  // Only the context before the call counts. A source that the call merely carries may arrive at a later step, which
  // must not be blamed.
  const held = { ...context, label: before };
  return unique(blamed.slice(0, MOST_CAUSES).flatMap(({ resource }) => arrivalOf(held, resource)?.step ?? []));
}

/** Explains a leak whose source is a public resource, which would otherwise look like a mistake. */
function whyPublicLeaks({ verdict, effect }: Decided): string {
  const source = effect.audience.kind === "public" && verdict.checked.find(({ readers }) => readers === "public");
  return source ? ` ${source.resource} is public, but what was read from it is private.` : "";
}

function sinkOf({ effect: { audience } }: Decided): CheckView["sink"] {
  return { name: audienceName(audience), short: shortAudienceName(audience) };
}

function flowChecks(call: CallTrace, failures: Failure[], links: Links): CheckView[] {
  const declassifiedBy = call.verdict.checked.length === 0 ? call.verdict.declassifiedBy : undefined;
  const failed = (reason: FlowReason): boolean => failures.some((failure) => failure.reason === reason);
  // The two reasons about taint share one row, and "Forbidden" and "Question" have a row only where they fail.
  const shown = FLOW_REASONS.filter((reason) =>
    reason === "TAINTED_INTO_PRIVILEGED"
      ? !failed("TAINTED_NEEDS_APPROVAL")
      : failed(reason) || !SHOWN_IF_FAILED.includes(reason),
  );
  return shown.map((reason): CheckView => {
    const check = { name: NAMES[reason], reason, causes: [] };
    const failure = failures.find((candidate) => candidate.reason === reason);
    if (failure)
      return {
        ...check,
        outcome: failure.decision === "ask" ? "ask" : "deny",
        causes: causesOf(reason, failure.of?.decided ?? call),
        sink: LABEL_REASONS.includes(reason) ? sinkOf(failure.of?.decided ?? call) : undefined,
        ...links.sentence({
          text:
            explainFailure(failure, call) +
            (reason === "CONFIDENTIALITY_LEAK" ? whyPublicLeaks(failure.of?.decided ?? call) : ""),
          at: failure.at,
        }),
      };
    if (declassifiedBy && (reason === "CONFIDENTIALITY_LEAK" || reason === "READERS_UNRESOLVED"))
      return {
        ...check,
        outcome: "skipped",
        ...links.sentence({ text: "The policy lets a trusted context declassify.", at: declassifiedBy }),
      };
    const partly = call.verdict.declassifiedBy && reason === "CONFIDENTIALITY_LEAK";
    const text = partly
      ? "A trusted context may declassify, and nothing else is known to leak."
      : whyPassed(reason, call);
    return { ...check, outcome: "passed", text };
  });
}

/** What each format says, with the flow rules' four checks where they apply. */
export function checksOf(call: CallTrace, links: Links): CheckView[] {
  const { rulings, flow } = call.verdict;
  const asCheck = ({ by, denial, text, at, causes = [] }: Ruling): CheckView => ({
    name: by.title,
    ...(by.id === "guard" && { isGuardsOwn: true }),
    reason: denial,
    outcome: denial ? "deny" : "passed",
    causes,
    ...links.sentence(because("policy", text, at)),
    from: undefined,
  });
  return [
    ...rulings.filter(({ isFinal }) => !isFinal).map(asCheck),
    ...(flow ? flowChecks(call, flow, links) : []),
    ...rulings.filter(({ isFinal }) => isFinal).map(asCheck),
  ];
}
