import { groupBy, unique } from "../../base/collections";
import { misspellingOf } from "../../base/spelling";
import type { Tool } from "../../mcp/definitions/tool";
import type { Files } from "../files/files";
import { toolsAround } from "../files/neighbours";
import type { AssayPolicy } from "./policy";

/**
 * The tools that a policy probably governs: those of each manifest in the workspace that defines at least half of the
 * policy's names.
 */
function toolsBehind(policy: AssayPolicy, files: Files): Tool[] {
  const names = unique(policy.toolMentions.map(({ text }) => text).filter((text) => !text.includes("*")));
  if (names.length < 2) return [];
  const servers = groupBy(toolsAround(policy.node.document, files), ({ node }) =>
    node.document.path.replace(/[^\\/]*\.snap$/, ""),
  );
  return [...servers.values()]
    .filter((tools) => 2 * names.filter((name) => tools.some((tool) => tool.name === name)).length >= names.length)
    .flat();
}

/** The policy's tool names that look like typos. A name is left out if the tool that it resembles is in the same list. */
export function misspeltNames(
  policy: AssayPolicy,
  files: Files,
): { name: AssayPolicy["toolMentions"][number]; meant: Tool }[] {
  const tools = toolsBehind(policy, files);
  const known = tools.map(({ subject }) => subject);
  return policy.toolMentions.flatMap((name) => {
    const slip = name.text.includes("*") || known.includes(name.text) ? undefined : misspellingOf(name.text, known);
    const listed = name.node.parent?.strings().some(({ text }) => text === slip);
    const meant = slip === undefined || listed ? undefined : tools.find((tool) => tool.name === slip);
    return meant ? [{ name, meant }] : [];
  });
}
