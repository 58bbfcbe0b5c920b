import type { Json } from "../../base/json";
import { isClear, type Item } from "./item";
import { lowerCase } from "./lower-case";

/** Past 2^53, digits were lost in parsing, and the number may now be another resource's. */
export function isRounded(value: Json | undefined): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

/** A value as it is, if it is plain. With a `..` it could name one resource and reach another. */
export function plainItem(value: Json): Item {
  if (typeof value === "object") return { unclear: Array.isArray(value) ? "it is a list" : "it is an object" };
  if (isRounded(value)) return { unclear: "it is a number too large to be read exactly" };
  const name = String(value);
  return /(^|[\\/])\.\.($|[\\/])/.test(name) ? { unclear: "it holds a step to a parent folder" } : { name, text: name };
}

/** The item of a value whose argument has no kind. */
export function kindlessItem(value: string | number | boolean): Item {
  const item = plainItem(typeof value === "string" ? lowerCase(value) : value);
  const mayBeSeveral =
    isClear(item) && item.name.includes("@") && /[\p{White_Space}\s,;<@]/u.test(item.name.replace("@", ""));
  return mayBeSeveral ? { unclear: "it could be several addresses" } : item;
}
