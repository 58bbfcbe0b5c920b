import { memoizeEach, rememberingLast } from "../../base/collections";
import type { Key } from "../../base/json";
import type { Settings } from "../../formats/files/settings";
import { labelsIn } from "../../mcp/definitions/labels";
import { loosens } from "../../mcp/definitions/loosening";
import type { Tool } from "../../mcp/definitions/tool";
import type { ToolList } from "../../mcp/definitions/tool-lists";
import { childAt } from "../../syntax/document/locate";
import { resolved } from "../../syntax/document/syntax";
import { Collector, MOST_FINDINGS, type Raised, type ToolPlace } from "./collector";

interface CheckedTool {
  /** The settings that it was checked under. */
  under?: string;
  /** Its reports, with paths that start at the tool. */
  alone: Raised[];
  /** The same reports, with the paths that they have at one index of one list. */
  placed?: { list: string; key: Key; raised: Raised[]; place: ToolPlace };
}

/** Kept by the tool's value. An edit gives the edited tool a new value, and the others keep theirs. */
const checksOf = memoizeEach(
  (tool: Tool) => tool.written.object,
  (): CheckedTool => ({ under: undefined, alone: [], placed: undefined }),
);

/** Each returns the same string for the same text, because two copies of a string are slow to compare. */
const sameSettings = rememberingLast((text: string) => text);
const sameList = rememberingLast((text: string) => text);

function checkAlone(tool: Tool, settings: Settings): Raised[] {
  const collector = new Collector();
  collector.validate(tool.node, "tool", tool.traits.summary ? ["inputSchema"] : []);
  if (tool.node.object) {
    collector.run("tool", tool.node, tool, settings);
    for (const label of labelsIn({ kind: "tool", node: tool.node })) collector.label(label);
  }
  // Fixes that are each harmless can still shift which hints a host goes by, so the effect has the last word.
  for (const found of collector.raised)
    found.fixes = found.fixes.map((fix) => (fix.safe && loosens(tool, fix.operations) ? { ...fix, safe: false } : fix));
  return collector.raised;
}

function inDocument(tool: Tool, place: ToolPlace, found: Raised): Raised {
  const fixes = found.fixes.map((fix) => ({
    ...fix,
    operations: fix.operations.map((operation) => ({ ...operation, path: tool.writtenPath(operation.path) })),
  }));
  const { rule, severity, message, part, words, fromShape } = found;
  const { rootIndex } = tool.written;
  const path = tool.writtenPath(found.path);
  return { rule, severity, message, part, words, fromShape, rootIndex, path, fixes, tool: { place, alone: found } };
}

/**
 * The findings that each tool earns on its own. They depend on its value and nothing else in the file,
 * so after an edit only the edited tool is checked again.
 */
export function checkTools({ node, tools }: ToolList, settings: Settings): Raised[] {
  const traits = { ...tools[0]?.traits, revision: tools[0]?.traits.revision ?? settings.revision };
  const under = sameSettings(JSON.stringify([traits, settings.clients]));
  const list = sameList(node.id);
  // In source code a tool can be made of constants that lie anywhere, so its findings do not simply move with it.
  const items = node.isList && !node.document.lifted ? resolved(childAt(node).syntax).children : undefined;
  const all: Raised[] = [];
  checksOf(tools).some((known, index) => {
    const tool = tools[index] as Tool;
    const { key } = tool.written;
    if (known.under !== under) {
      known.alone = checkAlone(tool.detached(traits), settings);
      known.under = under;
      known.placed = undefined;
    }
    if (known.placed?.key !== key || known.placed.list !== list) {
      const place = { name: tool.name };
      known.placed = { list, key, place, raised: known.alone.map((found) => inDocument(tool, place, found)) };
    }
    known.placed.place.syntax = items?.[key as number]?.syntax;
    for (const found of known.placed.raised) all.push(found);
    return all.length > MOST_FINDINGS;
  });
  return all;
}
