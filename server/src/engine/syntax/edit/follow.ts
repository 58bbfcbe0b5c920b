import { type Path, startsWith } from "../../base/json";
import type { Operation } from "./operations";

/** Where an item of a list ends up when the operation inserts, removes or hoists another. */
function indexAfter(index: number, operation: Operation): number {
  const at = Number(operation.path.at(-1));
  if (operation.type === "insert") return index >= at ? index + 1 : index;
  if (operation.type === "remove") return index > at ? index - 1 : index;
  if (operation.type !== "hoist") return index;
  if (index === at) return operation.index;
  return operation.index <= index && index < at ? index + 1 : index;
}

/**
 * The paths at which a value may be after a fix, likeliest first, or none if it is gone. There is no "move" operation, only
 * a `set` and a `remove`, so a removed value is taken to have moved to the nearest `set`.
 */
export function follow(start: Path, operations: readonly Operation[]): Path[] {
  let path = start;
  for (const [turn, operation] of operations.entries()) {
    const depth = operation.path.length - 1;
    const key = path[depth];
    if (key === undefined || !startsWith(path, operation.path.slice(0, -1))) continue;
    const isTarget = key === operation.path[depth];
    if (isTarget && operation.type === "remove") {
      const isSet = ({ type }: Operation): boolean => type === "set";
      const heir = operations.slice(0, turn).findLast(isSet) ?? operations.find(isSet);
      const inner = path.slice(depth);
      return heir ? [...inner.map((_, skipped) => [...heir.path, ...inner.slice(skipped)]), heir.path] : [];
    }
    if (isTarget && operation.type === "rename") path = path.with(depth, operation.key);
    else if (typeof key === "number") path = path.with(depth, indexAfter(key, operation));
  }
  return [path];
}
