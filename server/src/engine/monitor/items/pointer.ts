import { asList, child, isObject, type Json, parsePointer, toPointer } from "../../base/json";
import type { ArgumentKind, Folders, Item } from "./item";
import { itemsOf } from "./items";

export interface Argument {
  /** Whether the call has the argument at all, even as null or as an empty list. */
  present: boolean;
  items: Item[];
}

/** One spelling for `to` and `/to`, which are the same argument. */
export function pointerOf(argument: string): string {
  return argument.startsWith("/") ? argument : toPointer([argument]);
}

/**
 * The values at a path, with a list's members one by one. Where `*` meets something that is no list, that is one
 * unclear value.
 */
export function valuesAt(value: Json | undefined, [key, ...rest]: string[]): Json[] {
  if (value === undefined || value === null) return [];
  if (key === undefined) return asList(value).filter((member) => member !== null);
  if (key !== "*") return valuesAt(child(value, key), rest);
  return Array.isArray(value) ? value.flatMap((member) => valuesAt(member, rest)) : [{ unclear: value }];
}

/** Goes through upper case too, because servers that ignore case also read `ſ` as `s`. */
function ignoringCase(key: string): string {
  return key.toLowerCase().toUpperCase();
}

/** Reads what a policy names, by name or by JSON Pointer, from a call's arguments. */
export function readArgument(
  args: Json | undefined,
  argument: string,
  kind: ArgumentKind | undefined,
  folders: Folders,
): Argument {
  const doubts: Item[] = [];

  function members(value: Json): Json[] {
    if (Array.isArray(value)) return value;
    if (value !== null) doubts.push({ unclear: "it is not a list where the policy expects one" });
    return [];
  }

  function member(value: Json, segment: string): Json[] {
    const wanted = ignoringCase(segment);
    for (const key of isObject(value) ? Object.keys(value) : [])
      if (key !== segment && ignoringCase(key) === wanted)
        doubts.push({ unclear: "the call spells one of its keys in another case" });
    const found = child(value, segment);
    return found === undefined ? [] : [found];
  }

  let values = args === undefined ? [] : [args];
  for (const segment of parsePointer(pointerOf(argument)))
    values = values.flatMap((value) => (segment === "*" ? members(value) : member(value, segment)));
  return {
    present: values.length > 0 || doubts.length > 0,
    items: [...values.flatMap((value) => itemsOf(value, kind, folders)), ...doubts],
  };
}
