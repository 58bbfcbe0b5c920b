import { type Json, type JsonObject, setMember } from "../../base/json";
import {
  type Child,
  LimitExceeded,
  MAX_DEPTH,
  type Parsed,
  type Span,
  type Syntax,
  type SyntaxProblem,
  tooDeep,
} from "./syntax";
import { mergeBases, withInherited } from "./yaml-merges";

/** How many values aliases may add to one document. */
export const MAX_ALIASED_VALUES = 2_000_000;

export interface Anchor {
  syntax: Syntax;
  /** How many keys and values it holds, and how many levels deep they go. */
  size: number;
  height: number;
}

/** Looks up an anchor that is defined before the text that is being parsed. */
export type OuterAnchors = (name: string) => Anchor | undefined;

/** What one YAML document does with anchors. */
export interface Anchors {
  /** The last anchor of each name. It is "open" while its value is still being read. */
  defined: Map<string, Anchor | "open">;
  /** The outer anchors that it asked for, and what it got. */
  borrowed: Map<string, Anchor | undefined>;
  /** Those of its own anchored values that an alias uses. */
  used: Set<Syntax>;
  /** How many keys and values its aliases add. */
  aliased: number;
  /** Where the last alias or anchored value ends. */
  end: number;
}

export interface ParsedYaml extends Parsed {
  /** What the first document with anchors or aliases does with them. */
  anchors?: Anchors;
}

/** How a collection is written. YAML calls these the block style and the flow style. */
export type Layout = "indented" | "bracketed";

/** Makes the `Syntax` of one YAML document, and resolves its aliases and merge keys. Both YAML parsers build through it. */
export class YamlBuilder {
  /** How many keys and values the document has, with its aliases expanded. */
  size = 0;
  anchors?: Anchors;
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly problems: SyntaxProblem[],
    private readonly outer?: OuterAnchors,
  ) {}

  scalar(start: number, end: number, value: Json, depth: number): Syntax {
    this.count(depth);
    return { start, end, value };
  }

  sequence({ start, end }: Span, items: Syntax[], layout: Layout, depth: number): Syntax {
    this.count(depth);
    const value = items.map((item) => item.value);
    const children = items.map((syntax, key) => ({ key, syntax }));
    return layout === "indented"
      ? { start, end: items.at(-1)?.end ?? end, value, children, block: true }
      : { start, end, value, children };
  }

  pair(keySyntax: Syntax, syntax: Syntax): Child {
    const { value, start, end } = keySyntax;
    return {
      key: typeof value === "string" ? value : this.text.slice(start, end),
      keySpan: keySyntax,
      keySyntax,
      syntax,
    };
  }

  mapping({ start, end }: Span, pairs: Child[], layout: Layout, depth: number): Syntax {
    this.count(depth);
    const merges = pairs.some(isMerge) ? pairs.filter(isMerge) : undefined;
    const own = merges ? pairs.filter((pair) => !isMerge(pair)) : pairs;
    const children = merges ? withInherited(own, merges) : own;
    const value: JsonObject = {};
    for (const child of children) setMember(value, child.key as string, child.syntax.value);
    const syntax: Syntax =
      layout === "indented"
        ? { start, end: (own.at(-1) ?? pairs.at(-1))?.syntax.end ?? end, value, children, block: true }
        : { start, end, value, children };
    if (merges) syntax.merges = merges;
    return syntax;
  }

  /** Gives a name to the value that `build` makes. */
  anchored(name: string, depth: number, build: () => Syntax): Syntax {
    const { size, deepest } = this;
    const anchors = this.anchorsSoFar();
    anchors.defined.set(name, "open");
    this.deepest = depth;
    const syntax = build();
    anchors.defined.set(name, { syntax, size: this.size - size, height: this.deepest - depth });
    anchors.end = Math.max(anchors.end, syntax.end, syntax.merges?.at(-1)?.syntax.end ?? 0);
    this.deepest = Math.max(deepest, this.deepest);
    return syntax;
  }

  alias(name: string, span: Span, depth: number): Syntax {
    const anchors = this.anchorsSoFar();
    anchors.end = span.end;
    const own = anchors.defined.get(name);
    const borrowed = own ? undefined : this.outer?.(name);
    if (!own) anchors.borrowed.set(name, borrowed);
    const anchor = own ?? borrowed;
    if (typeof anchor !== "object") {
      const message = anchor
        ? "This alias refers to a value that contains it"
        : 'No anchor has this name; text that starts with "*" needs quotes';
      this.problems.push({ ...span, message });
      return { ...span, value: null };
    }
    if (own) anchors.used.add(anchor.syntax);
    this.size += anchor.size;
    anchors.aliased += anchor.size;
    this.deepest = Math.max(this.deepest, depth + anchor.height);
    if (this.deepest > MAX_DEPTH) throw tooDeep(span.start);
    if (anchors.aliased > MAX_ALIASED_VALUES)
      throw new LimitExceeded(span.start, `Aliases expand to more than ${MAX_ALIASED_VALUES} values`);
    return { start: span.start, end: span.end, value: anchor.syntax.value, aliasOf: anchor.syntax };
  }

  private count(depth: number): void {
    this.size++;
    if (depth > this.deepest) this.deepest = depth;
  }

  private anchorsSoFar(): Anchors {
    return (this.anchors ??= { defined: new Map(), borrowed: new Map(), used: new Set(), aliased: 0, end: 0 });
  }
}

/** A quoted "<<" is an ordinary key. */
function isMerge({ key, keySpan, syntax }: Child): boolean {
  return key === "<<" && keySpan !== undefined && keySpan.end - keySpan.start === 2 && mergeBases(syntax) !== undefined;
}
