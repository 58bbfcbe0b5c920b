import { once } from "../../base/collections";
import { nameIn, type Of, type Parameter, type Term } from "../lowering/terms";
import { callBuiltInFunction } from "./builtins";
import { LIMITS } from "./limits";
import { classOf, memberOf, type ProjectEvaluation } from "./members";
import type { Frame } from "./observer";
import { placeOf, scopeWithin } from "./scope";
import {
  ABSENT,
  allOf,
  type Arguments,
  type Call,
  type Closure,
  derivedFrom,
  either,
  inputOf,
  type Place,
  positional,
  type Scope,
  type Unknown,
  UNKNOWN,
  UNKNOWN_KEYWORDS,
  type Value,
} from "./values";

const NO_KEYWORDS = new Map<string, Value>();
const NOWHERE: Place = { path: "", start: 0, end: 0 };

/** Evaluates calls. One of a function of the project is followed, and any other is shown to the observer. */
export class Calls {
  stack: Frame[] = [];
  /** Where a call was not followed because it lay too deep. */
  readonly tooDeep: Place[] = [];

  constructor(private readonly evaluator: ProjectEvaluation) {}

  withEmptyStack(run: () => Value): Value {
    const { stack } = this;
    this.stack = [];
    try {
      return run();
    } finally {
      this.stack = stack;
    }
  }

  evaluate(term: Of<"call">, scope: Scope): Value {
    const { evaluator } = this;
    const { callee } = term;
    const at = placeOf(term, scope);
    const name = callee.kind === "member" && callee.key.kind === "literal" ? nameIn(callee) : undefined;
    const subject = name !== undefined && callee.kind === "member" ? callee.owner : callee;
    const head = subject.kind === "call" ? subject.callee : subject;
    if (head.kind === "name" && head.name === "super" && scope.owner)
      return this.callSuper(
        name?.replace("__init__", "constructor") ?? "constructor",
        this.argumentsOf(term, scope),
        scope,
        at,
      );
    const target = evaluator.evaluate(subject, scope);
    const given = this.argumentsOf(term, scope);
    if (name === undefined) return this.call(target, given, at);
    return evaluator.onEach(target, (receiver) => this.callMethod(receiver, name, given, scope, at));
  }

  call(callee: Value, given: Arguments | undefined, at = NOWHERE): Value {
    const { evaluator } = this;
    if (callee.kind === "function") return this.enter(callee, given, at);
    if (callee.kind === "choice") return evaluator.onEach(callee, (option) => this.call(option, given, at));
    if (callee.kind === "unknown") {
      const { args, keywords, keywordObject, places } = given ?? positional();
      return this.callOut({ callee, method: callee.key ?? "", at, args, keywords, keywordObject, places });
    }
    if (callee.kind !== "class") return UNKNOWN;
    // Calling an enum, or a Go type that is no struct, only converts its argument.
    const [only] = given?.args ?? [];
    if (only && (evaluator.classes.isEnum(callee) || callee.scope.module.lowering.visibility === "folder")) return only;
    const instance = evaluator.classes.instantiate(callee, given, at === NOWHERE ? undefined : at);
    evaluator.observer.creates?.(instance);
    return instance;
  }

  private argumentsOf({ args, keywords = [], brackets }: Of<"call">, scope: Scope): Arguments {
    const { evaluator } = this;
    const { items } = evaluator.list(args, scope);
    const places = args.some(({ kind }) => kind === "spread") ? undefined : args.map((arg) => placeOf(arg, scope));
    if (!brackets && keywords.length === 0) return { args: items, keywords: NO_KEYWORDS, places };
    const keywordObject = evaluator.fill(
      evaluator.heap.object([], brackets && { at: placeOf(brackets, scope), written: "keywords" }),
      keywords,
      scope,
    );
    const { members, rest } = keywordObject;
    return {
      args: items,
      keywords: rest ? new Map(members).set(UNKNOWN_KEYWORDS, rest) : members,
      keywordObject,
      places,
    };
  }

  private callSuper(name: string, given: Arguments, { owner, self = UNKNOWN }: Scope, at: Place): Value {
    const { classes } = this.evaluator;
    for (const base of owner ? classes.basesOf(owner) : []) {
      const method = base.kind === "class" && classes.memberOf(self, base, name, given.args.length);
      if (method) return this.call(method, given, at);
    }
    if (name === "constructor")
      for (const [key, value] of given.keywords) if (self.kind === "object") self.members.set(key, value);
    return this.call(memberOf(this.evaluator, (owner && classes.libraryBaseOf(owner)) ?? UNKNOWN, name), given, at);
  }

  private callMethod(receiver: Value, name: string, given: Arguments, scope: Scope, at: Place): Value {
    const { evaluator } = this;
    const own = receiver.kind === "object" ? receiver.members.get(name) : undefined;
    const type = own ? undefined : classOf(receiver);
    const method = own ?? (type && evaluator.classes.memberOf(receiver, type, name, given.args.length));
    if (method?.kind === "function")
      return this.enter(
        own && method.term.self === "this" ? { ...method, self: method.self ?? receiver } : method,
        given,
        at,
      );
    const builtIn = method ? undefined : evaluator.callBuiltIn(receiver, name, given);
    if (builtIn) return builtIn;
    const found = method ?? memberOf(evaluator, receiver, name);
    const callee: Value = found === ABSENT ? { kind: "unknown", path: name, owner: receiver, key: name } : found;
    const mayBeOwn =
      callee.kind === "unknown" &&
      !callee.external &&
      receiver.kind === "unknown" &&
      evaluator.observer.looksForMethod?.(name);
    const namesakes = mayBeOwn
      ? evaluator.classes
          .methodsNamed(name, receiver, scope.module)
          .filter(({ term }) => !this.stack.some((frame) => frame.callee.term === term))
      : [];
    return this.call(namesakes.length > 0 ? either(namesakes) : callee, given, at);
  }

  private callOut(call: Call): Value {
    const { callee } = call;
    const result = this.evaluator.observer.callsOut?.(call) ?? callBuiltInFunction(this.evaluator, call);
    return (
      result ?? {
        kind: "unknown",
        path: `${callee.path}()`,
        external: callee.external,
        input: inputOf([callee, ...allOf(call)]),
        call,
      }
    );
  }

  private enter(callee: Closure, given: Arguments | undefined, at: Place): Value {
    const { evaluator, stack } = this;
    const { term, owner, self, bound } = callee;
    const passed =
      given && bound
        ? { args: [...bound.args, ...given.args], keywords: new Map([...bound.keywords, ...given.keywords]) }
        : given;
    const inputs = passed ? allOf(passed) : [];
    // A wrapper may be entered again with other arguments, but recursion would never end.
    if (
      stack.some(
        (frame) => frame.callee.term === term && frame.at?.start === at.start && frame.callee.scope === callee.scope,
      )
    )
      return derivedFrom(inputs);
    if (stack.length >= LIMITS.depth) {
      this.tooDeep.push(at);
      return derivedFrom(inputs);
    }
    const replaced = passed && evaluator.observer.callsIn?.(callee, passed, at);
    if (replaced) return this.typed(replaced, term.returns, callee.scope);
    const scope = scopeWithin(callee.scope, evaluator.heap.now, "function");
    if (owner) {
      scope.owner = owner;
      scope.self = self;
    }
    if (term.self) scope.members.set(term.self, self ?? UNKNOWN);
    const frame: Frame = {
      callee,
      at: at === NOWHERE ? undefined : at,
      given: passed,
      began: evaluator.totalSteps,
      results: [],
    };
    stack.push(frame);
    const values: Value[] = [];
    for (const [index, parameter] of term.parameters.entries()) {
      const value = this.argumentFor(parameter, index, term.parameters, passed, scope);
      const retry = (known: Value): void => void this.enter(callee, positional(...values.with(index, known)), at);
      values.push(value);
      evaluator.assign(
        parameter.target,
        !passed && value.kind === "unknown" ? { ...value, retry, isParameter: true } : value,
        scope,
        "block",
      );
    }
    const result = evaluator.runBody(frame, scope);
    stack.pop();
    const value = this.typed(result, term.returns, callee.scope);
    evaluator.observer.returns?.(value, frame);
    return value;
  }

  private argumentFor(
    { target, type, fallback, rest }: Parameter,
    index: number,
    all: Parameter[],
    given: Arguments | undefined,
    scope: Scope,
  ): Value {
    const { evaluator } = this;
    const name = nameIn(target) ?? "";
    const unknown = (): Unknown => ({
      kind: "unknown",
      path: nameIn(type) ?? name,
      type: evaluator.classes.lazyType(type, scope.outer ?? scope),
    });
    if (!given) return unknown();
    const { args, keywords } = given;
    const unseen = keywords.get(UNKNOWN_KEYWORDS);
    if (rest === "list") return evaluator.heap.list(args.slice(index));
    if (rest) {
      const named = [UNKNOWN_KEYWORDS, ...all.map((parameter) => nameIn(parameter.target))];
      return evaluator.heap.object(
        [...keywords].filter(([key]) => !named.includes(key)),
        { rest: unseen, origins: new Map(given.keywordObject?.origins) },
      );
    }
    const isByName = all.slice(0, index).some((parameter) => parameter.rest);
    const value =
      keywords.get(name) ??
      (isByName ? undefined : args[index]) ??
      (unseen ? memberOf(evaluator, unseen, name) : ABSENT);
    return this.typed(fallback ? evaluator.withDefault(value, fallback, scope) : value, type, scope.outer ?? scope);
  }

  /** Gives an unknown value the type that is declared for it, unless it has a class already. */
  private typed(value: Value, type: Term | undefined, scope: Scope): Value {
    if (value.kind !== "unknown" || !type) return value;
    return { ...value, type: once(() => classOf(value) ?? this.evaluator.evaluate(type, scope)) };
  }
}
