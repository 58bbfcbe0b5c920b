import { groupBy, unique } from "../../base/collections";
import type { Span } from "../../syntax/document/syntax";
import { nearestTo } from "../lowering/paths";
import { type FunctionTerm, nameIn, namesBoundBy } from "../lowering/terms";
import type { Frame, Observer } from "../program/observer";
import type { Evaluator } from "../program/evaluator";
import { memberOf } from "../program/members";
import { codeAt, type SourceModule } from "../program/modules";
import { placeOf, scopeWithin } from "../program/scope";
import {
  ABSENT,
  allOf,
  type Arguments,
  type Call,
  type Class,
  type Closure,
  derivedFrom,
  type List,
  type ObjectValue,
  optionsOf,
  type Place,
  positional,
  type Scope,
  stringIn,
  type Unknown,
  UNKNOWN,
  type Value,
} from "../program/values";
import { sightingInAttributes } from "./attributes";
import { CostlyCalls } from "./costly-calls";
import { isNameKey, keysOf } from "./definition";
import { applyGoOption, construct, sightingInCall } from "./sdk-calls";
import { type Candidate, entriesWithoutName, instanceOf, sightingInObject } from "./shapes";
import { functionsIn, nameOf, placesFrom, type Sighting } from "./sighting";
import { CONCERNS_TOOLS, MAY_DECLARE, NAMES_TOOLS } from "./signs";
import { sightingInWrapper, type Wrapper } from "./wrappers";

/** Code that turns any object into a tool, and that was only seen with an unknown one. */
interface Converter {
  at: Place;
  retry: NonNullable<Unknown["retry"]>;
  /** The members through which it reaches the name. */
  keys: string[];
  /** False if the object comes from a loop. */
  isParameter?: boolean;
}

const LISTS_TOOLS = /ListToolsRequest|tools\/list|\.list_tools\b|ListToolsHandler/;
const CALLS_TOOLS = /CallToolRequest|tools\/call|\.call_tool\b|CallToolHandler/;
const MAX_CONVERTERS = 6;
const FEW_CALLS = 9;

const identityOf = (server: Value | undefined): object | undefined =>
  server?.kind === "unknown" ? server.call : server;

/** Returns the code that gives a tool its name from an unknown object, if that is where the name comes from. */
export function converterOf({ definition, places: [at] }: Sighting): Converter | undefined {
  const keys: string[] = [];
  let value: Value | undefined = optionsOf(definition.members.get("name") ?? UNKNOWN).find(
    ({ kind }) => kind === "unknown",
  );
  for (; value?.kind === "unknown" && at; value = value.owner) {
    if (value.retry) return { at, retry: value.retry, keys, isParameter: value.isParameter };
    keys.unshift(value.key ?? "");
  }
  return undefined;
}

/**
 * Finds the tools in some files. It evaluates their statements, and then each function and class that no statement
 * reached, with unknown arguments. Meanwhile it watches for calls of an SDK and for objects that look like tools.
 */
export class ToolSearch implements Observer {
  readonly sightings: Sighting[] = [];
  /** The functions that answer `tools/call` for every tool. */
  readonly dispatchers: Closure[] = [];
  /** Where `tools/list` is answered by hand. */
  readonly listings: Place[] = [];
  private readonly candidates = new Map<ObjectValue, Candidate>();
  private readonly holders = new Map<Value, ObjectValue>();
  private readonly handlers = new Set<FunctionTerm>();
  private readonly mattering = new Map<FunctionTerm, boolean>();
  private readonly costlyCalls: CostlyCalls;
  private readonly names = new Set<string>();
  /** The FastMCP servers that are mounted in another, each with the prefix that its tools then get. */
  private readonly prefixes = new Map<unknown, string>();
  private readonly entered = new Set<FunctionTerm>();
  private readonly instantiated = new Set<Class["term"]>();
  private readonly waiting: Closure[] = [];
  private readonly passedOver: Closure[] = [];
  private readonly searched = new Set<SourceModule>();
  private readonly wrapperNames: string[];
  private examined = 0;
  private isWanted: (code: Span) => boolean = () => true;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly wrappers: readonly Wrapper[],
  ) {
    this.costlyCalls = new CostlyCalls(evaluator);
    this.wrapperNames = wrappers.map(({ call }) => call.replace(/^.*[.:]/, ""));
  }

  /** `isWanted` can narrow the search to some of the statements. */
  run(paths: readonly string[], isWanted: (code: Span) => boolean = () => true): this {
    const { evaluator } = this;
    const { modules } = evaluator;
    this.isWanted = isWanted;
    evaluator.observer = this;
    const filesWhere = (test: (text: string) => boolean): SourceModule[] =>
      paths.filter((path) => test(modules.textOf(path))).flatMap((path) => modules.get(path) ?? []);
    this.searchIn(filesWhere((text) => MAY_DECLARE.test(text) || this.callsWrapper(text)));
    // A call of a wrapper may never say "tool", so the files that call one are searched in a second round.
    const found = this.unusedWrappers();
    if (found.length > 0) {
      this.wrapperNames.push(...found);
      this.waiting.push(...this.passedOver.splice(0));
      this.searchIn(filesWhere((text) => this.callsWrapper(text)));
    }
    this.retryConverters();
    this.examineCandidates();
    this.addPrefixes();
    evaluator.observer = {};
    return this;
  }

  creates(value: ObjectValue | List | Closure): void {
    if (value.kind === "function") return void this.waiting.push(value);
    if (value.kind === "list") {
      for (const item of value.items)
        if (item.kind === "object") this.candidates.get(item)?.context.splice(2, 1, this.receiverOf(value.at));
      return this.associate(value.tuple ? value.items : [], "");
    }
    if (value.type?.kind === "class") this.instantiated.add(value.type.term);
    const keys = [...value.members.keys()];
    const hasName =
      keys.some(isNameKey) || (value.type?.kind === "class" && keysOf(value, this.evaluator).some(isNameKey));
    if (hasName || (value.rest?.kind === "unknown" && value.rest.retry)) this.consider(value);
    for (const [key, entry] of entriesWithoutName(value)) {
      this.consider(entry, key);
      this.candidates.get(entry)?.context.push(this.receiverOf(value.at));
    }
    for (const held of value.members.values())
      if (held.kind === "object" && this.candidates.has(held)) this.holders.set(held, value);
    this.associate([...value.members.values()], "");
  }

  callsIn(callee: Closure, given: Arguments, at: Place): Value | undefined {
    const { term, scope, self } = callee;
    const name = nameIn(term.name) ?? /(\w+)\W*$/.exec(this.textBefore(placeOf(term, scope)))?.[1] ?? "";
    const values = allOf(given);
    this.associate(values, name);
    this.add(sightingInWrapper(this.wrappers, name, given, at, this.evaluator));
    // A subclass of the SDK's server that overrides `tool` is taken to mean the same by it.
    const base = name === "tool" && callee.owner && this.evaluator.classes.libraryBaseOf(callee.owner);
    if (base && /mcp/i.test(base.path))
      return this.evaluator.call({ kind: "unknown", path: `${base.path}.tool`, key: name, owner: self }, given, at);
    const [first] = values;
    if (/to_?json_?schema/i.test(name) && first?.kind === "unknown" && first.call) return first;
    // Most of a program has nothing to do with its tools.
    if (!this.mayMatter(callee) && functionsIn(values).length === 0 && !(self?.kind === "object" && !self.members.size))
      return derivedFrom(values);
    this.entered.add(term);
    return this.costlyCalls.recall(callee, given);
  }

  returns(result: Value, frame: Frame): void {
    this.costlyCalls.remember(result, frame);
  }

  /** A short function may be a helper that builds a name or a description. */
  private mayMatter({ term, scope }: Closure): boolean {
    const code = this.mattering.has(term) ? "" : codeAt(scope.module, term);
    const known =
      this.mattering.get(term) ??
      (code.split("(").length <= FEW_CALLS || CONCERNS_TOOLS.test(code) || this.callsWrapper(code));
    this.mattering.set(term, known);
    return known;
  }

  private textBefore(at: Place | undefined): string {
    return at ? this.evaluator.modules.textOf(at.path).slice(Math.max(at.start - 80, 0), at.start) : "";
  }

  /** Returns the variable, key or function that some code is given to, with any type. */
  private receiverOf(at: Place | undefined): string {
    return /([\w: <>[\]]*)[=(:][\s[]*$/.exec(this.textBefore(at))?.[1] ?? "";
  }

  callsOut(call: Call): Value | undefined {
    const { evaluator } = this;
    const { callee, args, at, method } = call;
    // Most calls that the search meets build schemas.
    if (callee.path.startsWith("zod")) return undefined;
    this.associate(allOf(call), method);
    const described = sightingInWrapper(this.wrappers, method, call, at, evaluator);
    this.add(described ?? sightingInCall(call, evaluator));
    const request = [
      callee.path,
      ...args.slice(0, 1).map((first) => (first.kind === "unknown" ? first.path : stringIn(first))),
    ].join(" ");
    if (CALLS_TOOLS.test(request)) this.dispatchers.push(...functionsIn(args));
    if (LISTS_TOOLS.test(request) && functionsIn(args).length > 0) this.listings.push(at);
    if (/^(mount|import_server)$/.test(method)) {
      const prefix = stringIn(
        call.keywords.get("namespace") ?? call.keywords.get("prefix") ?? args.find((arg) => arg.kind === "scalar"),
      );
      const server = identityOf(args.find((arg) => arg.kind !== "scalar"));
      if (server && prefix && /^[\w-]+$/.test(prefix)) this.prefixes.set(server, prefix);
    }
    const [tool] = args;
    if (callee.call?.method.startsWith("With") && tool?.kind === "object" && this.candidates.has(tool)) {
      applyGoOption(tool, callee, evaluator);
      return ABSENT;
    }
    const made = construct(call, evaluator);
    return made && evaluator.created(made);
  }

  looksForMethod(name: string): boolean {
    return /^_?(register|add|define|create|make)\w*tool$/i.test(name) && name !== "registerTool" && name !== "add_tool";
  }

  private searchIn(modules: SourceModule[]): void {
    const { evaluator, isWanted } = this;
    for (const module of modules)
      for (const statement of module.statements)
        if (isWanted(statement) && this.mayDeclare(codeAt(module, statement), module))
          evaluator.globals.run(statement, module);
    const classes = modules
      .filter((module) => !this.searched.has(module))
      .flatMap(evaluator.classes.declaredIn)
      .filter(({ term }) => isWanted(term));
    const baseNames = new Set(classes.flatMap(({ term }) => term.bases.map(nameIn)));
    for (const module of modules) this.searched.add(module);
    this.enterWaiting();
    for (const type of classes) this.readClass(type, baseNames);
    this.enterWaiting();
    this.examineCandidates();
  }

  /** Returns the names of the functions that make a tool of their arguments, and that do not say so in their names. */
  private unusedWrappers(): string[] {
    const places = this.sightings
      .filter((sighting) => sighting.certainty !== "described" && converterOf(sighting)?.isParameter)
      .flatMap(({ places: all }) => all.at(-1) ?? []);
    const names = places.flatMap(({ path, start, end }) => {
      const holds = (span: Span | undefined): boolean => span !== undefined && span.start <= start && end <= span.end;
      const statement = this.evaluator.modules.get(path)?.statements.find(holds);
      const value = statement?.kind === "assign" ? statement.value : statement;
      if (value?.kind === "class") return value.members.find((member) => holds(member.value))?.name ?? [];
      return statement?.kind === "assign" ? namesBoundBy(statement.target) : [];
    });
    return unique(names).filter((name) => /^\w+$/.test(name) && !NAMES_TOOLS.test(name));
  }

  private callsWrapper(code: string): boolean {
    return this.wrapperNames.some((name) => code.includes(`${name}(`) || code.includes(`@${name}`));
  }

  private mayHoldDeclaration(code: string): boolean {
    return (
      NAMES_TOOLS.test(code) ||
      (/description["']?\s*[:=]/i.test(code) && /name["']?\s*[:=]/i.test(code)) ||
      this.callsWrapper(code)
    );
  }

  private mayDeclare(code: string, { path }: SourceModule): boolean {
    return (
      MAY_DECLARE.test(code) ||
      this.callsWrapper(code) ||
      /\.(mount|import_server)\(/.test(code) ||
      (/tool/i.test(path) && !/^(import|from|use|using) /.test(code) && code.length < 200)
    );
  }

  private add(sighting: Sighting | undefined): void {
    if (!sighting) return;
    // The function that the author passed in comes first, since the one that reaches the SDK may be a wrapper around it.
    const given = this.evaluator.calls.stack.findLast(({ given: passed }) =>
      passed?.args.some((arg) => arg === sighting.definition.members.get("name")),
    );
    if (given?.given) sighting.handlers.unshift(...functionsIn(allOf(given.given)));
    this.noteName(sighting.definition.members.get("name"));
    for (const { term } of sighting.handlers) this.handlers.add(term);
    this.sightings.push(sighting);
  }

  private noteName(value: Value | undefined): void {
    const name = stringIn(value);
    if (name === undefined || this.names.has(name)) return;
    this.names.add(name);
    this.evaluator.noteProgress();
  }

  private addPrefixes(): void {
    for (const sighting of this.sightings) {
      const name = nameOf(sighting);
      const prefix = this.prefixes.get(identityOf(sighting.server));
      if (name && prefix)
        sighting.definition.members.set("name", { ...name, value: `${prefix}_${name.value}`, isComputed: true });
    }
  }

  private consider(object: ObjectValue, key?: Value): void {
    if (this.candidates.has(object)) return;
    const { stack } = this.evaluator.calls;
    const name = [...object.members].find(([other]) => isNameKey(other))?.[1];
    this.noteName(name);
    const isName = (arg: Value): boolean => arg.kind === "scalar" && name?.kind === "scalar" && arg.at === name.at;
    const naming = stack.find(({ given }) => given && allOf(given).some(isName));
    const context = stack.slice(-1).map(({ callee }) => nameIn(callee.term.name) ?? "");
    const { at } = object;
    context.push(this.receiverOf(at));
    const companions = functionsIn(naming?.given ? allOf(naming.given) : []);
    this.candidates.set(object, { object, key, places: placesFrom(at, this.evaluator), companions, context });
  }

  /** A tool's handler is often passed, returned or stored beside it. */
  private associate(values: Value[], name: string): void {
    const [only, second] = values.flatMap((value) =>
      value.kind === "object" ? (this.candidates.get(value) ?? []) : [],
    );
    if (!only || second) return;
    if (only.companions.length === 0) only.companions = functionsIn(values);
    if (only.companions.length === 0 && name === "AddTool") only.companions = this.methodsAmong(values, only);
    if (only.object.members.size > 2) for (const { term } of only.companions) this.handlers.add(term);
    if (only.context.length < 4 && name) only.context.push(name);
  }

  /** In Go, a handler is often a method of an object whose making was not followed, as in `AddTool(tool, h.Read)`. */
  private methodsAmong(values: Value[], { places: [at] }: Candidate): Closure[] {
    const last = values.at(-1);
    const module = at && this.evaluator.modules.get(at.path);
    if (last?.kind !== "unknown" || last.external || last.owner?.kind !== "unknown" || !last.key || !module) return [];
    const methods = this.evaluator.classes.methodsNamed(last.key, last.owner, module);
    return methods.length === 1 ? methods : [];
  }

  private enterWaiting(): void {
    const { evaluator, searched } = this;
    for (let next = this.waiting.shift(); next; next = this.waiting.shift()) {
      const { term, scope } = next;
      if (!searched.has(scope.module) || this.entered.has(term)) continue;
      const closure = next;
      const isHandler = this.handlers.has(term);
      const code = codeAt(scope.module, term);
      if (/^(handle_)?call_tool(_request)?$/.test(nameIn(term.name) ?? "") && closure.owner)
        this.dispatchers.push(closure);
      evaluator.separately(placeOf(term, scope), () => {
        const declared = sightingInAttributes(closure, evaluator);
        this.add(declared);
        const isWorthEntering =
          isHandler || this.dispatchers.some((other) => other.term === term)
            ? /registerTool|\.tool\(/.test(code)
            : this.mayHoldDeclaration(code);
        if (declared ?? isWorthEntering) this.entered.add(term);
        else this.passedOver.push(closure);
        return !declared && isWorthEntering ? evaluator.call(closure) : ABSENT;
      });
    }
  }

  private readClass(type: Class, baseNames: Set<string | undefined>): void {
    const { evaluator } = this;
    const { classes } = evaluator;
    const { term, scope } = type;
    evaluator.separately(placeOf(term, scope), () => {
      this.add(sightingInAttributes(type, evaluator));
      const self = classes.someInstanceOf(type);
      const inner: Scope = { ...scopeWithin(scope, evaluator.heap.now), owner: type, self: type };
      for (const { value, isStatic, name } of term.members) {
        if (value?.kind === "class")
          this.readClass({ kind: "class", term: value, scope, statics: new Map() }, baseNames);
        else if (value?.kind === "function") {
          const retry = (known: Value): void => void evaluator.call(classes.bind(value, type, known));
          const method = classes.bind(value, type, { ...self, retry, isParameter: true });
          if (
            !this.isWanted({ start: Math.min(value.start, value.attributes?.[0]?.start ?? Infinity), end: value.end })
          )
            continue;
          if (value.attributes?.length) this.entered.delete(value);
          this.waiting.push(method);
          for (const decorator of value.decorators ?? [])
            if (MAY_DECLARE.test(codeAt(scope.module, decorator)))
              evaluator.call(evaluator.evaluate(decorator, inner), positional(method), placeOf(decorator, scope));
        } else if (value && isStatic && MAY_DECLARE.test(codeAt(scope.module, value))) memberOf(evaluator, type, name);
      }
      const isBase = baseNames.has(term.name) && !term.bases.some((base) => nameIn(base) === term.name);
      const instance = isBase || this.instantiated.has(term) ? undefined : instanceOf(type, evaluator);
      if (instance) this.consider(instance);
      return ABSENT;
    });
  }

  /** Objects are judged late, because code often fills them in after it has made them. */
  private examineCandidates(): void {
    const { evaluator } = this;
    const candidates = [...this.candidates.values()].slice(this.examined);
    this.examined = this.candidates.size;
    for (const candidate of candidates)
      evaluator.separately(candidate.places[0] ?? { path: "", start: 0, end: 0 }, () => {
        const sighting = sightingInObject(candidate, evaluator);
        if (sighting) this.sightings.push(sighting);
        return ABSENT;
      });
  }

  /** If a table of tools could not be followed to the SDK, this runs the code that registers an unknown tool once for each entry. */
  private retryConverters(): void {
    const found = this.sightings
      .filter(({ certainty }) => certainty !== "described")
      .flatMap((sighting) => converterOf(sighting) ?? []);
    const converters = [...groupBy(found, ({ at }) => `${at.path} ${at.start}`).values()]
      .map(([first]) => first)
      .filter(({ keys }) => keys.length > 0);
    const registered = new Set(
      this.sightings.filter(({ certainty }) => certainty === "registered").map((sighting) => nameOf(sighting)?.value),
    );
    const pending = this.sightings.filter((sighting) => nameOf(sighting) && !registered.has(nameOf(sighting)?.value));
    for (const [sighting] of groupBy(pending, (other) => `${nameOf(other)?.value} ${other.places[0]?.path}`).values()) {
      const {
        object,
        places: [at],
      } = sighting;
      if (!object || !at) continue;
      const fitting = converters.flatMap((converter) => {
        const subject = [object, this.holders.get(object)].find(
          (whole) => whole && this.follow(whole, converter.keys) === nameOf(sighting)?.value,
        );
        return subject ? [{ ...converter, subject }] : [];
      });
      const nearest =
        fitting.length > MAX_CONVERTERS ? nearestTo(at.path, fitting, (converter) => converter.at.path) : fitting;
      for (const { retry, subject, at: place } of nearest.slice(0, MAX_CONVERTERS))
        this.evaluator.separately(place, () => (retry(subject), ABSENT));
    }
  }

  private follow(object: Value, keys: string[]): string | undefined {
    return stringIn(keys.reduce((owner, key) => memberOf(this.evaluator, owner, key), object));
  }
}
