import { memoize } from "../../base/collections";
import { wordsOf } from "../../base/spelling";
import type { Primitive } from "../lowering/terms";
import { and, anyOf, type Condition, Fact, holds, type Meaning, NEVER, not, without } from "../program/conditions";
import { type Call, UNKNOWN, type Unknown, type Value } from "../program/values";
import { containerIn, memberName, nounIn, visibilityIn, type VisibilityWord } from "./names";

const SUCCESS_CODES: unknown[] = [200, 201, 204, "ok", "created"];
const INTERNAL_LEVELS: unknown[] = ["internal", "confidential"];
const MOST_ANCESTORS = 12;

let identities = 0;
const objectIdentities = new WeakMap<object, string>();

function identityOfObject(object: object): string {
  const identity = objectIdentities.get(object) ?? `#${++identities}`;
  objectIdentities.set(object, identity);
  return identity;
}

const isGetter = ({ call }: Unknown): boolean => call?.args.length === 0 && call.keywords.size === 0;
const ownerOf = (value: Unknown): Value | undefined =>
  value.owner ?? (isGetter(value) ? value.call?.callee.owner : undefined);
const keyOf = ({ call, key }: Unknown): string => call?.method ?? key ?? "";
export const isArgument = ({ verbatim, input }: Unknown): boolean => verbatim === true && input !== undefined;

/** Two values with one identity are the same in any run, however often the code reads them. */
export function identityOf(value: Value): string {
  if (value.kind !== "unknown") return identityOfObject(value);
  if (value === UNKNOWN) return `#${++identities}`;
  const owner = ownerOf(value);
  if (owner) return (value.identity ??= `${identityOf(owner)}.${memberName(keyOf(value))}`);
  if (value.call) return (value.identity ??= identityOfObject(value.call));
  const isNamed = isArgument(value) || value.external === true;
  return (value.identity ??= isNamed ? `${value.external ? "library" : "argument"} ${value.path}` : `#${++identities}`);
}

/** The values that a value is a member of, the nearest first. */
function ancestorsOf(value: Unknown): Unknown[] {
  const ancestors: Unknown[] = [];
  for (let next = ownerOf(value); next?.kind === "unknown" && ancestors.length < MOST_ANCESTORS; next = ownerOf(next))
    ancestors.push(next);
  return ancestors;
}

/** Which item of a list a value was read or made from. */
export const itemBehind = memoize((value: Value): number | undefined => {
  if (value.kind === "choice") return firstItemBehind(value.options);
  if (value.kind !== "unknown") return undefined;
  const { item, owner, call, sources = [], parts = [] } = value;
  return item ?? firstItemBehind([owner ?? call?.callee.owner, ...(call?.args ?? []), ...sources, ...parts]);
});

function firstItemBehind(values: (Value | undefined)[]): number | undefined {
  for (const value of values) {
    const item = value && itemBehind(value);
    if (item !== undefined) return item;
  }
  return undefined;
}

/** The call whose result a value is, or is a part of. */
function callBehind(value: Unknown): Call | undefined {
  const { call, sources: [source] = [] } = ancestorsOf(value).at(-1) ?? value;
  return call ?? (source?.kind === "unknown" ? callBehind(source) : undefined);
}

function nameOf(value: Unknown, depth = 0): string {
  const sources = depth < 2 ? (value.sources ?? []) : [];
  const fromSources = sources.flatMap((source) => (source.kind === "unknown" ? nameOf(source, depth + 1) : []));
  return keyOf(value) || fromSources.find(Boolean) || (/(\w+)\W*$/.exec(value.path)?.[1] ?? "");
}

export function visibilityOf(value: Unknown): VisibilityWord | undefined {
  return isArgument(value) ? undefined : visibilityIn(keyOf(value) || (value.isParameter ? value.path : ""));
}

/** Turns the tests of unknown values into facts, for one handler. It remembers them, so that a repeated test agrees. */
export class Facts {
  private readonly known = new Map<string, Fact>();
  private readonly comparisons = new Map<string, Map<Primitive, Condition>>();
  private readonly variables = new Map<string, string[]>();
  /** What it means for each value to be missing, if something that decides a label was read from it. */
  private readonly absences = new Map<string, "failure" | "presence">();
  /** The results that are zero values if their call has failed. */
  private readonly zeroOnFailure = new Set<string>();

  /** Notes a variable that a value is given to. Its name is often all that says what the value is. */
  noteVariable(value: Unknown, name: string): void {
    const names = this.variables.get(identityOf(value));
    if (names) names.push(name);
    else this.variables.set(identityOf(value), [name]);
  }

  noteZeroOnFailure(value: Unknown): void {
    this.zeroOnFailure.add(identityOf(value));
  }

  /** A fact that no other test shares. */
  fresh(meaning: Meaning): Condition {
    return holds(new Fact(meaning));
  }

  /** The call that was to give a value has failed. */
  failed(value: Unknown): Condition {
    return this.fact(`failed ${identityOf(value)}`, () => ({ role: "failure", name: nameOf(value), usually: false }));
  }

  /** A value is neither null nor absent. */
  isSet(value: Unknown): Condition {
    return this.fact(`set ${identityOf(value)}`, () => ({ role: "presence", name: nameOf(value), usually: true }));
  }

  /** For a collection, this means that it has items. */
  isTrue(value: Unknown): Condition {
    if (value.errorOf) return this.failed(value.errorOf);
    const word = visibilityOf(value);
    if (word === "visibility") return this.isSet(value);
    if (word) return this.unlessZero(value, word === "private" ? this.isPrivate(value) : not(this.isPrivate(value)));
    const owner = ownerOf(value);
    if (owner?.kind === "unknown" && /^(ok|success|success_status_code)$/.test(memberName(keyOf(value))))
      return not(this.failed(owner));
    const identity = identityOf(value);
    return this.fact(identity, () => {
      const role = this.absences.get(identity);
      return role ? { role, name: nameOf(value), usually: true } : this.meaningOf(value);
    });
  }

  isNothing(value: Unknown): Condition {
    return not(visibilityOf(value) ? this.isSet(value) : this.isTrue(value));
  }

  equals(value: Unknown, constant: Primitive): Condition {
    if (constant === null || constant === undefined) return this.isNothing(value);
    if (constant === true) return this.isTrue(value);
    if (constant === false || constant === "") return not(this.isTrue(value));
    if (visibilityOf(value) === "visibility")
      return this.unlessZero(value, this.isLevel(value, String(constant).toLowerCase()));
    const owner = ownerOf(value);
    if (owner?.kind === "unknown" && /^status(_code)?$/.test(memberName(keyOf(value)))) {
      const isCode = typeof constant === "number" || memberName(keyOf(value)) === "status_code";
      if (constant === "fulfilled") return not(this.failed(owner));
      if (constant === "rejected") return this.failed(owner);
      if (isCode && SUCCESS_CODES.includes(constant)) return not(this.failed(owner));
      if (isCode) return and(this.failed(owner), this.oneOf(value, constant));
    }
    return this.oneOf(value, constant);
  }

  /** Two unknown values are equal. */
  areEqual(a: Unknown, b: Unknown): Condition {
    return this.fact(`${identityOf(a)} == ${identityOf(b)}`, () => ({ role: "other", name: nameOf(a) }));
  }

  /** A value that equals one constant equals no other. */
  private oneOf(value: Unknown, constant: Primitive): Condition {
    const earlier = this.comparisons.get(identityOf(value)) ?? new Map<Primitive, Condition>();
    const condition =
      earlier.get(constant) ??
      without(this.fresh({ ...this.meaningOf(value), equals: constant }), anyOf([...earlier.values()]));
    this.comparisons.set(identityOf(value), earlier.set(constant, condition));
    return condition;
  }

  private isLevel(value: Unknown, level: string): Condition {
    if (level === "public") return not(this.isPrivate(value));
    const isInternal = this.fact(`internal ${identityOf(value)}`, () => this.visibilityMeaning(value, "internal"));
    if (level === "private") return without(this.isPrivate(value), isInternal);
    if (INTERNAL_LEVELS.includes(level)) return and(this.isPrivate(value), isInternal);
    return level === "default" ? and(not(this.isPrivate(value)), this.oneOf(value, level)) : this.oneOf(value, level);
  }

  private isPrivate(value: Unknown): Condition {
    return this.fact(`private ${identityOf(value)}`, () => this.visibilityMeaning(value, "private"));
  }

  private unlessZero(value: Unknown, condition: Condition): Condition {
    const fallible = [value, ...ancestorsOf(value)].find((whole) => this.zeroOnFailure.has(identityOf(whole)));
    return without(condition, fallible ? this.failed(fallible) : NEVER);
  }

  private visibilityMeaning(value: Unknown, role: "private" | "internal"): Meaning {
    const item = itemBehind(value);
    const ancestors = ancestorsOf(value);
    // If the value that holds this member is missing, then its look-up has failed. Members of other data are taken to be present.
    for (const whole of ancestors) this.noteAbsence(whole, item === undefined && !whole.owner ? "failure" : "presence");
    const nouns = this.namesOf(ancestors).map((name) => containerIn(name) ?? nounIn(name));
    const noun = [containerIn(keyOf(value)), ...nouns, containerIn(value.path)].find(Boolean);
    return { role, name: role, item, noun, call: callBehind(value) };
  }

  private meaningOf(value: Unknown): Meaning {
    if (isArgument(value)) return { role: "argument", name: value.input ?? "" };
    const ancestors = ancestorsOf(value);
    const item = itemBehind(value);
    if (item !== undefined) for (const whole of ancestors) this.noteAbsence(whole, "presence");
    if (!ownerOf(value) || !keyOf(value)) return { role: "other", name: nameOf(value), item, call: callBehind(value) };
    const [noun] = this.namesOf(ancestors).flatMap((name) => nounIn(name) ?? []);
    return { role: "member", name: memberName(keyOf(value)), item, noun, call: callBehind(value) };
  }

  private namesOf(values: Unknown[]): string[] {
    return values.flatMap((value) => [
      ...(this.variables.get(identityOf(value)) ?? []).filter((name) => /^\w/.test(name)),
      nameOf(value),
    ]);
  }

  private noteAbsence(value: Unknown, role: "failure" | "presence"): void {
    if (isArgument(value)) return;
    this.absences.set(identityOf(value), role);
    const tested = this.known.get(identityOf(value));
    if (tested) tested.meaning = { role, name: tested.meaning.name, usually: true };
  }

  private fact(key: string, meaning: () => Meaning): Condition {
    const fact = this.known.get(key) ?? new Fact(meaning());
    this.known.set(key, fact);
    return holds(fact);
  }
}

/** Reads a library's constant, such as `http.StatusOK` or `Visibility.PUBLIC`, as the last word of its name. */
export function constantNamedBy(value: Value): string | undefined {
  if (value.kind !== "unknown" || !value.external || value.path.includes("(") || !/^[A-Z]/.test(value.key ?? ""))
    return undefined;
  const words = wordsOf(value.key ?? "").filter((word) => word !== "visibility");
  // In C# and Go, the members of variables have capitals too.
  const isConstant =
    /(^|\.)[A-Z]\w*\.\w+$/.test(value.path) || words.length > 1 || /^\w+Visibility$/.test(value.key ?? "");
  return isConstant && !/^(Is|Get)[A-Z]/.test(value.key ?? "") ? words.at(-1) : undefined;
}
