export const ARGUMENT_KINDS = ["path", "url", "address", "command"] as const;
export type ArgumentKind = (typeof ARGUMENT_KINDS)[number];

/**
 * One of the values that an argument holds. Policies match its `name`, and vouching looks for its `text`.
 * `unclear` is a clause such as "it holds a wildcard". It never quotes the value, which may be a secret.
 */
export type Item = ClearItem | UnclearItem;
export type ClearItem = { name: string; text?: string };
export type UnclearItem = { unclear: string };

/** The guard's released state stores items without a tag, so these two are the only code that tells them apart. */
export function isUnclear(item: Item): item is UnclearItem {
  return "unclear" in item;
}

export function isClear(item: Item): item is ClearItem {
  return !isUnclear(item);
}

/** Two absolute paths, written as on POSIX or as on Windows. */
export interface Folders {
  root: string;
  home: string;
}

/** The names of the items that are clear. */
export function namesOf(items: readonly Item[]): string[] {
  return items.filter(isClear).map(({ name }) => name);
}
