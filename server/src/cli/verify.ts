import { resolve } from "node:path";
import type { Connection } from "../capture/connection";
import { manifestText } from "../capture/manifest-text";
import { redactMessage } from "../capture/redact-traffic";
import type { Secret } from "../capture/secrets";
import {
  type LiveCall,
  liveCallsOf,
  placeOf,
  serverUnderTest,
  writersAmong,
} from "../engine/analysis/verification/live-calls";
import type { Verification, VerifiedStep } from "../engine/analysis/verification/model";
import { messageOf, series } from "../engine/base/wording";
import { contentsOf } from "../engine/formats/files/contents";
import { isUnreadable } from "../engine/formats/files/files";
import { Tool } from "../engine/mcp/definitions/tool";
import { Document } from "../engine/syntax/document/document";
import { inputs } from "../workspace/disk";
import { writeOutput } from "../workspace/writer";
import { gather, type Inputs } from "./inputs";
import { LiveServer, type ServerOptions } from "./live-server";
import { Exit, print, shown } from "./output/terminal";
import { type Exchange, judgeOf, skipped } from "./verification/judge";
import { sessionsToVerify } from "./sessions-to-verify";
import { verificationAsText } from "./verification/text";

export const VERIFY_FORMATS = {
  text: verificationAsText,
  json: (verification: Verification): string => JSON.stringify(verification, null, 2),
};

export interface VerifyOptions extends ServerOptions {
  format: keyof typeof VERIFY_FORMATS;
  as?: string;
  allowWrites?: boolean;
}

/** What was said to a server. */
interface Conversation {
  traffic: readonly string[];
  exchanges: Map<LiveCall, Exchange>;
  /** Why the calls after the last exchange got no answer. */
  breakdown?: Error;
}

/** Results are often private, so only their owner may read the saved traffic. */
const OWNER_ONLY = 0o600;

/** Lets `--out` replace an earlier run's traffic. The search for sessions read that file, so the writer would protect it as an input. */
function releaseEarlierTraffic(out: string, { files, workspace }: Inputs): void {
  const document = files.get(out)?.named === false && workspace.store.get(out);
  if (document && !isUnreadable(document) && contentsOf(document).traffic.messages > 0) inputs.delete(out);
}

async function refuseWrites(
  calls: readonly LiveCall[],
  { pages }: Connection,
  { user }: LiveServer,
  { allowWrites }: VerifyOptions,
): Promise<void> {
  const listed = new Document("", manifestText(pages), "json").roots.flatMap((root) => root.get("tools").items());
  const writers = writersAmong(
    calls,
    listed.map((node) => new Tool(node, {})),
  );
  if (writers.length === 0 || allowWrites || (await user.allowsWrites?.(writers))) return;
  const subject = `${series(writers)} ${writers.length === 1 ? "is" : "are"}`;
  throw new Error(
    `${subject} not hinted read-only, so no call was made${user.allowsWrites ? "" : "; --allow-writes makes the calls anyway"}`,
  );
}

async function makeCalls(calls: readonly LiveCall[], connection: Connection): Promise<Conversation> {
  const { traffic } = connection;
  const exchanges = new Map<LiveCall, Exchange>();
  for (const call of calls) {
    const start = traffic.length;
    try {
      await connection.callTool(call.tool, call.arguments);
    } catch (error) {
      return { traffic, exchanges, breakdown: new Error(`${placeOf(call.step)}: ${call.tool}: ${messageOf(error)}`) };
    }
    exchanges.set(call, { start, end: traffic.length });
  }
  return { traffic, exchanges };
}

function recordingOf({ traffic }: Conversation, secrets: readonly Secret[]): string {
  return traffic.map((message) => `${secrets.length > 0 ? redactMessage(message, secrets) : message}\n`).join("");
}

/** Masks secrets in the members of a step that can quote the server. */
function withoutSecrets(step: VerifiedStep, server: LiveServer): VerifiedStep {
  const { remark, expect_label: expectation, findings } = step;
  return {
    ...step,
    remark: remark && server.safe(remark),
    expect_label: expectation && {
      ...expectation,
      mismatch: expectation.mismatch && server.safe(expectation.mismatch),
    },
    findings: findings.map((finding) => ({ ...finding, message: server.safe(finding.message) })),
  };
}

async function verify(paths: string[], server: LiveServer, options: VerifyOptions): Promise<Exit> {
  if (paths.length === 0) throw new Error("name a session before --");
  const gathered = gather(paths);
  const found = sessionsToVerify(gathered);
  const sessions = found.map((session) => ({ ...session, calls: liveCallsOf(session.node) }));
  const allCalls = sessions.flatMap(({ calls }) => calls);
  const name = serverUnderTest(allCalls, options.as ?? options.server);
  const ownCalls = allCalls.filter((call) => call.server === name);
  if (options.out !== undefined) releaseEarlierTraffic(resolve(options.out), gathered);

  const conversation = await server.use(async (connection) => {
    await refuseWrites(ownCalls, connection, server, options);
    return makeCalls(ownCalls, connection);
  });
  const secrets = server.secrets.all;
  if (options.out !== undefined) writeOutput(options.out, recordingOf(conversation, secrets), { mode: OWNER_ONLY });

  // Credentials are masked before the rules run, since a finding that quoted half of one would escape masking. Other settings stay, for the rules to see.
  const judged = recordingOf(
    conversation,
    secrets.filter(({ isCredential }) => isCredential),
  );
  // The traffic takes the first session's path, so that the configuration for that session applies.
  const judge = judgeOf(new Document(found[0].node.file, judged, "jsonl"), gathered.workspace.files());
  const verifyStep = (call: LiveCall): VerifiedStep => {
    const exchange = conversation.exchanges.get(call);
    if (exchange) return withoutSecrets(judge(call, exchange), server);
    if (call.server !== name) return skipped(call, `The live server is ${name}.`);
    const wasSent = call === ownCalls[conversation.exchanges.size];
    return skipped(
      call,
      wasSent ? "The run ended during this call, which may have taken effect." : "The run ended before this call.",
    );
  };
  const verified = sessions.map(({ node, index, calls }) => ({
    file: shown(node.file),
    index,
    title: node.get("title").string,
    steps: calls.map(verifyStep),
  }));
  print(VERIFY_FORMATS[options.format]({ sessions: verified }));

  if (conversation.breakdown) throw conversation.breakdown;
  const steps = verified.flatMap((session) => session.steps);
  if (steps.some(({ status }) => status === "failed")) return Exit.Failed;
  if (!steps.some(({ label }) => label)) throw new Error("no call gave a result, so nothing was checked");
  return Exit.Passed;
}

export async function runVerify(paths: string[], command: string[], options: VerifyOptions): Promise<Exit> {
  const server = new LiveServer(command, options);
  return verify(paths, server, options).catch((error: unknown) => server.fail(error));
}
