import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { itemsOn } from "../paths/collections";
import { booleanOf, choose, mapOptions, where } from "../paths/guarded";
import type { PathEvaluator } from "../paths/path-evaluator";
import { ALWAYS, and, anyOf, type Condition, NEVER, not, or, without } from "../program/conditions";
import {
  ABSENT,
  type Call,
  isNothing,
  type ObjectValue,
  type Origin,
  scalar,
  UNKNOWN,
  type Value,
} from "../program/values";
import { TRUST_FORM } from "./read-label";
import type { Sites } from "./sites";
import { AXES, type Claims, type Way } from "./summary";

/** What the functions of `labelwright/labels` do, for the evaluator. `failClosed` is among the built-in functions. */

const KEYS = AXES.map((axis) => TRUST_FORM[axis].key);
const LIBRARY = "labelwright/labels.";

/** The library takes a label that lacks either half for private and untrusted. */
function known(label: Value, evaluator: PathEvaluator): Value {
  return mapOptions(evaluator.path, label, (option) => {
    if (option.kind === "unknown") return option;
    const halves = KEYS.map((key) => (option.kind === "object" ? evaluator.index(option, scalar(key)) : ABSENT));
    const isIncomplete = anyOf(halves.map((half) => where(evaluator.path, half, isNothing)));
    const members = KEYS.map((key, index): [string, Value] => [
      key,
      choose(isIncomplete, scalar(true), halves[index] ?? ABSENT),
    ]);
    return evaluator.heap.object(members, { origins: option.kind === "object" ? option.origins : undefined });
  });
}

function joined(labels: Value, origin: Origin, evaluator: PathEvaluator): ObjectValue {
  const { tests, path, heap } = evaluator;
  const items = itemsOn(path, labels, tests.facts).map(({ when, value }) => ({ when, value: known(value, evaluator) }));
  const isEmpty = not(anyOf(items.map(({ when }) => when)));
  const members = KEYS.map((key): [string, Value] => {
    const strict = items.map(({ when, value }) => and(when, tests.isTrue(evaluator.index(value, scalar(key)))));
    return [key, booleanOf(or(isEmpty, anyOf(strict)))];
  });
  // Giving the key and the value one place marks them as not editable. A fix would otherwise replace the whole call with `true`.
  return heap.object(members, { origins: new Map(KEYS.map((key) => [key, { ...origin, key: origin.value }])) });
}

function labelled(holder: Value, label: Value, origin: Origin, evaluator: PathEvaluator): ObjectValue {
  const { heap, path } = evaluator;
  const copy = heap.object();
  evaluator.spreadInto(copy, holder);
  const earlier = evaluator.index(copy.members.get("_meta") ?? ABSENT, scalar(TRUST_ANNOTATIONS));
  const whole = mapOptions(path, earlier, (old) =>
    old.kind === "object" ? joined(heap.list([old, label]), origin, evaluator) : known(label, evaluator),
  );
  copy.members.set(
    "_meta",
    heap.object([[TRUST_ANNOTATIONS, whole]], { origins: new Map([[TRUST_ANNOTATIONS, origin]]) }),
  );
  return copy;
}

/** Returns nothing unless the call is of the library. */
export function callLibrary(
  { callee, args, at, places }: Call,
  evaluator: PathEvaluator,
  sites: Sites,
): Value | undefined {
  if (!callee.path.startsWith(LIBRARY)) return undefined;
  const name = callee.path.slice(LIBRARY.length);
  const [first = UNKNOWN, second = ABSENT] = args;
  const origin = { value: (name === "joinLabels" ? undefined : places?.[1]) ?? at };
  sites.note(origin);
  if (name === "labelResult" || name === "labelBlock") return labelled(first, second, origin, evaluator);
  if (name !== "joinLabels") return undefined;
  const label = joined(first, origin, evaluator);
  for (const own of label.origins?.values() ?? []) sites.note(own);
  return label;
}

/** `failClosed` makes an error, and a result that lacks either half of a label, private and untrusted. */
export function closed(way: Way): Way {
  const lacks = ({ lax, strict, unread }: Claims): Condition => not(anyOf([lax, strict, unread]));
  const isReplaced = and(way.when, way.isError ? ALWAYS : or(lacks(way.private), lacks(way.untrusted)));
  if (isReplaced === NEVER) return way;
  const tightened = (claims: Claims): Claims => ({
    ...claims,
    lax: without(claims.lax, isReplaced),
    unread: without(claims.unread, isReplaced),
    strict: or(claims.strict, isReplaced),
  });
  return { ...way, labelled: way.when, private: tightened(way.private), untrusted: tightened(way.untrusted) };
}
