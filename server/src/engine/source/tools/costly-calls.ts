import { memoize } from "../../base/collections";
import type { FunctionTerm } from "../lowering/terms";
import type { Evaluator } from "../program/evaluator";
import type { Frame } from "../program/observer";
import { isNested } from "../program/scope";
import { signatureOf } from "../program/signature";
import type { Arguments, Closure, Value } from "../program/values";

/** A call that takes this many steps is not made twice with the same arguments. */
const COSTLY_STEPS = 2000;

/** Remembers the calls that are not worth evaluating twice, such as that of the function which lists every tool. */
export class CostlyCalls {
  private readonly resultsOf = memoize<FunctionTerm, Map<string, Value>>(() => new Map());

  constructor(private readonly evaluator: Evaluator) {}

  /** Returns the result of an earlier call with the same arguments, if that call was costly. */
  recall(callee: Closure, given: Arguments): Value | undefined {
    const results = this.resultsOf(callee.term);
    return results.size > 0 ? results.get(signatureOf(callee, given)) : undefined;
  }

  remember(result: Value, { callee, given, began }: Frame): void {
    if (!given || isNested(callee) || this.evaluator.totalSteps - began < COSTLY_STEPS) return;
    this.resultsOf(callee.term).set(signatureOf(callee, given), result);
  }
}
