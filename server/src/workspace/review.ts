import { basename, dirname, join, relative, resolve } from "node:path";
import { groupBy, unique, uniqueBy } from "../engine/collections";
import { diffManifests, diffPolicies } from "../engine/diff/diff";
import type { Difference } from "../engine/diff/difference";
import { Document } from "../engine/document/document";
import type { Node } from "../engine/document/node";
import { type Files, isUnreadable } from "../engine/files";
import { Policy } from "../engine/flow/policy";
import type { PolicyFile } from "../engine/flow/policy-file";
import { openPolicies } from "../engine/flow/policy-formats";
import type { Session } from "../engine/flow/session";
import { asServerName } from "../engine/flow/tool-ref";
import { mapFlows } from "../engine/paths/map";
import type { FlowMap } from "../engine/paths/model";
import { replayAsSession } from "../engine/replay/replay";
import { draftPolicy } from "../engine/review/draft";
import type { ServerTools } from "../engine/review/profile";
import { settingsFor } from "../engine/settings";
import { stemOf } from "../engine/survey/neighbours";
import { type Survey, survey } from "../engine/survey/survey";
import type { Tool } from "../engine/survey/tool";
import { series } from "../engine/wording";
import { discover, hasDataExtension } from "./discover";
import { isFolder } from "./disk";
import { isWithin, toSlashes } from "./paths";
import type { Workspace } from "./workspace";

/** Gathers what `init`, `flows`, `diff` and a replay are asked about. Each throws, with the cause, if it cannot. */

export function pathFrom(folder: string, path: string): string {
  return toSlashes(relative(folder, path)) || ".";
}

export function documentAt({ store }: Workspace, path: string): Document {
  const document = store.get(path);
  if (isUnreadable(document)) throw new Error(`${basename(path)} ${document.problem}`);
  const [syntax] = document.problems;
  if (syntax)
    throw new Error(`${document.name}:${document.lines.positionAt(syntax.start).line + 1}: ${syntax.message}`);
  return document;
}

function surveysUnder(workspace: Workspace, folder: string): Survey[] {
  const files = workspace.files();
  return [...discover(folder)].filter(hasDataExtension).flatMap((path) => {
    const document = workspace.store.get(path, (text) => files.mayMatter(path, text));
    const { ignored, kind } = settingsFor(path, files);
    const found = document && !isUnreadable(document) && !ignored ? survey(document, kind) : undefined;
    return found?.kind || path.endsWith(".snap") ? [survey(documentAt(workspace, path), kind)] : [];
  });
}

const toolsIn = (surveys: Survey[]): Tool[] =>
  surveys.flatMap(({ toolLists }) => toolLists.flatMap(({ tools }) => tools));

/** A file is a server, and so is a folder of single tools. `base` is the folder from which a policy would name them. */
function serversAt(workspace: Workspace, path: string, base: string): ServerTools[] {
  const server = (place: string, surveys: Survey[]): ServerTools => ({
    name: asServerName(isFolder(place) ? basename(place) : stemOf(basename(place))),
    manifest: pathFrom(base, place),
    tools: toolsIn(surveys),
  });
  if (!isFolder(path)) {
    const found = survey(documentAt(workspace, path), "tools");
    return found.kind === "tools" ? [server(path, [found])] : [];
  }
  const manifests = surveysUnder(workspace, path).filter(({ kind }) => kind === "tools");
  const places = groupBy(manifests, ({ document, toolLists }) =>
    toolLists.every(({ node }) => !node.isList) ? dirname(document.path) : document.path,
  );
  return [...places].map(([place, surveys]) => server(place, surveys));
}

export function serversIn(workspace: Workspace, paths: readonly string[], base: string): ServerTools[] {
  const servers = unique(paths).flatMap((path) => {
    const found = serversAt(workspace, path, base);
    if (found.length === 0) throw new Error(`${basename(path)} holds no tool definitions`);
    return found;
  });
  const taken = new Set<string>();
  return uniqueBy(servers, ({ manifest = "" }) => manifest).map((server) => {
    let { name } = server;
    for (let number = 2; taken.has(name); number++) name = `${server.name}-${number}`;
    taken.add(name);
    return { ...server, name };
  });
}

/** The one policy in a file, if it holds one. It has to load. */
function policyIn(document: Document, files: Files): PolicyFile | undefined {
  const { kind } = survey(document, settingsFor(document.path, files).kind);
  const found = kind === "tools" || kind === "session" ? [] : openPolicies(document, files);
  const [policy, second] = "problem" in found ? [] : found;
  if (second) throw new Error(`${document.name} holds more than one policy`);
  const flaw = policy?.flaw();
  if (flaw) throw new Error(`${flaw.text}. \`labelwright check\` says more`);
  return policy;
}

/** `base` is the folder in which a path's session would be saved. */
export function flowsOf(workspace: Workspace, paths: readonly string[], base: string): FlowMap {
  const files = workspace.files();
  const policyPaths = unique(
    paths.flatMap((path) =>
      (isFolder(path) ? surveysUnder(workspace, path) : [survey(documentAt(workspace, path))])
        .filter(({ kind }) => kind === "policy")
        .map(({ document }) => document.path),
    ),
  );
  const [policyPath, second] = policyPaths;
  if (second)
    throw new Error(`there are several policies, ${series(policyPaths.map((path) => basename(path)))}; name one`);
  if (policyPath === undefined) {
    const servers = serversIn(workspace, paths, base);
    return mapFlows(draftPolicy(servers, files), files, { title: series(servers.map(({ name }) => name)) });
  }

  const { node, targets } = policyIn(documentAt(workspace, policyPath), files) as Policy;
  const named = new Set(targets.flatMap(({ definitions }) => definitions.map((tool) => tool.node.document.path)));
  const others = paths.filter((path) => path !== policyPath && !isWithin(path, policyPath));
  const extra = serversIn(workspace, others, base).filter(
    ({ tools }) => !tools.some((tool) => named.has(tool.node.document.path)),
  );
  return mapFlows(new Policy(node, files, extra), files, {
    title: basename(policyPath),
    policyPath: pathFrom(base, policyPath),
  });
}

/** A copy of a policy from version control rarely has its manifests beside it. */
function besideNew(workspace: Workspace, oldPath: string, newPath: string, note: (text: string) => void): Document {
  const document = documentAt(workspace, oldPath);
  const [root] = survey(document).policies;
  if (!root || !new Policy(root, workspace.files()).unreadableManifests.some(({ missing }) => missing)) return document;
  note(
    `${document.name} has no manifests beside it, so it is read with those of ${basename(newPath)}, and changes to them are not shown`,
  );
  return new Document(join(dirname(newPath), document.name), document.source);
}

/** The sessions that name either version are tried, with those under `sessionPaths`. */
export function changesBetween(
  workspace: Workspace,
  [oldPath, newPath]: [string, string],
  sessionPaths: readonly string[],
  note: (text: string) => void,
): Difference[] {
  const files = workspace.files();
  const after = isFolder(newPath) ? undefined : policyIn(documentAt(workspace, newPath), files);
  const before = isFolder(oldPath) ? undefined : policyIn(besideNew(workspace, oldPath, newPath, note), files);
  if (before && after) {
    const isAboutThem = (session: Node): boolean =>
      session
        .get("policy")
        .strings()
        .some(({ text }) => [oldPath, newPath].includes(resolve(dirname(session.document.path), text)));
    const found = unique([before, after].flatMap(({ node }) => files.around(node.document, "session"))).flatMap(
      ({ sessions }) => sessions.filter(isAboutThem),
    );
    const named = sessionPaths
      .flatMap((path) => (isFolder(path) ? surveysUnder(workspace, path) : [survey(documentAt(workspace, path))]))
      .flatMap(({ sessions }) => sessions);
    return diffPolicies(before, after, unique([...found, ...named]), files);
  }
  if (before ?? after) throw new Error("one is a policy and the other is not; compare two manifests or two policies");

  const [was = [], now = []] = [oldPath, newPath].map((path) => serversIn(workspace, [path], path));
  if (was[0] && now[0] && was.length + now.length === 2) return diffManifests(was[0], now[0], files);
  return unique([...was, ...now].map(({ name }) => name)).flatMap((name) => {
    const [one, other] = [was, now].map(
      (servers) => servers.find((server) => server.name === name) ?? { name, tools: [] },
    ) as [ServerTools, ServerTools];
    return diffManifests(one, other, files).map((change) => ({ ...change, subject: `${name}/${change.subject}` }));
  });
}

/** `folder` is where the session will be saved. */
export function sessionText(replayed: Session, folder: string): string {
  return replayAsSession(
    replayed,
    join(folder, "replay.session.yaml"),
    (file) => pathFrom(folder, file),
    (from, path) => resolve(dirname(from.path), path),
  );
}
