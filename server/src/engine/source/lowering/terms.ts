import type { Span } from "../../syntax/document/syntax";

/**
 * The common form to which every language is lowered. Statements, expressions and the targets of assignments are all
 * terms, so `const { a } = b` assigns a name term to an object term.
 */
export type Term = Span & Form;

export type Primitive = string | number | boolean | null | undefined;
export type ExitKind = "return" | "throw" | "break" | "continue";

export type Form =
  | { kind: "literal"; value: Primitive }
  | { kind: "name"; name: string }
  /** An optional member, as in `a?.b`, is absent if its owner is. */
  | { kind: "member"; owner: Term; key: Term; isOptional?: boolean }
  /** `brackets` is the argument list, where a keyword can be added. */
  | { kind: "call"; callee: Term; args: Term[]; keywords?: Entry[]; brackets?: Span }
  | { kind: "list"; items: Term[]; tuple?: boolean }
  | { kind: "spread"; value: Term }
  /** `base` is the object that the entries are set on, such as the result of a constructor. */
  | { kind: "object"; entries: Entry[]; type?: Term; base?: Term }
  /**
   * The operators have JavaScript's spelling. "text" joins the parts of a template, and "default" gives a target's default.
   * "succeeded" tests that a value is neither an error nor nothing, and "propagate" passes such a failure to the caller.
   */
  | { kind: "operator"; operator: string; operands: Term[] }
  | { kind: "if"; test: Term; then: Term; otherwise?: Term }
  /** A case without tests is the default. */
  | { kind: "switch"; subject: Term; cases: { tests: Term[]; body: Term }[] }
  /** A loop gives the list of the values of its body. With `entries`, the target is a key and a value. */
  | { kind: "loop"; target?: Term; over: Term; body: Term; entries?: boolean }
  /** `always` runs whether or not the body fails. */
  | { kind: "try"; body: Term; handlers: Term[]; always: Term[] }
  | { kind: "block"; body: Term[] }
  /** `declares` names the scope in which the variables are created. Without it, existing ones are changed. */
  | { kind: "assign"; target: Term; value: Term; declares?: "block" | "function" }
  | { kind: "exit"; how: ExitKind; value?: Term }
  /** Gives the module. With `everything`, its names also become visible in the importing file. */
  | { kind: "import"; from: string; everything?: boolean }
  /** Code whose value is not modelled. Its parts are still evaluated, for the calls in them. `zero` is what a variable that is declared without a value holds until something sets it. */
  | { kind: "unknown"; parts: Term[]; type?: Term; zero?: Term }
  /** Code that is lowered only when it is needed. Most function bodies never are. */
  | { kind: "deferred"; lower: () => Term; declaresNothing?: boolean }
  | FunctionForm
  | ClassForm;

/** An entry without a key is spread in. */
export interface Entry {
  key?: Term;
  value: Term;
}

/** What is written about a parameter or a field, from which SDKs generate its JSON Schema. */
export interface Typed {
  /** The class that its type names. */
  type?: Term;
  /** The whole type, as it is written. */
  typeText?: string;
  /** A Python annotation, which is an expression. */
  annotation?: Term;
  doc?: string;
  attributes?: Attribute[];
  /** A Go struct tag. */
  tag?: string;
}

export interface Parameter extends Typed {
  target: Term;
  fallback?: Term;
  rest?: "list" | "keywords";
}

/** An attribute of Rust or C#, which describes a declaration and does not run. */
export interface Attribute extends Span {
  name: string;
  args: Term[];
  keywords: Entry[];
  brackets?: Span;
}

export interface FunctionForm {
  kind: "function";
  name?: Term;
  parameters: Parameter[];
  body: Term;
  /** The name under which a method sees its object. */
  self?: string;
  returns?: Term;
  doc?: string;
  decorators?: Term[];
  attributes?: Attribute[];
}

export interface Member extends Typed {
  name: string;
  value?: Term;
  isStatic?: boolean;
  isGetter?: boolean;
}

export interface ClassForm {
  kind: "class";
  name: string;
  bases: Term[];
  /** A constructor is the member named "constructor". */
  members: Member[];
  /** True for methods that are written apart from their type, as in Go and Rust. */
  isExtension?: boolean;
  doc?: string;
  decorators?: Term[];
  attributes?: Attribute[];
}

export type FunctionTerm = Span & FunctionForm;
export type ClassTerm = Span & ClassForm;

export function nameIn(term: Term | undefined): string | undefined {
  if (term?.kind === "member") return nameIn(term.key);
  if (term?.kind === "literal") return typeof term.value === "string" ? term.value : undefined;
  return term?.kind === "name" ? term.name : undefined;
}

/** Returns the variables that the target of an assignment names. */
export function namesBoundBy(target: Term): string[] {
  if (target.kind === "name") return [target.name];
  if (target.kind === "list") return target.items.flatMap(namesBoundBy);
  if (target.kind === "object") return target.entries.flatMap(({ value }) => namesBoundBy(value));
  if (target.kind === "operator") return target.operands.slice(0, 1).flatMap(namesBoundBy);
  return target.kind === "spread" ? namesBoundBy(target.value) : [];
}

/** The terms of one kind. */
export type Of<Kind extends Term["kind"]> = Extract<Term, { kind: Kind }>;
