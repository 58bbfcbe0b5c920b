import { once } from "../../base/collections";
import type { Classes } from "./classes";
import type { Evaluation } from "./evaluation";
import type { Globals } from "./globals";
import { placeOf } from "./scope";
import {
  ABSENT,
  type Class,
  derivedFrom,
  either,
  isNothing,
  type ObjectValue,
  scalar,
  type Unknown,
  type Value,
} from "./values";

/** An evaluation that can look up the project's variables and classes. */
export interface ProjectEvaluation extends Evaluation {
  readonly globals: Globals;
  readonly classes: Classes;
}

const MAX_PATH = 160;
/** Members that hold all of a tool's arguments, and are not one of them. */
const ARGUMENT_HOLDERS = /^(params|arguments|args|data|input|0)$/i;

/** A long path keeps its start, which names the library, and its end. */
function pathOf(owner: string, key: string): string {
  const shortened = owner.length > MAX_PATH ? `${owner.slice(0, MAX_PATH / 4)}.${owner.slice(-MAX_PATH / 4)}` : owner;
  return shortened ? `${shortened}.${key}` : key;
}

export function classOf(value: Value | undefined): Class | undefined {
  const type = value?.kind === "unknown" ? value.type?.() : value?.kind === "object" ? value.type : value;
  return type?.kind === "class" ? type : undefined;
}

function memberOfUnknown(evaluator: ProjectEvaluation, owner: Unknown, key: string): Unknown {
  const staysWhole = !owner.verbatim || (owner.input === "" && ARGUMENT_HOLDERS.test(key));
  return {
    kind: "unknown",
    path: pathOf(owner.path, key),
    external: owner.external,
    input: staysWhole ? owner.input : key,
    verbatim: owner.verbatim,
    owner,
    key,
    // A type is looked up only if a method is called, since that may mean parsing another file.
    type:
      owner.type &&
      once(() => {
        const type = classOf(owner);
        const found = type && evaluator.classes.find(type, key);
        if (!found) return undefined;
        const { type: declared, value } = found.member;
        return evaluator.classes.lazyType(value?.kind === "function" ? value.returns : declared, found.owner.scope)?.();
      }),
  };
}

function memberOfObject(evaluator: ProjectEvaluation, owner: ObjectValue, key: string): Value {
  const own = owner.members.get(key);
  if (own) return own;
  const { type, rest } = owner;
  if (type?.kind === "class" && (key === "constructor" || key === "__class__")) return type;
  if (type?.kind === "class" && key === "__name__") return memberOf(evaluator, type, key);
  const inherited = type?.kind === "class" ? evaluator.classes.memberOf(owner, type, key) : undefined;
  if (inherited && !(rest && inherited.kind === "unknown")) {
    if (inherited.kind === "object" || inherited.kind === "list") owner.members.set(key, inherited);
    return inherited;
  }
  if (rest) return memberOf(evaluator, rest, key);
  if (!type) return ABSENT;
  const base = type.kind === "class" ? evaluator.classes.libraryBaseOf(type) : type;
  return {
    kind: "unknown",
    path: pathOf(base?.kind === "unknown" ? base.path : "", key),
    owner,
    key,
    external: type.kind === "unknown" && type.external,
  };
}

/** Returns `owner[key]`. */
export function memberOf(evaluator: ProjectEvaluation, owner: Value, key: string): Value {
  const missing = (): Unknown => ({ ...derivedFrom([owner]), path: key, owner, key });
  switch (owner.kind) {
    case "unknown":
      return memberOfUnknown(evaluator, owner, key);
    case "object":
      return memberOfObject(evaluator, owner, key);
    case "choice":
      return either(owner.options.map((option) => memberOf(evaluator, option, key)));
    case "namespace":
      return evaluator.globals.exported(key, owner.path);
    case "class":
      if (key === "__doc__") return scalar(owner.term.doc);
      return (
        evaluator.classes.memberOf(owner, owner, key) ??
        (/^(__name__|name)$/.test(key) ? scalar(owner.term.name, placeOf(owner.term, owner.scope)) : missing())
      );
    case "function": {
      if (owner.wrapsUnknown) return memberOf(evaluator, owner.wrapsUnknown, key);
      const { term, scope } = owner.wraps ?? owner;
      if (key === "__doc__") return scalar(term.doc);
      return /^(__name__|name)$/.test(key) && term.name ? evaluator.evaluate(term.name, scope) : missing();
    }
    case "list":
      if (!owner.exact) return missing();
      return key === "length" ? scalar(owner.items.length) : (owner.items[Number(key)] ?? missing());
    case "scalar":
      // A member of a Python enum is represented by its value.
      return isNothing(owner) ? ABSENT : key === "value" ? owner : missing();
  }
}
