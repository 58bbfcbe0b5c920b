import { isDeepStrictEqual } from "node:util";
import {
  Client,
  ProtocolError,
  SdkHttpError,
  type StandardSchemaV1,
  type Transport,
} from "@modelcontextprotocol/client";
import { version } from "../../../package.json";
import { count } from "../engine/wording";
import type { Endpoint } from "./endpoint";
import { httpTransport } from "./http-transport";
import { ProcessTransport } from "./process-transport";

/** Built as a bundle of its own, so that no other command pays for loading the MCP client. */

export interface Listing {
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

/** The client's `listTools()` drops labels, and rejects a whole list for one bad tool. */
const AS_SENT: StandardSchemaV1<unknown, { tools?: unknown; nextCursor?: unknown }> = {
  "~standard": { version: 1, vendor: "labelwright", validate: (value) => ({ value: value as object }) },
};
/** The signal ends a request. This only has to be later. */
const NEVER_MS = 2 ** 31 - 1;

async function pagesFrom(
  transport: Transport,
  heard: string[],
  mode: "legacy" | "auto",
  { signal, onProgress }: Listing,
): Promise<string[]> {
  const client = new Client({ name: "labelwright", version }, { versionNegotiation: { mode } });
  const options = { signal, timeout: NEVER_MS };
  await client.connect(transport, options);
  const pages: string[] = [];
  let first: unknown;
  const cursors = new Set<unknown>();
  for (let cursor: unknown, found = 0; pages.length === 0 || typeof cursor === "string";) {
    if (cursors.has(cursor)) throw new Error("the server repeats a cursor, so its list never ends");
    cursors.add(cursor);
    const asked = client.request(
      { method: "tools/list", params: typeof cursor === "string" ? { cursor } : {} },
      AS_SENT,
      options,
    );
    const { tools, nextCursor } = await (cursor === ""
      ? asked.catch((): { tools?: unknown; nextCursor?: unknown } => ({ tools: first }))
      : asked);
    // An empty cursor is a cursor to some servers. To others it is the end, and asking again fails or starts over.
    if (cursor === "" && isDeepStrictEqual(tools, first)) break;
    first ??= tools;
    const text = heard.splice(0).findLast((message) => message.includes('"tools"') && message.includes('"result"'));
    if (!Array.isArray(tools) || text === undefined) throw new Error('the server\'s answer has no list of "tools"');
    pages.push(text);
    cursor = nextCursor;
    onProgress(`listed ${count((found += tools.length), "tool")}`);
  }
  return pages;
}

async function attempt(endpoint: Endpoint, mode: "legacy" | "auto", listing: Listing): Promise<string[]> {
  const heard: string[] = [];
  const onText = (text: string): void => void heard.push(text);
  const transport = "url" in endpoint ? httpTransport(endpoint, onText) : new ProcessTransport(endpoint, onText);
  const { signal } = listing;
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason as Error)),
  );
  try {
    return await Promise.race([stopped, pagesFrom(transport, heard, mode, listing)]);
  } catch (error) {
    const said = transport instanceof ProcessTransport ? transport.complaints : "";
    throw Object.assign(error as Error, { said });
  } finally {
    await transport.close();
  }
}

/** The text of each `tools/list` answer, as it was sent. An error's `said` is the end of the server's standard error. */
export async function listTools(endpoint: Endpoint, listing: Listing): Promise<string[]> {
  try {
    return await attempt(endpoint, "legacy", listing);
  } catch (error) {
    // A server of revision 2026-07-28 refuses the handshake. Asking it first would end some older ones.
    const refused = error instanceof ProtocolError || (error instanceof SdkHttpError && error.status === 400);
    if (!refused || listing.signal.aborted) throw error;
    return attempt(endpoint, "auto", listing);
  }
}
