import { once } from "../../base/collections";
import { anyPattern } from "../../base/patterns";
import type { Span } from "../../syntax/document/syntax";
import { type Code, field, unescaped } from "./code";
import type { Conventions } from "./conventions";
import type { Entry, ExitKind, Form, Primitive, Term } from "./terms";

/** The files of a project, as far as resolving an import needs them. Paths have forward slashes. */
export interface FileIndex {
  has(path: string): boolean;
  /** Returns the source files directly in a folder. */
  filesIn(folder: string): string[];
  /** The folder of each package, by the name that its package.json or go.mod gives it. */
  packages: ReadonlyMap<string, string>;
  /** Returns the files whose name without its extension is `stem`. A `mod.rs` counts under the name of its folder. */
  filesNamed(stem: string): string[];
}

/** All that the evaluator needs to know about one language. */
export interface Lowering {
  lower(root: Code): Term;
  /** Rewrites the text before it is parsed. It must keep every offset. */
  prepare?(text: string): string;
  /** True for code that is valid, although the grammar marks an error in it. */
  isMisjudged?(code: Code): boolean;
  /** Returns the file that an import leads to, or nothing for a library. */
  resolve(specifier: string, from: string, files: FileIndex): string | undefined;
  /** Returns the file of a module that is nested in another. */
  submodule?(name: string, parent: string, files: FileIndex): string | undefined;
  /** Where a file's declarations can be used without an import. */
  visibility: "file" | "folder" | "project";
  /** Captures the names that a file may declare, so that a name can be looked for without parsing every file. */
  declares: RegExp;
  /** True if a method can use its class's members without naming the object. */
  implicitSelf?: boolean;
  conventions: Conventions;
}

export type Lower = (code: Code | null | undefined) => Term;
/** One rule for each type of node. A rule that returns nothing leaves the node unknown. */
export type Rules = Record<string, (code: Code) => Form | undefined>;

const NOWHERE = { start: 0, end: 0 };
const DECLARATION = /declaration|^(import|export|global)_|_spec_list$|^mod_item$|^preproc_/;

/** Gives a form the span of some code, unless it is a term already. The form is changed, since copying each would be slow. */
export function at<F extends Form>(code: Code, form: F): F & Span {
  const term = form as F & Partial<Span>;
  term.start ??= code.startIndex;
  term.end ??= code.endIndex;
  return term as F & Span;
}

export function parts(code: Code | null | undefined): Code[] {
  return (code?.namedChildren ?? []).filter(
    (child): child is Code => child !== null && !child.type.endsWith("comment"),
  );
}

export const partsOfType = (code: Code | undefined, ...types: string[]): Code[] =>
  parts(code).filter(({ type }) => types.includes(type));

export const fields = (code: Code, name: string): Code[] =>
  code.childrenForFieldName(name).filter((child): child is Code => child?.isNamed === true);

export const hasToken = (code: Code, token: string): boolean => code.children.some((child) => child?.type === token);

/** Makes a language's `lower` from its rules. A key may list several types of node, with spaces between them. */
export function lowerWith(rules: Rules): Lower {
  const byType = new Map(
    Object.entries(rules).flatMap(([types, rule]) => types.split(" ").map((type) => [type, rule])),
  );
  const lower: Lower = (code) => {
    if (!code) return { ...NOWHERE, kind: "literal", value: undefined };
    return at(code, byType.get(code.type)?.(code) ?? { kind: "unknown", parts: parts(code).map(lower) });
  };
  return lower;
}

export const spanOf = (code: Code | undefined): Span | undefined =>
  code && { start: code.startIndex, end: code.endIndex };
export const literal = (value: Primitive): Form => ({ kind: "literal", value });
export const name = (code: Code, text = code.text): Term => at(code, { kind: "name", name: text });
export const key = (code: Code, text = code.text): Term => at(code, literal(text));
export const block = (body: Term[]): Form => ({ kind: "block", body });
export const operator = (symbol: string, ...operands: Term[]): Form => ({
  kind: "operator",
  operator: symbol,
  operands,
});
export const exit = (how: ExitKind, value?: Term): Form => ({ kind: "exit", how, value });
export const unknown = (code: Code, type?: Term): Term => at(code, { kind: "unknown", parts: [], type });
export const number = ({ text }: Code): Form => literal(Number(text.replaceAll("_", "")));
export const entry = (keyCode: Code, value: Term): Entry => ({ key: key(keyCode), value });
export const deferred = (code: Code, lower: () => Term): Term =>
  at<Form>(code, { kind: "deferred", lower: once(lower) });

/** A string has the same value whichever line breaks its file is saved with. */
export function stringOf(text: string, { isRaw = false } = {}): Form {
  const body = text.replaceAll("\r\n", "\n");
  return literal(isRaw ? body : unescaped(body));
}

export function member(owner: Term, keyCode: Code | undefined): Form | undefined {
  return keyCode && { kind: "member", owner, key: key(keyCode) };
}

/** Lowers `owner?.key`. */
export function optionalMember(owner: Term, keyCode: Code | undefined): Form | undefined {
  return keyCode && { kind: "member", owner, key: key(keyCode), isOptional: true };
}

export function declare(code: Code, target: Term, value: Term, declares: "block" | "function" = "block"): Term {
  return at(code, { kind: "assign", target, value, declares });
}

/** Lowers `a = b`, and `a += b` as `a = a + b`. */
export function assignment(code: Code, target: Term, value: Term): Form & { kind: "assign" } {
  const symbol = field(code, "operator")?.text.slice(0, -1);
  return { kind: "assign", target, value: symbol ? at(code, operator(symbol, target, value)) : value };
}

/** Lowers a dotted path, such as `a.b.c`, that has no nodes of its own. */
export function path(code: Code, [first = "", ...rest]: string[], root = name(code, first)): Term {
  return rest.reduce<Term>((owner, part) => at(code, { kind: "member", owner, key: key(code, part) }), root);
}

const GENERIC_WRAPPER =
  /\b(Optional|Annotated|Promise|(Value)?Task|Arc|Rc|Box|Option|Parameters|Result|Mutex|RwLock)[<[]/;
const RUST_QUALIFIER = /\b(mut|dyn|impl) |&('\w+ )?/;
const WRAPPER_TYPES = anyPattern([GENERIC_WRAPPER, RUST_QUALIFIER], "g");

/** Returns the class that a type names, without any pointer, `Optional` or the like around it. */
export function typeIn(code: Code | undefined): Term | undefined {
  const found = code && /^[\s:*"(]*([\w$]+((\.|::)\w+)*)/.exec(code.text.replace(WRAPPER_TYPES, ""))?.[1];
  return found ? path(code, found.split(/\.|::/)) : undefined;
}

/** Lowers the clauses of a switch in which an empty clause shares the body of the next. */
export function sharingBodies(
  clauses: { code: Code; test?: Term; body: Code[] }[],
  lower: Lower,
): { tests: Term[]; body: Term }[] {
  let waiting: (Term | undefined)[] = [];
  return clauses.flatMap(({ code, test, body }) => {
    waiting.push(test);
    if (body.length === 0) return [];
    const tests = waiting.every((term) => term !== undefined) ? waiting : [];
    waiting = [];
    return [{ tests, body: deferred(code, () => at(code, statements(body, lower))) }];
  });
}

/** Lowers a run of statements. One that declares several names is merged in, so that they belong to this block. */
export function statements(codes: Code[], lower: Lower): Form {
  return block(
    codes.flatMap((code) => {
      if (code.type === "expression_statement" && code.firstChild?.type.startsWith("call"))
        return [at<Form>(code, { kind: "deferred", lower: once(() => lower(code)), declaresNothing: true })];
      const term = lower(code);
      return term.kind === "block" && DECLARATION.test(code.type) ? term.body : [term];
    }),
  );
}
