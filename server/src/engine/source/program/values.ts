import type { Span } from "../../syntax/document/syntax";
import type { ClassTerm, FunctionTerm, Primitive } from "../lowering/terms";
import type { Condition } from "./conditions";
import type { SourceModule } from "./modules";

/** What the evaluator knows about a value without running the program. */
export type Value = Scalar | ObjectValue | List | Closure | Class | Namespace | Choice | Unknown;

export interface Place extends Span {
  path: string;
}

export interface Scalar {
  kind: "scalar";
  value: Primitive;
  /** Where it is written. */
  at?: Place;
  /** If it is a constant, where that constant was named. */
  usedAt?: Place;
  /** True if only a part of it is written at `at`. */
  isComputed?: boolean;
}

/** Where a member of an object is written. */
export interface Origin {
  key?: Place;
  value: Place;
  /** The key is an expression. */
  isComputed?: boolean;
}

/** Anything whose members can be assigned to. */
export type Holder = Scope | ObjectValue;

interface Members {
  members: Map<string, Value>;
  /** The heap's clock when it was made, which tells whether that was inside or outside a branch. */
  born: number;
}

/** The variables of a block, a function or a file. */
export interface Scope extends Members {
  kind: "block" | "function" | "file";
  module: SourceModule;
  outer?: Scope;
  /** The object and the class of the method that this scope lies in. */
  self?: Value;
  owner?: Class;
}

export interface ObjectValue extends Members {
  kind: "object";
  /** A class of the project, or else a library's type. */
  type?: Value;
  /** Something unknown that was spread in, and may hold any other member. */
  rest?: Value;
  at?: Place;
  origins?: Map<string, Origin>;
  /** Set if it is written out at `at`, between brackets. */
  written?: "literal" | "keywords";
}

export interface List {
  kind: "list";
  items: Value[];
  /** False if some of the items may be absent, or there may be more. */
  exact: boolean;
  tuple?: boolean;
  born: number;
  at?: Place;
}

export interface Closure {
  kind: "function";
  term: FunctionTerm;
  scope: Scope;
  self?: Value;
  /** The class that declares it. */
  owner?: Class;
  /** Arguments that were given in advance, as by `partial`. */
  bound?: Arguments;
  /** The function that a decorator replaced with this one. */
  wraps?: Closure;
  /** The same, if that function is unknown. */
  wrapsUnknown?: Unknown;
  /** True if `failClosed` of `labelwright/labels` wraps it. */
  failsClosed?: boolean;
}

export interface Class {
  kind: "class";
  term: ClassTerm;
  scope: Scope;
  /** The static members that have been evaluated so far. */
  statics: Map<string, Value>;
}

export interface Namespace {
  kind: "namespace";
  path: string;
}

/** One of several values, depending on something unknown. */
export interface Choice {
  kind: "choice";
  options: Value[];
  /** When it is each of the options, if the evaluator keeps track of that. */
  guards?: Condition[];
}

export interface Unknown {
  kind: "unknown";
  /** How it was reached, such as `httpx.Client().post`. */
  path: string;
  /** True if it comes from a library or a built-in. */
  external?: boolean;
  /** The name of the tool's argument that it depends on, or "" for all of the arguments. */
  input?: string;
  /** True if it is that argument itself, so that the tool's caller decides all of it. */
  verbatim?: boolean;
  /** What is known of a string, with `HOLE` for each unknown part. */
  text?: string;
  /** The values that were joined to make that string. */
  parts?: Value[];
  /** Returns its declared type. */
  type?: () => Value | undefined;
  /** The value of which it is the member `key`. */
  owner?: Value;
  key?: string;
  /** The call that returned it. */
  call?: Call;
  /** For a parameter or a loop's variable: evaluates the function or the loop's body again, with a known value for it. */
  retry?: (value: Value) => void;
  /** True for a parameter of a function whose callers were not seen. */
  isParameter?: boolean;
  /** The values that it was computed from, if no call or member tells. */
  sources?: Value[];
  /** Shared by the copies of one value, so that two tests of it are known to agree. */
  identity?: string;
  /** Which of the two items that stand for an unknown list it is. */
  item?: number;
  /** For an error: the value that was to be made. */
  errorOf?: Unknown;
}

export interface Arguments {
  args: Value[];
  keywords: Map<string, Value>;
  /** The keywords as an object, which knows where they are written. */
  keywordObject?: ObjectValue;
  /** Where each positional argument is written, unless some are spread in. */
  places?: Place[];
}

/** A call of a function that the project does not define. */
export interface Call extends Arguments {
  callee: Unknown;
  /** The last name in the callee, such as `post`. */
  method: string;
  at: Place;
}

export const HOLE = "\0";
export const UNKNOWN: Unknown = { kind: "unknown", path: "" };
export const ABSENT: Scalar = { kind: "scalar", value: undefined };
/** The keyword under which an unknown `**kwargs` is passed. */
export const UNKNOWN_KEYWORDS = "**";
const MAX_OPTIONS = 8;

export const scalar = (value: Primitive, at?: Place): Scalar => ({ kind: "scalar", value, at });
export const positional = (...args: Value[]): Arguments => ({ args, keywords: new Map() });
export const allOf = ({ args, keywords }: Arguments): Value[] =>
  keywords.size > 0 ? [...args, ...keywords.values()] : args;
export const isNothing = (value: Value | undefined): boolean =>
  !value || (value.kind === "scalar" && (value.value ?? null) === null);
export const optionsOf = (value: Value): Value[] => (value.kind === "choice" ? value.options : [value]);

/** Only constants, objects and lists are written out at some place. */
export const whereWritten = (value: Value): Place | undefined =>
  value.kind === "scalar" || value.kind === "object" || value.kind === "list" ? value.at : undefined;

export function stringIn(value: Value | undefined): string | undefined {
  return value?.kind === "scalar" && typeof value.value === "string" ? value.value : undefined;
}

/** Returns as much of a value's text as is known. */
export function textOf(value: Value | undefined): string {
  if (value?.kind === "scalar") return String(value.value ?? "");
  if (value?.kind === "choice") {
    const [first = "", ...others] = value.options.map(textOf);
    return others.every((text) => text === first) ? first : HOLE;
  }
  return (value?.kind === "unknown" && value.text) || HOLE;
}

/** Returns the name of an object's class or library type. */
export function typeNameOf({ type }: ObjectValue): string {
  return type?.kind === "class" ? type.term.name : type?.kind === "unknown" ? (/\w*$/.exec(type.path)?.[0] ?? "") : "";
}

/** Returns a value and what it holds, each with the key under which it is held. */
export function partsOf(value: Value, key = "", depth = 3): [key: string, value: Value][] {
  if (value.kind === "choice") return value.options.flatMap((option) => partsOf(option, key, depth));
  const inner: [string, Value][] =
    value.kind === "object"
      ? [...value.members, ...(value.rest ? [[key, value.rest] as [string, Value]] : [])]
      : value.kind === "list"
        ? value.items.slice(0, 20).map((item) => [key, item])
        : [];
  return [
    [key, value],
    ...(depth > 0 ? inner.slice(0, 30).flatMap(([name, held]) => partsOf(held, name, depth - 1)) : []),
  ];
}

/** Returns the name of a tool's argument on which one of the values depends. */
export function inputOf(values: Value[]): string | undefined {
  for (const value of values) {
    const input = value.kind === "unknown" ? value.input : value.kind === "choice" ? inputOf(value.options) : undefined;
    if (input !== undefined) return input;
  }
  return undefined;
}

/** An unknown value that was computed from others. */
export const derivedFrom = (values: Value[]): Unknown => ({
  kind: "unknown",
  path: "",
  input: inputOf(values),
  sources: values,
});

export function truthOf(value: Value): boolean | undefined {
  if (value.kind === "scalar") return Boolean(value.value);
  if (value.kind === "unknown") return value.text?.replaceAll(HOLE, "") ? true : undefined;
  // The languages disagree about empty collections.
  if (value.kind === "list") return (value.exact && value.items.length > 0) || undefined;
  if (value.kind === "object") return value.members.size > 0 || value.type !== undefined || undefined;
  if (value.kind !== "choice") return true;
  const [first, ...others] = value.options.map(truthOf);
  return others.every((truth) => truth === first) ? first : undefined;
}

function isSame(a: Value, b: Value): boolean {
  if (a.kind === "scalar" && b.kind === "scalar") return a.value === b.value;
  if (a.kind !== "unknown" || b.kind !== "unknown") return a === b;
  return (
    a.path === b.path && a.input === b.input && a.verbatim === b.verbatim && a.text === b.text && a.call === b.call
  );
}

/** Returns a value that stands for any of those given. */
export function either(values: Value[]): Value {
  const first = values[0];
  if (first && values.every((value) => value === first)) return first;
  const all: Value[] = [];
  for (const value of values)
    if (value.kind === "choice") all.push(...value.options);
    else all.push(value);
  const lists = all.filter(
    (value, index): value is List => value.kind === "list" && !value.tuple && all.indexOf(value) === index,
  );
  const options: Value[] = [];
  if (lists.length > 1)
    options.push({
      kind: "list",
      items: [...new Set(lists.flatMap(({ items }) => items))],
      exact: false,
      born: lists[0]?.born ?? 0,
    });
  for (const value of all) {
    const isMerged = lists.length > 1 && lists.includes(value as List);
    if (!isMerged && options.length <= MAX_OPTIONS && !options.some((other) => isSame(other, value)))
      options.push(value);
  }
  if (options.length > MAX_OPTIONS)
    return { kind: "choice", options: [...options.slice(0, MAX_OPTIONS - 1), derivedFrom(all)] };
  return options.length > 1 ? { kind: "choice", options } : (options[0] ?? ABSENT);
}

/** Returns what a loop over a value visits, as keys and values. One unknown entry stands for all that cannot be listed. */
export function entriesOf(value: Value): [key: Value, value: Value][] {
  if (value.kind === "choice") return value.options.flatMap(entriesOf);
  if (value.kind === "list") return value.items.map((item, index) => [value.exact ? scalar(index) : UNKNOWN, item]);
  if (value.kind === "scalar")
    return [...(stringIn(value) ?? "")].map((letter, index) => [scalar(index), scalar(letter)]);
  if (value.kind !== "object")
    return [
      [
        derivedFrom([value]),
        value.kind === "unknown"
          ? { ...value, text: undefined, call: undefined, owner: undefined, retry: undefined, isParameter: undefined }
          : UNKNOWN,
      ],
    ];
  const known = [...value.members].map(([key, held]): [Value, Value] => [
    scalar(key, value.origins?.get(key)?.key ?? value.at),
    either(optionsOf(held).filter((option) => option !== ABSENT)),
  ]);
  return value.rest ? [...known, [derivedFrom([value.rest]), value.rest]] : known;
}

/** Returns the items of a list, or the keys of a dictionary. */
export const itemsOf = (value: Value): Value[] =>
  entriesOf(value).map(([key, item]) => (value.kind === "object" ? key : item));

export const isExact = (value: Value): boolean =>
  value.kind === "list" ? value.exact : value.kind === "object" ? !value.rest : value.kind === "scalar";
