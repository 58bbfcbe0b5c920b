import type { Json, Key } from "../json";
import type { Style } from "../source/adapter";
import type { Lifted } from "../source/parse-source";

/** UTF-16 offsets into the text, without its byte-order mark. */
export interface Span {
  start: number;
  end: number;
}

/** Where a value is written. The same for every format, so that nothing above the parsers knows which one it is. */
export interface Syntax extends Span {
  value: Json;
  /** Absent on scalars. */
  children?: Child[];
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
  brackets?: Span & { style: Style };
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
}

export interface Parsed {
  /** One for each JSON line or YAML document. */
  roots: Syntax[];
  problems: SyntaxProblem[];
  comments: Span[];
  lifted?: Lifted;
}

/** Deeper than any real file, and well short of where the validators and the YAML composer run out of stack. */
export const MAX_DEPTH = 120;

export class LimitExceeded extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }

  get problem(): SyntaxProblem {
    return { start: this.offset, end: this.offset + 1, message: this.message };
  }
}

export function tooDeep(offset: number): LimitExceeded {
  return new LimitExceeded(offset, `Values are nested more than ${MAX_DEPTH} levels deep`);
}

/** Of two members with the same key, the last is the one whose value counts. */
export function childOf(syntax: Syntax, key: Key): Child | undefined {
  const { children, value } = syntax.aliasOf ?? syntax;
  return Array.isArray(value) ? children?.[Number(key)] : children?.findLast((child) => child.key === key);
}
