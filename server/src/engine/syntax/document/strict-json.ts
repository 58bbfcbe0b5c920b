import type { Json, JsonObject } from "../../base/json";
import { type Child, MAX_DEPTH, type Syntax } from "./syntax";

/** Strict JSON is read by `JSON.parse`, which is many times quicker. Positions are worked out later, for the few values that are pointed at. */

const KEY_END = /"\s*:/g;
const SEPARATORS = /[\s,:]*/y;
const LITERAL = /[^\s,\]}]*/y;
/** Skips whole strings too, because a bracket in a string is only text. */
const UNTIL_BRACKET = /[^"[\]{}]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"[\]{}]*)*/y;

function after(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  pattern.test(text);
  return pattern.lastIndex;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}

function endOfValue(text: string, start: number): number {
  const first = text[start];
  if (first === '"') return endOfString(text, start);
  if (first !== "{" && first !== "[") return after(LITERAL, text, start);
  for (let offset = start, depth = 0; ; offset = after(UNTIL_BRACKET, text, offset)) {
    const bracket = text[offset++];
    depth += bracket === "{" || bracket === "[" ? 1 : -1;
    if (depth === 0) return offset;
  }
}

class StrictSyntax implements Syntax {
  #children?: Child[];

  /** `text` starts at offset `base` of its file. */
  constructor(
    readonly start: number,
    readonly end: number,
    readonly value: Json,
    private readonly text: string,
    private readonly base: number,
  ) {}

  get plain(): boolean {
    return true;
  }

  get children(): Child[] | undefined {
    return typeof this.value === "object" && this.value !== null
      ? (this.#children ??= this.locateChildren())
      : undefined;
  }

  private locateChildren(): Child[] {
    const { text, base, value } = this;
    const children: Child[] = [];
    let offset = after(SEPARATORS, text, this.start - base + 1);
    while (base + offset < this.end - 1) {
      let key: Child["key"] = children.length;
      let keySpan: Child["keySpan"];
      if (!Array.isArray(value)) {
        const end = endOfString(text, offset);
        key = text.slice(offset + 1, end - 1);
        if (key.includes("\\")) key = JSON.parse(`"${key}"`) as string;
        keySpan = { start: base + offset, end: base + end };
        offset = after(SEPARATORS, text, end);
      }
      const end = endOfValue(text, offset);
      const syntax = new StrictSyntax(base + offset, base + end, (value as JsonObject)[key] as Json, text, base);
      children.push(keySpan ? { key, keySpan, syntax } : { key, syntax });
      offset = after(SEPARATORS, text, end);
    }
    return children;
  }
}

/** Counts what a value holds. Returns false if it is nested too deeply. */
function measure(value: Json, depth: number, counts: { values: number; keys: number }): boolean {
  counts.values++;
  if (typeof value !== "object" || value === null) return true;
  if (depth >= MAX_DEPTH) return false;
  const inner = Array.isArray(value) ? value : Object.values(value);
  if (inner !== value) counts.keys += inner.length;
  for (const item of inner) if (!measure(item, depth + 1, counts)) return false;
  return true;
}

/** `JSON.parse` cannot be stopped at our limit on values, so it is given only texts that are too short to reach it. */
const LONGEST_TEXT = 1_000_000;

/**
 * Reads one value, which starts at offset `base` of its file, `depth` levels down.
 * Returns nothing if the text is not strict JSON, or may have a duplicate key.
 */
export function parseStrictJson(
  text: string,
  base: number,
  depth: number,
): { syntax: Syntax; values: number } | undefined {
  if (text.length > LONGEST_TEXT) return undefined;
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
  const counts = { values: 0, keys: 0 };
  if (!measure(value, depth, counts)) return undefined;
  // Every written key matches this pattern, so if there are no more matches than members, no key was written twice.
  for (KEY_END.lastIndex = 0; KEY_END.test(text);) if (--counts.keys < 0) return undefined;
  const start = text.length - text.trimStart().length;
  const end = text.trimEnd().length;
  return { syntax: new StrictSyntax(base + start, base + end, value, text, base), values: counts.values };
}
