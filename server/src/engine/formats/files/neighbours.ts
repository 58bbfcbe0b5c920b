import { unique } from "../../base/collections";
import { bareSpelling } from "../../base/spelling";
import type { Tool } from "../../mcp/definitions/tool";
import { parseRef } from "../../monitor/tool-ref";
import type { Document } from "../../syntax/document/document";
import type { Contents } from "./contents";
import type { Files } from "./files";

/** Assay policies and agent manifests do not name the files that define their tools, so those are looked for in the workspace. */

function sharedFolders(a: Document, b: Document): number {
  const [one = [], other = []] = [a, b].map(({ path }) => path.split(/[\\/]/).slice(0, -1));
  const differing = one.findIndex((name, index) => name !== other[index]);
  // The half point makes a file in the same folder nearer than one in a subfolder.
  return (differing < 0 ? one.length : differing) + (one.join("/") === other.join("/") ? 0.5 : 0);
}

/** The items whose files share the most folders with a document. */
export function nearest<T>(from: Document, items: T[], documentOf: (item: T) => Document): T[] {
  const ranks = items.map((item) => sharedFolders(from, documentOf(item)));
  const best = ranks.reduce((most, rank) => Math.max(most, rank), 0);
  return items.filter((_, index) => ranks[index] === best);
}

export function stemOf(fileName: string): string {
  return fileName.replace(/(\.tools)?\.\w+$/, "");
}

/** The names by which a manifest's server may go. */
export function serverNamesOf({ document, toolLists }: Contents): string[] {
  const folder = document.path.split(/[\\/]/).at(-2) ?? "";
  const inside = document.roots.flatMap((root) => [
    root.get("server_id"),
    root.at(["serverInfo", "name"]),
    root.at(["result", "serverInfo", "name"]),
  ]);

  return [
    ...unique(inside.flatMap(({ string }) => string ?? [])),
    toolLists.every(({ node }) => !node.isList) && toolLists.length > 0 ? folder : stemOf(document.name),
  ];
}

function isServer(manifest: Contents, server: string): boolean {
  return serverNamesOf(manifest).some(
    (name) =>
      bareSpelling(name) === bareSpelling(server) || bareSpelling(name) === bareSpelling(server.split(".")[0] ?? ""),
  );
}

/** The full definitions in the workspace's tool manifests. */
export function toolsAround(from: Document, files: Files): Tool[] {
  return files
    .around(from, "tools")
    .flatMap(({ toolLists }) => toolLists.flatMap(({ tools }) => tools))
    .filter(({ traits, name }) => !traits.summary && name !== undefined);
}

/** What a tool's name most likely means: its definitions in a manifest named for the server, or else the nearest. */
export function definitionsAround(from: Document, files: Files, name: string, server?: string): Tool[] {
  const holders = files
    .around(from, "tools")
    .filter((manifest) => manifest.toolsNamed(name).some(({ traits }) => !traits.summary));
  const named = server === undefined ? [] : holders.filter((manifest) => isServer(manifest, server));
  // A session without a policy tests one live server, so only that server's manifest may supply a definition.
  const isOfLiveServer = server !== undefined && from.roots.some((root) => root.has("steps") && !root.has("policy"));
  return nearest(from, named.length > 0 || isOfLiveServer ? named : holders, ({ document }) => document).flatMap(
    (manifest) => manifest.toolsNamed(name),
  );
}

export function definitionsOfRef(from: Document, files: Files, ref: string): Tool[] {
  const parsed = parseRef(ref);
  return parsed ? definitionsAround(from, files, parsed.tool, parsed.server) : [];
}

/** Whether a definition is surely the one that a file means, and not another server's tool of the same name. */
export function isMeantFor(from: Document, { node: { document } }: Tool, server: string, files: Files): boolean {
  const manifests = files.around(from, "tools");
  const own = manifests.find((manifest) => manifest.document.path === document.path);
  const folders = new Set(manifests.map((manifest) => manifest.document.path.replace(/[^\\/]*\.snap$/, "")));
  const isBelow = document.path.startsWith(from.path.slice(0, -from.name.length));
  return folders.size === 1 || isBelow || (own !== undefined && isServer(own, server));
}
