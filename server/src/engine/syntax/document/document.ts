import { child, isObject, type Json, type JsonObject, type Key, type Path, toPointer } from "../../base/json";
import type { Place } from "../../base/place";
import { findDuplicateKeys } from "./duplicates";
import { Lines } from "./lines";
import { type Format, formatOf, parse, parseOnce, type ReusableParse, type SourceParser } from "./parse";
import {
  type Child,
  childrenAlong,
  type Parsed,
  type SourceInfo,
  type Span,
  type Syntax,
  type SyntaxProblem,
} from "./syntax";
import { difference } from "./text-edit";

/** A document holds its root nodes and every node holds its document, so the two classes share this file. */

export type { Format, SourceParser };

const BYTE_ORDER_MARK = "\uFEFF";

/**
 * What can save work in parsing a text: an earlier version, whose unchanged parts are used again; its finished parse;
 * or that it is "not being edited", so that nothing need be kept for a next version.
 */
type Known = Document | Parsed | "not being edited";

/** One file's text, parsed. Parsing never fails: half-typed text gives what could be read, and `problems`. */
export class Document {
  /** Without its byte-order mark. */
  readonly text: string;
  readonly byteOrderMark: string;
  /** A `Format`, or the name of a programming language. */
  readonly format: string;
  private readonly parser: Format | SourceParser;
  readonly syntax: readonly Syntax[];
  readonly roots: readonly Node[];
  readonly problems: readonly SyntaxProblem[];
  readonly comments: readonly Span[];
  /** Present for source code, whose roots are the tools and labels that it declares. */
  readonly lifted?: SourceInfo;
  readonly parsed: ReusableParse;
  #lines?: Lines;

  constructor(
    readonly path: string,
    source: string,
    format?: Format | SourceParser,
    known?: Known,
  ) {
    this.byteOrderMark = source.slice(0, 1) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : "";
    this.text = source.slice(this.byteOrderMark.length);
    this.parser = format ?? formatOf(path, this.text);
    this.format = typeof this.parser === "string" ? this.parser : this.parser.format;
    const parsed = this.parseWith(known);
    const limit = parsed.problems.find((problem) => problem.limit);
    // Parsing stopped at the limit, so the values are incomplete and would give false findings.
    this.parsed = limit ? { roots: [], problems: [limit], comments: [] } : parsed;
    const { roots, problems, comments, lifted } = this.parsed;
    this.lifted = lifted;
    this.syntax = roots;
    this.problems = problems;
    this.comments = comments;
    this.roots = roots.map(({ value }, index) => new Node(this, index, value));
  }

  private parseWith(known: Known | undefined): ReusableParse {
    const { text, parser } = this;
    if (known === "not being edited") return parseOnce(text, parser);
    if (known instanceof Document)
      return parse(text, parser, known.parsed, { before: known.text, edit: difference(known.text, text) });
    return known ?? parse(text, parser);
  }

  get lines(): Lines {
    return (this.#lines ??= new Lines(this.text));
  }

  /** The text as it is saved. */
  get source(): string {
    return this.byteOrderMark + this.text;
  }

  get name(): string {
    return this.path.replace(/^.*[\\/]/s, "");
  }

  /** The innermost key or value at an offset. */
  nodeAt(offset: number): { node: Node; part: "key" | "value" } | undefined {
    const covers = (span?: Span): boolean => span !== undefined && span.start <= offset && offset <= span.end;
    const index = this.syntax.findIndex(covers);
    let node = this.roots[index];
    let syntax = this.syntax[index];
    while (node && syntax) {
      const child = syntax.children?.findLast(
        ({ keySpan, syntax: inner, inherited }) =>
          !inherited && covers({ start: (keySpan ?? inner).start, end: inner.end }),
      );
      if (!child) return { node, part: "value" };
      node = node.get(child.key);
      syntax = child.syntax;
      if (offset < syntax.start) return { node, part: "key" };
    }
    return undefined;
  }

  /** Like `nodeAt`, but an offset in the indentation or on a list's dash gives the first node of that line. */
  nodeNear(offset: number): Node | undefined {
    const lead = /^[\s-]*/.exec(this.lines.textOf(this.lines.positionAt(offset).line))?.[0].length ?? 0;
    return this.nodeAt(Math.max(offset, this.lines.lineStartAt(offset) + lead))?.node;
  }

  /** For each key that is written twice: the last member, whose value counts, and the first. */
  duplicateKeys(rootIndex: number): { node: Node; first: Child }[] {
    const root = this.roots[rootIndex];
    const syntax = this.syntax[rootIndex];
    if (!root || !syntax || this.lifted) return [];
    return findDuplicateKeys(syntax).map(({ path, first }) => ({ node: root.at(path), first }));
  }

  withText(text: string): Document {
    return new Document(this.path, this.byteOrderMark + text, this.parser, this);
  }

  /** The same text, with other values in place of those that were parsed from it. */
  withRoots(roots: Syntax[]): Document {
    return new Document(this.path, this.source, this.parser, {
      roots,
      problems: [],
      comments: [],
      lifted: this.lifted,
    });
  }
}

/**
 * A value and its place in a document. A node may stand for something that is absent, so that
 * `tool.get("annotations").get("title")` needs no guards and a fix can name the member that it adds.
 * It holds no offsets, which are looked up only for nodes that are reported.
 */
export class Node implements Place {
  constructor(
    readonly document: Document,
    readonly rootIndex: number,
    readonly value: Json | undefined,
    readonly parent?: Node,
    readonly key: Key = "",
  ) {}

  get exists(): boolean {
    return this.value !== undefined;
  }

  get string(): string | undefined {
    return typeof this.value === "string" ? this.value : undefined;
  }

  get object(): JsonObject | undefined {
    return isObject(this.value) ? this.value : undefined;
  }

  get isList(): boolean {
    return Array.isArray(this.value);
  }

  get name(): string {
    return String(this.key);
  }

  get keys(): string[] {
    return Object.keys(this.object ?? {});
  }

  get path(): Path {
    if (!this.parent) return [];
    const path = this.parent.path as Key[];
    path.push(this.key);
    return path;
  }

  /** This node and those above it, nearest first. */
  get ancestry(): Node[] {
    return [this, ...(this.parent?.ancestry ?? [])];
  }

  get pointer(): string {
    return toPointer(this.path);
  }

  get(key: Key): Node {
    const index = typeof key === "string" && this.isList && /^\d+$/.test(key) ? Number(key) : key;
    return new Node(this.document, this.rootIndex, child(this.value, key), this, index);
  }

  at(path: Path): Node {
    return path.reduce<Node>((node, key) => node.get(key), this);
  }

  has(key: string): boolean {
    return child(this.value, key) !== undefined;
  }

  sibling(key: string): Node {
    return (this.parent ?? this).get(key);
  }

  members(): Node[] {
    return this.keys.map((key) => this.get(key));
  }

  items(): Node[] {
    return Array.isArray(this.value)
      ? this.value.map((item, index) => new Node(this.document, this.rootIndex, item, this, index))
      : [];
  }

  children(): Node[] {
    return this.isList ? this.items() : this.members();
  }

  /** The items of a list, or else the node itself. This is for fields that take one value or several. */
  oneOrMany(): Node[] {
    if (this.isList) return this.items();
    return this.exists ? [this] : [];
  }

  /** The strings among `oneOrMany`, each with its node. */
  strings(): { node: Node; text: string }[] {
    return this.oneOrMany().flatMap((node) => (node.string === undefined ? [] : [{ node, text: node.string }]));
  }

  /** This node and everything under it, parents first. `enter` can keep the walk out of a node. */
  *descendants(enter: (node: Node) => boolean = () => true): Generator<Node> {
    const pending: Node[] = [this];
    for (let node = pending.pop(); node; node = pending.pop()) {
      yield node;
      if (enter(node)) for (const inner of node.children().reverse()) pending.push(inner);
    }
  }

  get file(): string {
    return this.document.path;
  }

  /** The line on which it starts, counting from 1. An absent node has the line of its nearest ancestor. */
  get line(): number {
    const { syntax, lines } = this.document;
    const written = childrenAlong(syntax[this.rootIndex], this.path).at(-1) as Child;
    return lines.positionAt((written.keySpan ?? written.syntax).start).line + 1;
  }

  /** A node is saved as its file and line, because a compiled policy is stored without the text that it came from. */
  toJSON(): Place {
    return { file: this.file, line: this.line, ...(!this.exists && { exists: false }) };
  }

  /** Identifies the place within its document. Compare these, since one place can have several node objects. */
  get id(): string {
    return `${this.rootIndex}${this.pointer}`;
  }
}
