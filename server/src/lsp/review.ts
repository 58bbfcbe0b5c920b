import { dirname } from "node:path";
import type { Connection } from "vscode-languageserver/node";
import { aroundDifference, asMarkdown, sectionsOf, summaryOf, unreadNotesOf } from "../engine/analysis/diff/report";
import { manifestsOf } from "../engine/analysis/flow-map/map";
import { sessionThrough } from "../engine/analysis/flow-map/path-session";
import { Links } from "../engine/analysis/preview/links";
import { isRecording, replay, withoutCutLine } from "../engine/analysis/replay/replay";
import { uniqueBy } from "../engine/base/collections";
import { paragraphs, plain } from "../engine/base/markdown";
import { visible } from "../engine/base/wording";
import { contentsOf } from "../engine/formats/files/contents";
import { isUnreadable } from "../engine/formats/files/files";
import { asYaml } from "../engine/syntax/edit/yaml-text";
import { changesBetween } from "../review/diff";
import { documentAt } from "../review/documents";
import { draftFor } from "../review/draft";
import { flowsOf } from "../review/flows";
import { serversIn } from "../review/servers";
import { sessionText } from "../review/sessions";
import { mapPage } from "../workspace/map-page";
import { pathFrom } from "../workspace/paths";
import { SERVERS_REQUEST, UNLISTED_REQUEST } from "./capture-protocol";
import { toPath } from "./convert";
import { failingAs } from "./failure";
import { listServers, whyUnlisted } from "./listed-servers";
import {
  type Comparison,
  COMPARISON_REQUEST,
  DIFF_REQUEST,
  DRAFT_REQUEST,
  type EditorMap,
  type FileEntry,
  FILES_REQUEST,
  FLOWS_REQUEST,
  MAP_PAGE_REQUEST,
  PATH_SESSION_REQUEST,
  type PathSessionParams,
  REPLAY_REQUEST,
  type ReviewParams,
} from "./review-protocol";
import type { Services } from "./services";

/** The map says how paths would fare under the draft, so the map and the draft must be made with the same options. */
const EDITOR_DRAFT = { hostTools: true };

async function listFiles(services: Services): Promise<FileEntry[]> {
  const { project, editor, summaries } = services;
  await project.settled();
  const entries = services
    .filesFound(({ kind }) => kind !== "source")
    .map(({ document: { path }, kind, contents }): FileEntry =>
      isRecording(contents)
        ? { uri: editor.uriOf(path), kind: "recording" }
        : { uri: editor.uriOf(path.endsWith(".snap") ? dirname(path) : path), kind },
    );
  const code = [...summaries.values()].flatMap(({ path, kind }) =>
    kind === "source" ? { uri: editor.uriOf(path), kind } : [],
  );
  return uniqueBy([...entries, ...code], ({ uri, kind }) => kind + uri);
}

function editorMap(context: Services, paths: string[], folder: string): EditorMap {
  const uriOf = (path: string): string => context.editor.uriOf(path);
  const { map } = flowsOf(context.project.workspace, paths, folder, EDITOR_DRAFT);
  const policies = (map.enforced ? [] : context.policies())
    .filter((policy) => !policy.node.parent && manifestsOf(policy).some((path) => map.files.includes(path)))
    .map(({ node: { document } }) => ({ uri: uriOf(document.path), name: visible(pathFrom(folder, document.path)) }));
  return {
    ...map,
    type: "map",
    links: map.links.map((link) => ({ ...link, path: uriOf(link.path) })),
    files: map.files.map(uriOf),
    policies,
  };
}

function comparison({ project, editor }: Services, [before = "", after = ""]: string[], folder: string): Comparison {
  const notes: string[] = [];
  const nameOf = (path: string): string => pathFrom(folder, path);
  const compared = changesBetween(project.workspace, [before, after], [], (note) => notes.push(visible(`${note}.`)));
  const links = new Links();
  const sections = sectionsOf(compared.changes).map((section) => ({
    ...section,
    rows: section.rows.map(({ subjects, text, texts, examples, at }) => ({
      subjects: subjects.map(visible),
      sentence: links.sentence({ text, at }),
      texts: texts && aroundDifference(texts).map(visible),
      examples: examples.length > 0 ? examples.map((example) => example.map(visible)) : undefined,
    })),
  }));
  return {
    type: "comparison",
    title: [before, after].map((path) => visible(pathFrom(folder, path))).join(" → "),
    summary: visible(summaryOf(compared, nameOf)),
    notes: [...notes, ...unreadNotesOf(compared, nameOf).map(visible)],
    sections,
    links: links.all.map((link) => ({ ...link, path: editor.uriOf(link.path) })),
  };
}

export function answerReviews(connection: Connection, context: Services): void {
  const { workspace } = context.project;
  const answer = <Params extends ReviewParams>(
    method: string,
    failure: string,
    respond: (paths: string[], folder: string, params: Params) => unknown,
  ): void => {
    connection.onRequest(method, (params: Params) =>
      failingAs(failure, () =>
        context.project.withGrammars(() => respond(params.uris.map(toPath), toPath(params.folder ?? ""), params)),
      ),
    );
  };

  connection.onRequest(FILES_REQUEST, () => listFiles(context));
  answer(SERVERS_REQUEST, "Cannot list the servers", listServers);
  answer(UNLISTED_REQUEST, "Cannot list the servers", (paths) => paths.flatMap(whyUnlisted));
  answer(DRAFT_REQUEST, "Cannot draft a policy", (paths, folder) =>
    draftFor(serversIn(workspace, paths, folder), folder, EDITOR_DRAFT),
  );
  answer(FLOWS_REQUEST, "Cannot map the flows", (paths, folder) => editorMap(context, paths, folder));
  answer(MAP_PAGE_REQUEST, "Cannot export the map", (paths, folder) =>
    mapPage(flowsOf(workspace, paths, folder, EDITOR_DRAFT).map),
  );
  answer<PathSessionParams>(PATH_SESSION_REQUEST, "Cannot make a session", (paths, folder, { path, refs }) => {
    const session = sessionThrough(flowsOf(workspace, paths, folder).map, path, refs);
    if (!session) throw new Error("the map has no such path any more");
    return asYaml(session);
  });
  answer(COMPARISON_REQUEST, "Cannot compare", (paths, folder) => comparison(context, paths, folder));
  answer(DIFF_REQUEST, "Cannot compare", ([before = "", after = ""], folder) => {
    const notes: string[] = [];
    const nameOf = (path: string): string => pathFrom(folder, path);
    const compared = changesBetween(workspace, [before, after], [], (note) => notes.push(plain(`${note}.`)));
    return paragraphs(asMarkdown(compared, [nameOf(before), nameOf(after)], nameOf), ...notes);
  });
  answer(REPLAY_REQUEST, "Cannot replay", ([recording = "", ...policies], folder) => {
    const saved = workspace.store.get(recording);
    const whole = isUnreadable(saved) ? undefined : withoutCutLine(saved);
    const found = contentsOf(whole?.document ?? documentAt(workspace, recording));
    if (!isRecording(found)) throw new Error(`${found.document.name} records no tools/call`);
    const session = replay(found, workspace.files(), {
      policies: policies.map((path) => documentAt(workspace, path)),
      cutLine: whole?.cutLine,
    });
    if (session.blockers[0]) throw new Error(session.blockers[0].text);
    return sessionText(session, folder);
  });
}
