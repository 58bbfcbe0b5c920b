import type { Parser } from "@vscode/tree-sitter-wasm";

/** Each is also the name of its grammar. */
export type Language = "typescript" | "tsx" | "javascript" | "python" | "go";

const BY_EXTENSION = new Map<string, Language>([
  ...["ts", "mts", "cts"].map((extension) => [extension, "typescript"] as const),
  ...["js", "mjs", "cjs", "jsx"].map((extension) => [extension, "javascript"] as const),
  ["tsx", "tsx"],
  ["py", "python"],
  ["go", "go"],
]);

/** The parsers that have been loaded. Loading is I/O, and is left to the workspace. */
export const PARSERS = new Map<Language, Parser>();

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}

const OF_MCP =
  /modelcontextprotocol|fastmcp|\bmcp|McpServer|\bregisterTool\b|\bserver\.tool\(|ToolAnnotations|(readOnly|destructive|idempotent|openWorld)_?Hint|\b_meta\b|com\.github\.ifc|inputSchema\W{1,40}type\W{1,6}object/i;
const DECLARES =
  /\bregisterTool\b|[.@](tool|Tool|NewTool\w*|add_tool)\b|\binput_?[sS]chema\b|(only|destructive|idempotent|world)_?hint|Annotations?[({]|trust.?annot|action.?meta|\bifc\b|meta\W{1,6}\{/i;

/** False for nearly all code, so that no grammar is loaded for it. */
export function mentionsMcp(text: string): boolean {
  return OF_MCP.test(text) && DECLARES.test(text);
}
