import { groupBy, unique } from "../../base/collections";
import { isWildcard } from "../../base/glob";
import { asList } from "../../base/json";
import { bareSpelling } from "../../base/spelling";
import { choices, quote } from "../../base/wording";
import type { Contents } from "../../formats/files/contents";
import type { Files } from "../../formats/files/files";
import { serverNamesOf } from "../../formats/files/neighbours";
import { FlowPolicy } from "../../formats/flow/policy";
import { openPolicies } from "../../formats/registry";
import { loadSession, type Session } from "../../formats/session";
import { type Tool, toolNamed } from "../../mcp/definitions/tool";
import { isRead, type Recorded } from "../../mcp/definitions/traffic";
import { asServerName, parseRef } from "../../monitor/tool-ref";
import { ComposedNode, inPlaceOf } from "../../syntax/document/composed-node";
import { Document, Node } from "../../syntax/document/document";
import { draftText } from "../draft/draft";
import type { ServerTools } from "../draft/profile";
import { stepOf } from "./steps";

export interface ReplayOptions {
  /** If this is empty, the policy that `init` would draft is used. */
  policies: readonly Document[];
  /** The server's name in the policy. If absent, it is inferred. */
  server?: string;
  readers?: Node;
  /** The last line, if it was cut off and is left out. */
  cutLine?: number;
}

export function isRecording({ traffic }: Contents): boolean {
  return traffic.requests.some(({ tool }) => tool !== undefined);
}

/** Drops a last line that was cut off, as in a log still being written. Returns undefined unless the rest parses. */
export function withoutCutLine(document: Document): { document: Document; cutLine: number } | undefined {
  const { format, problems, lines, text } = document;
  const start = lines.lineStartAt(text.trimEnd().length);
  if (format !== "jsonl" || problems.length === 0 || problems.some((problem) => problem.limit || problem.start < start))
    return undefined;
  return { document: document.withText(text.slice(0, start)), cutLine: lines.positionAt(start).line + 1 };
}

const toolsIn = ({ toolLists }: Contents): Tool[] => toolLists.flatMap(({ tools }) => tools);

/** Infers the policy's name for a request's server, which a recording does not give. */
function serverOf({ tool = "", server }: Recorded, aliases: string[], policy: FlowPolicy | undefined): string {
  const own = [...asList(server), ...aliases];
  const matched = policy?.matchGlobs.flatMap((glob) => parseRef(glob)?.server ?? []) ?? [];
  const known = unique([...(policy?.servers.keys() ?? []), ...matched.filter((name) => !isWildcard(name))]);
  const defining = known.filter((name) => policy?.servers.get(name)?.tools.has(tool));
  const onlyOne = known.length === 1 && !policy?.servers.get(known[0] ?? "")?.complete ? known[0] : undefined;
  return (
    own.flatMap((alias) => known.filter((name) => bareSpelling(name) === bareSpelling(alias)))[0] ??
    (server === undefined && defining.length === 1 ? defining[0] : undefined) ??
    (server === undefined ? onlyOne : undefined) ??
    asServerName(own[0] ?? "")
  );
}

/** The recorded requests as a session, in the order in which they were sent. Every part keeps its line in the recording. */
export function replay(
  recording: Contents,
  files: Files,
  { policies, server, readers, cutLine }: ReplayOptions,
): Session {
  const { document, traffic } = recording;
  const opened = policies.flatMap((policy) => {
    const found = openPolicies(policy, files);
    return "problem" in found ? [] : found;
  });
  const flow = opened.find((policy) => policy instanceof FlowPolicy);
  if (
    server !== undefined &&
    flow &&
    flow.servers.size > 0 &&
    !flow.servers.has(server) &&
    !flow.matchGlobs.some((glob) => parseRef(glob)?.server === server)
  )
    throw new Error(`the policy has no server ${quote(server)}; it has ${choices([...flow.servers.keys()])}`);
  const counted = opened.some(({ format }) => format === "assay");
  const aliases = serverNamesOf(recording).toReversed();
  const requests = traffic.requests
    .filter((request) => counted || isRead(request) || (request.tool !== undefined && !request.retryOf))
    .map((request) => ({ ...request, server: server ?? serverOf(request, aliases, flow) }));

  const servers = [
    ...groupBy(
      requests.filter(({ tool }) => tool !== undefined),
      (request) => request.server,
    ),
  ].map(([name, calls]): ServerTools => {
    const listed = toolsIn(recording);
    const unlisted = unique(calls.map(({ tool = "" }) => tool)).filter(
      (tool) => recording.toolsNamed(tool).length === 0,
    );
    return { name, tools: [...listed, ...unlisted.map(toolNamed)] };
  });

  const root = document.roots[0] ?? new Node(document, 0, null);
  const title = `Replay of ${document.name}${cutLine ? ` before its cut-off line ${cutLine}` : ""}${policies.length > 0 ? "" : ", under the policy that init would draft"}`;
  const node = new ComposedNode(root, {
    labelwright: inPlaceOf(root, "session/v1"),
    title: inPlaceOf(root, title),
    recorded: inPlaceOf(root, true),
    ...(readers && { readers }),
    steps: new ComposedNode(
      root,
      requests.map((request) => stepOf(request, files)),
    ),
  });
  const session = loadSession(
    node,
    files,
    policies.length > 0 ? policies : [new Document("", draftText(servers), "yaml")],
  );
  const recorded = servers.map(({ name }) => ({ name, tools: toolsIn(recording) }));
  return { ...session, policy: new FlowPolicy(session.policy.node, files, recorded) };
}
