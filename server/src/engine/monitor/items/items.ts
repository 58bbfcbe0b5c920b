import type { Json } from "../../base/json";
import { addressItems } from "./address";
import { commandItems } from "./command";
import type { ArgumentKind, Folders, Item } from "./item";
import { pathItem } from "./path";
import { kindlessItem } from "./plain";
import { urlItem } from "./url";

const READERS: Record<ArgumentKind, (value: string, folders: Folders) => Item | Item[]> = {
  path: pathItem,
  url: urlItem,
  address: addressItems,
  command: commandItems,
};

/** The items of one argument's value. */
export function itemsOf(value: Json | undefined, kind: ArgumentKind | undefined, folders: Folders): Item[] {
  return (Array.isArray(value) ? value : [value]).flatMap((member): Item | Item[] => {
    if (member === undefined || member === null) return [];
    if (Array.isArray(member)) return { unclear: "it holds a list within a list" };
    if (typeof member === "object") return { unclear: member === value ? "it is an object" : "it holds an object" };
    if (kind === undefined) return kindlessItem(member);
    if (typeof member !== "string") return { unclear: "it is not a string" };
    return member.trim() === "" ? [] : READERS[kind](member, folders);
  });
}
