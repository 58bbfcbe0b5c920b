import type { Json } from "../../base/json";
import { isClear, type Item } from "./item";
import { lowerCase } from "./lower-case";

/** JSON parsing rounds an integer past 2^53, so the number may no longer name the resource that the server will use. */
export function isRounded(value: Json | undefined): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

/**
 * The item of a string, number or boolean. A value with `..` is unclear, since it could name one resource and reach
 * another.
 */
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
