import { anyPattern } from "../../base/patterns";
import type { Primitive } from "../lowering/terms";
import { isStore, ITEMS } from "../paths/collections";
import { isArgument } from "../paths/facts";
import { possibleOn, where } from "../paths/guarded";
import { namesError } from "../paths/names";
import { isErrorObject } from "../paths/tests";
import { plainKey } from "../program/builtins";
import { and, anyOf, type Condition, NEVER } from "../program/conditions";
import { allOf, type Call, type ObjectValue, textOf, typeNameOf, type Unknown, type Value } from "../program/values";

/** Works out what a result holds, from the values that its content was made of. */

const MOST_VALUES = 400;
const PARTS_OF_BLOCK = /^(type|text|data|mimetype|resource|uri|blob|annotations|meta)$/;
const MAKES_BLOCK = /^(\w*(Content|ContentBlock)|text|json)$/;
const MAKES_TEXT = /^(to_string\w*|format_?|Sprint\w*|Error|String|str|repr|[jJ]oin)$/;
/** Calls that only put their arguments into words or into a block. */
const ONLY_WRAPS = anyPattern([MAKES_BLOCK, MAKES_TEXT]);

export interface Contents {
  /** Something that came from outside the program, and that is neither an argument nor an error. */
  hasFetched: boolean;
  /** A record, or one of several texts. */
  hasStructure: boolean;
  hasFailure: boolean;
  hasText: boolean;
  requested: [key: string, value: Primitive][];
}

const isBlock = (object: ObjectValue): boolean =>
  /Content(Block)?$/.test(typeNameOf(object)) ||
  [...object.members.keys()].every((key) => PARTS_OF_BLOCK.test(plainKey(key)));

function isFailure({ errorOf, owner, call, external, path }: Unknown): boolean {
  const isCaught = external === true && !owner && !call && (namesError(path) || path === "e");
  return errorOf !== undefined || isCaught;
}

class Walk {
  readonly found: Contents = {
    hasFetched: false,
    hasStructure: false,
    hasFailure: false,
    hasText: false,
    requested: [],
  };
  private readonly seen = new Set<Value>();

  constructor(private readonly path: Condition) {}

  visit(value: Value): void {
    if (this.seen.has(value) || this.seen.size > MOST_VALUES) return;
    this.seen.add(value);
    if (value.kind === "scalar") this.found.hasText ||= typeof value.value === "string" && value.value !== "";
    else if (value.kind === "list") for (const item of value.items) this.visit(item);
    else if (value.kind === "object") this.visitObject(value);
    else if (value.kind === "unknown") this.visitUnknown(value);
    else if (value.kind === "choice") {
      const options = possibleOn(this.path, value).map((option) => option.value);
      this.found.hasStructure ||=
        options.filter((option) => option.kind === "scalar" && typeof option.value === "string").length > 1;
      for (const option of options) this.visit(option);
    }
  }

  private visitObject(object: ObjectValue): void {
    if (isErrorObject(object)) this.found.hasFailure = true;
    else if (!isBlock(object) && !object.members.has("error")) this.found.hasStructure = true;
    else if (object.type?.kind === "class" && object.members.size === 0) this.found.hasFetched = true;
    for (const [key, held] of object.members) if (!/^(type|meta|mimetype)$/.test(plainKey(key))) this.visit(held);
    if (object.rest) this.visit(object.rest);
  }

  private visitUnknown(value: Unknown): void {
    const { call, owner, parts, sources } = value;
    if (isArgument(value)) return;
    if (isFailure(value)) this.found.hasFailure = true;
    else if (sources?.some(isStore)) this.found.hasFetched = true;
    else if (parts ?? sources?.length) for (const part of parts ?? sources ?? []) this.visit(part);
    else if (call) this.visitCall(call);
    else if (owner?.kind === "unknown") this.visit(owner);
    else this.found.hasFetched = true;
  }

  private visitCall(call: Call): void {
    const { owner } = call.callee;
    const isOnError = owner !== undefined && (isErrorObject(owner) || (owner.kind === "unknown" && isFailure(owner)));
    const isOnArgument = owner?.kind === "unknown" && isArgument(owner);
    if (isOnError) this.found.hasFailure = true;
    else if (!isOnArgument && !ONLY_WRAPS.test(call.method) && owner?.kind !== "list") {
      this.found.hasFetched = true;
      this.noteRequest(call);
    }
    if (owner?.kind === "list" || (owner?.kind === "unknown" && owner.call)) this.visit(owner);
    for (const given of allOf(call)) if (given.kind !== "object" || ONLY_WRAPS.test(call.method)) this.visit(given);
  }

  private noteRequest(call: Call): void {
    const options = call.args.flatMap((arg) => (arg.kind === "object" ? [...arg.members] : []));
    for (const [key, value] of [...options, ...call.keywords])
      if (value.kind === "scalar") this.found.requested.push([key, value.value]);
    for (const arg of call.args)
      for (const [, key = "", value] of textOf(arg).matchAll(/[?&](\w+)=(\w+)/g))
        this.found.requested.push([key, value]);
  }
}

export function contentsOf(path: Condition, values: Value[]): Contents {
  const walk = new Walk(path);
  for (const value of values) walk.visit(value);
  return walk.found;
}

function sourcesOf(value: Value): Value[] {
  if (value.kind === "list") return value.items;
  if (value.kind === "object") return [...value.members.values(), ...(value.rest ? [value.rest] : [])];
  if (value.kind !== "unknown") return [];
  const { parts = [], sources = [], call, owner = call?.callee.owner } = value;
  return [
    ...parts,
    ...sources,
    ...(call ? allOf(call) : []),
    ...(owner?.kind === "unknown" || owner?.kind === "list" ? [owner] : []),
  ];
}

/** For each item of a fetched list that some values can be without, the part of a path on which they hold a piece of it. */
export function filtersOf(path: Condition, values: Value[]): Condition[] {
  return ITEMS.flatMap((item) => {
    const known = new Map<Value, Condition>();
    const holdsItem = (value: Value): Condition => {
      if (value.kind === "unknown" && value.item !== undefined) return value.item === item;
      if (known.has(value) || known.size > MOST_VALUES) return known.get(value) ?? NEVER;
      known.set(value, NEVER);
      const when = value.kind === "choice" ? where(path, value, holdsItem) : anyOf(sourcesOf(value).map(holdsItem));
      known.set(value, when);
      return when;
    };
    const isThere = anyOf(values.map(holdsItem));
    return typeof isThere === "boolean" ? [] : [and(path, isThere)];
  });
}
