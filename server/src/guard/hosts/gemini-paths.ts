import { existsSync } from "node:fs";
import { isAbsolute, normalize, resolve } from "node:path";
import { ofText, unclear } from "./values";

/** Gemini CLI respells a path after the hook has seen it, in its `packages/core/src/utils/paths.ts`. */

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // Gemini CLI keeps a path whose escapes are malformed.
    return path;
  }
}

/** A relative path is joined to its folder before it is decoded, so no escape can make it absolute. */
function withEscapesDecoded(path: string): string[] {
  if (!path.includes("%")) return [];
  if (isAbsolute(path)) return [decoded(path), decoded(normalize(path))];
  return [decoded(normalize(path)).replace(/^[~\\/]/, "./$&")];
}

/** What follows the `@` is relative, and Gemini CLI takes a `~` there for a folder's name. */
function withoutMention(path: string): string {
  return /^@./.test(path) ? path.replace(/^@[\\/]*/, "").replace(/^~/, "./~") : path;
}

function spellingsOf(path: string): string[] {
  return [path, withoutMention(path)].flatMap((spelling) => [spelling, ...withEscapesDecoded(spelling)]);
}

export const geminiPath = ofText(spellingsOf);

/**
 * Given a relative path that does not exist, `replace` edits whichever file in the project has a path that ends in it.
 */
export const geminiPathOfEdit = ofText((path, folder) => {
  const exists = [path, withoutMention(path)].some((spelling) => existsSync(resolve(folder, spelling)));
  return isAbsolute(path) || exists ? spellingsOf(path) : [unclear(path)];
});
