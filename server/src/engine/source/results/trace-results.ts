import { memoize } from "../../base/collections";
import { anyPattern } from "../../base/patterns";
import { argument, argumentReadBy } from "../handlers/arguments";
import { isHousekeeping } from "../handlers/effects";
import knowledge from "../handlers/effects.json";
import { type FunctionTerm, nameIn } from "../lowering/terms";
import { itemOf, ITEMS } from "../paths/collections";
import { isArgument } from "../paths/facts";
import { callPathFunction } from "../paths/path-builtins";
import type { PathEvaluator } from "../paths/path-evaluator";
import { isErrorObject } from "../paths/tests";
import { plainKey } from "../program/builtins";
import type { Frame, MemberAssignment, Observer } from "../program/observer";
import { type Fact, factsIn, NEVER, withFewDecisions } from "../program/conditions";
import { codeAt, type SourceModule } from "../program/modules";
import { isNested, placeOf } from "../program/scope";
import {
  ABSENT,
  allOf,
  type Arguments,
  type Call,
  type Closure,
  derivedFrom,
  type List,
  type ObjectValue,
  optionsOf,
  type Place,
  positional,
  scalar,
  type Scope,
  stringIn,
  truthOf,
  type Unknown,
  type Value,
} from "../program/values";
import { functionsIn } from "../tools/sighting";
import { callLibrary, closed } from "./library";
import { isKeyOfLabel, LabelReader } from "./read-label";
import { isResult, ResultReader } from "./read-result";
import { essentialOf } from "./scenarios";
import { callSdk } from "./sdk-results";
import { Sites } from "./sites";
import { AXES, claimsIn, type ResultSummary, UNFOLLOWED, type Way } from "./summary";

/** Follows a handler along each of its paths, to the results that it returns. */

const INERT = new RegExp(knowledge.inert);
const INERT_METHODS = new Set(knowledge.inertMethods);
const FILLS_ARGUMENT = /unmarshal|decode|scan|query|^do$/i;

const NAMES_RESULT = /Tool_?(Result|Response)|\bcontent["']?\s*[:=]\s*\[/;
const NAMES_LABEL = /\b(_meta|sensitive|untrusted|confidentiality)\b/;
const MAKES_RESULTS = anyPattern([NAMES_RESULT, NAMES_LABEL], "i");
const READERS = "sensitiv|trust|confidential|privat|public|visib|draft|publish|restrict";
const NAMES_READERS = new RegExp(`${READERS}|label(?!s)`, "i");
const TESTS_READERS = new RegExp(
  `\\b(if|filter|where|case|switch|match)\\b.*(${READERS})(?!\\w*(\\(\\))? [!=]= nil)`,
  "i",
);
const FEW_CALLS = 3;

/** True for a function that plainly makes a result or decides a label. Most of a server only fetches and converts data. */
const mayMatter = memoize((module: SourceModule) =>
  memoize((term: FunctionTerm): boolean => {
    const code = codeAt(module, term);
    const name = nameIn(term.name) ?? "";
    if (NAMES_READERS.test(name) || MAKES_RESULTS.test(code)) return true;
    return !isHousekeeping(name) && (code.split("(").length <= FEW_CALLS || TESTS_READERS.test(code));
  }),
);

/** The functions that have been seen to make nothing but errors without a label, out of an error that they were given. */
const errorMakersOf = memoize<PathEvaluator, Set<FunctionTerm>>(() => new Set());

const isError = (value: Value): boolean =>
  optionsOf(value).some((option) => isErrorObject(option) || (option.kind === "unknown" && option.errorOf));
const isBareError = (value: Value): boolean =>
  value.kind === "object" &&
  [...value.members].every(
    ([key, held]) => plainKey(key) === "content" || (plainKey(key) === "iserror" && truthOf(held)),
  ) &&
  value.members.size === 2;

class ResultTrace implements Observer {
  readonly sites: Sites;
  readonly labels: LabelReader;
  readonly entered = new Set<FunctionTerm>();
  /** The functions that were passed over, by the calls that stand for them. */
  readonly passedOver = new Map<object, FunctionTerm>();
  failsClosed = false;

  /** `needed` are functions to enter although nothing in their text suggests it. */
  constructor(
    private readonly evaluator: PathEvaluator,
    private readonly needed: ReadonlySet<FunctionTerm>,
  ) {
    this.sites = new Sites(evaluator);
    this.labels = new LabelReader(evaluator, this.sites);
  }

  callsIn(callee: Closure, given: Arguments, at: Place): Value | undefined {
    this.failsClosed ||= callee.failsClosed === true;
    const replacement = this.evaluator.calls.stack.length > 0 ? this.inPlaceOf(callee, given, at) : undefined;
    if (!replacement) this.entered.add(callee.term);
    return replacement;
  }

  returns(result: Value, { callee, given }: Frame): void {
    const isMaker = given?.args.some(isError) && !isNested(callee) && /error/i.test(nameIn(callee.term.name) ?? "");
    if (
      isMaker &&
      !given?.args.some((arg) => arg.kind === "scalar" && typeof arg.value === "boolean") &&
      optionsOf(result).every(isBareError)
    )
      errorMakersOf(this.evaluator).add(callee.term);
  }

  callsOut(call: Call): Value | undefined {
    const { evaluator } = this;
    const known =
      argumentReadBy(call) ??
      callLibrary(call, evaluator, this.sites) ??
      callSdk(call, evaluator) ??
      callPathFunction(evaluator, call);
    if (known) return known;
    // A function that was passed over has made this one, which may do anything.
    if (call.callee.call) this.labels.unreadCalls.push(call.callee.call);
    if (FILLS_ARGUMENT.test(call.method))
      for (const value of call.args) if (value.kind === "list") this.fill(value, call);
    if ((call.callee.external && INERT.test(call.callee.path)) || INERT_METHODS.has(call.method)) return undefined;
    this.mayFail(call.method);
    // A callback that a library is given is taken to run, and a result that it makes is taken to be passed on.
    const results = functionsIn(allOf(call)).map((callback) =>
      evaluator.call(callback, positional(...callback.term.parameters.map(() => derivedFrom([]))), call.at),
    );
    return results.find((result) => optionsOf(result).some(isResult));
  }

  looksForMethod(name: string): boolean {
    return NAMES_READERS.test(name) && /[a-z][A-Z_]/.test(name) && !/^(Get|get_?|is_?)[A-Za-z][a-z]+$/.test(name);
  }

  creates(value: ObjectValue | List | Closure): void {
    if (value.kind === "object")
      for (const [key, origin] of value.origins ?? []) if (isKeyOfLabel(key)) this.sites.note(origin);
  }

  assigns({ target, owner, key }: MemberAssignment, scope: Scope): void {
    const name = stringIn(key);
    if (name === undefined || !isKeyOfLabel(name)) return;
    const at = placeOf(target, scope);
    const origin = { key: at, value: at };
    this.sites.note(origin);
    for (const option of optionsOf(owner)) {
      const object = option.kind === "unknown" ? this.evaluator.overlayOf(option) : option;
      if (object?.kind === "object") (object.origins ??= new Map()).set(name, origin);
    }
  }

  /** Returns what stands for the result of a function that is not worth entering. */
  private inPlaceOf(callee: Closure, given: Arguments, at: Place): Value | undefined {
    const { term, scope } = callee;
    const values = allOf(given);
    const name = nameIn(term.name) ?? "";
    // Handlers call such a function after every step, and each call would add all of its paths.
    const failure = errorMakersOf(this.evaluator).has(term) ? values.find(isError) : undefined;
    if (failure) return this.evaluator.heap.object(Object.entries({ content: failure, isError: scalar(true) }));
    if (this.needed.has(term) || isNested(callee) || functionsIn(values).length > 0) return undefined;
    const isOurs = (value: Value): boolean =>
      isResult(value) || (value.kind === "object" && [...value.members.keys()].some(isKeyOfLabel));
    if (values.flatMap(optionsOf).some(isOurs)) return undefined;
    const [all, key, ...others] = values;
    const isOnArguments = all?.kind === "unknown" && isArgument(all) && all.input === "";
    const asked = isOnArguments && others.every(({ kind }) => kind === "scalar") ? stringIn(key) : undefined;
    if (asked && !MAKES_RESULTS.test(codeAt(scope.module, term))) return argument(asked);
    if (mayMatter(scope.module)(term)) return undefined;
    this.mayFail(name);
    const call: Call = { ...given, callee: { kind: "unknown", path: name, key: name }, method: name, at };
    this.passedOver.set(call, term);
    return { kind: "unknown", path: `${name}()`, call };
  }

  private mayFail(name: string): void {
    const { evaluator } = this;
    if (evaluator.isCatching) evaluator.throwIf(evaluator.tests.facts.fresh({ role: "failure", name, usually: false }));
  }

  /** In Go, a library fills an empty slice that it is given. */
  private fill(list: List, call: Call): void {
    const fetched: Unknown = { kind: "unknown", path: call.callee.path, call };
    if (list.items.length === 0) list.items = ITEMS.map((index) => itemOf(fetched, index));
  }
}

/** A function that was passed over is entered after all if the label turns out to hang on it. */
const MOST_ROUNDS = 4;

/** The calls whose results a handler returned as they are, or by which it chose between labels. */
function callsThatDecide(summary: ResultSummary, trace: ResultTrace): object[] {
  const isPassedOver = ({ meaning: { call } }: Fact): boolean => call !== undefined && trace.passedOver.has(call);
  const deciding = AXES.flatMap((axis) => {
    const claims = claimsIn(summary.ways, axis);
    if (claims.lax === NEVER || claims.strict === NEVER || !factsIn(claims.lax, claims.strict).some(isPassedOver))
      return [];
    const { lax, strict } = essentialOf(claims, (fact) => !isPassedOver(fact));
    return factsIn(lax, strict).flatMap(({ meaning }) => meaning.call ?? []);
  });
  return [...trace.labels.unreadCalls, ...deciding];
}

export interface Traced {
  summary: ResultSummary;
  /** The functions that ran. */
  entered: ReadonlySet<FunctionTerm>;
}

function traceOnce(
  handler: Closure,
  given: (callee: Closure) => Arguments | undefined,
  trace: ResultTrace,
  evaluator: PathEvaluator,
): ResultSummary {
  let ways: Way[] = [];
  const isTool = given(handler) !== undefined;
  const reader = new ResultReader(evaluator, trace.labels, handler.scope.module.lowering.conventions, isTool);
  evaluator.observer = trace;
  // What one handler assigns must not be seen by the next.
  evaluator.heap.attempt(() =>
    evaluator.separately(placeOf(handler.term, handler.scope), () => {
      evaluator.startAfresh();
      evaluator.totalSteps = 0;
      const result = evaluator.call(handler, given(handler));
      // The function may be a factory, which returns the handler.
      const [inner] = functionsIn([result]);
      if (inner) evaluator.call(inner, given(inner));
      ways = evaluator.lastReturns.flatMap((returned) => reader.waysOf(returned));
      if (trace.failsClosed) ways = ways.map(closed);
      return ABSENT;
    }),
  );
  evaluator.observer = {};
  const stops = [...evaluator.limitsReached.splice(0), ...evaluator.calls.tooDeep.splice(0)];
  if (stops.length > 0) return UNFOLLOWED;
  return { ways, fallbacks: evaluator.tests.fallbacks, failsClosed: trace.failsClosed, isCutShort: false };
}

/** `given` returns the arguments for the handler, or nothing if they are unknown. */
export function traceResults(
  handler: Closure,
  given: (callee: Closure) => Arguments | undefined,
  evaluator: PathEvaluator,
): Traced {
  const needed = new Set<FunctionTerm>();
  for (let round = 1; ; round++) {
    const trace = new ResultTrace(evaluator, needed);
    const summary = withFewDecisions(() => traceOnce(handler, given, trace, evaluator));
    const missed = callsThatDecide(summary, trace).flatMap((call) => trace.passedOver.get(call) ?? []);
    if (missed.length === 0 || round === MOST_ROUNDS) return { summary, entered: trace.entered };
    for (const term of missed) needed.add(term);
  }
}
