import { isDeepStrictEqual } from "node:util";
import {
  type Client,
  ProtocolError,
  ProtocolErrorCode,
  type RequestOptions,
  type StandardSchemaV1,
} from "@modelcontextprotocol/client";
import type { Json } from "../engine/base/json";
import { count, quote } from "../engine/base/wording";
import type { User } from "./user";
import type { Wire } from "./wire";

const MOST_PAGES = 10_000;

/** Accepts any answer. The MCP client's `listTools()` drops labels, and rejects a whole list for one bad tool. */
export const AS_SENT: StandardSchemaV1<unknown, { tools?: unknown; nextCursor?: Json; next_cursor?: Json }> = {
  "~standard": { version: 1, vendor: "labelwright", validate: (value) => ({ value: value as object }) },
};

function hasCode(error: unknown, code: number): boolean {
  return error instanceof ProtocolError && error.code === code;
}

/** The text of each `tools/list` answer, as it was sent. It throws rather than return a part of the list. */
export async function readPages(client: Client, wire: Wire, options: RequestOptions, user: User): Promise<string[]> {
  const pages: string[] = [];
  const cursors = new Set<Json>();
  let cursor: Json | undefined;
  let firstTools: unknown;
  let found = 0;
  while (pages.length < MOST_PAGES) {
    // Some servers mean an empty cursor as the end, and fail or start over if it is sent back. Others mean a real one.
    const mayBeEnd = cursor === "" || cursor === 0;
    let page;
    try {
      page = await client.request({ method: "tools/list", params: { cursor } }, AS_SENT, options);
    } catch (error) {
      if (mayBeEnd && hasCode(error, ProtocolErrorCode.InvalidParams) && /cursor/i.test(String(error))) {
        user.warn(`the server rejects its own cursor ${quote(cursor)}, which is taken as the end of the list`);
        return pages;
      }
      if (pages.length > 0) throw new Error(`page ${pages.length + 1} of the list failed`, { cause: error });
      if (hasCode(error, ProtocolErrorCode.MethodNotFound))
        throw new Error("the server has no tools: it does not know tools/list", { cause: error });
      throw error;
    }

    const { tools, nextCursor } = page;
    if (mayBeEnd && isDeepStrictEqual(tools, firstTools)) return pages;
    if (!Array.isArray(tools) || wire.lastAnswer === undefined)
      throw new Error('the server\'s answer has no list of "tools"');
    if (page.next_cursor && nextCursor === undefined)
      throw new Error(
        'the server writes "next_cursor" for "nextCursor", so a client would never ask for the rest of its list',
      );
    firstTools ??= tools;
    pages.push(wire.lastAnswer);
    found += tools.length;
    const isLast = nextCursor === undefined || nextCursor === null || nextCursor === false;
    if (isLast && found === 0) user.warn("the server has no tools: its list is empty");
    else if (isLast || Number.isInteger(Math.log10(pages.length))) user.progress(`listed ${count(found, "tool")}`);
    if (isLast) return pages;

    if (typeof nextCursor !== "string" && !Number.isSafeInteger(nextCursor))
      throw new Error("the server's nextCursor is not a string, so the rest of its list cannot be asked for");
    if (cursors.has(nextCursor)) throw new Error("the server repeats a cursor, so its list never ends");
    cursors.add((cursor = nextCursor));
  }
  throw new Error(`the list has more than ${MOST_PAGES.toLocaleString("en")} pages, which is the limit of a capture`);
}
