import { type Entry, type ExitKind, nameIn, type Of, type Term } from "../lowering/terms";
import { callBuiltInMethod } from "./builtins";
import { Calls } from "./calls";
import { Classes } from "./classes";
import type { Evaluation } from "./evaluation";
import { Globals } from "./globals";
import { type Changes, Heap } from "./heap";
import { LimitReached, LIMITS } from "./limits";
import { classOf, memberOf } from "./members";
import type { Modules } from "./modules";
import type { Frame, Observer } from "./observer";
import { areEqual, operate } from "./operators";
import { functionScopeOf, placeOf, scopeHolding, scopeWithin } from "./scope";
import {
  ABSENT,
  allOf,
  type Arguments,
  type Closure,
  derivedFrom,
  either,
  entriesOf,
  inputOf,
  isExact,
  isNothing,
  itemsOf,
  type List,
  type ObjectValue,
  optionsOf,
  type Place,
  positional,
  scalar,
  type Scope,
  textOf,
  truthOf,
  UNKNOWN,
  type Value,
} from "./values";

/** Notes where a string constant is named. A tool is declared where its name is used, and not where that is defined. */
function withUse(value: Value, term: Term, scope: Scope): Value {
  if (value.kind !== "scalar" || typeof value.value !== "string") return value;
  let root = term;
  while (root.kind === "member") root = root.owner;
  const name = root.kind === "name" ? root.name : undefined;
  const isGlobal = name !== undefined && scopeHolding(name, scope).kind === "file";
  return isGlobal ? { ...value, usedAt: placeOf(term, scope) } : value;
}

/**
 * Works out the values in a program without running any of it. Whatever depends on the outside world is unknown, and
 * where a test is unknown, every branch is evaluated.
 */
export class Evaluator implements Evaluation {
  readonly globals = new Globals(this);
  readonly classes = new Classes(this);
  readonly calls = new Calls(this);
  observer: Observer = {};
  /** Tells which code to pass over, because what it declares is known already. */
  skips?: (term: Term, scope: Scope) => boolean;
  /** The unknown tests under which the current code runs. */
  readonly conditions: Value[] = [];
  /** How the current statement was left, until the function or loop that it leaves takes note. */
  exit?: ExitKind;
  /** True while the value of a global or static variable is worked out, which no handler does itself. */
  isInitializing = false;
  /** Where the evaluation was cut short. */
  readonly limitsReached: Place[] = [];
  /** True inside a `catch`, where a handler only undoes its own work. */
  isRecovering = false;
  totalSteps = 0;
  private steps = 0;

  constructor(
    readonly modules: Modules,
    readonly heap = new Heap(),
  ) {}

  /** Evaluates something on its own, with its own limits. Past those, its value is unknown. */
  separately(at: Place, run: () => Value): Value {
    const { steps, exit, conditions, isRecovering } = this;
    const outerConditions = conditions.splice(0);
    this.steps = 0;
    this.exit = undefined;
    try {
      return this.calls.withEmptyStack(run);
    } catch (error) {
      // A RangeError means that the code is nested more deeply than JavaScript's stack allows.
      if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
      this.limitsReached.push(at);
      return UNKNOWN;
    } finally {
      this.steps = steps;
      this.exit = exit;
      this.isRecovering = isRecovering;
      conditions.splice(0, Infinity, ...outerConditions);
    }
  }

  /** Resets the limit on steps, so that it stops only code which finds nothing. */
  noteProgress(): void {
    this.steps = 0;
  }

  initialize(at: Place, run: () => Value): Value {
    const { isInitializing } = this;
    this.isInitializing = true;
    try {
      return this.heap.certainly(() => this.separately(at, run));
    } finally {
      this.isInitializing = isInitializing;
    }
  }

  /** Without `given`, the arguments are unknown. */
  call(callee: Value, given?: Arguments, at?: Place): Value {
    return this.calls.call(callee, given, at);
  }

  evaluate(term: Term, scope: Scope): Value {
    if (++this.steps > LIMITS.steps || ++this.totalSteps > LIMITS.totalSteps) throw new LimitReached();
    switch (term.kind) {
      case "literal":
        return scalar(term.value, placeOf(term, scope));
      case "name":
        return withUse(this.lookUp(term.name, scope), term, scope);
      case "member":
        return withUse(this.member(term, scope), term, scope);
      case "call":
        return this.calls.evaluate(term, scope);
      case "list":
        return this.created(
          Object.assign(this.list(term.items, scope, { tuple: term.tuple }), { at: placeOf(term, scope) }),
        );
      case "object":
        return this.created(this.object(term, scope));
      case "function":
        return this.decorated(this.created({ kind: "function", term, scope }), term.decorators, scope);
      case "class":
        return this.decorated({ kind: "class", term, scope, statics: new Map() }, term.decorators, scope);
      case "operator":
        return this.operation(term, scope);
      case "if":
        return this.conditional(term, scope);
      case "switch":
        return this.switch(term, scope);
      case "loop":
        return this.loop(term, scope);
      case "try":
        return this.try(term, scope);
      case "block":
        return this.block(term.body, scopeWithin(scope, this.heap.now));
      case "assign":
        return this.assign(term.target, this.evaluate(term.value, scope), scope, term.declares);
      case "exit":
        return this.leave(term, scope);
      case "import":
        return this.globals.import(term.from, scope.module);
      case "deferred":
        return this.skips?.(term, scope) ? UNKNOWN : this.evaluate(term.lower(), scope);
      case "spread":
        return this.evaluate(term.value, scope);
      case "unknown":
        return {
          ...derivedFrom(term.parts.map((part) => this.evaluate(part, scope))),
          type: this.classes.lazyType(term.type, scope),
        };
    }
  }

  list(terms: Term[], scope: Scope, { tuple }: Pick<List, "tuple"> = {}): List {
    let exact = true;
    const items: Value[] = [];
    for (const term of terms) {
      const value = this.evaluate(term, scope);
      if (term.kind !== "spread") items.push(value);
      else {
        exact &&= isExact(value);
        for (const item of new Set(itemsOf(value))) items.push(item);
      }
    }
    return this.heap.list(items, { exact, tuple });
  }

  /** Evaluates entries into an object. */
  fill(object: ObjectValue, entries: Entry[], scope: Scope): ObjectValue {
    for (const { key, value } of entries)
      if (key) {
        const name = this.evaluate(key, scope);
        this.store(object, name, this.evaluate(value, scope));
        const origin = { key: placeOf(key, scope), value: placeOf(value, scope), isComputed: key.kind !== "literal" };
        if (name.kind === "scalar") (object.origins ??= new Map()).set(textOf(name), origin);
      } else this.spreadInto(object, this.evaluate(value, scope));
    return object;
  }

  /** Returns `owner[key]`. */
  index(owner: Value, key: Value): Value {
    if (key.kind === "choice") return either(key.options.map((option) => this.index(owner, option)));
    return key.kind === "scalar" ? memberOf(this, owner, textOf(key)) : derivedFrom([key, owner]);
  }

  /** Does `owner[key] = value`. */
  store(owner: Value, key: Value, value: Value): void {
    for (const target of optionsOf(owner))
      if (target.kind === "list") this.heap.append(target, [value], { exact: false });
      else if (target.kind === "object" && key.kind === "scalar") {
        this.heap.write(target, textOf(key), value);
        target.origins?.delete(textOf(key));
      } else if (target.kind === "object") target.rest = either([target.rest ?? UNKNOWN, value]);
  }

  spreadInto(object: ObjectValue, source: Value): void {
    if (source.kind === "choice")
      this.branches(source.options.map((option) => () => (this.spreadInto(object, option), ABSENT)));
    if (source.kind === "object") {
      for (const [key, value] of source.members) this.heap.write(object, key, value);
      for (const [key, origin] of source.origins ?? []) (object.origins ??= new Map()).set(key, origin);
    }
    const rest = source.kind === "object" ? source.rest : source.kind === "unknown" ? source : undefined;
    if (!rest) return;
    object.rest = either([object.rest ?? rest, rest]);
    // What is spread in may override a flag, and a hint must never be misread.
    for (const [key, value] of object.members)
      if (
        value.kind === "scalar" &&
        typeof value.value === "boolean" &&
        !(source.kind === "object" && source.members.has(key))
      )
        this.heap.write(object, key, either([value, UNKNOWN]));
  }

  /** Gives a value to a name, a member or a pattern, and returns it. */
  assign(target: Term, value: Value, scope: Scope, declares?: "block" | "function"): Value {
    if (target.kind === "name") {
      const holder = declares
        ? declares === "block"
          ? scope
          : functionScopeOf(scope)
        : scopeHolding(target.name, scope);
      const isField = !declares && holder.kind === "file" && scope.self && scope.module.lowering.implicitSelf;
      // An unknown value with no origin takes the variable's name, from which later code guesses what it is.
      const named = value.kind === "unknown" && value.path === "" ? { ...value, path: target.name } : value;
      if (isField) this.store(scope.self ?? UNKNOWN, scalar(target.name), named);
      else this.heap.write(holder, target.name, named);
    } else if (target.kind === "member") {
      const owner = this.container(target.owner, scope);
      const key = this.evaluate(target.key, scope);
      this.store(owner, key, value);
      this.observer.assigns?.({ target, owner, key, value }, scope);
    } else if (target.kind === "operator" && target.operands[0] && target.operands[1])
      this.assign(target.operands[0], this.withDefault(value, target.operands[1], scope), scope, declares);
    else if (target.kind === "list")
      for (const [index, item] of target.items.entries()) this.assign(item, this.itemAt(value, index), scope, declares);
    else if (target.kind === "object") {
      const taken = target.entries.map(({ key }) => nameIn(key));
      const others = (whole: Value): Value =>
        whole.kind === "object"
          ? this.heap.object(
              [...whole.members].filter(([key]) => !taken.includes(key)),
              { rest: whole.rest, origins: new Map(whole.origins) },
            )
          : whole;
      for (const { key, value: inner } of target.entries)
        this.assign(
          inner,
          key ? this.index(value, this.evaluate(key, scope)) : either(optionsOf(value).map(others)),
          scope,
          declares,
        );
    }
    return value;
  }

  withDefault(value: Value, fallback: Term, scope: Scope): Value {
    return either(
      optionsOf(value).map((option) =>
        option.kind === "scalar" && option.value === undefined ? this.evaluate(fallback, scope) : option,
      ),
    );
  }

  /** Evaluates alternatives of which exactly one runs, and returns any of their values. */
  branches(runs: (() => Value)[], test: Value = UNKNOWN, onExit?: (index: number) => void): Value {
    const values: Value[] = [];
    const kept: Changes[] = [];
    const exits: ExitKind[] = [];
    this.conditions.push(test);
    for (const [index, run] of runs.entries()) {
      let value: Value = ABSENT;
      const changes = this.heap.attempt(() => (value = run()));
      const { exit } = this;
      this.exit = undefined;
      if (exit) exits.push(exit);
      else values.push(value);
      if (exit === "return" || exit === "throw") onExit?.(index);
      // A branch that returns leaves the function's variables behind, but not what it did to objects.
      if (exit === "return") for (const holder of changes.keys()) if (holder.kind !== "object") changes.delete(holder);
      if (exit !== "throw" && (exit !== "return" || changes.size > 0)) kept.push(changes);
    }
    this.conditions.pop();
    this.heap.merge(kept);
    const staysInLoop = exits.find((exit) => exit === "continue" || exit === "break");
    if (values.length === 0) this.exit = staysInLoop ?? exits[0];
    else if (staysInLoop) this.heap.maySkipRest();
    return either(values);
  }

  /** Runs something with each value that a receiver or a callee may be. */
  onEach(value: Value, run: (option: Value) => Value): Value {
    const options = optionsOf(value).filter((option) => !isNothing(option));
    if (options.length <= 1) return run(options[0] ?? UNKNOWN);
    return this.branches(options.map((option) => () => run(option)));
  }

  /** Evaluates the body of the function that has just been entered, and returns its result. */
  runBody(frame: Frame, scope: Scope): Value {
    this.heap.pass(() => this.evaluate(frame.callee.term.body, scope));
    if (!this.exit) frame.results.push(ABSENT);
    this.exit = undefined;
    const result = frame.results.length > 0 ? either(frame.results) : UNKNOWN;
    const isVerdict =
      result.kind === "choice" &&
      result.options.every((option) => option.kind === "scalar" && typeof option.value === "boolean");
    return isVerdict ? derivedFrom(frame.given ? allOf(frame.given) : []) : result;
  }

  /** Returns nothing unless the method is a built-in one of the receiver. */
  callBuiltIn(receiver: Value, name: string, given: Arguments): Value | undefined {
    return callBuiltInMethod(this, receiver, name, given);
  }

  created<V extends ObjectValue | List | Closure>(value: V): V {
    this.observer.creates?.(value);
    return value;
  }

  protected member({ owner, key }: Of<"member">, scope: Scope): Value {
    return this.index(this.evaluate(owner, scope), this.evaluate(key, scope));
  }

  private lookUp(name: string, scope: Scope): Value {
    const holder = scopeHolding(name, scope);
    if (holder.kind !== "file") return holder.members.get(name) ?? UNKNOWN;
    const { self, owner, module } = scope;
    if (owner && name === "Self") return classOf(self) ?? owner;
    // The initializers in a Python class see its other members too.
    const seesMembers = module.lowering.implicitSelf || self?.kind === "class";
    if (owner && self && seesMembers && this.classes.find(owner, name))
      return self.kind === "unknown"
        ? (this.classes.memberOf(self, owner, name) ?? UNKNOWN)
        : memberOf(this, self, name);
    return name === "None"
      ? scalar(null)
      : (this.globals.visible(name, module) ?? { kind: "unknown", path: name, key: name, external: true });
  }

  private object({ entries, type, base, start, end }: Of<"object">, scope: Scope): ObjectValue {
    const made = base && this.evaluate(base, scope);
    const object =
      made?.kind === "object"
        ? made
        : this.heap.object([], {
            type: made ?? (type && this.evaluate(type, scope)),
            at: placeOf({ start, end }, scope),
            written: "literal",
          });
    return this.fill(object, entries, scope);
  }

  /** Returns the object that `a.b.c = …` changes. Go fills in a struct that was left out, so a missing one is made. */
  protected container(term: Term, scope: Scope): Value {
    const value = this.evaluate(term, scope);
    const parent = value.kind === "unknown" ? value.owner : undefined;
    const key = nameIn(term);
    if (parent?.kind !== "object" || key === undefined || parent.members.has(key)) return value;
    const object = this.heap.object([], { type: value, born: parent.born });
    parent.members.set(key, object);
    return object;
  }

  /** In Go, `value, err := f()` takes a library's whole result as the value. */
  private itemAt(value: Value, index: number): Value {
    const item = (option: Value): Value =>
      option.kind === "list" ? memberOf(this, option, String(index)) : index === 0 ? option : derivedFrom([option]);
    return either(optionsOf(value).map(item));
  }

  /** A decorator that gives no new object is taken to leave the function's name and meaning as they are. */
  private decorated(value: Value, decorators: Term[] = [], scope: Scope): Value {
    return decorators.reduceRight((inner, decorator) => {
      const result = this.call(this.evaluate(decorator, scope), positional(inner), placeOf(decorator, scope));
      if (result.kind === "function" && inner.kind === "function" && result !== inner)
        return { ...result, wraps: result.wraps ?? inner.wraps ?? inner };
      return result.kind === "object" ? result : inner;
    }, value);
  }

  protected operation({ operator, operands }: Of<"operator">, scope: Scope): Value {
    const [leftTerm, rightTerm] = operands;
    if (!leftTerm || !rightTerm || !["&&", "||", "??"].includes(operator))
      return operate(
        operator,
        operands.map((operand) => this.evaluate(operand, scope)),
      );
    const left = this.evaluate(leftTerm, scope);
    const decides = (option: Value): boolean | undefined => {
      if (operator === "??") return option.kind === "unknown" ? undefined : !isNothing(option);
      return truthOf(option) === undefined ? undefined : truthOf(option) === (operator === "||");
    };
    const kept = optionsOf(left).filter((option) => decides(option) !== false);
    if (optionsOf(left).every(decides)) return left;
    if (kept.length === 0) return this.evaluate(rightTerm, scope);
    let value = ABSENT as Value;
    this.branches([() => (value = this.evaluate(rightTerm, scope)), () => ABSENT], left);
    if (operator !== "&&") return either([...kept, value]);
    if (value.kind === "scalar" && !value.value) return value;
    // `a && b` depends on the tool's arguments only if both sides do. Otherwise a check that a setting turns off would count as certain.
    return value.kind === "object"
      ? either([ABSENT, value])
      : inputOf([left]) === undefined
        ? UNKNOWN
        : derivedFrom([value]);
  }

  protected conditional(term: Of<"if">, scope: Scope): Value {
    const test = this.evaluate(term.test, scope);
    const runs = [term.then, term.otherwise].map((branch) => () => (branch ? this.evaluate(branch, scope) : ABSENT));
    const truth = truthOf(test);
    if (truth !== undefined) return runs[truth ? 0 : 1]?.() ?? ABSENT;
    const at = placeOf({ start: term.start, end: term.then.end }, scope);
    return this.branches(runs, test, (index) => index === 0 && this.observer.leavesIf?.(test, at));
  }

  protected switch({ subject, cases }: Of<"switch">, scope: Scope): Value {
    const value = this.evaluate(subject, scope);
    const possible: (Term | undefined)[] = [];
    const isDecided = cases.some(({ tests, body }) => {
      const matches = tests.map((test) => areEqual(value, this.evaluate(test, scope)));
      if (matches.some((match) => match !== false)) possible.push(body);
      return matches.includes(true);
    });
    if (!isDecided) possible.push(cases.find(({ tests }) => tests.length === 0)?.body);
    const runs = possible.map((body) => () => {
      const result = body ? this.evaluate(body, scope) : ABSENT;
      if (this.exit === "break") this.exit = undefined;
      return result;
    });
    return runs.length === 1 && runs[0] ? runs[0]() : this.branches(runs, value);
  }

  protected loop({ target, over, body, entries }: Of<"loop">, scope: Scope): Value {
    const source = this.iterable(this.evaluate(over, scope));
    const retry = (item: Value): void => {
      const inner = scopeWithin(scope, this.heap.now);
      if (target) this.assign(target, entries ? this.heap.tuple([UNKNOWN, item]) : item, inner, "block");
      this.evaluate(body, inner);
    };
    const retriable = (item: Value): Value => (item.kind === "unknown" ? { ...item, retry } : item);
    const items = entries
      ? entriesOf(source).map(([key, item]) => this.heap.tuple([key, retriable(item)]))
      : [...new Set(itemsOf(source))].map(retriable);
    const results = this.heap.list([], { exact: isExact(source) });
    for (const item of items) {
      const run = (): Value => {
        const inner = scopeWithin(scope, this.heap.now);
        if (target) this.assign(target, item, inner, "block");
        const value = this.evaluate(body, inner);
        if (!this.exit) this.heap.append(results, [value]);
        if (this.exit === "continue" || (this.exit === "break" && !isExact(source))) this.exit = undefined;
        return value;
      };
      // A loop over something unknown may not run at all.
      this.heap.pass(() =>
        source.kind === "list" || source.kind === "object" || source.kind === "scalar"
          ? run()
          : this.branches([run, () => ABSENT], source),
      );
      if (this.exit) break;
    }
    if (this.exit === "break") this.exit = undefined;
    return results;
  }

  /** A loop over an enum visits its members. */
  protected iterable(value: Value): Value {
    if (value.kind !== "class") return value;
    return this.heap.list(
      value.term.members.filter(({ isStatic }) => isStatic).map(({ name }) => memberOf(this, value, name)),
    );
  }

  protected try({ body, handlers, always }: Of<"try">, scope: Scope): Value {
    this.evaluate(body, scope);
    const exit = this.exit === "throw" ? undefined : this.exit;
    this.exit = undefined;
    const { isRecovering } = this;
    this.isRecovering = true;
    this.branches([...[...handlers, ...always].map((handler) => () => this.evaluate(handler, scope)), () => ABSENT]);
    this.isRecovering = isRecovering;
    this.exit = exit;
    return ABSENT;
  }

  private block(body: Term[], scope: Scope): Value {
    // A function can be used above its declaration.
    for (const term of body)
      if (
        term.kind === "assign" &&
        term.declares === "block" &&
        term.value.kind === "function" &&
        term.target.kind === "name"
      )
        scope.members.set(term.target.name, { kind: "function", term: term.value, scope });
    let value: Value = ABSENT;
    for (const term of body) {
      value = this.evaluate(term, scope);
      if (this.exit) break;
    }
    return value;
  }

  protected leave({ how, value }: Of<"exit">, scope: Scope): Value {
    const result = value ? this.evaluate(value, scope) : ABSENT;
    if (this.exit) return ABSENT;
    if (how === "return") this.calls.stack.at(-1)?.results.push(result);
    this.exit = how;
    return ABSENT;
  }
}
