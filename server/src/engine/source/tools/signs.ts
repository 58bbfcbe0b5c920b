import { anyPattern, pattern } from "../../base/patterns";

/** Patterns that spare nearly all code from being parsed. */

/** The end of a hint's name, in any language's spelling. */
export const HINT = /(only|destructive|idempotent|world)_?hint/;
/** Most Python files begin with `from __future__ import annotations`. */
const ANNOTATIONS = /annotations(?<!import annotations)/;
const TOOL_MEMBER = anyPattern([/input_?schema/, ANNOTATIONS, HINT]);

/** Code that may have a part in declaring a tool. */
export const MAY_DECLARE = anyPattern([/tool|from_openapi|from_fastapi|description/, TOOL_MEMBER], "i");

/** Every handler speaks of a tool's call or result, so those words do not count. */
const TOOL_ITSELF = /(?<!call_?)tool(?!_?(call|result|handler|error|request|response|args|context|execution)|:)/;

/** Code that speaks of tools themselves. */
export const NAMES_TOOLS = anyPattern([TOOL_ITSELF, TOOL_MEMBER], "i");

const BUILDS_SCHEMA = /\bz\.|\.describe\(|jsonschema\.|\bmcp\.With|\bproperties\b/;

/** A function whose result may become a part of a tool. */
export const CONCERNS_TOOLS = anyPattern([NAMES_TOOLS, BUILDS_SCHEMA, /\bdescription\W? *[:=]/], "i");

const SDK_NAME = /modelcontextprotocol|fastmcp/;
const HINTS_OF_MCP = /ToolAnnotations|(readOnly|destructive|idempotent|openWorld)_?Hint/;

/** A file that has something to do with MCP. */
export const MENTIONS_MCP = anyPattern(
  [SDK_NAME, /\br?mcp|\bregisterTool\b|\bserver\.tool\(|tools\/list/, HINTS_OF_MCP],
  "i",
);

const MAY_SPEAK_MCP = anyPattern([SDK_NAME, /\bmcp|McpServer|\b_meta\b|com\.github\.ifc/, HINTS_OF_MCP], "i");
/** Tests are full of `tool.Annotations.ReadOnlyHint` and `meta["ifc"]`, which only read what other code wrote. */
const HINT_AS_KEY = pattern()`${HINT}(?<!\.\w+)`;
const IFC_AS_KEY = /\bifc\b(?! +\w|["']\](?!\s*[?|&]*=[^=]))/;
const WRITES_LABEL = anyPattern(
  [HINT_AS_KEY, IFC_AS_KEY, /ToolAnnotations?[({]|trust.?annot|action.?meta|meta\W{1,6}\{/],
  "i",
);

/** True if some code may write a label or a hint outside a tool's declaration. */
export const mayHoldLabels = (text: string): boolean => MAY_SPEAK_MCP.test(text) && WRITES_LABEL.test(text);

const ANSWERS_LIST_BY_HAND = /(case|===?) *["']tools\/list/;

/** A file that makes an MCP server, as opposed to a client. */
export const MAKES_SERVER = anyPattern([
  /modelcontextprotocol\/(sdk\/)?server|\bmcp\.server\b|mcp-go\/server/,
  /mcp-(framework|handler|nest|lite)\b/,
  /\bmcp\.NewServer\b|FastMCP|McpServer\b|ListToolsRequestSchema|ServerHandler\b/,
  ANSWERS_LIST_BY_HAND,
]);

const SERVER_CONSTRUCTOR = /new (?:Mcp)?Server|FastMCP|NewMCPServer|mcp\.Implementation/;

/** Captures the name that a server gives itself. */
export const NAMES_SERVER = pattern("i")`\b${SERVER_CONSTRUCTOR}[({\s]+(?:name\s*[:=]\s*)?["']([\w -]+)["']`;

const ADDS_TOOL = /\.(registerTool|add_tool|AddTools?|addTool|WithTools\w*|WithListToolsHandler)\b[(<]/;
const HANDLES_LIST = /[Hh]andler\(\s*(ListToolsRequestSchema|["']tools\/list)|\bListToolsHandler *=/;
const SERVES_IN_PYTHON = /@\w+\.list_tools\(|FastMCP\.from_(openapi|fastapi)\(|\b_tool_manager\b/;
const SERVES_IN_RUST = /#\[tool_(handler|router)\b|\bfn (handle_)?list_tools/;

/** Code that plainly serves tools. */
export const SERVES_TOOLS = anyPattern([
  ADDS_TOOL,
  /\b(self|mcp|server)\.tool\(/,
  HANDLES_LIST,
  ANSWERS_LIST_BY_HAND,
  SERVES_IN_PYTHON,
  SERVES_IN_RUST,
]);

const NAMESPACED_LABEL = /trust-annotations|com\.github\.ifc\/labels|labelwright\/labels/;
const IFC_KEY = /["']ifc["']|\bifc\s*[:=][^=]|\.ifc\s*=/;

/** Code that puts a label on a result has to name the label's key somewhere, or take it from the library. */
export const NAMES_RESULT_LABEL = anyPattern([NAMESPACED_LABEL, IFC_KEY]);
