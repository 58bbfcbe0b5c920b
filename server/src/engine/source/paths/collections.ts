import { memoize } from "../../base/collections";
import { ALWAYS, and, anyOf, type Condition, NEVER, without } from "../program/conditions";
import { derivedFrom, entriesOf, type List, scalar, type Unknown, type Value } from "../program/values";
import { type Facts, identityOf, itemBehind } from "./facts";
import { choose, type Guarded, join, optionsOn, SKIPPED } from "./guarded";
import { tellsReaders } from "./names";

/**
 * An unknown list is taken to have two items. That is enough to tell "any" from "every", and to see a label that only the
 * first or the last item decides.
 */
export const ITEMS = [0, 1];

export interface Item extends Guarded {
  key: Value;
}

export function itemOf(list: Unknown, index: number): Unknown {
  const { path, external, input } = list;
  const item = itemBehind(list) ?? index;
  return { kind: "unknown", path, external, input, owner: list, item, identity: `${identityOf(list)}[${index}]` };
}

function isRecord(value: Value): boolean {
  if (value.kind !== "object") return false;
  return [...value.members].some(([key, held]) => held.kind === "scalar" && held.at && tellsReaders(key));
}

/** True for a list or a table of records that is written out, as the data of a mock or a demonstration is. */
export function isStore(value: Value): boolean {
  const held =
    value.kind === "list" ? value.items : value.kind === "object" && !value.type ? [...value.members.values()] : [];
  return held.every(({ kind }) => kind === "object") && held.some(isRecord);
}

const standInFor = memoize((store: Value): Value => derivedFrom([store]));

/** Treats a mock's records as unknown fetched data, since a label has to be right for the real service's data too. */
export const asFetched = (value: Value): Value => (isStore(value) ? standInFor(value) : value);

function itemsOfOption({ when, value: given }: Guarded, facts: Facts): Item[] {
  const value = asFetched(given);
  if (value.kind === "unknown") {
    // One item stands for a list within a list, or nested loops would double the work at each level.
    const indices = itemBehind(value) === undefined ? ITEMS : [0];
    const hasItems = and(when, facts.isTrue(value));
    return indices.map((index) => ({ when: hasItems, key: derivedFrom([]), value: itemOf(value, index) }));
  }
  if (value.kind === "scalar") return [];
  return entriesOf(value).flatMap(([key, item], index) => {
    const present = optionsOn(when, item).filter((option) => option.value !== SKIPPED);
    if (present.length === 0) return [];
    const isAt = value.kind === "list" && value.exact ? scalar(index) : key;
    return { when: anyOf(present.map((option) => option.when)), key: isAt, value: join(present) };
  });
}

/** Returns what a loop over a value visits on a path, each item with the condition under which it is there. */
export function itemsOn(path: Condition, collection: Value, facts: Facts): Item[] {
  return optionsOn(path, collection).flatMap((option) => itemsOfOption(option, facts));
}

/** Makes a list of items that are each there under a condition. */
export function listOn(path: Condition, items: Guarded[], born: number): List {
  const isCertain = ({ when }: Guarded): boolean => when === ALWAYS || without(path, when) === NEVER;
  const held = items.map((item) => (isCertain(item) ? item.value : choose(item.when, item.value, SKIPPED)));
  return { kind: "list", items: held, exact: items.every(isCertain), born };
}
