import { groupBy } from "../collections";
import type { Document } from "../document/document";
import type { Node } from "../document/node";
import { type Files, isUnreadable, type Unreadable } from "../files";
import { type ToolList, toolListAt } from "../survey/containers";
import { survey } from "../survey/survey";
import type { Tool } from "../survey/tool";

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

function listsIn(documents: Document[]): ToolList[] | Unreadable {
  const named = documents.length === 1;
  const surveys = documents.map((document) =>
    survey(document, named || document.name.endsWith(".snap") ? "tools" : undefined),
  );
  const broken = surveys.find(({ document, kind }) => document.problems.length > 0 && kind !== undefined)?.document;
  if (broken)
    return {
      problem: `has a syntax error on line ${broken.lines.positionAt(broken.problems[0]?.start ?? 0).line + 1} of ${broken.name}`,
    };
  const lists = surveys.filter(({ kind }) => kind === "tools").flatMap(({ toolLists }) => toolLists);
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
    complete: lists.some((list) => !list.partial || !list.node.isList),
    unreadable: Array.isArray(manifest) ? undefined : manifest,
  };
}
