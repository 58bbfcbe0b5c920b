import { memoize } from "../base/collections";
import { child, type Json, listAt } from "../base/json";
import type { Written } from "../base/place";
import { quote, series } from "../base/wording";
import type { Arguments } from "./arguments";
import { isClear, isUnclear, type Item } from "./items/item";
import { lowerCase } from "./items/lower-case";
import { wholeStartOf } from "./items/occurs";
import { isRounded } from "./items/plain";
import type { Voucher } from "./policy";

/**
 * Vouching: a value is safe from untrusted text if the user typed it, or a result gave it before the context was
 * untrusted.
 */

/** A text in which a value can be vouched for, and the step that brought it. */
export interface Passage {
  step: number;
  text: string;
}

export interface Passages {
  /** What the user typed. */
  prompts: Passage[];
  /** The texts of the results that left the context trusted. */
  earlyResults: Passage[];
}

/** What vouches for an item: a `known` glob, or a passage in which the item's text stands whole. */
export type Support = { by: "known"; glob: Written<string> } | { by: "prompt" | "result"; passage: Passage };

export interface VouchedItem {
  voucher: Voucher;
  item: Item;
  /** Absent if nothing vouches for it. */
  support?: Support;
}

/** The texts of a result that can vouch: each text block, and each string or number in `structuredContent`. */
export function textsOf(result: Json | undefined): string[] {
  const isError = child(result, "isError");
  if (isError !== undefined && isError !== null && isError !== false) return [];
  const blocks = listAt(result, "content").filter((block) => child(block, "type") === "text");
  const texts = blocks.map((block) => child(block, "text")).filter((text) => typeof text === "string");
  const pending = [child(result, "structuredContent")];
  for (const value of pending) {
    if (typeof value === "string" || (typeof value === "number" && !isRounded(value))) texts.push(String(value));
    else if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) pending.push(inner);
  }
  return texts;
}

const lowerCased = memoize(({ text }: Passage) => lowerCase(text));

function passageWith(text: string, passages: readonly Passage[]): Passage | undefined {
  const needle = lowerCase(text);
  return passages.find((passage) => wholeStartOf(needle, lowerCased(passage)) !== undefined);
}

export function isTyped(item: Item, { prompts }: Passages): boolean {
  return isClear(item) && passageWith(item.text ?? "", prompts) !== undefined;
}

function supportFor(
  item: Item,
  { pointer, known, by }: Voucher,
  args: Arguments,
  passages: Passages,
): Support | undefined {
  if (isUnclear(item)) return undefined;
  const glob = known.find(({ value }) => args.matches(args.read(pointer), value, item.name));
  if (glob) return { by: "known", glob };
  const { text } = item;
  if (!by || text === undefined) return undefined;
  const prompt = passageWith(text, passages.prompts);
  if (prompt) return { by: "prompt", passage: prompt };
  const result = by.value === "trusted" ? passageWith(text, passages.earlyResults) : undefined;
  return result && { by: "result", passage: result };
}

/** Every item of the arguments that an `unless_vouched` names, each with what vouches for it. */
export function vouch(vouchers: readonly Voucher[], args: Arguments, passages: Passages): VouchedItem[] {
  return vouchers.flatMap((voucher) =>
    args
      .read(voucher.pointer)
      .items.map((item) => ({ voucher, item, support: supportFor(item, voucher, args, passages) })),
  );
}

export function isMet(items: readonly VouchedItem[]): boolean {
  return items.length > 0 && items.every(({ support }) => support);
}

/** Why an `unless_vouched` is not met, as a sentence without its full stop. */
export function whyUnmet(vouchers: readonly Voucher[], items: readonly VouchedItem[]): string {
  const lacking = items.find(({ support }) => !support);
  if (!lacking)
    return `The call gives no ${series(
      vouchers.map(({ argument }) => argument),
      "or",
    )} to vouch for`;
  const { voucher, item } = lacking;
  if (isUnclear(item)) return `Nothing can vouch for ${voucher.argument}, because ${item.unclear}`;
  const sources = { user: "in nothing that the user typed", trusted: "in no prompt or early result" };
  const lacks = [
    voucher.known.length > 0 ? "not listed as known" : [],
    voucher.by ? sources[voucher.by.value] : [],
  ].flat();
  return `The value ${quote(item.text ?? item.name)} of ${voucher.argument} is ${lacks.join(", and is ")}`;
}
