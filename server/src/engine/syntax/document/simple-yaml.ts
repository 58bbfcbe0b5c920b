import { CST } from "yaml";
import type { Json } from "../../base/json";
import { type Child, LimitExceeded, type Span, type Syntax, type SyntaxProblem } from "./syntax";
import { type Layout, type OuterAnchors, type ParsedYaml, YamlBuilder } from "./yaml-builder";

/**
 * Reads everyday YAML many times quicker than the library does. It never reports an error: at anything wrong or unusual it gives up,
 * and the library reads the text instead. test/document/simple-yaml.test.mjs compares the two on generated texts.
 */

const UNSURE = new Error("This YAML is left to the library.");

/** Tabs, control characters, a byte-order mark and a lone CR. */
// eslint-disable-next-line no-control-regex
const UNUSUAL_CHARACTER = /[\0-\t\v\f\x0e-\x1f\x7f-\x9f\u2028\u2029\uFEFF]|\r(?!\n)/;
/** A directive, or a marker of a document anywhere but on the first line. */
const UNUSUAL_LINE = /^(?:%|\.\.\.|---(?!\r?\n))|\n(?:%|\.\.\.|---)/;
/**
 * A text within this depth and length cannot reach the limits on depth, tokens or values, so this reader need not check
 * them. Long lists arrive one item at a time.
 */
const DEEPEST = 50;
const LONGEST_TEXT = 500_000;
/** YAML allows 1,024 characters. */
const LONGEST_KEY = 1000;

const PLAIN_START = /[^\s\-?:,[\]{}#&*!|>'"%@`]|-[^\s,[\]{}]/y;
const PLAIN_RUN = /[^\r\n:#]*/y;
const PLAIN_RUN_IN_BRACKETS = /[^\r\n:#,[\]{}]*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const BLANK_LINES = /(?: *\r?\n)*/y;
const ANCHOR_NAME = /[\w-]+(?=[ \r\n,\]}]|$)/y;
const BLOCK_HEADER = /[|>]-?(?=\r?\n)/y;

const WORDS = new Map<string, Json>([
  ...["~", "null", "Null", "NULL"].map((word) => [word, null] as const),
  ...["true", "True", "TRUE"].map((word) => [word, true] as const),
  ...["false", "False", "FALSE"].map((word) => [word, false] as const),
]);
const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/;
const OTHER_NUMBER = /^(?:0[ox]|[-+]?\.(?:inf|nan)$)/i;

/** The value of a scalar without quotes, in YAML's core schema. */
function plainValue(source: string): Json {
  if (source.charAt(0) > "9") return source.length <= 5 && WORDS.has(source) ? (WORDS.get(source) as Json) : source;
  if (OTHER_NUMBER.test(source)) throw UNSURE;
  return DECIMAL.test(source) ? Number(source) : source;
}

/** Leaves escapes and the folding of lines to the library. */
function textOf(token: CST.FlowScalar | CST.BlockScalar): string {
  const isStrict = true;
  return CST.resolveAsScalar(token, isStrict, () => {
    throw UNSURE;
  }).value;
}

/** What stands before a value in an indented collection. */
type Mark = "dash" | "colon";

/** In every method, `outer` is the indentation of the collection that holds the value. */
class Reader {
  readonly comments: Span[] = [];
  private offset = 0;
  /** The indentation of the line that `nextLine` stopped on, or -1 at the end of the text. */
  private indent = 0;

  constructor(
    private readonly text: string,
    private readonly builder: YamlBuilder,
  ) {}

  document(): Syntax {
    if (this.text.startsWith("---")) this.offset = 3;
    this.skipToContent();
    const root = this.collection(this.indent, 0);
    if (!root || this.indent >= 0) throw UNSURE;
    return root;
  }

  /** The indented list or mapping that starts here, if one does. */
  private collection(indent: number, depth: number): Syntax | undefined {
    if (depth > DEEPEST) throw UNSURE;
    const start = this.offset;
    if (this.isAtDash()) {
      const items: Syntax[] = [];
      while (this.indent === indent && this.isAtDash()) items.push(this.value(indent, depth + 1, "dash"));
      return this.builder.sequence({ start, end: start }, items, "indented", depth);
    }
    const pairs: Child[] = [];
    do {
      const key = this.key(depth + 1, "indented");
      if (!key && pairs.length === 0) return undefined;
      if (!key) throw UNSURE;
      pairs.push(this.builder.pair(key, this.value(indent, depth + 1, "colon")));
    } while (this.indent === indent);
    return this.builder.mapping({ start, end: start }, pairs, "indented", depth);
  }

  /** Reads the dash or colon here and the value after it, and goes on to the next line. */
  private value(outer: number, depth: number, after: Mark): Syntax {
    const mark = this.offset;
    this.offset = this.afterSpaces(mark + 1);
    let syntax: Syntax | undefined;
    if (this.text[this.offset] === "&") {
      const name = this.anchorName();
      this.offset = this.afterSpaces(this.offset);
      if (this.text[this.offset] === "*") throw UNSURE;
      syntax = this.builder.anchored(name, depth, () => this.content(outer, depth, after));
      if (syntax.aliasOf) throw UNSURE;
    } else if (after === "dash" && !this.isAtLineEnd()) {
      this.indent = outer + this.offset - mark;
      syntax = this.collection(this.indent, depth);
    }
    syntax ??= this.content(outer, depth, after);
    if (this.indent > outer) throw UNSURE;
    return syntax;
  }

  private content(outer: number, depth: number, after: Mark): Syntax {
    if (this.isAtLineEnd()) {
      const comments = this.comments.length;
      this.nextLine();
      if (this.indent < outer || (this.indent === outer && (after === "dash" || !this.isAtDash()))) throw UNSURE;
      const collection = this.collection(this.indent, depth);
      if (collection) return collection;
      if (this.comments.length > comments || /[|>]/.test(this.text.charAt(this.offset))) throw UNSURE;
    }
    const syntax = this.blockScalar(outer, depth) ?? this.inline(outer, depth, "indented");
    this.nextLine();
    return syntax;
  }

  /** If a key and its colon are here, reads the key and stops at the colon. */
  private key(depth: number, layout: Layout): Syntax | undefined {
    const { text, offset: start } = this;
    const isQuoted = text[start] === '"' || text[start] === "'";
    if (!isQuoted && this.after(PLAIN_START, start) < 0) return undefined;
    const end = isQuoted ? this.quotedEnd() : this.plainEnd(start, layout);
    if (text[end] !== ":" || !this.isBlank(end + 1)) return undefined;
    const source = text.slice(start, end);
    if (end - start > LONGEST_KEY || (isQuoted && source.includes("\n"))) throw UNSURE;
    this.offset = end;
    return this.builder.scalar(start, end, isQuoted ? this.quotedValue(source, 0) : plainValue(source), depth);
  }

  /** Reads an alias, a collection in brackets, or a scalar with or without quotes. */
  private inline(outer: number, depth: number, layout: Layout): Syntax {
    const { text, offset: start } = this;
    const first = text[start];
    if (first === "[" || first === "{") return this.bracketed(outer, depth);
    if (first === "*") return this.builder.alias(this.anchorName(), { start, end: this.offset }, depth);
    if (first === '"' || first === "'") {
      this.offset = this.quotedEnd();
      return this.builder.scalar(start, this.offset, this.quotedValue(text.slice(start, this.offset), outer), depth);
    }
    if (this.after(PLAIN_START, start) < 0) throw UNSURE;
    const firstEnd = (this.offset = this.plainEnd(start, layout));
    if (layout === "indented") this.skipFoldedLines(outer);
    const source = text.slice(start, this.offset);
    const value =
      this.offset === firstEnd ? plainValue(source) : textOf({ type: "scalar", offset: 0, indent: 0, source });
    return this.builder.scalar(start, this.offset, value, depth);
  }

  /** A scalar without quotes goes on over the lines that are indented under its owner. */
  private skipFoldedLines(outer: number): void {
    for (;;) {
      const line = this.after(BLANK_LINES, this.offset);
      const start = this.afterSpaces(line);
      if (line === this.offset || start - line <= outer || start === this.text.length || this.text[start] === "#")
        return;
      if (this.text[start] === ":") throw UNSURE;
      this.offset = this.plainEnd(start, "indented");
    }
  }

  private bracketed(outer: number, depth: number): Syntax {
    if (depth > DEEPEST) throw UNSURE;
    const { text, builder, offset: start } = this;
    const close = text[start] === "[" ? "]" : "}";
    const items: Syntax[] = [];
    const pairs: Child[] = [];
    for (this.skipGap(start + 1, outer); text[this.offset] !== close;) {
      if (close === "]") items.push(this.inline(outer, depth + 1, "bracketed"));
      else {
        const key = this.key(depth + 1, "bracketed");
        if (!key) throw UNSURE;
        this.skipGap(this.offset + 1, outer);
        pairs.push(builder.pair(key, this.inline(outer, depth + 1, "bracketed")));
      }
      this.skipGap(this.offset, outer);
      if (text[this.offset] === ",") this.skipGap(this.offset + 1, outer);
      else if (text[this.offset] !== close) throw UNSURE;
    }
    const span = { start, end: ++this.offset };
    return close === "]"
      ? builder.sequence(span, items, "bracketed", depth)
      : builder.mapping(span, pairs, "bracketed", depth);
  }

  /** Skips the white space between the parts of a collection in brackets. */
  private skipGap(from: number, outer: number): void {
    const line = this.after(BLANK_LINES, from);
    this.offset = this.afterSpaces(line);
    if (line > from && this.offset - line <= outer) throw UNSURE;
  }

  /** Reads a `|` or `>` scalar, if one starts here. */
  private blockScalar(outer: number, depth: number): Syntax | undefined {
    const { text, offset: start } = this;
    const headerEnd = this.after(BLOCK_HEADER, start);
    if (headerEnd < 0) return undefined;
    const body = text.indexOf("\n", headerEnd) + 1;
    const indent = this.afterSpaces(body) - body;
    if (indent <= outer || this.isBlank(body + indent)) throw UNSURE;
    let bodyEnd = body;
    for (let line = body; line < text.length;) {
      const content = this.afterSpaces(line);
      const isBlank = this.isBlank(content);
      if (isBlank && content - line > indent) throw UNSURE;
      if (!isBlank && content - line < indent) break;
      line = text.indexOf("\n", content) + 1 || text.length;
      if (isBlank) continue;
      bodyEnd = line;
      this.offset = this.after(REST_OF_LINE, content);
    }
    const props = [
      { type: "block-scalar-header" as const, offset: 0, indent: outer, source: text.slice(start, headerEnd) },
    ];
    const value = textOf({ type: "block-scalar", offset: 0, indent: outer, props, source: text.slice(body, bodyEnd) });
    return this.builder.scalar(start, this.beforeSpaces(this.offset), value, depth);
  }

  /** Where a scalar without quotes ends on its line. */
  private plainEnd(start: number, layout: Layout): number {
    const { text } = this;
    const inBrackets = layout === "bracketed";
    for (let end = start; ; end++) {
      end = this.after(inBrackets ? PLAIN_RUN_IN_BRACKETS : PLAIN_RUN, end);
      const goesOn = text[end] === "#" ? text[end - 1] !== " " : text[end] === ":" && !this.isBlank(end + 1);
      if (!goesOn) return this.beforeSpaces(end);
      if (inBrackets && ",[]{}".includes(text.charAt(end + 1))) throw UNSURE;
    }
  }

  private quotedEnd(): number {
    const { text, offset: start } = this;
    const quote = text[start];
    for (let end = start + 1; end < text.length; end++) {
      if (quote === '"' ? text[end] === "\\" : text[end] === "'" && text[end + 1] === "'") end++;
      else if (text[end] === quote) return end + 1;
    }
    throw UNSURE;
  }

  private quotedValue(source: string, outer: number): string {
    if (!/[\n\\]|''/.test(source)) return source.slice(1, -1);
    for (const [, indent = ""] of source.matchAll(/\n( *)[^ \r\n]/g)) if (indent.length <= outer) throw UNSURE;
    return textOf({
      type: source[0] === '"' ? "double-quoted-scalar" : "single-quoted-scalar",
      offset: 0,
      indent: 0,
      source,
    });
  }

  /** Reads an `&` or `*` and the name after it. */
  private anchorName(): string {
    const start = this.offset + 1;
    this.offset = this.after(ANCHOR_NAME, start);
    if (this.offset < 0) throw UNSURE;
    return this.text.slice(start, this.offset);
  }

  /** Goes to the next line that has content. Only a comment may be left on this one. */
  private nextLine(): void {
    this.offset = this.afterSpaces(this.offset);
    if (!this.isAtLineEnd()) throw UNSURE;
    this.skipToContent();
  }

  private skipToContent(): void {
    const { text } = this;
    for (;;) {
      const line = this.after(BLANK_LINES, this.offset);
      const start = (this.offset = this.afterSpaces(line));
      this.indent = start < text.length ? start - line : -1;
      if (text[start] !== "#") return;
      this.offset = this.after(REST_OF_LINE, start);
      this.comments.push({ start, end: start + text.slice(start, this.offset).trimEnd().length });
    }
  }

  private isAtLineEnd(): boolean {
    return this.isBlank(this.offset) || (this.text[this.offset] === "#" && this.text[this.offset - 1] === " ");
  }

  private isAtDash(): boolean {
    return this.text[this.offset] === "-" && this.isBlank(this.offset + 1);
  }

  private isBlank(offset: number): boolean {
    return offset >= this.text.length || this.text.charCodeAt(offset) <= 32;
  }

  private afterSpaces(offset: number): number {
    while (offset < this.text.length && this.text.charCodeAt(offset) === 32) offset++;
    return offset;
  }

  private beforeSpaces(offset: number): number {
    while (this.text.charCodeAt(offset - 1) === 32) offset--;
    return offset;
  }

  /** Where a match that starts at `offset` ends, or -1 if there is none. */
  private after(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }
}

/** Returns exactly what the library's parse would give, or nothing. */
export function parseSimpleYaml(text: string, outer?: OuterAnchors): ParsedYaml | undefined {
  if (text.length > LONGEST_TEXT || UNUSUAL_CHARACTER.test(text) || UNUSUAL_LINE.test(text)) return undefined;
  const problems: SyntaxProblem[] = [];
  const builder = new YamlBuilder(text, problems, outer);
  const reader = new Reader(text, builder);
  try {
    const roots = [reader.document()];
    const { anchors, size } = builder;
    if (problems.length > 0) return undefined;
    const shared = anchors?.used.size ? anchors.used : undefined;
    return { roots, problems, comments: reader.comments, values: size / 2, anchors, shared };
  } catch (error) {
    if (error === UNSURE || error instanceof LimitExceeded) return undefined;
    throw error;
  }
}
