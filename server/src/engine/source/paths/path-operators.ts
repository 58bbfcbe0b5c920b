import { anyOf, type Condition, not } from "../program/conditions";
import type { Of } from "../lowering/terms";
import { operate } from "../program/operators";
import { ABSENT, scalar, type Scope, type Value } from "../program/values";
import { booleanOf, mapOptions, narrowed, where } from "./guarded";
import type { PathRunner } from "./runner";
import { isErrorObject } from "./tests";

/** For each comparison of a length with a number, whether it means that there are items. */
const MEANS_ITEMS: Record<string, boolean> = {
  "> 0": true,
  "!= 0": true,
  ">= 1": true,
  "== 0": false,
  "< 1": false,
  "<= 0": false,
};

function collectionMeasuredBy(value: Value): Value | undefined {
  return value.kind === "unknown" && /^(length|size|Count|Length)$/.test(value.key ?? "") ? value.owner : undefined;
}

/** Tests a value for truth. A length is true if its collection has items. */
export function isTrue(runner: PathRunner, value: Value): Condition {
  return runner.tests.isTrue(collectionMeasuredBy(value) ?? value);
}

/** Returns nothing unless the collection is a list of constants. */
export function isAmong({ tests }: PathRunner, item: Value, collection: Value): Condition | undefined {
  if (collection.kind !== "list" || !collection.exact || collection.items.length === 0) return undefined;
  return anyOf(collection.items.map((other) => tests.areEqual(item, other)));
}

function comparison(runner: PathRunner, operator: string, a: Value, b: Value): Condition | undefined {
  const { tests } = runner;
  const meansItems = b.kind === "scalar" ? MEANS_ITEMS[`${operator} ${b.value}`] : undefined;
  if (meansItems !== undefined && collectionMeasuredBy(a))
    return meansItems ? isTrue(runner, a) : not(isTrue(runner, a));
  if (operator === "==") return tests.areEqual(a, b);
  if (operator === "!=") return not(tests.areEqual(a, b));
  return operator === "in" ? isAmong(runner, a, b) : undefined;
}

/** Evaluates `&&`, `||` and `??`, whose right side runs only on some paths. */
function shortCircuit(runner: PathRunner, operator: string, left: Value, right: () => Value): Value {
  const kept = (): Value => narrowed(runner.path, left);
  if (operator === "??") return runner.branch(runner.tests.isSet(left), kept, right);
  if (operator === "||") return runner.branch(isTrue(runner, left), kept, right);
  // In `...(flag && { … })`, an unknown `flag` is replaced with `false`, since spreading an unknown value could add any member.
  return runner.branch(isTrue(runner, left), right, () => (left.kind === "unknown" ? scalar(false) : kept()));
}

export function operateOnPath(runner: PathRunner, { operator, operands }: Of<"operator">, scope: Scope): Value {
  const [leftTerm, rightTerm] = operands;
  if (leftTerm && rightTerm && ["&&", "||", "??"].includes(operator))
    return shortCircuit(runner, operator, runner.evaluate(leftTerm, scope), () => runner.evaluate(rightTerm, scope));
  const values = operands.map((operand) => runner.evaluate(operand, scope));
  const [a = ABSENT, b] = values;
  if (operator === "!") return booleanOf(not(isTrue(runner, a)));
  if (operator === "succeeded") return booleanOf(runner.tests.succeeded(a));
  if (operator === "propagate") {
    runner.throwIf(where(runner.path, a, isErrorObject));
    return narrowed(runner.path, a);
  }
  const compared = b && comparison(runner, operator, a, b);
  if (compared !== undefined) return booleanOf(compared);
  // A counter with a different value on each path is worked out for each, so that it does not become unknown.
  const isCount = b?.kind === "scalar" && typeof b.value === "number";
  return isCount ? mapOptions(runner.path, a, (option) => operate(operator, [option, b])) : operate(operator, values);
}
