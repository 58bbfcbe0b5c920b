import { type DuplicateKey, findDuplicateKeys } from "./duplicates";
import { parseJsonByItem } from "./json-items";
import { Lines } from "./lines";
import { Node } from "./node";
import { parseJson, parseJsonLines } from "./parse-json";
import { parseYaml } from "./parse-yaml";
import type { Change } from "./pieces";
import { Rope } from "./rope";
import {
  LARGEST_TEXT,
  type Parsed,
  type SourceInfo,
  type Span,
  type Syntax,
  type SyntaxProblem,
  TOO_LARGE,
} from "./syntax";
import { parseYamlByItem } from "./yaml-items";

export type Format = "json" | "jsonl" | "yaml";

/** Reads one programming language. A document of source code is given one in place of a format. */
export interface SourceParser {
  format: string;
  parse(text: string): Parsed;
}

function parse(text: Rope, format: Format | SourceParser, earlier?: Parsed, change?: Change): Parsed {
  if (text.length > LARGEST_TEXT) return TOO_LARGE;
  if (format === "json") return parseJsonByItem(text, earlier, change) ?? parseJson(text.toString());
  if (format === "jsonl") return parseJsonLines(text.toString());
  if (format === "yaml") return parseYamlByItem(text, earlier, change) ?? parseYaml(text.toString());
  return format.parse(text.toString());
}

const BYTE_ORDER_MARK = "\uFEFF";
/** Matches a whole value on the first line, and another starting on the next. */
const TWO_JSON_LINES = /^\s*[{[][^\r\n]*[}\]][ \t]*[\r\n]+[{[]/;

const EVENT_STREAM = /^\s*(((event|id|retry)?:.*\s+){1,9})?data: ?\{.*"jsonrpc"/;

function formatOf(path: string, rope: Rope): Format {
  if (/\.ya?ml$/i.test(path)) return "yaml";
  // A log that was pretty-printed or turned into a list is one value, whatever its name.
  const start = rope.indexOf(/\S/, 0);
  if (/^[{[][ \t]*[\r\n]/.test(rope.slice(start, start + 200))) return "json";
  const text = rope.toString();
  if (/\.(jsonl|ndjson)$/i.test(path) || TWO_JSON_LINES.test(text) || EVENT_STREAM.test(text)) return "jsonl";
  return /\.(jsonc?|snap)$/i.test(path) || /^\s*([{[]|\/[/*])/.test(text) ? "json" : "yaml";
}

/** One file's text, parsed. Parsing never fails: half-typed text gives what could be read, and `problems`. */
export class Document {
  /** The text, for code that runs on each keystroke and needs only slices of it. */
  readonly rope: Rope;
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
  readonly parsed: Parsed;
  #lines?: Lines;

  /** `known` is either an earlier version, whose unchanged parts are used again, or the finished parse of this text. */
  constructor(
    readonly path: string,
    source: string | Rope,
    format?: Format | SourceParser,
    known?: Document | Parsed,
  ) {
    this.byteOrderMark = source.slice(0, 1) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : "";
    this.rope =
      source instanceof Rope && !this.byteOrderMark ? source : new Rope(source.slice(this.byteOrderMark.length));
    this.parser = format ?? formatOf(path, this.rope);
    this.format = typeof this.parser === "string" ? this.parser : this.parser.format;
    const earlier = known instanceof Document ? known : undefined;
    const change = earlier && { before: earlier.rope, edit: this.rope.editSince(earlier.rope) };
    const parsed =
      known && !(known instanceof Document) ? known : parse(this.rope, this.parser, earlier?.parsed, change);
    const limit = parsed.problems.find((problem) => problem.limit);
    // Parsing stopped at the limit, so the values are incomplete and would give false findings.
    this.parsed = limit ? { roots: [], problems: [limit], comments: [] } : parsed;
    if (change && earlier.#lines) this.#lines = new Lines(this.rope, { lines: earlier.#lines, edit: change.edit });
    const { roots, problems, comments, lifted } = this.parsed;
    this.lifted = lifted;
    this.syntax = roots;
    this.problems = problems;
    this.comments = comments;
    this.roots = roots.map(({ value }, index) => new Node(this, index, value));
  }

  get text(): string {
    return this.rope.toString();
  }

  get lines(): Lines {
    return (this.#lines ??= new Lines(this.rope));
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

  duplicateKeys(rootIndex: number): DuplicateKey[] {
    const root = this.roots[rootIndex];
    const syntax = this.syntax[rootIndex];
    return root && syntax && !this.lifted ? findDuplicateKeys(root, syntax) : [];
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
