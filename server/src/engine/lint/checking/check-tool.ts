import type { Settings } from "../../formats/files/settings";
import { labelsIn } from "../../mcp/definitions/labels";
import { loosens } from "../../mcp/definitions/loosening";
import type { Tool } from "../../mcp/definitions/tool";
import type { ToolList } from "../../mcp/definitions/tool-lists";
import { Collector, MOST_FINDINGS, type Raised } from "./collector";

/**
 * The reports of each tool, with paths that start at the tool, and the settings that it was checked under.
 * They are kept by the tool's value: an edit gives the edited tool a new value, and the others keep theirs.
 */
const checkedTools = new WeakMap<object, { under: string; reports: Raised[] }>();

function checkAlone(tool: Tool, settings: Settings): Raised[] {
  const collector = new Collector();
  collector.validate(tool.node, "tool", tool.traits.summary ? ["inputSchema"] : []);
  if (tool.node.object) {
    collector.run("tool", tool.node, tool, settings);
    for (const label of labelsIn({ kind: "tool", node: tool.node })) collector.label(label);
  }
  // A fix that is harmless in itself can change which hints a host goes by. If that loosens the tool, the fix is not safe.
  for (const found of collector.raised)
    found.fixes = found.fixes.map((fix) => (fix.safe && loosens(tool, fix.operations) ? { ...fix, safe: false } : fix));
  return collector.raised;
}

function inDocument(tool: Tool, found: Raised): Raised {
  const fixes = found.fixes.map((fix) => ({
    ...fix,
    operations: fix.operations.map((operation) => ({ ...operation, path: tool.writtenPath(operation.path) })),
  }));
  const { rule, severity, message, part, words, fromShape } = found;
  const { rootIndex } = tool.written;
  const path = tool.writtenPath(found.path);
  return { rule, severity, message, part, words, fromShape, rootIndex, path, fixes, tool };
}

/**
 * The findings that each tool earns on its own. They depend on its value and nothing else in the file,
 * so after an edit only the edited tool is checked again.
 */
export function checkTools({ tools }: ToolList, settings: Settings): Raised[] {
  const traits = { ...tools[0]?.traits, revision: tools[0]?.traits.revision ?? settings.revision };
  const under = JSON.stringify([traits, settings.clients]);
  const all: Raised[] = [];
  for (const tool of tools) {
    const value = tool.written.object ?? tool;
    let checked = checkedTools.get(value);
    if (checked?.under !== under) {
      checked = { under, reports: checkAlone(tool.detached(traits), settings) };
      checkedTools.set(value, checked);
    }
    for (const report of checked.reports) all.push(inDocument(tool, report));
    if (all.length > MOST_FINDINGS) break;
  }
  return all;
}
