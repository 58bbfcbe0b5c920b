import { series } from "../../base/wording";
import { ASKING_REASONS, type Decision, DECISIONS, type Verdict } from "../../monitor/decide";
import type { Node } from "../../syntax/document/document";

export interface Expectation {
  node: Node;
  holds: boolean;
  /** What was expected, as in "deny with CONFIDENTIALITY_LEAK". */
  wanted: string;
  /** What was decided, in the same words. */
  got: string;
}

function describeOutcome(decisions: readonly string[], reasons: readonly string[]): string {
  return series(decisions) + (reasons.length > 0 ? ` with ${series(reasons)}` : "");
}

/** The shortest `expect` that pins a verdict. */
export function expectationFor({ decision, failures }: Verdict): string | string[] {
  const reasons: string[] = failures.map(({ reason }) => reason);
  const words = reasons.length > 0 && impliedDecision(reasons) === decision ? reasons : [decision, ...reasons];
  return words.length === 1 ? (words[0] ?? decision) : words;
}

function impliedDecision(reasons: readonly string[]): Decision {
  return reasons.every((reason) => ASKING_REASONS.includes(reason)) ? "ask" : "deny";
}

export function judge(expect: Node, { decision, failures }: Verdict): Expectation | undefined {
  if (!expect.exists) return undefined;
  const words = expect.strings().map(({ text }) => text);
  const isDecision = (word: string): boolean => DECISIONS.some((known) => known === word);
  const reasons = words.filter((word) => !isDecision(word));
  const decisions = words.some(isDecision) ? words.filter(isDecision) : [impliedDecision(reasons)];
  const holds =
    decisions.every((wanted) => wanted === decision) &&
    reasons.every((wanted) => failures.some(({ reason }) => reason === wanted));
  const got = describeOutcome(
    [decision],
    failures.map(({ reason }) => reason),
  );
  return { node: expect, holds, wanted: describeOutcome(decisions, reasons), got };
}
