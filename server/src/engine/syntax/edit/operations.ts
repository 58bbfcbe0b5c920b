import { child, isObject, type Json, type JsonObject, type Key, type Path, startsWith } from "../../base/json";
import type { Node } from "../document/document";
import type { TextEdit } from "../document/text-edit";

/** A change to data, in no particular format. Each operation of a fix sees the result of the ones before it. */
export type Operation =
  | { type: "set"; path: Path; value: Json }
  | { type: "insert"; path: Path; value: Json }
  | { type: "remove"; path: Path }
  | { type: "rename"; path: Path; key: string }
  | { type: "hoist"; path: Path; index: number };

/** Replaces a value, or adds it along with any objects that are missing above it. */
export function set(node: Node, value: Json): Operation {
  return { type: "set", path: node.path, value };
}

export function insertBefore(item: Node, value: Json): Operation {
  return { type: "insert", path: item.path, value };
}

/** Adds items to the end of a list, which need not exist yet. */
export function append(list: Node, values: Json[]): Operation[] {
  if (!list.isList) return [set(list, values)];
  const length = list.items().length;
  return values.map((value, offset) => insertBefore(list.get(length + offset), value));
}

export function remove(node: Node): Operation {
  return { type: "remove", path: node.path };
}

/** Removes a member, or its object if the member is all that the object holds. */
export function removeAndTidy(node: Node): Operation {
  const { parent } = node;
  return remove(parent?.keys.length === 1 && parent.parent?.object ? parent : node);
}

/** Puts a member somewhere else, and leaves no empty object behind. */
export function move(node: Node, target: Node, value = node.value ?? null): Operation[] {
  const staysInside = startsWith(target.path, node.path.slice(0, -1));
  return [set(target, value), staysInside ? remove(node) : removeAndTidy(node)];
}

export function rename(node: Node, key: string): Operation {
  return { type: "rename", path: node.path, key };
}

/** Moves a list item up to an earlier index. */
export function hoist(item: Node, index: number): Operation {
  return { type: "hoist", path: item.path, index };
}

/** Whether `set` can add this node without overwriting anything. */
export function isVacant(node: Node): boolean {
  const { parent } = node;
  return !node.exists && parent !== undefined && (parent.object !== undefined || isVacant(parent));
}

export function nest(path: Path, value: Json): Json {
  return path.reduceRight<Json>((inner, key) => ({ [key]: inner }), value);
}

function applyToList(list: Json[], index: number, operation: Operation): Json[] {
  if (operation.type === "set") return list.with(index, operation.value);
  if (operation.type === "insert") return list.toSpliced(index, 0, operation.value);
  const rest = list.toSpliced(index, 1);
  return operation.type === "hoist" ? rest.toSpliced(operation.index, 0, list[index] ?? null) : rest;
}

function applyToObject(object: JsonObject, key: Key, operation: Operation): JsonObject {
  if (operation.type === "set") return { ...object, [key]: operation.value };
  const entries = Object.entries(object);
  if (operation.type === "rename")
    return Object.fromEntries(entries.map(([name, value]) => [name === key ? operation.key : name, value]));
  return Object.fromEntries(entries.filter(([name]) => name !== key));
}

/** Applies an operation to plain data. `toTextEdits` must give text that parses to the same data. */
export function applyToValue(value: Json | undefined, operation: Operation): Json {
  const [key, ...rest] = operation.path;
  if (key === undefined) return operation.type === "set" ? operation.value : (value ?? null);
  const here: Operation =
    rest.length === 0
      ? operation
      : { type: "set", path: [key], value: applyToValue(child(value, key), { ...operation, path: rest }) };
  if (Array.isArray(value)) return applyToList(value, Number(key), here);
  return applyToObject(isObject(value) ? value : {}, key, here);
}

export interface Fix {
  title: string;
  /** True if the fix keeps the meaning or tightens it, so that `--fix` may apply it without asking. */
  safe: boolean;
  operations: Operation[];
  /** Edits to text that is not data, such as a comment. A safe fix has none. */
  edits?: TextEdit[];
  /**
   * Marks a fix that the editor treats in its own way. One that proposes hints has no operations, since working them out
   * means following every handler.
   */
  purpose?: "propose hints" | "label a result";
}

export function safeFix(title: string, ...operations: Operation[]): Fix {
  return { title, safe: true, operations };
}

/** A fix that may change what the file means, so the user has to choose it. */
export function unsafeFix(title: string, ...operations: Operation[]): Fix {
  return { title, safe: false, operations };
}

/** A fix that is safe in some cases only. */
export function fix(title: string, { safe }: { safe: boolean }, ...operations: Operation[]): Fix {
  return { title, safe, operations };
}

/** The operations of one fix or action, and the root that their paths start at. */
export interface Change {
  rootIndex: number;
  operations: readonly Operation[];
  /** Text edits to apply together with the first operation. */
  edits?: readonly TextEdit[];
}
