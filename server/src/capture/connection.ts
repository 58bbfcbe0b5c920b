import {
  Client,
  type ClientOptions,
  ProtocolError,
  SdkError,
  SdkHttpError,
  type Transport,
} from "@modelcontextprotocol/client";
import { version } from "../../../package.json";
import type { JsonObject } from "../engine/base/json";
import { count } from "../engine/base/wording";
import { causeOf } from "./causes";
import type { Endpoint, HttpEndpoint } from "./endpoint-types";
import { httpTransport } from "./http-transport";
import { AS_SENT, readPages } from "./pages";
import { ProcessTransport } from "./process-transport";
import type { Secrets } from "./secrets";
import { NeedsClientId, signIn } from "./sign-in";
import type { User } from "./user";
import { type Listener, Wire } from "./wire";

export interface Connecting extends Listener {
  user: User;
  secrets: Secrets;
  /** The only revision to speak. */
  protocol?: string;
  /** In seconds. The time that the user takes to sign in does not count. */
  timeout: number;
  interrupted: AbortSignal;
}

/** A server that has listed its tools. An error's message names the cause, and is not yet redacted. */
export interface Connection {
  /** The text of each `tools/list` answer, as it was sent. */
  pages: string[];
  /** The text of each message so far, in both directions. */
  traffic: readonly string[];
  /** Settles once the answer is in `traffic`, whether that is a result or an error. */
  callTool(name: string, args: JsonObject): Promise<void>;
  close(): Promise<void>;
}

const FIRST_WITHOUT_HANDSHAKE = "2026-07-28";
const SIGN_IN_MINUTES = 5;
/** The longest that a timer can wait. */
const NEVER_MS = 2 ** 31 - 1;

class HandshakeRefused extends Error {}

class Unauthorized extends Error {
  constructor(readonly challenge: Response) {
    super("the server answers HTTP 401 Unauthorized, even after signing in");
  }
}

/** Settles as `work` does, unless the signal ends it first. */
function until<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason as Error);
    signal.addEventListener("abort", () => reject(signal.reason as Error));
    work.then(resolve, reject);
  });
}

function deadline(seconds: number, cause: string, interrupted: AbortSignal): AbortSignal {
  const stop = new AbortController();
  setTimeout(() => stop.abort(new Error(cause)), Math.min(seconds * 1000, NEVER_MS)).unref();
  return AbortSignal.any([interrupted, stop.signal]);
}

async function callTool(
  client: Client,
  wire: Wire,
  params: { name: string; arguments: JsonObject },
  connecting: Connecting,
): Promise<void> {
  const { timeout, user, interrupted } = connecting;
  const late = `the server did not answer within ${count(timeout, "second")}; ${user.advice.timeout}`;
  if (interrupted.aborted) throw interrupted.reason;
  wire.awaitedDeed = "answered";
  const answer = client.request({ method: "tools/call", params }, AS_SENT, { timeout: NEVER_MS });
  try {
    await until(deadline(timeout, late, interrupted), Promise.race([wire.failure, answer]));
  } catch (error) {
    // The MCP client throws for an error answer, and for a result that fails its schema. The caller judges both, so
    // only silence is a fault.
    if (!wire.isAnswered) throw new Error(causeOf(error, user.advice), { cause: error });
  }
}

async function connectAndList(
  endpoint: Endpoint,
  revisions: ClientOptions,
  signal: AbortSignal,
  connecting: Connecting,
): Promise<Connection> {
  const wire = new Wire(connecting);
  const transport: Transport =
    endpoint.transport === "http" ? httpTransport(endpoint, wire) : new ProcessTransport(endpoint, wire);
  const send = transport.send.bind(transport);
  transport.send = (message, ...rest) => {
    wire.sent(message);
    return send(message, ...rest);
  };
  const client = new Client({ name: "labelwright", version }, revisions);
  const options = { timeout: NEVER_MS };
  const talk = async (): Promise<string[]> => {
    await client.connect(transport, options).catch((cause: unknown) => {
      const isRefusal = cause instanceof ProtocolError || (cause instanceof SdkHttpError && cause.status === 400);
      throw isRefusal ? new HandshakeRefused("the handshake failed", { cause }) : cause;
    });
    connecting.log(`speaking revision ${client.getNegotiatedProtocolVersion()}`);
    return readPages(client, wire, options, connecting.user);
  };
  try {
    return {
      pages: await until(signal, Promise.race([wire.failure, talk()])),
      traffic: wire.traffic,
      callTool: (name, args) => callTool(client, wire, { name, arguments: args }, connecting),
      close: () => transport.close(),
    };
  } catch (error) {
    await transport.close();
    if (signal.aborted && wire.spokeOnlyText)
      throw new Error("the server has only sent text that is not JSON-RPC", { cause: error });
    const status = [error, (error as Error).cause].find((found) => found instanceof SdkHttpError)?.status;
    throw status === 401 && wire.challenge ? new Unauthorized(wire.challenge) : error;
  }
}

async function listInSomeRevision(endpoint: Endpoint, connecting: Connecting): Promise<Connection> {
  const { protocol, timeout, user, interrupted } = connecting;
  const late = `the server did not list its tools within ${count(timeout, "second")}; ${user.advice.timeout}`;
  const signal = deadline(timeout, late, interrupted);
  const list = (revisions: ClientOptions): Promise<Connection> =>
    connectAndList(endpoint, revisions, signal, connecting);
  if (protocol !== undefined)
    return list(
      protocol >= FIRST_WITHOUT_HANDSHAKE
        ? { versionNegotiation: { mode: { pin: protocol } } }
        : { versionNegotiation: { mode: "legacy" }, supportedProtocolVersions: [protocol] },
    );
  try {
    return await list({ versionNegotiation: { mode: "legacy" } });
  } catch (refusal) {
    // A server of 2026-07-28 refuses the older handshake. The newer one is tried only then, since some old servers exit
    // on it.
    if (!(refusal instanceof HandshakeRefused)) throw refusal;
    return list({ versionNegotiation: { mode: "auto" } }).catch((error: unknown) => {
      throw error instanceof SdkError && !(error instanceof SdkHttpError) ? refusal : error;
    });
  }
}

async function signedIn(endpoint: HttpEndpoint, challenge: Response, connecting: Connecting): Promise<HttpEndpoint> {
  const { user, secrets, interrupted } = connecting;
  const { showSignIn: showPage, advice } = user;
  if (Object.keys(endpoint.headers).some((name) => /^authorization$/i.test(name)))
    throw new Error("the server answers HTTP 401 Unauthorized: it does not accept the Authorization header");
  if (!showPage)
    throw new Error(`the server answers HTTP 401 Unauthorized; add --sign-in for OAuth, or ${advice.credentials}`);

  user.progress("signing in");
  const signal = deadline(SIGN_IN_MINUTES * 60, `nobody signed in within ${SIGN_IN_MINUTES} minutes`, interrupted);
  const onSecret = (value: string): void => secrets.addCredential("the sign-in", value);
  try {
    const token = await until(signal, signIn({ endpoint, challenge, showPage, onSecret, signal }));
    user.progress("signed in");
    return { ...endpoint, headers: { ...endpoint.headers, Authorization: `Bearer ${token}` } };
  } catch (error) {
    if (interrupted.aborted) throw error;
    const cause =
      error instanceof NeedsClientId
        ? `the server does not register clients; ${advice.clientId}, or`
        : `${causeOf(error, advice)}; you can also`;
    // eslint-disable-next-line preserve-caught-error -- The cause is already in the message, before the advice.
    throw new Error(`the server answers HTTP 401, and signing in failed: ${cause} ${advice.credentials}`);
  }
}

/** Starts or contacts a server, and lists its tools. The caller must close the connection. */
export async function connect(endpoint: Endpoint, connecting: Connecting): Promise<Connection> {
  try {
    return await listInSomeRevision(endpoint, connecting).catch(async (error: unknown) => {
      if (!(error instanceof Unauthorized && endpoint.transport === "http")) throw error;
      return listInSomeRevision(await signedIn(endpoint, error.challenge, connecting), connecting);
    });
  } catch (error) {
    throw new Error(causeOf(error, connecting.user.advice), { cause: error });
  }
}
