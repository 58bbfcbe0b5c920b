import { uniqueBy } from "../../base/collections";
import { isObject } from "../../base/json";
import { anyPattern } from "../../base/patterns";
import { isLabelKey, NOT_DATA } from "../../mcp/definitions/labels";
import { BLANK } from "../../syntax/document/blank";
import { encloses, type SourceInfo, type Span, type Syntax } from "../../syntax/document/syntax";
import type { ClassTerm } from "../lowering/terms";
import { Evaluator } from "../program/evaluator";
import type { MemberAssignment, Observer } from "../program/observer";
import { codeAt, type Modules, type SourceModule } from "../program/modules";
import { placeOf } from "../program/scope";
import {
  allOf,
  type Arguments,
  type Call,
  type Closure,
  derivedFrom,
  type List,
  type ObjectValue,
  type Place,
  type Scope,
  stringIn,
  typeNameOf,
  UNKNOWN,
  type Value,
  whereWritten,
} from "../program/values";
import { definitionOf, holdsHints } from "../tools/definition";
import { construct } from "../tools/sdk-calls";
import { HINT } from "../tools/signs";
import { objectOf, SyntaxBuilder } from "../tools/to-syntax";

/** Finds the labels and hints that are written outside a tool's declaration, such as in a result, so that their form can be checked. */

export interface SourceRoot {
  role: SourceInfo["roles"][number];
  syntax: Syntax;
}

const LABEL_KEY = /trust.?annot|action.?meta|["']ifc["']|\bifc\s*:|\.ifc\//;
const META_KEY = /(\b|_)meta\b\W{0,3}[:=[]/;
const MEMBER_OF_LABEL = /\b(sensitive|untrusted|evidenceRef|confidentiality|integrity)\b\W{0,2}[:=,]/;
const MENTION = anyPattern([HINT, /ToolAnnotations?[({]/, LABEL_KEY, META_KEY, MEMBER_OF_LABEL], "gi");
const CHANGES_OBJECT = /^\w+[.[][^\n(]*=|\.(assign|update|setdefault)\(/;
const META = /^(_?meta|AdditionalFields)$/i;
const RESULT_MEMBERS = ["content", "structuredContent", "isError", "_meta", "annotations"];
const TYPED_VARIABLE = /(\w+)\s*:\s*[\w<>, .[\]]+=\s*$/;
const KEY_OR_VARIABLE = /(\w+)["'\]]*\s*(?::=|[:=])\s*(?:new\s+)?[&\w.[\]]*(?:\{\})?\s*$/;

/** Evaluates the code that mentions a label, each function on its own, and keeps the objects that it makes. */
class Gathering implements Observer {
  readonly objects: (ObjectValue & { at: Place })[] = [];
  readonly assigned: { key: string; value: Value; keyAt: Place; target: Place; isComputed: boolean }[] = [];
  private readonly waiting: Closure[] = [];

  constructor(
    private readonly evaluator: Evaluator,
    private readonly module: SourceModule,
    private readonly mentions: readonly number[],
  ) {}

  run(): this {
    const { evaluator, module } = this;
    evaluator.observer = this;
    const scope = evaluator.globals.scopeOf(module);
    for (const statement of module.statements)
      if (this.hasMention(statement) || CHANGES_OBJECT.test(codeAt(module, statement).slice(0, 200)))
        evaluator.globals.run(statement, module);
    for (const { term } of evaluator.classes.declaredIn(module)) this.readClass(term, scope);
    const entered = new Set<Span>();
    for (const closure of this.waiting) {
      if (entered.has(closure.term)) continue;
      entered.add(closure.term);
      evaluator.separately(placeOf(closure.term, scope), () => evaluator.call(closure));
    }
    return this;
  }

  creates(value: ObjectValue | List | Closure): void {
    if (value.kind === "function" && value.scope.module === this.module && this.hasMention(value.term))
      this.waiting.push(value);
    if (value.kind === "object" && value.written && value.at?.path === this.module.path) {
      this.objects.push(value as ObjectValue & { at: Place });
      this.evaluator.noteProgress();
    }
  }

  assigns({ target, owner, key, value }: MemberAssignment, scope: Scope): void {
    // An object that is changed here may be changed elsewhere too.
    if (owner.kind === "object") owner.rest ??= UNKNOWN;
    const name = stringIn(key);
    if (name === undefined || scope.module !== this.module) return;
    const isComputed = target.key.kind !== "literal";
    this.assigned.push({
      key: name,
      value,
      keyAt: placeOf(target.key, scope),
      target: placeOf(target, scope),
      isComputed,
    });
  }

  /** A label is judged as it is written, whoever calls the function that holds it. */
  callsIn(_: Closure, given: Arguments): Value {
    return derivedFrom(allOf(given));
  }

  callsOut(call: Call): Value | undefined {
    const made = call.method === "ToolAnnotations" ? construct(call, this.evaluator) : undefined;
    return made && this.evaluator.created(made);
  }

  private readClass(term: ClassTerm, scope: Scope): void {
    if (!this.hasMention(term)) return;
    const { evaluator } = this;
    const type = { kind: "class" as const, term, scope, statics: new Map<string, Value>() };
    for (const { name, value } of term.members) {
      if (!value || !this.hasMention(value)) continue;
      if (value.kind === "class") this.readClass(value, scope);
      else if (value.kind === "function")
        this.waiting.push(evaluator.classes.bind(value, type, evaluator.classes.someInstanceOf(type)));
      else
        evaluator.separately(
          placeOf(value, scope),
          () => evaluator.classes.memberOf(evaluator.heap.object([], { type }), type, name) ?? UNKNOWN,
        );
    }
  }

  private hasMention({ start, end }: Span): boolean {
    return this.mentions.some((offset) => start <= offset && offset < end);
  }
}

function holdsLabel(value: Value | undefined, place: "meta" | "elsewhere"): boolean {
  if (value?.kind !== "object") return false;
  const inMeta = place === "meta";
  return [...value.members].some(([key, held]) => {
    if (!value.origins?.has(key)) return false;
    return inMeta
      ? key === BLANK || isLabelKey(key, { inMeta })
      : isLabelKey(key, { inMeta }) && held.kind !== "scalar";
  });
}

/** Turns what was gathered into roots of the document model. */
class Roots {
  /** The ends of the literals that are a part of a tool, or of a root that has been made already. */
  private readonly taken: Set<number>;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly module: SourceModule,
    inTools: readonly Span[],
  ) {
    this.taken = new Set(inTools.map(({ end }) => end));
  }

  ofLiteral(object: ObjectValue & { at: Place }): SourceRoot[] {
    if (this.taken.has(object.at.end)) return [];
    const { members, at } = object;
    const { heap } = this.evaluator;
    const receiver = this.receiverOf(at);
    if (NOT_DATA.has(receiver)) return [];
    if (holdsHints(object) && (object.type !== undefined || /annotations?$/i.test(receiver)))
      return [
        {
          role: "hints",
          syntax: this.syntaxOf(definitionOf(heap.object([["annotations", object]]), this.evaluator), at),
        },
      ];
    const isLabelled =
      holdsLabel(object, "elsewhere") ||
      holdsLabel(members.get("_meta"), "meta") ||
      holdsLabel(members.get("annotations"), "elsewhere");
    if (members.has("content") && isLabelled) return [{ role: "result", syntax: this.resultOf(object) }];
    const inMeta = META.test(receiver) || typeNameOf(object) === "Meta";
    if (!holdsLabel(object, inMeta ? "meta" : "elsewhere")) return [];
    return [{ role: "labels", syntax: this.syntaxOf(heap.object([[inMeta ? "_meta" : "labels", object]]), at) }];
  }

  /** Reads an assignment such as `meta[KEY] = {…}`. */
  ofAssignment({ key, value, keyAt, target, isComputed }: Gathering["assigned"][number]): SourceRoot[] {
    const code = codeAt(this.module, target);
    if (
      value.kind === "scalar" ||
      !isLabelKey(key, { inMeta: /meta/i.test(code) }) ||
      /extensions|experimental/i.test(code)
    )
      return [];
    const { heap } = this.evaluator;
    const at = whereWritten(value);
    const written = at?.path === target.path && at.start > target.end ? at : undefined;
    const whole = { ...target, end: written?.end ?? target.end };
    const origins = new Map([[key, { key: keyAt, value: written ?? target, isComputed }]]);
    const labels = heap.object([[key, value]], { origins, rest: UNKNOWN });
    return [
      { role: "labels", syntax: this.syntaxOf(heap.object([[key === "ifc" ? "_meta" : "labels", labels]]), whole) },
    ];
  }

  private resultOf(object: ObjectValue & { at: Place }): Syntax {
    const syntax = this.syntaxOf(object, object.at);
    // Libraries turn plain text into content blocks.
    const members = (syntax.children ?? []).filter(({ key, syntax: { value } }) =>
      key === "content"
        ? Array.isArray(value) && value.every((block) => isObject(block) && "type" in block)
        : RESULT_MEMBERS.includes(String(key)) || isLabelKey(String(key)),
    );
    return objectOf(syntax, members, syntax);
  }

  private syntaxOf(object: ObjectValue, whole: Place): Syntax {
    const builder = new SyntaxBuilder({ definition: { ...object, rest: UNKNOWN }, anchor: whole, whole }, this.module);
    const syntax = builder.root();
    for (const { end } of builder.literals) this.taken.add(end);
    return syntax;
  }

  /** The key, keyword or variable that an expression is given to. */
  private receiverOf({ start }: Span): string {
    const before = this.module.text.slice(Math.max(start - 80, 0), start);
    return (TYPED_VARIABLE.exec(before) ?? KEY_OR_VARIABLE.exec(before))?.[1] ?? "";
  }
}

/** Only the code `within` is looked at, and not the literals that are `inTools`. */
export function standaloneLabelsIn(
  module: SourceModule,
  modules: Modules,
  within: Span,
  inTools: readonly Span[],
): SourceRoot[] {
  // A tool's outer literal may hold its handler, whose labels must be read. So only the small literals without code are skipped.
  const innermost = inTools.filter(
    (span) => /^\W*(\w+\W+){0,40}$/.test(codeAt(module, span)) && !/=>|\bfunc|\breturn\b/.test(codeAt(module, span)),
  );
  const mentions = [...codeAt(module, within).matchAll(MENTION)]
    .map(({ index }) => within.start + index)
    .filter(
      (start) =>
        !innermost.some((span) =>
          encloses({ ...span, start: span.start - "ToolAnnotations".length }, { start, end: start }),
        ),
    );
  if (mentions.length === 0) return [];
  const evaluator = new Evaluator(modules);
  evaluator.skips = (term, scope) =>
    term.kind === "deferred" &&
    term.declaresNothing === true &&
    scope.module === module &&
    (term.end < within.start || within.end < term.start);
  const { objects, assigned } = new Gathering(evaluator, module, mentions).run();
  const roots = new Roots(evaluator, module, inTools);
  const outermostFirst = uniqueBy(objects, ({ at }) => `${at.start} ${at.end}`).sort((a, b) => a.at.start - b.at.start);
  return [
    ...outermostFirst.filter(({ at }) => encloses(within, at)).flatMap((object) => roots.ofLiteral(object)),
    ...uniqueBy(assigned, ({ target }) => String(target.start))
      .filter(({ target }) => encloses(within, target))
      .flatMap((assignment) => roots.ofAssignment(assignment)),
  ];
}
