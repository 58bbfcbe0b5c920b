import { memoize, once } from "../../base/collections";
import type { FunctionTerm } from "../lowering/terms";
import type { Frame } from "../program/observer";
import type { Evaluator } from "../program/evaluator";
import { Reach } from "../program/reach";
import { isNested, placeOf } from "../program/scope";
import { signatureOf } from "../program/signature";
import { type Arguments, type Closure, UNKNOWN, type Value } from "../program/values";
import { SERVES_TOOLS } from "./signs";

/** A call that takes this many steps is not made twice. */
const COSTLY_STEPS = 2000;
/** A call that makes this many of the SDK's own tools is taken to list a server's tools. */
const MANY_TOOLS = 16;

interface CostlyCall {
  result: Value;
  listsTools: boolean;
}

/** Spares the search from work that can tell it nothing new. */
export class CallSavings {
  private readonly costlyCallsOf = memoize<FunctionTerm, Map<string, CostlyCall>>(() => new Map());
  /** The step at which each of the SDK's own tools was made. */
  private readonly toolsMadeAt: number[] = [];
  private lastWithheldAt = -1;

  /** `paths` are the files of the package that is searched. */
  constructor(
    private readonly evaluator: Evaluator,
    private readonly paths: readonly string[],
  ) {}

  /** The code that can lead to the SDK. It is absent if the package leaves the serving to another. */
  private readonly serving = once((): Reach | undefined => {
    const { modules } = this.evaluator;
    const isServer = this.paths.some((path) => modules.matches(path, SERVES_TOOLS));
    return isServer ? new Reach(modules, this.paths, { goal: SERVES_TOOLS, through: "calls" }) : undefined;
  });

  noteSdkTool(): void {
    this.toolsMadeAt.push(this.evaluator.totalSteps);
  }

  /** Returns the result of an earlier call with the same arguments, if that call was costly. */
  recall(callee: Closure, given: Arguments): Value | undefined {
    const calls = this.costlyCallsOf(callee.term);
    const earlier = calls.size > 0 ? calls.get(signatureOf(callee, given)) : undefined;
    return earlier && this.resultFor(earlier);
  }

  /** Remembers a call that has just returned, and gives the result that its caller is to go on with. */
  remember(result: Value, { callee, given, began }: Frame): Value {
    const isCostly = this.evaluator.totalSteps - began >= COSTLY_STEPS;
    const lacksTools = this.lastWithheldAt >= began;
    if (!isCostly || !given || isNested(callee) || lacksTools) return result;
    const call = { result, listsTools: (this.toolsMadeAt.at(-MANY_TOOLS) ?? -1) > began };
    this.costlyCallsOf(callee.term).set(signatureOf(callee, given), call);
    return this.resultFor(call);
  }

  /**
   * A large server also goes through its tools to write its documentation and its help. No client sees what such code
   * does with them, and following it would take most of the search, so it is given an unknown list.
   */
  private resultFor({ result, listsTools }: CostlyCall): Value {
    if (!listsTools || this.mayBeServed()) return result;
    this.lastWithheldAt = this.evaluator.totalSteps;
    return UNKNOWN;
  }

  private mayBeServed(): boolean {
    const { calls, isInitializing } = this.evaluator;
    const serving = this.serving();
    if (!serving || isInitializing) return true;
    return calls.stack.some(({ callee }) => serving.includes(placeOf(callee.term, callee.scope)));
  }
}
