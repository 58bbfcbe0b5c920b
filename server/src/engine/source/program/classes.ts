import { memoize, once } from "../../base/collections";
import { nearestTo } from "../lowering/paths";
import type { ClassTerm, Member, Term } from "../lowering/terms";
import type { Evaluation } from "./evaluation";
import type { Globals } from "./globals";
import type { SourceModule } from "./modules";
import { placeOf, scopeWithin } from "./scope";
import {
  type Arguments,
  type Class,
  type Closure,
  type ObjectValue,
  type Place,
  type Scope,
  type Unknown,
  UNKNOWN,
  UNKNOWN_KEYWORDS,
  type Value,
} from "./values";

/** A member, and the class or extension that declares it. */
interface Declared {
  member: Member;
  owner: Class;
}

/** More methods of one name than this are too many to guess among. */
const MAX_NAMESAKES = 4;

export function classTermsIn({ statements }: SourceModule): ClassTerm[] {
  return statements.map((term) => (term.kind === "assign" ? term.value : term)).filter((term) => term.kind === "class");
}

/** Looks up members through base classes and extensions, and makes instances. */
export class Classes {
  private readonly membersFoundIn = memoize<Class, Map<string, Declared | undefined>>(() => new Map());

  constructor(private readonly evaluator: Evaluation & { readonly globals: Globals }) {}

  /** Returns the classes at the top of a file, without running their decorators. */
  readonly declaredIn = memoize((module: SourceModule): Class[] =>
    classTermsIn(module).map((term) => ({
      kind: "class",
      term,
      scope: this.evaluator.globals.scopeOf(module),
      statics: new Map(),
    })),
  );

  readonly basesOf = memoize(({ term, scope }: Class): Value[] =>
    term.bases.map((base) => this.evaluator.evaluate(base, scope)),
  );

  /** Returns a class and then its ancestors, as far as the project declares them. */
  readonly lineageOf = memoize((type: Class): Class[] => {
    const lineage = [type];
    for (const known of lineage)
      for (const next of [...this.extensionsIn(known.scope.module, known), ...this.basesOf(known)])
        if (next.kind === "class" && !lineage.some(({ term }) => term === next.term)) lineage.push(next);
    return lineage;
  });

  /** Returns the first ancestor that comes from a library. */
  libraryBaseOf(type: Class): Unknown | undefined {
    return this.lineageOf(type)
      .flatMap(this.basesOf)
      .find((base) => base.kind === "unknown");
  }

  isEnum(type: Class): boolean {
    return (
      this.libraryBaseOf(type) !== undefined &&
      type.term.bases.some((base) => /Enum$/.test(type.scope.module.text.slice(base.start, base.end)))
    );
  }

  /** `argumentCount` chooses among overloads. */
  find(type: Class, name: string, argumentCount = 0): Declared | undefined {
    const known = this.membersFoundIn(type);
    const key = `${argumentCount} ${name}`;
    if (!known.has(key)) known.set(key, this.search(type, name, argumentCount));
    return known.get(key);
  }

  private search(type: Class, name: string, argumentCount: number): Declared | undefined {
    const among = (owners: Class[]): Declared | undefined => {
      for (const owner of owners) {
        const named = owner.term.members.filter((member) => member.name === name);
        const member =
          named.find(({ value }) => value?.kind === "function" && value.parameters.length === argumentCount) ??
          named.at(-1);
        if (member) return { member, owner };
      }
      return undefined;
    };
    const lineage = this.lineageOf(type);
    const elsewhere = (owner: Class): Class[] =>
      this.evaluator.globals
        .neighboursDeclaring(name, owner.scope.module)
        .flatMap((module) => this.extensionsIn(module, owner));
    return among(lineage) ?? among(lineage.flatMap(elsewhere));
  }

  /** Returns a method, the result of a getter or a field's first value, as `self` sees it. */
  memberOf(self: Value, type: Class, name: string, argumentCount?: number): Value | undefined {
    const found = this.find(type, name, argumentCount);
    if (!found) return undefined;
    const { member, owner } = found;
    if (member.value?.kind === "function") {
      const method = this.bind(member.value, owner, self);
      return member.isGetter ? this.evaluator.call(method) : method;
    }
    if (!member.value || (!member.isStatic && self.kind !== "object"))
      return { kind: "unknown", path: name, key: name, owner: self, type: this.lazyType(member.type, owner.scope) };
    if (!member.isStatic) return this.evaluator.evaluate(member.value, this.scopeOf(owner, self));
    const { value } = member;
    if (!owner.statics.has(name)) {
      owner.statics.set(name, UNKNOWN);
      const place = placeOf(value, owner.scope);
      owner.statics.set(
        name,
        this.evaluator.initialize(place, () => this.evaluator.evaluate(value, this.scopeOf(owner, owner))),
      );
    }
    return owner.statics.get(name);
  }

  bind(term: Closure["term"], owner: Class, self: Value): Closure {
    return { kind: "function", term, scope: owner.scope, owner, self };
  }

  lazyType(type: Term | undefined, scope: Scope): Unknown["type"] {
    return type && once(() => this.evaluator.evaluate(type, scope));
  }

  /** An object of which only the class is known. */
  someInstanceOf(type: Class): Unknown {
    const named = type.term.isExtension ? this.evaluator.globals.visible(type.term.name, type.scope.module) : type;
    return { kind: "unknown", path: type.term.name, type: () => (named?.kind === "class" ? named : type) };
  }

  /** Without `given`, the constructor's arguments are unknown. */
  instantiate(type: Class, given?: Arguments, at?: Place): ObjectValue {
    const instance = this.evaluator.heap.object([], { type, at });
    const constructor = this.find(type, "constructor", given?.args.length);
    if (constructor?.member.value?.kind === "function")
      this.evaluator.call(this.bind(constructor.member.value, constructor.owner, instance), given, at);
    else if (given) {
      // Without a constructor, the arguments are the fields, as in a dataclass.
      const fields = this.lineageOf(type)
        .toReversed()
        .flatMap(({ term }) => term.members.filter((member) => member.type));
      for (const [index, value] of given.args.entries())
        instance.members.set(fields[index]?.name ?? String(index), value);
      for (const [name, value] of given.keywords) instance.members.set(name, value);
      instance.rest = given.keywordObject?.rest;
      instance.members.delete(UNKNOWN_KEYWORDS);
      instance.origins = new Map(given.keywordObject?.origins);
    }
    return instance;
  }

  /** Finds the method that a call on an object of unknown class most likely runs, if the project has few of that name. */
  methodsNamed(name: string, self: Unknown, from: SourceModule): Closure[] {
    const { modules } = this.evaluator;
    const paths = modules.filesDeclaring(name, from.lowering);
    const methods = (paths.length > MAX_NAMESAKES * 2 ? [] : paths)
      .flatMap((path) => modules.get(path) ?? [])
      .flatMap(this.declaredIn)
      .flatMap((owner) =>
        owner.term.members.flatMap(({ name: other, value }) =>
          other === name && value?.kind === "function"
            ? this.bind(value, owner, { ...self, ...this.someInstanceOf(owner) })
            : [],
        ),
      );
    return methods.length > MAX_NAMESAKES ? [] : nearestTo(from.path, methods, ({ scope }) => scope.module.path);
  }

  private scopeOf(owner: Class, self: Value): Scope {
    const scope = { ...scopeWithin(owner.scope, this.evaluator.heap.now), self, owner };
    scope.members.set("this", self);
    return scope;
  }

  private extensionsIn(module: SourceModule, { term }: Class): Class[] {
    return module.lowering.visibility === "file"
      ? []
      : this.declaredIn(module).filter((other) => other.term.name === term.name && other.term !== term);
  }
}
