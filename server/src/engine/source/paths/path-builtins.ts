import { padded, table } from "../program/builtins";
import { ALWAYS, and, anyOf, type Condition, factsIn, not, or } from "../program/conditions";
import {
  ABSENT,
  type Arguments,
  type Call,
  derivedFrom,
  isNothing,
  positional,
  scalar,
  stringIn,
  type Value,
} from "../program/values";
import { asFetched, isStore, itemsOn, listOn } from "./collections";
import { isArgument, visibilityOf } from "./facts";
import { booleanOf, choose, type Guarded, narrowed } from "./guarded";
import { tellsReaders } from "./names";
import { isAmong, isTrue } from "./path-operators";
import type { PathRunner } from "./runner";
import { ERROR_TYPE, isErrorObject } from "./tests";

/** The parts of the standard libraries with which programs test data, join what they find and recover from failures. */

const itemsOf = (collection: Value, { path, tests }: PathRunner): Guarded[] => itemsOn(path, collection, tests.facts);
const listOf = (items: Guarded[], { path, heap }: PathRunner): Value => listOn(path, items, heap.now);

/** Calls a function with each item, on the path on which that item is there. Without a function, gives the items. */
function results(collection: Value, callback: Value, runner: PathRunner): (Guarded & { item: Value })[] {
  return itemsOf(collection, runner).map(({ when, value: item }) => ({
    when,
    item,
    value: isNothing(callback)
      ? item
      : runner.branch(when, () => runner.call(callback, positional(item, derivedFrom([])))),
  }));
}

/** The items, each with the condition under which it is there and passes a test. */
function passing(collection: Value, test: Value, runner: PathRunner): Guarded[] {
  return results(collection, test, runner).map(({ when, item, value }) => ({
    when: and(when, isTrue(runner, value)),
    value: item,
  }));
}

function some(collection: Value, test: Value, runner: PathRunner): Condition {
  return anyOf(passing(collection, test, runner).map(({ when }) => when));
}

function every(collection: Value, test: Value, runner: PathRunner): Condition {
  return not(anyOf(results(collection, test, runner).map(({ when, value }) => and(when, not(isTrue(runner, value))))));
}

/** An item that is picked out of a fetched list becomes a value of its own, so the label need not cover the list's other items. */
function find(collection: Value, test: Value, runner: PathRunner): Value {
  const found = passing(collection, test, runner);
  const source = asFetched(collection);
  const isByReaders = factsIn(...found.map(({ when }) => when)).some(
    ({ meaning }) => meaning.item !== undefined && tellsReaders(meaning.name),
  );
  if (source.kind === "unknown" && !isByReaders) return derivedFrom([source]);
  return found.reduceRight<Value>((later, { when, value }) => choose(when, value, later), ABSENT);
}

function contains(collection: Value, wanted: Value, runner: PathRunner): Value | undefined {
  if (collection.kind !== "list" || collection.items.length === 0) return undefined;
  const matches = (): Condition[] =>
    itemsOf(collection, runner).map(({ when, value }) => and(when, runner.tests.areEqual(value, wanted)));
  return booleanOf(isAmong(runner, wanted, collection) ?? anyOf(matches()));
}

const withCallback = table<Value, PathRunner>({
  "some any exists": (list, [test], runner) => booleanOf(some(list, test, runner)),
  "every all trueForAll": (list, [test], runner) => booleanOf(every(list, test, runner)),
  "filter where findAll": (list, [test], runner) => listOf(passing(list, test, runner), runner),
  "map select forEach convertAll": (list, [callback], runner) => listOf(results(list, callback, runner), runner),
  "flatMap selectMany": (list, [callback], runner) =>
    listOf(
      results(list, callback, runner).flatMap(({ when, value }) => itemsOn(when, value, runner.tests.facts)),
      runner,
    ),
  "find firstOrDefault": (list, [test], runner) => find(list, test, runner),
  reduce: (list, [callback, first = ABSENT], runner) =>
    itemsOf(list, runner).reduce(
      (sum, { when, value }) =>
        runner.branch(
          when,
          () => runner.call(callback, positional(sum, value)),
          () => sum,
        ),
      first,
    ),
});

const onCollection = table<Value, PathRunner>({
  "iter intoIter": (list, _, runner) => listOf(itemsOf(list, runner), runner),
  "copied cloned collect toList toArray toVec slice sort toSorted reverse": (list) => list,
  "includes contains": (list, [item], runner) => contains(list, item, runner),
  any: (list, _, runner) => booleanOf(isTrue(runner, list)),
  isEmpty: (list, _, runner) => booleanOf(not(isTrue(runner, list))),
  "len count": (list, [test], runner) => (isNothing(test) ? runner.index(list, scalar("length")) : undefined),
  concat: (list, more, runner) =>
    listOf(
      [list, ...more].flatMap((part) => itemsOf(part, runner)),
      runner,
    ),
});

function onOutcome(runner: PathRunner, outcome: Value, then: Value, otherwise: () => Value): Value {
  const succeed = (): Value => (isNothing(then) ? outcome : runner.call(then, positional(outcome)));
  return runner.branch(runner.tests.succeeded(outcome), succeed, otherwise);
}

/** The methods of Rust's `Option` and `Result`, and of C#'s nullable values. */
const outcomeMethod = table<Value, PathRunner>({
  "unwrapOr getValueOrDefault": (outcome, [fallback], runner) =>
    onOutcome(runner, outcome, ABSENT, () => (isNothing(fallback) ? scalar(false) : fallback)),
  unwrapOrDefault: (outcome, _, runner) => onOutcome(runner, outcome, ABSENT, () => scalar(false)),
  unwrapOrElse: (outcome, [fallback], runner) =>
    onOutcome(runner, outcome, ABSENT, () => runner.call(fallback, positional(outcome))),
  mapOr: (outcome, [fallback, then = ABSENT], runner) => onOutcome(runner, outcome, then, () => fallback),
  "isOkAnd isSomeAnd": (outcome, [test], runner) => onOutcome(runner, outcome, test, () => scalar(false)),
  andThen: (outcome, [then], runner) => onOutcome(runner, outcome, then, () => ABSENT),
  "isOk isSome": (outcome, _, { tests }) => booleanOf(tests.succeeded(outcome)),
  "isErr isNone": (outcome, _, { tests }) => booleanOf(not(tests.succeeded(outcome))),
  "ok asRef asDeref mapErr": (outcome) => outcome,
});

/** The methods that read a member of fetched data, or only convert it. */
const onData = table<Value, PathRunner>({
  "get getProperty": (data, [key, fallback], runner) => {
    const name = stringIn(key);
    if (name === undefined || !tellsReaders(name)) return undefined;
    const value = runner.index(data, key);
    const isDefaulted = fallback && data.kind === "unknown" && value.kind === "unknown" && visibilityOf(value);
    return isDefaulted ? choose(runner.tests.facts.failed(data), fallback, value) : value;
  },
  "asBool asStr getBoolean getString getValue toString lower toLower toLowerCase toLowerInvariant": (data) =>
    data.kind === "unknown" && tellsReaders(data.key ?? data.call?.method ?? "") ? data : undefined,
});

/** Returns nothing unless the method is one whose result depends on the path. */
export function callPathMethod(runner: PathRunner, receiver: Value, name: string, given: Arguments): Value | undefined {
  const args = padded(given);
  const [first] = args;
  const { mapsOutcomes } = runner.calls.stack.at(-1)?.callee.scope.module.lowering.conventions ?? {};
  const isDictionary = receiver.kind === "object" && !receiver.type && given.args.length > 0 && !mapsOutcomes;
  const outcome = outcomeMethod(mapsOutcomes && name === "map" && receiver.kind !== "list" ? "andThen" : name);
  if (outcome && !isDictionary) return outcome(receiver, args, runner, given);
  if (isNothing(receiver) || isErrorObject(receiver)) return isNothing(receiver) ? ABSENT : undefined;
  if (name === "then" && first.kind === "function") return runner.call(first, positional(receiver));
  if (/^(values|items|entries)$/.test(name) && isStore(receiver)) return asFetched(receiver);
  if (receiver.kind !== "list" && receiver.kind !== "unknown") return undefined;
  // A module's functions, such as `slices.Contains`, are no methods.
  if (receiver.kind === "unknown" && receiver.external && !receiver.owner && !receiver.call && !receiver.key)
    return undefined;
  const method = first.kind === "function" ? withCallback(name) : onCollection(name);
  const isFetched = receiver.kind === "unknown" && !isArgument(receiver);
  return (
    method?.(receiver, args, runner, given) ?? (isFetched ? onData(name)?.(receiver, args, runner, given) : undefined)
  );
}

function errorFrom(args: Value[], { heap, tests, path, isInitializing }: PathRunner): Value {
  if (!isInitializing) tests.erred = or(tests.erred, path);
  return heap.object([["parts", heap.list(args)]], { type: ERROR_TYPE });
}

const libraryFunction = table<undefined, PathRunner>({
  "any slices.ContainsFunc": (_, [list, test = ABSENT], runner) => booleanOf(some(list, test, runner)),
  all: (_, [list], runner) => booleanOf(every(list, ABSENT, runner)),
  "slices.Contains": (_, [list, item = ABSENT], runner) => contains(list, item, runner),
  append: (_, [list], runner, { args }) =>
    listOf([...itemsOf(list, runner), ...args.slice(1).map((value) => ({ when: ALWAYS, value }))], runner),
  len: (_, [list], runner) => runner.index(list, scalar("length")),
  "Boolean bool": (_, [value], runner) => booleanOf(isTrue(runner, value)),
  "Array.from list sorted slices.Clone": (_, [list]) => (list.kind === "object" ? undefined : list),
  "strings.ToLower dataclasses.asdict JsonValue.Create JsonSerializer.SerializeToNode serde_json.to_value serde_json.from_value serde_json.json serde_json.Value.Bool serde_json.Value.Object":
    (_, [value]) => value,
  "Object.values Object.entries": (_, [store]) => (isStore(store) ? asFetched(store) : undefined),
  "strings.EqualFold": (_, [a, b = ABSENT], { tests }) => booleanOf(tests.areEqual(a, b)),
  getattr: (_, [owner, key = ABSENT, fallback], runner) =>
    onData("get")?.(owner, fallback ? [key, fallback] : [key], runner, positional()),
  "serde_json.Map.new": (_, __, { heap }) => heap.object(),
  "Err errors.New fmt.Errorf": (_, args, runner) => errorFrom(args, runner),
});

/** Returns nothing unless the call is of a library's function whose result depends on the path. */
export function callPathFunction(runner: PathRunner, call: Call): Value | undefined {
  const args = padded({ ...call, args: call.args.map((arg) => narrowed(runner.path, arg)) });
  return call.callee.external ? libraryFunction(call.callee.path)?.(undefined, args, runner, call) : undefined;
}
