import { groupBy, unique } from "../collections";
import { Document } from "../document/document";
import { Graft, inPlaceOf } from "../document/graft";
import { Node } from "../document/node";
import { applyToValue, set } from "../edit/operations";
import type { Files } from "../files";
import { expectationFor } from "../flow/expectation";
import { Policy } from "../flow/policy";
import { openPolicies } from "../flow/policy-formats";
import { loadSession, type Session } from "../flow/session";
import { simulate } from "../flow/simulate";
import { asServerName, parseRef, toRef } from "../flow/tool-ref";
import { isWildcard } from "../glob";
import { asList, isObject, type Json, type JsonObject } from "../json";
import { draftText } from "../review/draft";
import type { ServerTools } from "../review/profile";
import { bareSpelling } from "../spelling";
import { serverNamesOf } from "../survey/neighbours";
import type { Survey } from "../survey/survey";
import { type Tool, toolNamed } from "../survey/tool";
import type { Recorded } from "../survey/traffic";
import { choices, quote } from "../wording";
import { asYaml } from "../yaml-text";

export interface ReplayOptions {
  /** With none, the draft that `init` would write stands in. */
  policies: readonly Document[];
  /** The server's name in the policy, if it is not to be worked out. */
  server?: string;
  readers?: Node;
}

export function isRecording({ traffic }: Survey): boolean {
  return traffic.requests.some(({ tool }) => tool !== undefined);
}

const toolsIn = ({ toolLists }: Survey): Tool[] => toolLists.flatMap(({ tools }) => tools);

/** A recording does not say what a policy calls its server. */
function serverOf({ tool = "", server }: Recorded, aliases: string[], policy: Policy | undefined): string {
  const own = [...asList(server), ...aliases];
  const matched =
    policy?.entries
      .flatMap((entry) => entry.get("match").strings())
      .flatMap(({ text }) => parseRef(text)?.server ?? []) ?? [];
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
export function replay(recording: Survey, files: Files, { policies, server, readers }: ReplayOptions): Session {
  const { document, traffic } = recording;
  const opened = policies.flatMap((policy) => {
    const found = openPolicies(policy, files);
    return "problem" in found ? [] : found;
  });
  const flow = opened.find((policy) => policy instanceof Policy);
  if (
    server !== undefined &&
    flow &&
    flow.servers.size > 0 &&
    !flow.servers.has(server) &&
    !flow.entries.some((entry) =>
      entry
        .get("match")
        .strings()
        .some(({ text }) => parseRef(text)?.server === server),
    )
  )
    throw new Error(`the policy has no server ${quote(server)}; it has ${choices([...flow.servers.keys()])}`);
  const counted = opened.some(({ format }) => format === "assay");
  const aliases = serverNamesOf(recording).toReversed();
  const requests = traffic.requests
    .filter(({ tool }) => tool !== undefined || counted)
    .map((request) => ({ ...request, server: server ?? serverOf(request, aliases, flow) }));

  const steps = requests.map(({ node, method, tool, server: name, arguments: given, result }) =>
    tool === undefined
      ? new Graft(node, { request: inPlaceOf(node.get("request"), method) })
      : new Graft(node, {
          call: inPlaceOf(node.get("call"), toRef(name, tool)),
          ...(given.value !== null && { arguments: given }),
          ...(result && { result }),
        }),
  );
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
  const title = `Replay of ${document.name}${policies.length > 0 ? "" : ", under the policy that init would draft"}`;
  const node = new Graft(root, {
    labelwright: inPlaceOf(root, "session/v1"),
    title: inPlaceOf(root, title),
    ...(readers && { readers }),
    steps: new Graft(root, steps),
  });
  const session = loadSession(
    node,
    files,
    policies.length > 0 ? policies : [new Document("", draftText(servers), "yaml")],
  );
  const recorded = servers.map(({ name }) => ({ name, tools: toolsIn(recording) }));
  return { ...session, policy: new Policy(session.policy.node, files, recorded) };
}

/** A replay as a file of its own, which expects what it decides today. `pathTo` gives a file's path from where that will be. */
export function replayAsSession(
  session: Session,
  path: string,
  pathTo: (file: string) => string,
  resolve: (from: Document, path: string) => string,
): string {
  const { node, files, policy, opened } = session;
  const lacking = [...policy.servers.values()].filter((server) => server.tools.size > 0 && !server.node.has("tools"));
  const inline = (): Json => {
    const manifests = [...policy.servers.values()].flatMap(({ node: server }) =>
      server.get("tools").isList ? [] : server.get("tools").strings(),
    );
    return [
      ...manifests.map((manifest) => set(manifest.node, pathTo(resolve(policy.node.document, manifest.text)))),
      ...lacking.flatMap((server) => [
        set(server.node.get("tools"), pathTo(node.document.path)),
        set(server.node.get("trust_labels"), server.believed),
      ]),
    ].reduce<Json>(applyToValue, policy.node.value ?? {});
  };
  const named = opened.map(({ format, node: { document } }) =>
    format === "flow" && (lacking.length > 0 || !document.path) ? inline() : pathTo(document.path),
  );
  const { labelwright = null, title = null, ...rest } = node.object ?? {};
  const data: JsonObject = {
    labelwright,
    title,
    policy: named.length === 1 ? (named[0] ?? null) : unique(named),
    ...rest,
  };

  const [root] = new Document(path, JSON.stringify(data), "json").roots;
  const calls = (root && simulate(loadSession(root, files))?.calls) ?? [];
  const expects = new Map(calls.map(({ step, verdict }) => [step - 1, expectationFor(verdict)]));
  return asYaml({
    ...data,
    steps: asList(data.steps).map((step, index) =>
      isObject(step) && expects.has(index) ? { ...step, expect: expects.get(index) ?? null } : step,
    ),
  });
}
