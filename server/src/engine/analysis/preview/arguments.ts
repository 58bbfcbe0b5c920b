import { groupBy, unique } from "../../base/collections";
import { parsePointer } from "../../base/json";
import { visible } from "../../base/wording";
import type { Session } from "../../formats/session";
import { nameOfArgument, type ReadArgument } from "../../monitor/arguments";
import { isClear, isUnclear, type Item } from "../../monitor/items/item";
import type { VouchedItem } from "../../monitor/vouching";
import type { CallTrace } from "../simulation/simulate";
import { failingFirst } from "./grid";
import type { Links } from "./links";
import type { ArgumentView, ItemView, PromptView, VouchingView } from "./model";
import { excerptOf, promptWords } from "./words";

/** A call's arguments as the policy read them, and the prompts that vouch for them. */

const MOST_ITEMS = 8;
const LONGEST_NAME = 200;

const textOf = (item: Item): string => (isClear(item) ? (item.text ?? "") : "");

function vouchingView({ voucher, item, support }: VouchedItem, { node }: Session, links: Links): VouchingView {
  if (!support) return { by: "nothing", link: links.to(voucher.at) };
  if (support.by === "known")
    return { by: "known", glob: visible(support.glob.value), link: links.to(support.glob.at) };
  const { step, text } = support.passage;
  const link = links.to(node.at(["steps", step - 1, support.by]));
  return { by: support.by, step, words: excerptOf(text, textOf(item)), link };
}

export function argumentViews(call: CallTrace, session: Session, links: Links): ArgumentView[] {
  const vouched = groupBy(call.effect.vouching, ({ item }) => item);
  // Where several entries ask for vouching, an item must satisfy each of them.
  const vouchingOf = (item: Item): VouchedItem | undefined =>
    vouched.get(item)?.find(({ support }) => !support) ?? vouched.get(item)?.[0];
  const isTrouble = (item: Item): boolean => isUnclear(item) || (vouched.has(item) && !vouchingOf(item)?.support);
  const itemView = (item: Item): ItemView => {
    if (isUnclear(item)) return { type: "unclear", unclear: item.unclear };
    const vouching = vouchingOf(item);
    const name = item.name.length > LONGEST_NAME ? `${item.name.slice(0, LONGEST_NAME)}…` : item.name;
    return { type: "clear", name: visible(name), vouching: vouching && vouchingView(vouching, session, links) };
  };
  // policy/v1 matches an argument exactly as it is written, so showing it adds nothing unless it is unclear.
  const read = call.arguments.filter(({ doubt }) => doubt !== undefined || session.policy.rules.dialect.readsItems);
  const written = call.node.get("arguments").keys;
  const placeOf = ({ pointer }: ReadArgument): number => written.indexOf(parsePointer(pointer)[0] ?? "");
  // Arguments are listed in the call's order. One that the call spells in another case is not found there, and so comes
  // first.
  return read
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map(({ pointer, kind, items, doubt }) => ({
      name: visible(nameOfArgument(pointer)),
      kind,
      items: failingFirst(items, isTrouble, MOST_ITEMS).map(itemView),
      moreItems: Math.max(items.length - MOST_ITEMS, 0),
      doubt: items.some(isUnclear) ? undefined : doubt,
    }));
}

/** Gives the view of the prompt that a step has, with the later calls that it vouches for. */
export function promptViewer(calls: Iterable<CallTrace>): (step: number, prompt: string) => PromptView {
  const uses = groupBy(
    Array.from(calls, ({ step, effect }) =>
      effect.vouching.flatMap(({ item, support }) =>
        support?.by === "prompt" ? [{ prompt: support.passage.step, step, text: textOf(item) }] : [],
      ),
    ).flat(),
    ({ prompt }) => prompt,
  );
  return (step, prompt) => {
    const own = uses.get(step) ?? [];
    return {
      words: promptWords(prompt, unique(own.map(({ text }) => text))),
      vouchesFor: unique(own.map((use) => use.step)),
    };
  };
}
