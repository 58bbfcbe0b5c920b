import { loosens } from "../flow/loosening";
import type { Settings } from "../settings";
import { labelsIn } from "../survey/labels";
import type { Tool } from "../survey/tool";
import { Collector, type Raised } from "./collector";

/** An edit gives the edited tool a new value, and leaves the others theirs. */
const checked = new WeakMap<object, { under: string; raised: Raised[] }>();

function checkAlone(tool: Tool, settings: Settings): Raised[] {
  const collector = new Collector();
  collector.shape(tool.node, "tool", tool.traits.summary ? ["inputSchema"] : []);
  if (tool.node.object) {
    collector.run("tool", tool.node, tool, settings);
    for (const label of labelsIn({ kind: "tool", node: tool.node })) collector.label(label);
  }
  // Fixes that are each harmless can still shift which hints a host goes by, so the effect has the last word.
  return collector.raised.map((found) => ({
    ...found,
    fixes: found.fixes.map((fix) => ({ ...fix, safe: fix.safe && !loosens(tool, fix.operations) })),
  }));
}

/**
 * The findings that a tool earns on its own. They depend on its value and nothing else in the file,
 * so after an edit only the edited tool is checked again.
 */
export function checkTool(tool: Tool, settings: Settings): Raised[] {
  const traits = { ...tool.traits, revision: tool.traits.revision ?? settings.revision };
  const under = JSON.stringify([traits, settings.clients]);
  const { object = {} } = tool.written;
  const known = checked.get(object);
  const raised = known?.under === under ? known.raised : checkAlone(tool.detached(traits), settings);
  checked.set(object, { under, raised });
  return raised.map((found) => ({
    ...found,
    rootIndex: tool.written.rootIndex,
    path: tool.writtenPath(found.path),
    fixes: found.fixes.map((fix) => ({
      ...fix,
      operations: fix.operations.map((operation) => ({ ...operation, path: tool.writtenPath(operation.path) })),
    })),
  }));
}
