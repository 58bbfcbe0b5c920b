import { hasDuplicateKeys } from "./duplicates";
import { type ParsedJsonList, parseJsonByItem } from "./json-items";
import { parseJson, parseJsonLines } from "./parse-json";
import { parseYaml } from "./parse-yaml";
import type { Change } from "./pieces";
import { LARGEST_TEXT, type Parsed, TOO_LARGE } from "./syntax";
import { type ParsedYamlList, parseYamlByItem } from "./yaml-items";

export type Format = "json" | "jsonl" | "yaml";

/** Reads one programming language. A document of source code is given one in place of a format. */
export interface SourceParser {
  format: string;
  parse(text: string): Parsed;
}

/** A parse, with any pieces of a long list that the next version of the text can use again. */
export type ReusableParse = ParsedJsonList & ParsedYamlList;

export function parse(
  text: string,
  format: Format | SourceParser,
  earlier?: ReusableParse,
  change?: Change,
): ReusableParse {
  if (text.length > LARGEST_TEXT) return TOO_LARGE;
  if (format === "json") return parseJsonByItem(text, earlier, change) ?? parseJson(text);
  if (format === "jsonl") return parseJsonLines(text);
  if (format === "yaml") return parseYamlByItem(text, earlier, change) ?? parseYaml(text);
  return format.parse(text);
}

/**
 * Parses a text that nobody is typing in. It needs no pieces to use again, so sound JSON is parsed whole, which is quicker.
 * Broken JSON is still cut into pieces, so that an error spoils only its own item.
 */
export function parseOnce(text: string, format: Format | SourceParser): ReusableParse {
  const whole = format === "json" && text.length <= LARGEST_TEXT ? parseJson(text) : undefined;
  if (!whole || whole.problems.length > 0) return parse(text, format);
  for (const root of whole.roots) root.hasUniqueKeys = !hasDuplicateKeys(root);
  return whole;
}

const BRACKET_ALONE_ON_FIRST_LINE = /^\s*[{[][ \t]*[\r\n]/;
/** Matches a whole value on the first line, and another starting on the next. */
const TWO_JSON_LINES = /^\s*[{[][^\r\n]*[}\]][ \t]*[\r\n]+[{[]/;

const EVENT_STREAM = /^\s*(((event|id|retry)?:.*\s+){1,9})?data: ?\{.*"jsonrpc"/;

export function formatOf(path: string, text: string): Format {
  if (/\.ya?ml$/i.test(path)) return "yaml";
  // A log that was pretty-printed or turned into a list is one value, whatever its name.
  if (BRACKET_ALONE_ON_FIRST_LINE.test(text)) return "json";
  if (/\.(jsonl|ndjson)$/i.test(path) || TWO_JSON_LINES.test(text) || EVENT_STREAM.test(text)) return "jsonl";
  return /\.(jsonc?|snap)$/i.test(path) || /^\s*([{[]|\/[/*])/.test(text) ? "json" : "yaml";
}
