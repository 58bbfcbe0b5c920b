import { basename, dirname, join } from "node:path";
import { type DraftOptions, draftPolicy } from "../engine/analysis/draft/draft";
import { mapFlows } from "../engine/analysis/flow-map/map";
import type { FlowMap, Tally } from "../engine/analysis/flow-map/model";
import { tallyOf } from "../engine/analysis/flow-map/phrases";
import { unique } from "../engine/base/collections";
import { caveatOf, type Coverage, distinctUnread, mayHideTools, type Unread } from "../engine/base/unread";
import { series, visible } from "../engine/base/wording";
import type { Contents } from "../engine/formats/files/contents";
import type { Files } from "../engine/formats/files/files";
import { FlowPolicy } from "../engine/formats/flow/policy";
import { Document } from "../engine/syntax/document/document";
import { isWithin, pathFrom } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { contentsAtOrUnder, documentAt } from "./documents";
import { draftFor } from "./draft";
import { policyIn, unreadBehind } from "./policies";
import { type Servers, serversIn } from "./servers";

export interface Flows extends Coverage {
  map: FlowMap;
}

/** Maps the very text that would be saved, so that what is promised of the draft is what its own map will show. */
function tallyUnderDraft(found: Servers, base: string, options: DraftOptions, files: Files): Tally | undefined {
  const name = "servers.policy.yaml";
  const [draft] = new Document(join(base, name), draftFor(found, base, options)).roots;
  return (
    draft &&
    tallyOf(mapFlows(new FlowPolicy(draft, files), files, { title: name, policyPath: name, advise: false }).paths)
  );
}

/** `base` is the folder in which a path's session or a draft would be saved. `draft` is how that would be made. */
export function flowsOf(workspace: Workspace, paths: readonly string[], base: string, draft: DraftOptions = {}): Flows {
  const withUnread = (map: FlowMap, unread: Unread[]): Flows => {
    const caveat = caveatOf(unread, (path) => visible(pathFrom(base, path)));
    return { map: { ...map, caveat, isIncomplete: unread.some(mayHideTools) }, unread };
  };
  const files = workspace.files();
  const allContents = paths.flatMap((path) => contentsAtOrUnder(workspace, path));
  const pathsOf = (found: Contents[]): string[] => unique(found.map(({ document }) => document.path));
  const policyPaths = pathsOf(allContents.filter(({ kind }) => kind === "policy"));
  const [policyPath, second] = policyPaths;
  if (second)
    throw new Error(`there are several policies, ${series(policyPaths.map((path) => basename(path)))}; name one`);
  if (policyPath === undefined) {
    const found = serversIn(workspace, paths, base);
    const { servers, unread } = found;
    const title = series(servers.map(({ name }) => name));
    const map = mapFlows(draftPolicy(servers, files), files, { title });
    const underDraft = tallyUnderDraft(found, base, draft, files);
    return withUnread({ ...map, underDraft, draftCoversHost: draft.hostTools }, unread);
  }

  const { node, targets } = policyIn(documentAt(workspace, policyPath), files) as FlowPolicy;
  const named = new Set(targets.flatMap(({ definitions }) => definitions.map((tool) => tool.node.document.path)));
  const others = paths.filter((path) => path !== policyPath && !isWithin(path, policyPath));
  const beside = serversIn(workspace, others, base);
  const extra = beside.servers.filter(({ tools }) => !tools.some((tool) => named.has(tool.node.document.path)));
  const map = mapFlows(new FlowPolicy(node, files, extra), files, {
    title: basename(policyPath),
    policyPath: pathFrom(base, policyPath),
  });
  // The folder's other manifests may be old captures, so they are only listed as left out, and not mapped.
  const leftOut = pathsOf(allContents.filter(({ kind, toolCount }) => kind === "tools" && toolCount > 0))
    .filter((path) => !map.files.includes(path))
    .map((path) => pathFrom(dirname(policyPath), path));
  const unread = distinctUnread([...unreadBehind(workspace, [node]), ...beside.unread]);
  return withUnread(leftOut.length > 0 ? { ...map, leftOut } : map, unread);
}
