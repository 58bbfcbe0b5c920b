import { cpSync } from "node:fs";
import { join } from "node:path";
import { startServer } from "../support/lsp.mjs";
import { project, ROOT, writeFiles } from "../support/project.mjs";

export const POLICY = "github.policy.yaml";
export const TOOLS = "github.tools.yaml";
export const LEAK = "public-issue-leak.session.yaml";

export async function onExample(options, files = {}, example = "github") {
  const folder = project();
  cpSync(join(ROOT, "examples", example), folder, { recursive: true });
  writeFiles(folder, files);
  return { folder, server: await startServer(folder, options) };
}

function positionOf(text, offset) {
  const lines = text.slice(0, offset).split(/\r?\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

/** Opens a text that has a ¦ for the cursor, and returns the cursor's position. */
export async function openAt(server, name, marked) {
  await server.open(name, marked.replace("¦", ""));
  return positionOf(marked, marked.indexOf("¦"));
}

/** Opens a file, and returns the position of the ¦ in a piece of its text. */
export async function cursorIn(server, name, piece) {
  if (!server.isOpen(name)) await server.open(name);
  const start = server.textOf(name).indexOf(piece.replace("¦", ""));
  if (start < 0) throw new Error(`${name} does not hold ${piece}`);
  return positionOf(server.textOf(name), start + piece.indexOf("¦"));
}
