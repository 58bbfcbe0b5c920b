import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import type { HttpEndpoint } from "./endpoint-types";

export interface SignIn {
  endpoint: HttpEndpoint;
  /** The server's HTTP 401. */
  challenge: Response;
  showPage: (url: string) => void;
  onSecret: (value: string) => void;
  signal: AbortSignal;
}

/** Thrown when the authorization server only knows clients that were registered by hand. */
export class NeedsClientId extends Error {}

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The server chooses the sign-in addresses, so refuse one that leads to a local program or uses plain HTTP. */
export function checkedAddress(address: string | URL, server: URL): URL {
  const url = new URL(address);
  const isSafe = isLoopback(url) ? isLoopback(server) && /^https?:$/.test(url.protocol) : url.protocol === "https:";
  if (!isSafe) throw new Error(`${url.protocol}//${url.host} is not a safe place to sign in`);
  return url;
}

/** Resolves with the query that the browser brings back. A request without this sign-in's state is ignored. */
function browserReturn(listener: Server, state: string): Promise<URLSearchParams> {
  return new Promise((resolve) =>
    listener.on("request", ({ url = "" }, response) => {
      const query = new URLSearchParams(url.slice(url.indexOf("?") + 1));
      if (query.get("state") !== state) return void response.writeHead(404).end();
      response.on("close", () => resolve(query));
      response
        .writeHead(200, { "content-type": "text/plain" })
        .end("You can close this tab and return to Labelwright.");
    }),
  );
}

/** Gets an access token by OAuth's authorization code flow. Nothing is stored, and no configured header is sent. */
export async function signIn({ endpoint, challenge, showPage, onSecret, signal }: SignIn): Promise<string> {
  const serverUrl = new URL(endpoint.url);
  const { clientId, callbackPort = 0 } = endpoint.oauth ?? {};
  const listener = createServer().listen({ port: callbackPort, host: "127.0.0.1", signal });
  try {
    await once(listener, "listening");
    // The fixed port is a Claude Code setting, and Claude Code's users register the address with "localhost".
    const host = callbackPort ? "localhost" : "127.0.0.1";
    const redirectUrl = `http://${host}:${(listener.address() as AddressInfo).port}/callback`;
    const state = randomUUID();
    const returned = browserReturn(listener, state);
    let client: StoredOAuthClientInformation | undefined = clientId ? { client_id: clientId } : undefined;
    let discovery: OAuthDiscoveryState | undefined;
    let tokens: StoredOAuthTokens | undefined;
    let verifier = "";
    const provider: OAuthClientProvider = {
      redirectUrl,
      clientMetadata: {
        client_name: "Labelwright",
        redirect_uris: [redirectUrl],
        grant_types: ["authorization_code"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      sdkLogger: {},
      state: () => state,
      clientInformation() {
        const metadata = discovery?.authorizationServerMetadata;
        if (!client && metadata && !metadata.registration_endpoint) throw new NeedsClientId();
        return client;
      },
      saveClientInformation(given) {
        client = given;
        onSecret(given.client_secret ?? "");
      },
      discoveryState: () => discovery,
      saveDiscoveryState: (given) => void (discovery = given),
      codeVerifier: () => verifier,
      saveCodeVerifier: (given) => void (verifier = given),
      tokens: () => tokens,
      saveTokens: (given) => void (tokens = given),
      redirectToAuthorization: (url) => showPage(checkedAddress(url, serverUrl).href),
    };
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
    const options: Parameters<typeof auth>[1] = {
      serverUrl,
      resourceMetadataUrl,
      scope,
      fetchFn: (url, init) => fetch(checkedAddress(url, serverUrl), { ...init, redirect: "manual", signal }),
    };

    await auth(provider, options);
    const query = await returned;
    const authorizationCode = query.get("code");
    if (!authorizationCode)
      throw new Error(query.get("error_description") ?? query.get("error") ?? "no code came back");
    onSecret(authorizationCode);
    await auth(provider, { ...options, authorizationCode, iss: query.get("iss") ?? undefined });
    if (!tokens) throw new Error("no token came back");
    onSecret(tokens.access_token);
    return tokens.access_token;
  } finally {
    listener.close().closeAllConnections();
  }
}
