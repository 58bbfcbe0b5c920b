import { memoize, uniqueBy } from "../../base/collections";
import { type FunctionTerm, nameIn } from "../lowering/terms";
import type { Frame, Observer } from "../program/observer";
import type { Evaluator } from "../program/evaluator";
import { isNested, placeOf } from "../program/scope";
import { signatureOf } from "../program/signature";
import {
  ABSENT,
  allOf,
  type Arguments,
  type Call,
  type Closure,
  derivedFrom,
  inputOf,
  type Place,
  positional,
  textOf,
  type Value,
} from "../program/values";
import { functionsIn } from "../tools/sighting";
import { argumentReadBy, argumentsFor, requestFor } from "./arguments";
import { type Deed, deedOf, type HandlerEffect, isHousekeeping } from "./effects";
import knowledge from "./effects.json";

/** Follows a handler through the project's own functions, and notes what it does. */

/** These run a function in another thread, with the arguments that follow it. */
const FORWARDS_ARGUMENTS = /^(submit|to_thread|run_in_executor|run_in_threadpool|run_sync)$/;
const SAME_FOR_ALL: HandlerEffect["kind"][] = ["reaches", "reads", "unclear", "opaque"];
const CHECKS_INPUT = new RegExp(knowledge.checksInput, "i");
const INERT = new RegExp(knowledge.inert);
const INERT_METHODS = new Set(knowledge.inertMethods);
const CHECKS_URL = new RegExp(knowledge.checksUrl, "i");
const OPENS_READ_ONLY = new RegExp(knowledge.opensReadOnly, "i");
const MAKES_READ_ONLY = new RegExp(knowledge.makesReadOnly, "i");

/** For each function, what its calls gave and did, by their signatures. Handlers share most of their code. */
type Summaries = (term: FunctionTerm) => Map<string, { result: Value; effects: HandlerEffect[] }>;
const summariesOf = memoize<Evaluator, Summaries>(() => memoize(() => new Map()));

class Trace implements Observer {
  readonly effects: HandlerEffect[] = [];
  /** The kinds of check that the caller's arguments have had to pass so far. */
  private readonly checked = new Set<"statement" | "url">();

  private checks = 0;
  /** How many effects and checks there had been when each call began. */
  private readonly entries = new WeakMap<Arguments, { signature: string; effects: number; checks: number }>();

  constructor(
    private readonly summaries: Summaries,
    private readonly evaluator: Evaluator,
    private readonly about: string,
  ) {}

  callsIn(callee: Closure, given: Arguments, at: Place): Value | undefined {
    const values = allOf(given);
    if (functionsIn(values).length > 0) return undefined;
    if (
      !this.evaluator.isInitializing &&
      this.evaluator.calls.stack.length > 0 &&
      isHousekeeping(this.nameOf(callee, at))
    )
      return derivedFrom(values);
    if (isNested(callee) || this.evaluator.isInitializing || this.evaluator.isRecovering) return undefined;
    const signature = signatureOf(callee, given);
    const known = this.summaries(callee.term).get(signature);
    if (!known) this.entries.set(given, { signature, effects: this.effects.length, checks: this.checks });
    const way = known?.effects.length ? [...this.way(), { ...at, message: `calls ${this.nameOf(callee, at)}` }] : [];
    this.effects.push(...(known?.effects ?? []).map((effect) => ({ ...effect, chain: [...way, ...effect.chain] })));
    return known?.result;
  }

  returns(result: Value, { callee, given }: Frame): void {
    const entry = given && this.entries.get(given);
    if (!entry || entry.checks !== this.checks || this.evaluator.calls.stack.length === 0) return;
    const effects = uniqueBy(this.effects.slice(entry.effects), ({ says }) => says);
    // Whether a POST or a statement writes depends on who asks for it, so such a call is judged again each time.
    if (effects.some(({ kind, through, isSteered }) => !SAME_FOR_ALL.includes(kind) || through === "POST" || isSteered))
      return;
    const depth = this.way().length + 1;
    this.summaries(callee.term).set(entry.signature, {
      result,
      effects: effects.map((effect) => ({
        ...effect,
        chain: effect.chain.slice(Math.min(depth, effect.chain.length - 1)),
      })),
    });
  }

  /** Returns the calls that lead from the handler to where the evaluation is. */
  private way(): HandlerEffect["chain"] {
    return this.evaluator.calls.stack
      .slice(1)
      .flatMap(({ callee, at }) =>
        at && this.nameOf(callee, at) ? [{ ...at, message: `calls ${this.nameOf(callee, at)}` }] : [],
      );
  }

  private nameOf({ term }: Closure, at: Place | undefined): string {
    return nameIn(term.name) ?? /(\w+)\s*\(/.exec(at?.path ? this.codeAt(at) : "")?.[1] ?? "";
  }

  looksForMethod(name: string): boolean {
    return /[a-z][A-Z_]/.test(name) && !/^(to|is|has|as|for)[A-Z_]/.test(name);
  }

  leavesIf(test: Value, at: Place): void {
    if (inputOf([test]) !== undefined) this.noteCheck(this.codeAt(at));
  }

  callsOut(call: Call): Value | undefined {
    const { callee, method } = call;
    const receiver = callee.owner;
    const read = argumentReadBy(call);
    if (read) return read;
    if (this.evaluator.isInitializing || this.evaluator.isRecovering || (callee.external && INERT.test(callee.path)))
      return undefined;
    if (INERT_METHODS.has(method)) return undefined;

    const values = allOf(call);
    if (/^(validate|assert|ensure|check)/i.test(method) && inputOf(values) !== undefined)
      this.noteCheck(`${method} unsafe host`);
    const isReadOnly = ([name, value]: [string, Value]): boolean =>
      value.kind === "scalar" && Boolean(value.value) && MAKES_READ_ONLY.test(name);
    const settings = [
      ...call.keywords,
      ...values.flatMap((value) => (value.kind === "object" ? [...value.members] : [])),
    ];
    if (settings.some(isReadOnly) || values.some((value) => OPENS_READ_ONLY.test(textOf(value))))
      this.pass("statement");
    this.note(call);
    // A callback that a library is given is taken to run.
    const givenTo = (callback: Closure): Arguments =>
      FORWARDS_ARGUMENTS.test(method) && call.args.includes(callback)
        ? { args: call.args.slice(call.args.indexOf(callback) + 1), keywords: call.keywords }
        : positional(...callback.term.parameters.map(() => this.itemOf(receiver)));
    const results = functionsIn(values).map((callback) => this.evaluator.call(callback, givenTo(callback), call.at));
    return /^(then|run|retry|startSpan|startActiveSpan|to_thread|wait_for)$/.test(method) ? results[0] : undefined;
  }

  private itemOf(receiver: Value | undefined): Value {
    return receiver?.kind === "unknown" && receiver.verbatim ? receiver : derivedFrom(receiver ? [receiver] : []);
  }

  /** A check that only some setting switches on does not count, since the hint is given whatever the setting. */
  private noteCheck(code: string): void {
    if (!this.evaluator.conditions.every((condition) => inputOf([condition]) !== undefined)) return;
    if (CHECKS_INPUT.test(code)) this.pass("statement");
    if (CHECKS_URL.test(code)) this.pass("url");
  }

  private pass(check: "statement" | "url"): void {
    this.checked.add(check);
    this.checks++;
  }

  private codeAt({ path, start, end }: Place): string {
    return this.evaluator.modules.textOf(path).slice(start, Math.min(end, start + 600));
  }

  private note(call: Call): void {
    const callers = this.evaluator.calls.stack.slice(1).map(({ callee, at }) => this.nameOf(callee, at));
    const { start, end } = call.at;
    const following = this.codeAt({ ...call.at, start: end, end: end + 80 });
    const isAwaited =
      this.codeAt({ ...call.at, start: Math.max(start - 6, 0), end: start }) === "await " ||
      /^\s*\.await\b/.test(following);
    const deed: Deed | undefined = deedOf(call, {
      callers,
      code: this.codeAt(call.at),
      following,
      isAwaited,
      passesContext: this.evaluator.modules.conventionsOf(call.at.path)?.passesContext === true,
      about: this.about,
    });
    if (!deed) return;
    const isChecked = deed.input !== undefined && this.checked.has(deed.kind === "fetches" ? "url" : "statement");
    const chain = [...this.way(), { ...call.at, message: deed.says }];
    const { says, through, isSteered = deed.input !== undefined } = deed;
    this.effects.push({ kind: isChecked ? "unclear" : deed.kind, says, through, isSteered, chain });
  }
}

function trace(handler: Closure, given: Arguments, about: string, evaluator: Evaluator): HandlerEffect[] {
  const observer = new Trace(summariesOf(evaluator), evaluator, about);
  const at = placeOf(handler.term, handler.scope);
  const limits = evaluator.limitsReached.length;
  const tooDeep = evaluator.calls.tooDeep.length;
  evaluator.observer = observer;
  // What one handler assigns must not be seen by the next.
  evaluator.heap.attempt(() =>
    evaluator.separately(at, () => {
      // The function may be a factory, which returns the handler.
      for (const inner of functionsIn([evaluator.call(handler, given)])) evaluator.call(inner, argumentsFor(inner));
      return ABSENT;
    }),
  );
  evaluator.observer = {};
  const [stop] = [...evaluator.limitsReached.splice(limits), ...evaluator.calls.tooDeep.splice(tooDeep)];
  const cutShort: HandlerEffect[] = stop
    ? [
        {
          kind: "unfollowed",
          says: "is too long or too deep to follow to its end",
          chain: [{ ...stop, message: "is not followed further" }],
        },
      ]
    : [];
  return uniqueBy([...observer.effects, ...cutShort], ({ says, chain }) => `${says} ${chain.at(-1)?.start}`);
}

export function effectsOfHandler(handler: Closure, about: string, evaluator: Evaluator): HandlerEffect[] {
  return trace(handler, argumentsFor(handler), about, evaluator);
}

/** Follows the function that answers every call, for one tool's name. */
export function effectsOfDispatch(
  dispatcher: Closure,
  name: string,
  about: string,
  evaluator: Evaluator,
): HandlerEffect[] {
  return trace(dispatcher, requestFor(name, dispatcher, evaluator), about, evaluator);
}
