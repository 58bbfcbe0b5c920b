import type { Node } from "../document/node";
import type { Call } from "./call";
import { decide, type Verdict } from "./decide";
import { type Effect, effectOf } from "./effect";
import { type Expectation, judge } from "./expectation";
import { BOTTOM, join, type Label } from "./label";
import type { Target } from "./policy";
import { Readers } from "./readers";
import { labelResult, type ResultLabel } from "./result-label";
import type { Session } from "./session";

export interface CallTrace {
  /** Its place in `steps`, from 1. */
  step: number;
  node: Node;
  target: Target;
  before: Label;
  effect: Effect;
  verdict: Verdict;
  ran: boolean;
  /** The label that the result has, or would have had. */
  result: ResultLabel;
  after: Label;
  expectation?: Expectation;
}

export interface Trace {
  calls: CallTrace[];
  /** The step that made the context untrusted. */
  taintedBy?: CallTrace;
  /** The step that brought each source into the context. */
  broughtBy: Map<string, CallTrace>;
}

/** Runs a session, unless something blocks it. */
export function simulate({ node: session, policy, files, blockers }: Session): Trace | undefined {
  if (!policy || blockers.length > 0) return undefined;
  const trace: Trace = { calls: [], broughtBy: new Map() };
  let readers = new Readers().with(session.get("readers"));
  let context = BOTTOM;

  for (const [index, node] of session.get("steps").items().entries()) {
    readers = readers.with(node.get("readers"));
    const ref = node.get("call").string;
    if (ref === undefined) continue;

    const call: Call = {
      step: index + 1,
      target: policy.target(ref),
      args: node.get("arguments").value,
      result: node.get("result"),
      policy,
      readers,
      files,
    };
    const effect = effectOf(call);
    const verdict = decide(call, context, effect);
    const ran = verdict.decision === "allow" || (verdict.decision === "ask" && node.get("approve").value !== false);
    const result = labelResult(call);
    const after = ran ? join(context, result.label) : context;
    const traced = {
      step: call.step,
      node,
      target: call.target,
      before: context,
      effect,
      verdict,
      ran,
      result,
      after,
      expectation: judge(node.get("expect"), verdict),
    };

    trace.calls.push(traced);
    if (after.integrity !== context.integrity) trace.taintedBy = traced;
    for (const source of after.sources.slice(context.sources.length)) trace.broughtBy.set(source, traced);
    context = after;
  }
  return trace;
}
