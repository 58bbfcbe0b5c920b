import { bareSpelling, misspellingOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import { looksLikeTool } from "../../mcp/definitions/tool-lists";
import type { Document, Node } from "../../syntax/document/document";
import type { Kind } from "./kind";
import { kindByName } from "./file-name";
import { isEvidentlyOurs } from "./quick-look";

/** The members that a tool's definition often has before the `inputSchema` by which it is recognised. */
const OPENING_MEMBERS = ["name", "title", "description", "annotations"];

/**
 * Whether YAML seems cut off before its first `inputSchema`. Such text still parses, as an empty `tools` or as the start of
 * one tool.
 */
function stopsInFirstTool(root: Node): boolean {
  const list = root.keys.at(-1) === "tools" ? root.get("tools") : root;
  const [first, second] = list.oneOrMany();
  if (!first || second) return false;
  if (!first.object)
    return (
      first.value === null ||
      (root.keys.length <= 1 && OPENING_MEMBERS.some((key) => key.startsWith(first.string ?? "-")))
    );
  // Many files have only a name and a description, so a root counts as a tool only in a file that is named so.
  const isTool = first !== root || kindByName(root.document.path) === "tools";
  return isTool && first.keys.length > 0 && first.keys.every((key) => OPENING_MEMBERS.includes(key));
}

/**
 * Describes the typo that keeps a list of tools from being recognised. `input_schema` is not one, since Anthropic's API
 * spells it so.
 */
function misspeltMember(root: Node): string | undefined {
  const list = root.members().find(({ name, value }) => name !== "tools" && Array.isArray(value));
  if (list && (list.name === "tool" || misspellingOf(list.name, ["tools"])) && looksLikeTool(list.get(0).value))
    return `has ${quote(list.name)} where "tools" is meant`;
  const schema = (root.has("tools") ? root.get("tools") : root)
    .oneOrMany()[0]
    ?.keys.find((key) => bareSpelling(key) !== "inputschema" && misspellingOf(key, ["inputSchema"]));
  return schema && `has ${quote(schema)} where "inputSchema" is meant`;
}

/** Describes what stands where the list of tools should be, such as an error that a failed script saved. */
function inPlaceOfList(root: Node): string | undefined {
  if (root.has("jsonrpc") && root.has("error"))
    return `holds the server's error ${quote(root.at(["error", "message"]).value ?? root.get("error").value)}`;
  const tools = root.get("tools");
  if (root.document.format === "json" && root.keys.length === 1 && tools.value === null)
    return 'has null for its "tools" instead of a list';
  if (tools.members().some((tool) => tool.has("inputSchema"))) return 'has its "tools" in a map instead of a list';
  return undefined;
}

/**
 * What is wrong with a file in which nothing was recognised, as the end of a sentence. Returns nothing if it may be a sound
 * file of another program. `expected` is what the file's name or place says that it is.
 */
export function damageIn(document: Document, expected?: Kind): string | undefined {
  const [syntax] = document.problems;
  if (document.text.trim() === "" && !syntax?.limit) return "is empty";
  if (syntax?.limit) return `cannot be read (${syntax.message})`;
  if (syntax) return `has a syntax error on line ${document.lines.positionAt(syntax.start).line + 1}`;
  const root = document.roots.find(({ value }) => value !== null);
  if (!root) return "is empty";
  // Unlike JSON, YAML often parses wherever it is cut.
  const mayBeCut = document.format === "yaml";
  if (root.string !== undefined && (mayBeCut || isEvidentlyOurs(root.string))) return "holds only plain text";
  if (expected !== "tools") return undefined;
  return (
    misspeltMember(root) ??
    inPlaceOfList(root) ??
    (mayBeCut && stopsInFirstTool(root) ? 'ends before any tool has an "inputSchema"' : undefined)
  );
}
