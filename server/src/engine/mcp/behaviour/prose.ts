import { rememberingLast } from "../../base/collections";
import type { StringNode } from "../../syntax/document/string-node";
import type { Tool } from "../definitions/tool";
import { allSchemasOf } from "../json-schema/subschemas";

/** The descriptions and titles of a tool and of everything in its schemas. A model reads all of them. */
export const proseOf = rememberingLast((tool: Tool): StringNode[] => {
  const listed = tool.inputSchema.exists ? [] : tool.arguments.map(({ schema }) => schema);
  const found: StringNode[] = [];
  for (const owner of [tool.node, tool.annotations, ...listed, ...allSchemasOf(tool).map(({ node }) => node)]) {
    // This runs for every schema of every tool, and reading the three members by name is quicker than a loop over their
    // keys.
    const { description, title, desc } = owner.object ?? {};
    if (typeof description === "string") found.push({ node: owner.get("description"), text: description });
    if (typeof title === "string") found.push({ node: owner.get("title"), text: title });
    if (typeof desc === "string") found.push({ node: owner.get("desc"), text: desc });
  }
  return found;
});

/** Splits a text into sentences and list items. A line break alone ends neither, because docstrings are wrapped. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/[^\S\n]+/g, " ")
    .split(/(?<!\be\.g|\bi\.e)[.!?](?:\s|$)|\n ?\n|\n ?(?:[-*•]|\d+\.) /)
    .map((sentence) => sentence.replace(/\s+/g, " ").trim());
}
