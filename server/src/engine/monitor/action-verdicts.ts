import { unique, uniqueBy } from "../base/collections";
import { series } from "../base/wording";
import {
  type ActionVerdict,
  byReason,
  type Decided,
  type DecidedAction,
  DECISIONS,
  outcomeOf,
  type Verdict,
} from "./decide";
import { explainDecision } from "./explain";

/** Makes one verdict out of those of a call's actions. The strictest wins. */

const strictnessOf = ({ decided }: DecidedAction): number => DECISIONS.indexOf(decided.verdict.decision);

/** The first of the actions whose decision is the strictest. */
export function decisiveOf(actions: readonly DecidedAction[]): DecidedAction | undefined {
  return actions.reduce<DecidedAction | undefined>(
    (worst, each) => (!worst || strictnessOf(each) > strictnessOf(worst) ? each : worst),
    undefined,
  );
}

/** Adds the failures of some actions to a verdict. If several fail for one reason, only the strictest is kept. */
function withFailuresOf(verdict: Verdict, actions: readonly DecidedAction[]): Verdict {
  const added = actions.flatMap((each) => each.decided.verdict.failures.map((failure) => ({ ...failure, of: each })));
  if (added.length === 0) return verdict;
  const all = [...verdict.failures, ...added];
  const failures = uniqueBy(
    [...all.filter(({ decision }) => decision === "deny"), ...all],
    ({ reason }) => reason,
  ).sort(byReason);
  return {
    ...verdict,
    ...outcomeOf(failures),
    flow: failures.filter(({ ruling }) => !ruling),
    rulings: unique([...verdict.rulings, ...added.flatMap(({ ruling }) => ruling ?? [])]),
  };
}

/**
 * Keeps only an action's FORBIDDEN failures, or drops the action if it has none. Without `byPolicy`, only the guard's
 * own refusals count.
 */
export function asForbidden({ action, decided }: DecidedAction, { byPolicy }: { byPolicy: boolean }): DecidedAction[] {
  const failures = decided.verdict.failures.filter(
    ({ reason, ruling }) => reason === "FORBIDDEN" && (byPolicy || ruling),
  );
  return failures.length === 0
    ? []
    : [{ action, decided: { ...decided, verdict: { ...decided.verdict, ...outcomeOf(failures), flow: failures } } }];
}

export function verdictOfAction({ action, decided }: DecidedAction): ActionVerdict {
  const { decision, failures, isRemembered } = decided.verdict;
  return {
    action: action.ref,
    does: action.does,
    decision,
    reasons: failures.map(({ reason }) => reason),
    ...((decision !== "allow" || isRemembered) && {
      explanation: explainDecision(decided, { namesPeople: false }),
      at: failures.find((failure) => failure.decision === decision)?.at,
    }),
  };
}

function saferWayOf({ action, decided: { verdict, effect } }: DecidedAction): string | undefined {
  return (
    verdict.rulings.find(({ instead }) => instead)?.instead ??
    effect.instead ??
    (verdict.decision === "allow" ? undefined : action.instead)
  );
}

const risksOf = (actions: readonly DecidedAction[]): string[] => unique(actions.map(({ action }) => action.does));

function oneOfEachPattern(actions: readonly DecidedAction[]): DecidedAction[] {
  return uniqueBy(actions, ({ action: { ref, through, does } }) => `${ref} ${through ?? does}`);
}

/** Adds the actions that are stopped to the decision on the call as a whole. */
export function withActions(whole: Decided, actions: readonly DecidedAction[]): Decided {
  const stopped = actions
    .filter(({ decided }) => decided.verdict.decision !== "allow")
    .sort((a, b) => strictnessOf(b) - strictnessOf(a));
  if (stopped.length === 0) return whole;
  const verdict = withFailuresOf(whole.verdict, stopped);
  const decisive = stopped.filter(({ decided }) => decided.verdict.decision === verdict.decision);
  return {
    ...whole,
    verdict,
    // The user's yes will cover every action that asks, so a question must name them all.
    risk:
      verdict.decision === "deny"
        ? series(risksOf(oneOfEachPattern(stopped)), "and", 2)
        : series(risksOf(stopped), "and", Infinity),
    instead: decisive.map(saferWayOf).find(Boolean) ?? whole.instead,
    answers:
      verdict.decision === "ask"
        ? [...(whole.answers ?? []), ...stopped.flatMap(({ decided }) => decided.answers ?? [])]
        : undefined,
  };
}
