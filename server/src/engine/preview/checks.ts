import { unique } from "../collections";
import { outsidersOf, type Reason } from "../flow/decide";
import { explainFailure } from "../flow/explain";
import { listedReaders } from "../flow/readers";
import type { CallTrace, Trace } from "../flow/simulate";
import type { Links } from "./links";
import type { CheckView } from "./model";

const REASONS: Reason[] = ["TAINTED_INTO_PRIVILEGED", "CONFIDENTIALITY_LEAK", "READERS_UNRESOLVED", "REVIEW_REQUIRED"];
const MOST_CAUSES = 3;

function whyPassed(reason: Reason, { before, effect }: CallTrace): string {
  if (reason === "REVIEW_REQUIRED") return "The tool does not ask for review.";
  if (reason === "TAINTED_INTO_PRIVILEGED")
    return before.integrity === "trusted"
      ? "The context is trusted."
      : "The context is untrusted, but the tool is not privileged.";
  if (before.sources.length === 0) return "Nothing private has been read.";
  if (effect.audience.kind === "none") return "The arguments reach nobody else.";
  if (reason === "CONFIDENTIALITY_LEAK") return "Nobody in the audience is known to lack access.";
  return effect.audience.kind === "public"
    ? "The audience is everyone, so there is nothing to look up."
    : "The audience and every source's readers are known.";
}

function causesOf(reason: Reason, { verdict, effect: { audience } }: CallTrace, trace: Trace): number[] {
  if (reason === "REVIEW_REQUIRED") return [];
  if (reason === "TAINTED_INTO_PRIVILEGED") return trace.taintedBy ? [trace.taintedBy.step] : [];
  const blamed = verdict.lookups.filter((lookup) =>
    reason === "CONFIDENTIALITY_LEAK"
      ? audience.kind === "public" || outsidersOf(lookup, audience.members).length > 0
      : audience.kind === "unknown" || !listedReaders(lookup),
  );
  return unique(blamed.slice(0, MOST_CAUSES).flatMap(({ resource }) => trace.broughtBy.get(resource)?.step ?? []));
}

/** All four checks, each with what came of it and why. */
export function checksOf(call: CallTrace, trace: Trace, links: Links): CheckView[] {
  const { failures, declassifiedBy } = call.verdict;
  return REASONS.map((reason): CheckView => {
    const failure = failures.find((candidate) => candidate.reason === reason);
    if (failure) {
      const outcome = failure.decision === "ask" ? "ask" : "deny";
      return {
        reason,
        outcome,
        causes: causesOf(reason, call, trace),
        ...links.sentence({ text: explainFailure(failure, call, trace), at: failure.at }),
      };
    }
    if (declassifiedBy && (reason === "CONFIDENTIALITY_LEAK" || reason === "READERS_UNRESOLVED")) {
      return {
        reason,
        outcome: "skipped",
        causes: [],
        ...links.sentence({ text: "The policy lets a trusted context declassify.", at: declassifiedBy }),
      };
    }
    return { reason, outcome: "passed", causes: [], text: whyPassed(reason, call) };
  });
}
