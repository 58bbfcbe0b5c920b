import type { Span } from "../../syntax/document/syntax";
import { ancestorsOf, type Code, spanOfCode } from "../lowering/code";
import { plainKey } from "../program/builtins";

/** Finds the bracketed lists of a syntax tree: objects, arguments, dictionaries, structs and attributes. */

export interface CodeList extends Span {
  code: Code;
  /** What stands between its commas, without comments. */
  items: Span[];
  hasComments: boolean;
}

const LISTS = /^(object|arguments|argument_list|dictionary|literal_value|token_tree|attribute_argument_list)$/;

export function asList(code: Code | null | undefined): CodeList | undefined {
  if (!code || !LISTS.test(code.type)) return undefined;
  const list: CodeList = { ...spanOfCode(code), code, items: [], hasComments: false };
  let item: Span | undefined;
  for (const child of code.children.slice(1, -1)) {
    if (!child || child.type === ",") item = undefined;
    else if (child.type.endsWith("comment")) list.hasComments = true;
    else if (item) item.end = child.endIndex;
    else list.items.push((item = spanOfCode(child)));
  }
  return list;
}

/** Returns the list whose closing bracket ends a span. */
export const listEnding = (root: Code, { end }: Span): CodeList | undefined =>
  asList(root.descendantForIndex(end - 1, end)?.parent);

/** Returns the nearest list that some code is a part of. A function's body is no part of the list around it. */
export function listAround(code: Code | null): CodeList | undefined {
  const stop =
    code && ancestorsOf(code).find(({ type }) => LISTS.test(type) || /block|function|array|^list$/.test(type));
  return asList(stop);
}

/** Returns an item's key, without case and underscores, in which the languages differ. */
export function keyOf(item: string): string | undefined {
  const key = /^["']?([\w./-]+)["']?\s*(?:[:=(]|$)/.exec(item)?.[1];
  return key && plainKey(key);
}
