import { dirname } from "node:path";
import type { Location } from "vscode-languageserver/node";
import { groupBy } from "../engine/base/collections";
import { visible } from "../engine/base/wording";
import { overviewOf, STANDINGS, type ToolOverview } from "../engine/ide/overview/tool-overview";
import type { Checked } from "../engine/lint/checking/check";
import type { Span } from "../engine/syntax/document/syntax";
import { isWithin, upwardsFrom } from "../workspace/paths";
import type { Sources } from "../workspace/sources";
import { toRange } from "./convert";
import { declaresTools } from "./file-report";
import type { ServerLabels, ToolLabels } from "./labels-protocol";
import type { Services } from "./services";

/**
 * A key that all files of one server share: the first file of its package, its folder of snapshots, or else the file
 * itself.
 */
function serverOf({ kind, document: { path } }: Checked, sources: Sources): string {
  if (kind === "source") return sources.filesWith(path)[0] ?? path;
  return path.endsWith(".snap") ? dirname(path) : path;
}

function commonPlaceOf([first, ...others]: [Checked, ...Checked[]]): string {
  const { path } = first.document;
  const holdsAll = (folder: string): boolean => others.every(({ document }) => isWithin(folder, document.path));
  return (others.length > 0 && [...upwardsFrom(dirname(path))].find(holdsAll)) || path;
}

function placed({ name, span, summary, rows }: ToolOverview, locate: (span: Span) => Location): ToolLabels {
  return {
    name: visible(name),
    location: locate(span),
    standing: STANDINGS.findLast((standing) => rows.some((row) => row.standing === standing)) ?? "stated",
    summary: visible(summary),
    rows: rows.map(({ heading, text, standing, span: at }) => ({
      heading,
      text: visible(text),
      standing,
      location: locate(at),
    })),
  };
}

export async function listLabels({ project, editor }: Services): Promise<ServerLabels[]> {
  const files = (await project.all()).filter(declaresTools);
  const servers = groupBy(files, (file) => serverOf(file, project.workspace.store.sources));
  return [...servers.values()]
    .map((server) => ({
      uri: editor.uriOf(commonPlaceOf(server)),
      tools: [...overviewOf(server)]
        .flatMap(([{ document }, tools]) => {
          const uri = editor.uriOf(document.path);
          return tools.map((tool) => placed(tool, (span) => ({ uri, range: toRange(document, span) })));
        })
        .sort((a, b) => a.name.localeCompare(b.name, "en")),
    }))
    .sort((a, b) => a.uri.localeCompare(b.uri, "en"));
}
