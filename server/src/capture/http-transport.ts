import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { createParser } from "eventsource-parser";
import type { HttpEndpoint } from "./endpoint-types";
import type { Wire } from "./wire";

const MOST_REDIRECTS = 3;

/** Follows redirects only within the origin that the user named, so that headers reach no other. */
async function fetchWithinOrigin(url: URL, init: RequestInit | undefined, redirects = 0): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: "manual" });
  const location = response.headers.get("location");
  if (response.status < 300 || response.status > 399 || location === null) return response;
  const next = new URL(location, url);
  if (next.origin !== url.origin || redirects === MOST_REDIRECTS)
    throw new Error(`the server redirects to ${next.origin}${next.pathname}; name that URL if you mean it`);
  return fetchWithinOrigin(next, init, redirects + 1);
}

/** Passes a response on, and gives `wire` the text of each message before the MCP client parses it. */
function withMessagesRecorded(response: Response, wire: Wire): Response {
  if (!response.body) return response;
  const isStream = response.headers.get("content-type")?.includes("text/event-stream");
  const events = createParser({ onEvent: ({ data }) => wire.hear(data) });
  let whole = "";
  const listener = new TransformStream<string, string>({
    transform(text, controller) {
      if (!wire.admits(text)) return controller.terminate();
      if (isStream) events.feed(text);
      else whole += text;
      controller.enqueue(text);
    },
    flush: () => void (response.ok && wire.hear(whole)),
  });
  return new Response(
    response.body.pipeThrough(new TextDecoderStream()).pipeThrough(listener).pipeThrough(new TextEncoderStream()),
    response,
  );
}

export function httpTransport({ url, headers }: HttpEndpoint, wire: Wire): Transport {
  if (!URL.canParse(url) || !/^https?:/i.test(url)) throw new Error("the URL must start with http:// or https://");
  return new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    async fetch(address, init) {
      const response = await fetchWithinOrigin(new URL(address), init);
      wire.log(`HTTP ${response.status} to ${init?.method}`);
      if (response.status === 401) wire.challenge = response;
      return withMessagesRecorded(response, wire);
    },
  });
}
