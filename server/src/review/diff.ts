import { dirname, join, relative } from "node:path";
import { diffManifests, diffPolicies } from "../engine/analysis/diff/diff";
import type { Difference } from "../engine/analysis/diff/difference";
import type { Compared } from "../engine/analysis/diff/report";
import { type Serving, servingIn, unexplainedServing } from "../engine/analysis/diff/serving";
import type { ServerTools } from "../engine/analysis/draft/profile";
import { unique } from "../engine/base/collections";
import { distinctUnread, mayHideTools, type Unread } from "../engine/base/unread";
import { contentsOf } from "../engine/formats/files/contents";
import { isUnreadable } from "../engine/formats/files/files";
import { settingsFor } from "../engine/formats/files/settings";
import { FlowPolicy } from "../engine/formats/flow/policy";
import { languageOf } from "../engine/source/languages";
import { Document } from "../engine/syntax/document/document";
import { lineOf } from "../engine/syntax/document/locate";
import { discover } from "../workspace/discover";
import { isFolder } from "../workspace/disk";
import { isWithin } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { contentsAt, nameOf } from "./documents";
import { policyIn, unreadBehind } from "./policies";
import { requireServer, type Servers, serversInCode, serversInManifests, withDistinctNames } from "./servers";
import { sessionsAbout, sessionsAt } from "./sessions";

/** The name under which source code is compared when there are manifests too. */
const CODE = "source";

/** Reads an old policy as if it were beside the new one, since a copy from git rarely has its manifests. */
function besideNew(workspace: Workspace, oldPath: string, newPath: string, note: (text: string) => void): Document {
  const { document } = contentsAt(workspace, oldPath);
  const [root] = contentsOf(document).policies;
  if (!root || !new FlowPolicy(root, workspace.files()).unreadableManifests.some(({ missing }) => missing))
    return document;
  note(
    `${nameOf(workspace, oldPath)} has no manifests beside it, so it is read with those of ${nameOf(workspace, newPath)}, and changes to them are not shown`,
  );
  return new Document(join(dirname(newPath), document.name), document.source);
}

/** Throws if a file is a manifest in one folder, and exists in the other but is not a manifest there. */
function requireCounterparts(workspace: Workspace, servers: ServerTools[], folder: string, other: string): void {
  if (!isFolder(folder) || !isFolder(other)) return;
  for (const path of unique(servers.flatMap(({ tools }) => tools.map(({ node }) => node.document.path)))) {
    if (languageOf(path)) continue;
    const counterpart = join(other, relative(folder, path));
    const opened = workspace.store.get(counterpart);
    if ((isUnreadable(opened) && opened.missing) || settingsFor(counterpart, workspace.files()).ignored) continue;
    const { toolCount, kind } = contentsAt(workspace, counterpart, "tools");
    // An emptied list is a real change. But tools in a file that is not recognised would silently count as removed.
    if (
      kind !== "tools" ||
      (toolCount > 0 && !contentsAt(workspace, counterpart, settingsFor(counterpart, workspace.files()).kind).kind)
    )
      throw new Error(`${nameOf(workspace, counterpart)} is not a tool manifest, though ${nameOf(workspace, path)} is`);
  }
}

/** Tools are compared by name, so one without a name would count as removed. */
function requireNames(workspace: Workspace, servers: ServerTools[]): void {
  const nameless = servers
    .flatMap(({ tools }) => tools)
    .find(({ name, node }) => name === undefined && !node.document.lifted)?.node;
  if (nameless)
    throw new Error(`${nameOf(workspace, nameless.document.path)}:${lineOf(nameless)}: this tool has no "name"`);
}

interface Version extends Servers {
  serving: Serving[];
}

/** Where a file registers tools. Test code, and code that has nothing to do with MCP, is left out. */
function servingAt(workspace: Workspace, path: string): Serving[] {
  const files = workspace.files();
  const { store } = workspace;
  const document = store.sources.isHidden(path) ? undefined : store.get(path, (text) => files.mayMatter(path, text));
  if (!document || isUnreadable(document)) return [];
  const serving = servingIn(document);
  if (serving.sites.length + serving.toolsElsewhere === 0 || settingsFor(path, files).ignored) return [];
  return store.sources.filesWith(path).includes(path) ? [serving] : [];
}

/** Reads the code of one version alone. Together, the two would share one budget and follow imports into each other. */
function codeOfVersion(workspace: Workspace, own: string, other: string): Version {
  const paths = (isFolder(own) ? [...discover(own)] : [own]).filter(languageOf);
  const read = (): Version => ({
    ...serversInCode(workspace, own, own),
    serving: paths.flatMap((path) => servingAt(workspace, path)),
  });
  const belongsToOther = (path: string): boolean =>
    isWithin(other, path) && !(isWithin(other, own) && isWithin(own, path));
  return paths.length > 0 ? workspace.store.sources.without(belongsToOther, read) : read();
}

/**
 * What could not be read of the code. If a manifest beside it has all of its known tools, that manifest is taken to
 * list the rest, so none can be hidden.
 */
function unreadBeside(manifests: Servers, code: Servers): Unread[] {
  const namesIn = ({ servers }: Servers): string[] =>
    servers.flatMap(({ tools }) => tools.flatMap(({ name }) => name ?? []));
  const listed = new Set(namesIn(manifests));
  if (listed.size === 0 || !namesIn(code).every((name) => listed.has(name))) return code.unread;
  return code.unread.map((part) =>
    part.kind === "tools" || part.kind === "language" ? { ...part, kind: "detail" } : part,
  );
}

/** Code is compared even if a manifest lies beside it, because the manifest may be out of date. */
function versionAt(workspace: Workspace, own: string, other: string, earlier?: Version): Version {
  const manifests = serversInManifests(workspace, own, own);
  const code = codeOfVersion(workspace, own, other);
  // A file that is already reported as partly read is not reported again for its new registrations.
  const unexplained = (
    earlier?.servers.some(({ name }) => name === CODE) ? unexplainedServing(earlier.serving, code.serving) : []
  ).filter(({ path }) => !code.unread.some((part) => mayHideTools(part) && part.path === path));
  const found = requireServer(workspace, own, {
    servers: withDistinctNames([...code.servers.map((server) => ({ ...server, name: CODE })), ...manifests.servers]),
    unread: [...manifests.unread, ...unreadBeside(manifests, { ...code, unread: [...code.unread, ...unexplained] })],
  });
  return { ...found, serving: code.serving };
}

/** A detail that is unknown in both versions is named once, where it stands now. */
function unreadInEither(was: Servers, now: Servers): Unread[] {
  const stillUnknown = new Set(now.unread.map(({ problem }) => problem));
  const earlier = was.unread.filter((part) => mayHideTools(part) || !stillUnknown.has(part.problem));
  return distinctUnread([...earlier, ...now.unread]);
}

function compareTools(workspace: Workspace, oldPath: string, newPath: string): Compared {
  const was = versionAt(workspace, oldPath, newPath);
  const now = versionAt(workspace, newPath, oldPath, was);
  const all = [...was.servers, ...now.servers];
  requireCounterparts(workspace, was.servers, oldPath, newPath);
  requireCounterparts(workspace, now.servers, newPath, oldPath);
  requireNames(workspace, all);

  const unread = unreadInEither(was, now);
  const compare = (before: ServerTools, after: ServerTools): Difference[] =>
    diffManifests(before, after, workspace.files(), { isAfterIncomplete: now.unread.some(mayHideTools) });
  if (all.length === 2) return { changes: compare(...(all as [ServerTools, ServerTools])), unread };
  const changes = unique(all.map(({ name }) => name)).flatMap((name) => {
    const serverIn = ({ servers }: Servers): ServerTools =>
      servers.find((server) => server.name === name) ?? { name, tools: [] };
    return compare(serverIn(was), serverIn(now)).map((change) => ({ ...change, subject: `${name}/${change.subject}` }));
  });
  return { changes, unread };
}

/** Compares two versions, also by running the sessions that name either and those under `sessionPaths`. */
export function changesBetween(
  workspace: Workspace,
  [oldPath, newPath]: [string, string],
  sessionPaths: readonly string[],
  note: (text: string) => void,
): Compared {
  const files = workspace.files();
  const holdsOnlyTools = (path: string): boolean => isFolder(path) || languageOf(path) !== undefined;
  const after = holdsOnlyTools(newPath) ? undefined : policyIn(contentsAt(workspace, newPath).document, files);
  const before = holdsOnlyTools(oldPath) ? undefined : policyIn(besideNew(workspace, oldPath, newPath, note), files);
  if (before && after) {
    const around = unique([before, after].flatMap(({ node }) => files.around(node.document, "session")));
    const named = sessionPaths.flatMap((path) => sessionsAt(workspace, path));
    const found = sessionsAbout([oldPath, newPath], around, note);
    return {
      changes: diffPolicies(before, after, unique([...found, ...named]), files),
      unread: unreadBehind(workspace, [before.node, after.node]),
    };
  }
  if (before ?? after) throw new Error("one is a policy and the other is not; compare two manifests or two policies");

  const compared = compareTools(workspace, oldPath, newPath);
  if (sessionPaths.length > 0) note("--session is for comparing policies, so no session is tried");
  return compared;
}
