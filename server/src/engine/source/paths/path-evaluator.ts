import { nameIn, type Of, type Term } from "../lowering/terms";
import { plainKey } from "../program/builtins";
import type { Frame } from "../program/observer";
import { ALWAYS, and, anyOf, type Condition, NEVER, not, or, without } from "../program/conditions";
import { Evaluator } from "../program/evaluator";
import type { Modules } from "../program/modules";
import { placeOf, scopeWithin } from "../program/scope";
import {
  ABSENT,
  type Arguments,
  derivedFrom,
  isNothing,
  type List,
  type ObjectValue,
  type Place,
  scalar,
  type Scope,
  textOf,
  type Unknown,
  UNKNOWN,
  type Value,
} from "../program/values";
import { itemOf, ITEMS, itemsOn, listOn } from "./collections";
import { identityOf, isArgument, visibilityOf } from "./facts";
import { choose, type Guarded, join, mapOptions, narrowed, possibleOn, where } from "./guarded";
import { evaluateIdiom } from "./idioms";
import { namesError, tellsReaders } from "./names";
import { callPathMethod } from "./path-builtins";
import { PathHeap } from "./path-heap";
import { isTrue, operateOnPath } from "./path-operators";
import { Tests } from "./tests";

/** One way in which a function returns. */
export interface Return extends Guarded {
  at: Place;
  /** Where the value is written, without any tuple or `Ok(…)` around it. */
  expression: Place;
}

export type Branch = [test: Condition, run: () => Value];
type Jump = "throw" | "break" | "continue";

/** Later than the clock of the evaluator that found the handlers, so that changes to its objects are undone too. */
const FIRST_TICK = 2 ** 29;

/** Members that a result is without until the program sets them. Any other member may be filled in by a library. */
const UNSET_MEMBERS = ["meta", "iserror", "additionalfields"];

/** Returns the last expression of a block, where a function without a return statement has its value. */
function tailOf(term: Term): Term {
  const inner = term.kind === "deferred" ? term.lower() : term.kind === "block" ? term.body.at(-1) : undefined;
  return inner ? tailOf(inner) : term;
}

function placesOfReturn(term: Of<"exit">, scope: Scope): Pick<Return, "at" | "expression"> {
  const { value = term } = term;
  const isBlock = value.kind === "deferred" && value.lower().kind === "block";
  const whole = isBlock ? tailOf(value) : value;
  const parts =
    whole.kind === "list" && whole.tuple
      ? whole.items
      : whole.kind === "call" && nameIn(whole.callee) === "Ok"
        ? whole.args
        : [];
  return { at: placeOf(isBlock ? whole : term, scope), expression: placeOf(parts[0] ?? whole, scope) };
}

/** In `response?.data.private`, a missing response leaves the whole chain absent, and nothing is thrown. */
function isInOptionalChain(term: Term): boolean {
  return term.kind === "member" && (term.isOptional === true || isInOptionalChain(term.owner));
}

/**
 * An evaluator that keeps track of the path: the condition under which the current code runs. After `if (a) x = 1; else x = 2`
 * it knows not only that `x` is 1 or 2, but when it is which.
 */
export class PathEvaluator extends Evaluator {
  declare readonly heap: PathHeap;
  tests = new Tests(this.heap);
  caches = this.heap.object();
  /** The ways in which the function that was left last returned. */
  lastReturns: Return[] = [];
  /** True within a `try`, where the failure of a call is a path of its own. */
  isCatching = false;
  private returns: Return[] = [];
  private jumps: Record<Jump, Condition> = { throw: NEVER, break: NEVER, continue: NEVER };
  /** What the program has assigned to the members of unknown values, by their identities. */
  private overlays = new Map<string, ObjectValue>();

  constructor(modules: Modules) {
    super(modules, new PathHeap(FIRST_TICK));
  }

  get path(): Condition {
    return this.heap.path;
  }

  set path(path: Condition) {
    this.heap.path = path;
    this.exit = path === NEVER ? "return" : undefined;
  }

  /** Forgets what was learnt from the last handler. */
  startAfresh(): void {
    this.tests = new Tests(this.heap);
    this.overlays = new Map();
    this.returns = [];
    this.jumps = { throw: NEVER, break: NEVER, continue: NEVER };
    this.isCatching = false;
    this.path = ALWAYS;
    this.caches = this.heap.object();
  }

  /** Runs something on another path, and then goes on where it was. */
  on<Result>(path: Condition, run: () => Result): Result {
    const before = this.path;
    this.path = path;
    try {
      return run();
    } finally {
      this.path = before;
    }
  }

  /** Evaluates branches of which exactly one runs, and returns the value that is that of whichever does. */
  fork(branches: Branch[]): Value {
    const before = this.path;
    const ends: Guarded[] = [];
    const paths: Condition[] = [];
    let isLeft = false;
    for (const [test, run] of branches) {
      const start = and(before, test);
      if (start === NEVER) continue;
      this.path = start;
      const value = run();
      isLeft ||= this.path !== start;
      if (this.exit) continue;
      ends.push({ when: test, value });
      paths.push(this.path);
    }
    this.path = isLeft ? anyOf(paths) : before;
    return join(ends);
  }

  branch(test: Condition, then: () => Value, otherwise: () => Value = () => ABSENT): Value {
    return this.fork([
      [test, then],
      [not(test), otherwise],
    ]);
  }

  /** Notes that the code throws under a condition. */
  throwIf(condition: Condition): void {
    this.jumps.throw = or(this.jumps.throw, and(this.path, condition));
    this.path = without(this.path, condition);
  }

  /** Evaluates a body, and one of the handlers wherever that body throws. */
  recovering(body: () => Value, handlers: (() => Value)[]): Value {
    const { isCatching } = this;
    this.isCatching = true;
    const { value, when: thrown } = this.catching("throw", () => {
      this.throwIf(this.tests.facts.fresh({ role: "failure", name: "", usually: false }));
      return body();
    });
    this.isCatching = isCatching;
    const succeeded = this.path;
    this.path = or(succeeded, thrown);
    return this.branch(
      succeeded,
      () => value,
      () => this.branches(handlers),
    );
  }

  override initialize(at: Place, run: () => Value): Value {
    const { returns, jumps, isCatching } = this;
    this.returns = [];
    this.jumps = { ...jumps };
    this.isCatching = false;
    const value = this.on(ALWAYS, () => super.initialize(at, run));
    Object.assign(this, { returns, jumps, isCatching });
    return value;
  }

  override evaluate(term: Term, scope: Scope): Value {
    if (term.kind === "unknown" && term.zero && !this.isInitializing) return this.evaluate(term.zero, scope);
    const value = evaluateIdiom(this, term, scope) ?? super.evaluate(term, scope);
    return term.kind === "name" ? narrowed(this.path, value) : value;
  }

  override list(terms: Term[], scope: Scope, shape?: Pick<List, "tuple">): List {
    if (!terms.some(({ kind }) => kind === "spread")) return super.list(terms, scope, shape);
    const items = terms.flatMap((term): Guarded[] => {
      const value = this.evaluate(term, scope);
      return term.kind === "spread" ? itemsOn(this.path, value, this.tests.facts) : [{ when: ALWAYS, value }];
    });
    return listOn(this.path, items, this.heap.now);
  }

  override index(owner: Value, key: Value): Value {
    if (key.kind === "choice") return mapOptions(this.path, key, (option) => this.index(owner, option));
    if (owner.kind === "choice") return mapOptions(this.path, owner, (option) => this.index(option, key));
    if (key.kind === "unknown" && owner.kind === "object" && !owner.type && visibilityOf(key))
      return [...owner.members].reduce<Value>(
        (rest, [level, value]) => choose(this.tests.facts.equals(key, level), value, rest),
        ABSENT,
      );
    if (key.kind !== "scalar") return super.index(owner, key);
    const name = textOf(key);
    if (owner.kind === "unknown" && ITEMS.includes(key.value as number) && !isArgument(owner))
      return itemOf(owner, Number(name));
    if (owner.kind === "unknown" && /^[vV]alue$/.test(name) && tellsReaders(owner.key ?? "")) return owner;
    if (owner.kind === "list" && /^(length|size|Count|Length)$/.test(name) && !(owner.exact && name === "length"))
      return { ...derivedFrom([]), path: name, key: name, owner };
    if (owner.kind === "object" && !owner.members.has(name) && !owner.rest) {
      if (UNSET_MEMBERS.includes(plainKey(name))) {
        // A result that stands for a library's has the protocol's spelling, whatever the language's is.
        const spelt = [...owner.members].find(([own]) => plainKey(own) === "iserror" && plainKey(name) === "iserror");
        return spelt?.[1] ?? ABSENT;
      }
      // A Rust type that wraps a map, such as `Meta`, is taken to be that map.
      if (name === "0") return owner;
    }
    const assigned = owner.kind === "unknown" ? this.overlayOf(owner)?.members.get(name) : undefined;
    return narrowed(this.path, assigned ?? super.index(owner, key));
  }

  /** What the program has assigned to an unknown value's members, as an object. */
  overlayOf(value: Unknown): ObjectValue | undefined {
    return this.overlays.size > 0 ? this.overlays.get(identityOf(value)) : undefined;
  }

  override store(owner: Value, key: Value, value: Value): void {
    this.onEach(owner, (target) => {
      if (target.kind !== "unknown") super.store(target, key, value);
      else if (key.kind === "scalar" && target !== UNKNOWN)
        super.store(this.overlayFor(target, textOf(key)), key, value);
      return ABSENT;
    });
  }

  override spreadInto(object: ObjectValue, source: Value): void {
    this.onEach(source, (option) => {
      if (option.kind === "object" && !option.rest) {
        // A member that is absent on some path must not hide the one that it would replace.
        for (const [key, value] of option.members)
          this.heap.write(
            object,
            key,
            mapOptions(this.path, value, (held) => (held === ABSENT ? (object.members.get(key) ?? ABSENT) : held)),
          );
        for (const [key, origin] of option.origins ?? []) (object.origins ??= new Map()).set(key, origin);
      } else super.spreadInto(object, option);
      return ABSENT;
    });
  }

  override assign(target: Term, value: Value, scope: Scope, declares?: "block" | "function"): Value {
    if (target.kind === "list") {
      for (const [index, item] of target.items.entries())
        this.assign(
          item,
          mapOptions(this.path, value, (whole) => this.partOf(whole, index, target.items, scope)),
          scope,
          declares,
        );
      return value;
    }
    if (target.kind !== "name" || value.kind !== "unknown") return super.assign(target, value, scope, declares);
    const own = value === UNKNOWN ? { ...value } : value;
    this.tests.facts.noteVariable(own, target.name);
    const isError = namesError(target.name) && !own.errorOf && !own.text && !isArgument(own);
    return super.assign(target, isError ? { ...UNKNOWN, errorOf: own } : own, scope, declares);
  }

  override withDefault(value: Value, fallback: Term, scope: Scope): Value {
    return this.onEach(value, (option) =>
      option.kind === "scalar" && option.value === undefined ? this.evaluate(fallback, scope) : option,
    );
  }

  override branches(runs: (() => Value)[]): Value {
    const [first, ...others] = runs;
    if (!first || others.length === 0) return first?.() ?? ABSENT;
    return this.branch(this.tests.facts.isTrue(UNKNOWN), first, () => this.branches(others));
  }

  override onEach(value: Value, run: (option: Value) => Value): Value {
    if (value.kind !== "choice") return run(value);
    return this.fork(possibleOn(this.path, value).map(({ when, value: option }) => [when, () => run(option)]));
  }

  override runBody({ callee }: Frame, scope: Scope): Value {
    const outer = this.returns;
    const before = this.path;
    const at = placeOf(callee.term, scope);
    const returns: Return[] = (this.returns = []);
    const { when: thrown } = this.catching("throw", () => this.evaluate(callee.term.body, scope));
    if (this.path !== NEVER) returns.push({ when: this.path, value: ABSENT, at, expression: at });
    this.returns = outer;
    this.lastReturns = returns;
    this.path = before;
    this.throwIf(thrown);
    return join(returns);
  }

  override callBuiltIn(receiver: Value, name: string, given: Arguments): Value | undefined {
    return callPathMethod(this, receiver, name, given) ?? super.callBuiltIn(receiver, name, given);
  }

  protected override member(term: Of<"member">, scope: Scope): Value {
    const owner = this.evaluate(term.owner, scope);
    const key = this.evaluate(term.key, scope);
    if (key.kind !== "scalar" || !tellsReaders(textOf(key))) return this.index(owner, key);
    const read = (): Value => this.index(owner, key);
    if (isInOptionalChain(term)) return this.branch(this.isFound(owner), read);
    if (!scope.module.lowering.conventions.returnsErrors) this.throwIf(where(this.path, owner, isNothing));
    return read();
  }

  protected override container(term: Term, scope: Scope): Value {
    const value = this.evaluate(term, scope);
    return value.kind === "unknown" && value.owner?.kind === "object" ? super.container(term, scope) : value;
  }

  protected override operation(term: Of<"operator">, scope: Scope): Value {
    return operateOnPath(this, term, scope);
  }

  protected override conditional({ test, then, otherwise }: Of<"if">, scope: Scope): Value {
    return this.branch(
      isTrue(this, this.evaluate(test, scope)),
      () => this.evaluate(then, scope),
      otherwise && (() => this.evaluate(otherwise, scope)),
    );
  }

  protected override switch({ subject, cases }: Of<"switch">, scope: Scope): Value {
    const value = this.evaluate(subject, scope);
    let left: Condition = ALWAYS;
    const branches = cases.flatMap(({ tests, body }): Branch[] => {
      if (tests.length === 0 || left === NEVER) return [];
      const matches = this.on(and(this.path, left), () =>
        anyOf(tests.map((test) => this.tests.areEqual(this.evaluate(test, scope), value))),
      );
      const test = and(left, matches);
      left = without(left, matches);
      return [[test, () => this.evaluate(body, scope)]];
    });
    const otherwise = cases.find(({ tests }) => tests.length === 0)?.body;
    branches.push([left, () => (otherwise ? this.evaluate(otherwise, scope) : ABSENT)]);
    return this.resumingAfter("break", () => this.fork(branches));
  }

  protected override loop({ target, over, body, entries }: Of<"loop">, scope: Scope): Value {
    const source = this.iterable(this.evaluate(over, scope));
    const all = itemsOn(this.path, source, this.tests.facts);
    const results: Guarded[] = [];
    const pass = (key: Value, item: Value): Value => {
      const inner = scopeWithin(scope, this.heap.now);
      const only = source.kind === "object" ? key : item;
      if (target) this.assign(target, entries ? this.heap.tuple([key, item]) : only, inner, "block");
      const value = this.evaluate(body, inner);
      results.push({ when: this.path, value });
      return ABSENT;
    };
    this.resumingAfter("break", () => {
      for (const { when, key, value } of target ? all : all.slice(0, 1))
        this.resumingAfter("continue", () => this.branch(when, () => pass(key, value)));
      return ABSENT;
    });
    return listOn(
      this.path,
      results.filter(({ when }) => when !== NEVER),
      this.heap.now,
    );
  }

  protected override try({ body, handlers, always }: Of<"try">, scope: Scope): Value {
    const run = (term: Term) => () => this.evaluate(term, scope);
    const before = this.path;
    if (handlers.length > 0) this.recovering(run(body), handlers.map(run));
    else this.evaluate(body, scope);
    for (const term of always) this.on(before, run(term));
    return ABSENT;
  }

  protected override leave(term: Of<"exit">, scope: Scope): Value {
    const value = term.value ? this.evaluate(term.value, scope) : ABSENT;
    if (this.path === NEVER) return ABSENT;
    if (term.how === "return") this.returns.push({ when: this.path, value, ...placesOfReturn(term, scope) });
    else this.jumps[term.how] = or(this.jumps[term.how], this.path);
    this.path = NEVER;
    return ABSENT;
  }

  /** Runs some code, and tells when it jumps out in one way. Those jumps go no further. */
  private catching(jump: Jump, run: () => Value): Guarded {
    const outer = this.jumps[jump];
    this.jumps[jump] = NEVER;
    const value = run();
    const when = this.jumps[jump];
    this.jumps[jump] = outer;
    return { when, value };
  }

  private resumingAfter(jump: Jump, run: () => Value): Value {
    const { when, value } = this.catching(jump, run);
    this.path = or(this.path, when);
    return value;
  }

  /** Whoever writes `repo?.private` expects that the look-up may give nothing. */
  private isFound(owner: Value): Condition {
    return where(this.path, owner, (option) =>
      option.kind === "unknown" ? not(this.tests.facts.failed(option)) : !isNothing(option),
    );
  }

  private overlayFor(value: Unknown, key: string): ObjectValue {
    const overlay = this.overlayOf(value) ?? this.heap.object([], { rest: value, born: 0 });
    this.overlays.set(identityOf(value), overlay);
    if (!overlay.members.has(key)) overlay.members.set(key, super.index(value, scalar(key)));
    // The whole that the value is a part of has been changed too.
    if (value.owner?.kind === "unknown" && value.key !== undefined) this.overlayFor(value.owner, value.key);
    return overlay;
  }

  /** Returns what one target of `a, b = whole` gets. In Go, a library's whole result is the first, and its error the last. */
  private partOf(whole: Value, index: number, targets: Term[], scope: Scope): Value {
    const { returnsErrors } = scope.module.lowering.conventions;
    if (whole.kind === "list" && (whole.tuple || !returnsErrors)) return whole.items[index] ?? derivedFrom([whole]);
    if (!returnsErrors)
      return whole.kind === "unknown" ? this.index(whole, scalar(`part ${index}`)) : derivedFrom([whole]);
    if (index === 0 || whole === ABSENT) return whole;
    const target = targets[index];
    const name = nameIn(target) ?? "";
    const isIgnored = name === "_" && whole.kind === "unknown" && whole.call !== undefined;
    if (!target || index < targets.length - 1 || !(namesError(name) || isIgnored)) return derivedFrom([whole]);
    // A malformed argument is refused before anything is fetched, so that path is not worth following.
    if (whole.kind !== "unknown" || isArgument(whole)) return scalar(null);
    const { facts, fallbacks } = this.tests;
    facts.noteZeroOnFailure(whole);
    if (isIgnored) fallbacks.push({ at: placeOf(target, scope), when: and(this.path, facts.failed(whole)) });
    return { ...UNKNOWN, errorOf: whole };
  }
}
