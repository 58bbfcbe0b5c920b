import { memoize } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { asList, isObject, type Json, parsePointer } from "../../base/json";
import { showsAny, type Sign } from "../../base/signs";
import knowledge from "../../knowledge/containers.json";
import type { Node } from "../../syntax/document/document";
import { Tool, type Traits } from "./tool";

/** A row of containers.json: a file format that holds tools. For each pointer, the first row that fits is used. */
interface Container extends Traits {
  name: string;
  /** JSON Pointers to the tools. The empty pointer means that the root is a list of tools, or one tool. */
  at: string[];
  /** A glob that the file's path must match. */
  file?: string;
  /** If the root matches one of these, the row fits whatever the tools look like. */
  root?: Sign[];
  /** Some tool must match one of these. Without `tool` or `root`, the common `toolSigns` apply. */
  tool?: Sign[];
  /** The row does not fit if any tool matches one of these. */
  unless?: Sign[];
}

export interface ToolList {
  node: Node;
  container: string;
  tools: Tool[];
  /** Whether the server has tools that are not here: one page of several, or a tool on its own. */
  partial: boolean;
}

const CONTAINERS: Container[] = knowledge.containers;

export function looksLikeTool(value: Json | undefined): boolean {
  return showsAny(value, knowledge.toolSigns) && !showsAny(value, knowledge.lookalikeSigns);
}

function isToolOf(container: Container, tool: Json): boolean {
  const isTool = container.root
    ? isObject(tool) && (!container.summary || "name" in tool)
    : showsAny(tool, container.tool ?? knowledge.toolSigns);
  return isTool && !showsAny(tool, knowledge.lookalikeSigns);
}

const placesOf = memoize(({ at }: Container) => at.map((pointer) => ({ pointer, path: parsePointer(pointer) })));

function fits(container: Container, root: Node, place: Node): boolean {
  if (!place.isList && (place !== root || container.summary)) return false;
  if (container.file && !matchesGlob(container.file, root.document.path)) return false;
  if (container.root && !showsAny(root.value, container.root)) return false;
  const candidates = asList(place.value);

  if (candidates.length === 0) return container.root !== undefined;
  const isRefused = container.unless && candidates.some((tool) => showsAny(tool, container.unless));
  return !isRefused && candidates.some((tool) => isToolOf(container, tool));
}

export function withActionMetadata(tools: readonly Tool[]): Tool[] {
  return tools.filter((tool) => tool.hasActionMetadata);
}

export function toolListAt(node: Node, container: string, traits: Traits): ToolList {
  const paged = node.parent !== undefined && node.sibling("nextCursor").string !== undefined;
  return {
    node,
    container,
    tools: node.oneOrMany().map((tool) => new Tool(tool, traits)),
    partial: paged || !node.isList,
  };
}

/** The tool lists of a file's root, or of one JSON-RPC message. */
export function toolListsIn(root: Node, revision?: string): ToolList[] {
  const lists = new Map<string, ToolList>();
  for (const container of CONTAINERS) {
    const { name, summary, nullIsAbsent, pythonNames, omitsFalseHints } = container;
    for (const { pointer, path } of placesOf(container)) {
      const place = root.at(path);
      if (lists.has(pointer) || (place === root && lists.size > 0) || !fits(container, root, place)) continue;
      lists.set(pointer, toolListAt(place, name, { summary, nullIsAbsent, pythonNames, omitsFalseHints, revision }));
    }
  }
  return [...lists.values()];
}

/**
 * Finds tools in a file that is known to be a manifest, such as one that a policy names. Any object with a name counts
 * as a tool. The list is read as a summary, which needs no schemas.
 */
export function presumedToolLists(root: Node): ToolList[] {
  const places = [root.get("tools"), root.at(["result", "tools"]), root];
  const place = places.find(
    (node) => (node.isList && node.items().length === 0) || node.oneOrMany().some((tool) => tool.has("name")),
  );
  return place ? [toolListAt(place, "tool list", { summary: place.isList })] : [];
}
