import { messageOf } from "../../base/wording";
import type { Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Subschema } from "./subschemas";

/** A regular expression in a schema: the value of `pattern`, or a key of `patternProperties`. */
export interface Pattern {
  at: Node;
  part: Part;
  text: string;
}

export function patternsIn(schemas: readonly Subschema[]): Pattern[] {
  const found: Pattern[] = [];
  for (const { node } of schemas) {
    const { pattern, patternProperties } = node.object ?? {};
    if (typeof pattern === "string") found.push({ at: node.get("pattern"), part: "value", text: pattern });
    if (patternProperties === undefined) continue;
    for (const at of node.get("patternProperties").members()) found.push({ at, part: "key", text: at.name });
  }
  return found;
}

export function errorIn(pattern: string, flags: "u" | ""): string | undefined {
  try {
    // Only newer Node versions accept (?i:…) groups. Rewriting them gives the same answer on every version.
    new RegExp(pattern.replace(/\(\?[ims]*-?[ims]*:/g, "(?:"), flags);
    return undefined;
  } catch (error) {
    return messageOf(error).replace(/^.*: /s, "").toLowerCase();
  }
}

const ESCAPE = /\\(?:[pPu]\{[\w=]*\}|.)/gs;
/**
 * A class that is never closed matches to the end of the text. If it failed instead, every later bracket would be scanned to
 * the end again, in quadratic time.
 */
const CHARACTER_CLASS = /\[(?:\\.|[^\\\]])*\]?/s;
const GROUP_OPENING = /\(\?(?:<?[=!]|<\w+>)/;
const TOKEN = new RegExp([ESCAPE, CHARACTER_CLASS, GROUP_OPENING].map(({ source }) => source).join("|"), "gs");

/**
 * The escapes of a pattern and the openings of its special groups. Text inside a character class, such as the "(?!" of
 * `[(?!]`, opens no group.
 */
export function constructsIn(pattern: string): string[] {
  return (pattern.match(TOKEN) ?? []).flatMap((token) => (token.startsWith("[") ? (token.match(ESCAPE) ?? []) : token));
}

const NEEDS_ESCAPE = /[\^$\\.*+?()[\]{}|/a-z\d]/i;

/** Removes the backslashes before punctuation that Unicode mode refuses. A hyphen in a character class keeps its own. */
export function withoutNeedlessEscapes(pattern: string): string {
  const plain = (escape: string): string => (NEEDS_ESCAPE.test(escape.charAt(1)) ? escape : escape.slice(1));
  return pattern.replace(TOKEN, (token) => {
    if (token.startsWith("[")) return token.replace(ESCAPE, (escape) => (escape === "\\-" ? escape : plain(escape)));
    return token.startsWith("\\") ? plain(token) : token;
  });
}
