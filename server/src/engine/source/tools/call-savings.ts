import { lastAtOrBefore, memoize, once } from "../../base/collections";
import type { FunctionTerm } from "../lowering/terms";
import type { Frame } from "../program/observer";
import type { Evaluator } from "../program/evaluator";
import { Reach } from "../program/reach";
import { isNested, placeOf } from "../program/scope";
import { signatureOf } from "../program/signature";
import { type Arguments, type Closure, UNKNOWN, type Value } from "../program/values";
import { SERVES_TOOLS } from "./signs";

/** Once calls with the same arguments have taken this many steps together, the last one's result is used again. */
const COSTLY_STEPS = 2000;
/** A shorter call is always made again, since comparing its arguments would cost as much. */
const CHEAP_STEPS = 200;
/** A call that makes this many of the SDK's own tools is taken to list a server's tools. */
const MANY_TOOLS = 16;
/** Filtering and registering a long list finds no new tool, and must not be taken for code that never ends. */
const STEPS_TO_SERVE_A_TOOL = 1000;

interface CostlyCall {
  result: Value;
  steps: number;
  /** How many of the SDK's own tools it made. */
  tools: number;
}

/** Spares the search from work that can tell it nothing new. */
export class CallSavings {
  private readonly costlyCallsOf = memoize<FunctionTerm, Map<string, CostlyCall>>(() => new Map());
  /** The step at which each of the SDK's own tools was made. */
  private readonly toolsMadeAt: number[] = [];
  private readonly listingFunctions = new Set<FunctionTerm>();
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
    if (this.listingFunctions.has(callee.term) && !this.mayBeServed()) return this.withhold();
    const calls = this.costlyCallsOf(callee.term);
    const earlier = calls.size > 0 ? calls.get(signatureOf(callee, given)) : undefined;
    return earlier && earlier.steps >= COSTLY_STEPS ? this.resultFor(earlier) : undefined;
  }

  /** Remembers a call that has just returned, and gives the result that its caller is to go on with. */
  remember(result: Value, { callee, given, began }: Frame): Value {
    const steps = this.evaluator.totalSteps - began;
    const lacksTools = this.lastWithheldAt >= began;
    if (steps < CHEAP_STEPS || !given || isNested(callee) || lacksTools) return result;
    const calls = this.costlyCallsOf(callee.term);
    const signature = signatureOf(callee, given);
    const tools = this.toolsMadeAt.length - 1 - lastAtOrBefore(this.toolsMadeAt, began, (step) => step);
    const call = { result, tools, steps: steps + (calls.get(signature)?.steps ?? 0) };
    calls.set(signature, call);
    if (call.tools >= MANY_TOOLS) this.listingFunctions.add(callee.term);
    return this.resultFor(call);
  }

  private resultFor({ result, tools }: CostlyCall): Value {
    if (tools < MANY_TOOLS) return result;
    if (!this.mayBeServed()) return this.withhold();
    this.evaluator.allowSteps(tools * STEPS_TO_SERVE_A_TOOL);
    return result;
  }

  /**
   * A large server also goes through its tools to write its documentation and its help. No client sees what such code
   * does with them, and following it would take most of the search, so it is given an unknown list.
   */
  private withhold(): Value {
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
