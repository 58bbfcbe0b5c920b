import type { Unread } from "../../base/unread";
import type { Node } from "../../syntax/document/document";
import type { ToolList } from "./tool-lists";

/** The protocol's spelling, and that of a Python or Go dump. */
const CURSOR_KEYS = ["nextCursor", "next_cursor", "NextCursor"];

/** The cursor beside a list of tools, if it says that more follow. */
function cursorOf({ node }: ToolList): Node | undefined {
  if (!node.parent || !node.isList) return undefined;
  return CURSOR_KEYS.map((key) => node.sibling(key)).find(({ value }) => typeof value === "number" || Boolean(value));
}

/**
 * Reports the pages that a file lacks. Its lists are in the order in which they were sent, so pages are missing if the last
 * has a cursor.
 */
export function missingPagesOf(lists: readonly ToolList[]): Unread[] {
  const last = lists.at(-1);
  const cursor = last && cursorOf(last);
  if (!cursor) return [];
  const problem = `has a "${cursor.name}", so it is only a part of the server's list; \`labelwright capture\` saves every page`;
  return [{ kind: "page", path: cursor.document.path, problem }];
}
