import { loosens } from "../flow/loosening";
import type { Settings } from "../settings";
import { labelsIn } from "../survey/labels";
import type { Tool } from "../survey/tool";
import { Collector, type Raised } from "./collector";

/** Characters of tool text whose findings are kept. Past it the cache starts again. */
const CACHE_LIMIT = 32_000_000;
const cache = new Map<string, Raised[]>();
let cachedCharacters = 0;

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
  const key = JSON.stringify([tool.written.value, traits, settings.clients]);
  let raised = cache.get(key);
  if (!raised) {
    if (cachedCharacters > CACHE_LIMIT) cache.clear();
    cachedCharacters = (cache.size === 0 ? 0 : cachedCharacters) + key.length;
    cache.set(key, (raised = checkAlone(tool.detached(traits), settings)));
  }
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
