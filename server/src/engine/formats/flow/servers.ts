import { groupBy } from "../../base/collections";
import type { Tool } from "../../mcp/definitions/tool";
import { type ToolList, toolListAt } from "../../mcp/definitions/tool-lists";
import { sourceFileOf } from "../../source/reading/source-file";
import type { Document, Node } from "../../syntax/document/document";
import { contentsOf } from "../files/contents";
import { damageIn } from "../files/damage";
import { type Files, isUnreadable, type Unreadable } from "../files/files";

export interface Server {
  name: string;
  node: Node;
  believed: boolean;
  /** Definitions by name. There can be several, as with one snapshot for each feature flag. */
  tools: ReadonlyMap<string, readonly Tool[]>;
  /** Whether `tools` is everything that the server offers, so that a name that it lacks is a mistake. */
  complete: boolean;
  /** Why its manifest cannot be used. */
  unreadable?: Unreadable;
}

/** The tool lists in source files. A list counts as complete only if every tool in the code could be read. */
function listsInCode(documents: Document[]): ToolList[] | Unreadable {
  const lists = documents
    .flatMap((document) => contentsOf(document).toolLists)
    .filter(({ container }) => container === "tool");
  const isPartial =
    documents.some((document) => sourceFileOf(document)?.leftOut.length) ||
    lists.some(({ tools }) => tools[0]?.name === undefined);
  if (lists.length === 0) return { problem: "declares no tool that can be read" };
  return lists.map((list) => ({ ...list, partial: isPartial }));
}

function listsIn(documents: Document[]): ToolList[] | Unreadable {
  if (documents.some(({ lifted }) => lifted)) return listsInCode(documents);
  const named = documents.length === 1;
  const allContents = documents.map((document) =>
    contentsOf(document, named || document.name.endsWith(".snap") ? "tools" : undefined),
  );
  for (const { document, kind, damage } of allContents) {
    // A damaged file among the manifests must not be skipped, or the tools that it held would count as removed.
    const isSuspect = kind === undefined ? !document.name.startsWith(".") : document.problems.length > 0;
    const problem = damage ?? (isSuspect ? damageIn(document, "tools") : undefined);
    if (problem) return { problem: named ? problem : `includes ${document.name}, which ${problem}` };
  }
  const lists = allContents.filter(({ kind }) => kind === "tools").flatMap(({ toolLists }) => toolLists);
  return lists.length > 0 ? lists : { problem: "holds no tool definitions" };
}

function manifestOf(tools: Node, files: Files): ToolList[] | Unreadable {
  if (tools.isList) return [toolListAt(tools, "policy", {})];
  if (!tools.string) return [];
  const opened = files.expand(tools.document, tools.string);
  return isUnreadable(opened) ? opened : listsIn(opened);
}

export function loadServer(node: Node, files: Files, seen: readonly Tool[]): Server {
  const manifest = manifestOf(node.get("tools"), files);
  const lists = Array.isArray(manifest) ? manifest : [];
  const named = [...lists.flatMap(({ tools }) => tools), ...seen].filter(({ name }) => name !== undefined);
  return {
    name: node.name,
    node,
    believed: node.get("trust_labels").value === true,
    tools: groupBy(named, ({ name = "" }) => name),
    complete: lists.some((list) => !list.partial || !(list.node.isList || list.node.document.lifted)),
    unreadable: Array.isArray(manifest) ? undefined : manifest,
  };
}
