import { memoize } from "../../base/collections";
import type { Json, Key, Path } from "../../base/json";

/** UTF-16 offsets into the text, without its byte-order mark. */
export interface Span {
  start: number;
  end: number;
}

export const encloses = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** A value and where it is written. Every format is parsed into this, so code above the parsers need not know the format. */
export interface Syntax extends Span {
  value: Json;
  /** Absent on scalars. */
  children?: Child[];
  /** Set once it is known to have no duplicate key at any depth, so that it is not searched again after each edit. */
  hasUniqueKeys?: boolean;
  /** An indented YAML collection, as opposed to a bracketed one. */
  block?: boolean;
  /** What a YAML alias, or a name or wrapper in source code, stands for. */
  aliasOf?: Syntax;
  /** A YAML tag that is written out. */
  tag?: string;
  /** The YAML merge keys whose members are among `children`. */
  merges?: Child[];
  /** In source code: a value that only running it would give. It is left out of its owner's value. */
  unknown?: boolean;
  /** In source code: an object that may have more members. */
  open?: boolean;
  /** In source code: worked out from the code, and not written there. */
  implied?: boolean;
  /** In source code: `aliasOf` is defined elsewhere, under a name. */
  constant?: boolean;
  /** In source code: where the children are written. */
  brackets?: Span & { style: CollectionStyle };
}

/** How a collection is written in source code, and so how a member is added to it. */
export type CollectionStyle = "object" | "dict" | "keywords" | "map" | "struct" | "list";

/** The target of an alias, or the syntax itself if it is no alias. */
export function resolved(syntax: Syntax): Syntax {
  return syntax.aliasOf ?? syntax;
}

export interface Child {
  key: Key;
  /** Absent on list items. */
  keySpan?: Span;
  /** In YAML, where a key need not be a string. */
  keySyntax?: Syntax;
  syntax: Syntax;
  /** Written somewhere else, as with a YAML merge key. */
  inherited?: boolean;
  /** In source code: spread in from a constant. */
  shared?: boolean;
  /** In source code: the key is an expression. */
  fixedKey?: boolean;
}

export interface SyntaxProblem extends Span {
  message: string;
  /** The text is past one of our limits, so nothing else is said about it. */
  limit?: boolean;
}

/** What is known of a source file besides its values. */
export interface SourceInfo {
  /** What each root is. */
  roles: ("tool" | "hints" | "result" | "labels")[];
  /** The file mentions MCP, and its grammar is not loaded yet. */
  needsGrammar?: boolean;
}

export interface Parsed {
  /** One for each JSON line or YAML document. */
  roots: Syntax[];
  problems: SyntaxProblem[];
  comments: Span[];
  lifted?: SourceInfo;
  /** How many values it has, for the limit on them. */
  values?: number;
  /** In YAML: the anchored values that some alias uses, each as `originalOf` gives it. */
  shared?: Set<Syntax>;
}

/** This is deeper than any real file, and well short of where the validators and the YAML composer run out of stack. */
export const MAX_DEPTH = 120;

/** This is twice what 10,000 tools need, and fits in a heap of 512 MB. */
export const MAX_VALUES = 1_500_000;

export class LimitExceeded extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }

  get problem(): SyntaxProblem {
    return { start: this.offset, end: this.offset + 1, message: this.message, limit: true };
  }
}

export function tooDeep(offset: number): LimitExceeded {
  return new LimitExceeded(offset, `Values are nested more than ${MAX_DEPTH} levels deep`);
}

export function tooMany(offset: number, most = MAX_VALUES): LimitExceeded {
  return new LimitExceeded(offset, `The file has more than ${most.toLocaleString("en")} values; split it`);
}

const MOST_SCANNED = 50;
const byKey = memoize((children: Child[]) => new Map(children.map((child) => [child.key, child])));

/** Of two members with the same key, the last is the one whose value counts. */
export function childOf(syntax: Syntax, key: Key): Child | undefined {
  const { children, value } = resolved(syntax);
  if (Array.isArray(value)) return children?.[Number(key)];
  return children && children.length > MOST_SCANNED
    ? byKey(children).get(key)
    : children?.findLast((child) => child.key === key);
}

/** The children along a path, from the root down, for as far as they exist. Aliases are followed. */
export function childrenAlong(root: Syntax | undefined, path: Path): [Child, ...Child[]] {
  let current: Child = { key: "", syntax: root ?? { start: 0, end: 0, value: null } };
  const found: [Child, ...Child[]] = [current];
  for (const key of path) {
    const next = childOf(current.syntax, key);
    if (!next) break;
    found.push((current = next));
  }
  return found;
}

const LARGEST_MB = 64;
export const LARGEST_TEXT = LARGEST_MB * 2 ** 20;
export const TOO_LARGE: Parsed = {
  roots: [],
  problems: [new LimitExceeded(0, `The file is larger than ${LARGEST_MB} MB; split it`).problem],
  comments: [],
};
