import { anyPattern } from "../../base/patterns";
import { nameIn, type Parameter, type Term, type Typed } from "../lowering/terms";
import type { Evaluator } from "../program/evaluator";
import { memberOf } from "../program/members";
import { scopeWithin } from "../program/scope";
import {
  type Class,
  type Closure,
  isNothing,
  type ObjectValue,
  scalar,
  type Scope,
  stringIn,
  UNKNOWN,
  type Value,
} from "../program/values";
import {
  BOUNDS,
  enumSchema,
  type Keywords,
  listOf,
  nullable,
  objectSchema,
  type Property,
  schemaWith,
} from "./schema-value";

/** Works out the input schema that an SDK generates from a handler's parameters or from a struct. */

const MAX_DEPTH = 4;
const TYPES: [RegExp, string][] = [
  [/^(str|string|&str|PathBuf|Guid|Uri|DateTime\w*|char)$/i, "string"],
  [/^(u?int\d*|[iu](\d+|size)|u?long|short|byte)$/i, "integer"],
  [/^(float\d*|f32|f64|double|decimal)$/i, "number"],
  [/^bool(ean)?$/i, "boolean"],
  [/^(dict|map|mapping|HashMap|BTreeMap|I?(ReadOnly)?Dictionary)\b/i, "object"],
];
const LIST = /^(?:\[\](.+)|(.+)\[\]|(?:Vec|I?(?:ReadOnly)?List|IEnumerable|HashSet)<(.+)>)$/;
const OPTIONAL = /^(?:\*(.+)|(.+)\?|Option<(.+)>)$/;
const SDK_TYPE = /Context\b|CancellationToken|McpServer|IProgress|CallToolRequest|\b(Peer|Extension|Meta)\b/;
const SERVICE_TYPE = /ILogger|HttpClient|IServiceProvider/;
const SERVICE_INTERFACE = /^I[A-Z]\w*(Service|Client|Factory|Manager|Provider|Repository)\b/;
/** Parameters that the SDK or a container fills in, and the caller does not. */
const INJECTED = anyPattern([SDK_TYPE, SERVICE_TYPE, SERVICE_INTERFACE]);
const FIELD_KEYWORDS: Record<string, string> = {
  description: "description",
  ge: "minimum",
  le: "maximum",
  gt: "exclusiveMinimum",
  lt: "exclusiveMaximum",
  pattern: "pattern",
};

const unread = (): ObjectValue => ({ ...schemaWith({}), rest: UNKNOWN });
export const isInjected = ({ target, typeText = "" }: Parameter): boolean =>
  INJECTED.test(typeText) || /^(self|cls|ctx)$/.test(nameIn(target) ?? "");

class TypeReader {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly scope: Scope,
    private readonly depth: number,
  ) {}

  property(name: string, typed: Typed, fallback: Term | undefined): Property {
    const { annotation, typeText = "", tag = "" } = typed;
    const given = fallback && this.evaluator.evaluate(fallback, this.scope);
    const field = given?.kind === "unknown" && given.call?.method === "Field" ? given.call : undefined;
    const initial = field
      ? (field.keywords.get("default") ?? field.args.find(({ kind }) => kind !== "unknown"))
      : given;
    const base = annotation ? this.ofAnnotation(annotation) : this.ofText(typeText, typed.type);
    const keywords = {
      description: typed.doc,
      ...this.fieldKeywords(given, base),
      ...this.attributeKeywords(typed, base),
      ...tagKeywords(tag),
    };
    const hasDefault = field ? initial !== undefined || field.keywords.has("default_factory") : given !== undefined;
    const isOptional =
      hasDefault ||
      /^Option</.test(typeText) ||
      /omit(empty|zero)/.test(tag) ||
      this.attributeValue(typed, "serde", "default") !== undefined;
    return {
      name: /json:"([^",]+)/.exec(tag)?.[1] ?? stringIn(this.attributeValue(typed, "serde", "rename")) ?? name,
      schema: schemaWith(
        { ...keywords, default: initial?.kind === "scalar" && !isNothing(initial) ? initial : undefined },
        base,
      ),
      isRequired: !isOptional,
    };
  }

  private attributeValue({ attributes = [] }: Typed, attribute: string, key: string): Value | undefined {
    const found = attributes
      .filter(({ name }) => name === attribute)
      .flatMap(({ keywords }) => keywords)
      .find((entry) => nameIn(entry.key) === key);
    return found && this.evaluator.evaluate(found.value, this.scope);
  }

  private attributeKeywords(typed: Typed, base: ObjectValue): Keywords {
    const argumentsOf = (name: string): Value[] =>
      typed.attributes
        ?.find((attribute) => attribute.name === name)
        ?.args.map((arg) => this.evaluator.evaluate(arg, this.scope)) ?? [];
    const range = this.attributeValue(typed, "schemars", "range") ?? this.attributeValue(typed, "schemars", "length");
    const [least, most] =
      range?.kind === "object" ? [range.members.get("min"), range.members.get("max")] : argumentsOf("Range");
    const description = argumentsOf("Description")[0] ?? this.attributeValue(typed, "schemars", "description");
    return { ...(description && { description }), ...boundsOf(base, least, most) };
  }

  /** Pydantic's `Field(…)`. */
  private fieldKeywords(value: Value | undefined, base: ObjectValue): Keywords {
    if (value?.kind !== "unknown" || value.call?.method !== "Field") return {};
    const { keywords } = value.call;
    const named = Object.entries(FIELD_KEYWORDS).flatMap(([key, keyword]) =>
      keywords.has(key) ? [[keyword, keywords.get(key)] as const] : [],
    );
    return { ...Object.fromEntries(named), ...boundsOf(base, keywords.get("min_length"), keywords.get("max_length")) };
  }

  private ofAnnotation(term: Term): ObjectValue {
    if (term.kind === "deferred") return this.ofAnnotation(term.lower());
    if (term.kind === "literal" && term.value === null) return schemaWith({ type: "null" });
    if (term.kind === "operator")
      return schemaWith({ anyOf: listOf(term.operands.map((operand) => this.ofAnnotation(operand))) });
    if (
      term.kind !== "member" ||
      (term.key.kind === "literal" && nameIn(term.owner) !== "Literal" && typeof term.key.value === "string")
    )
      return /^list$/i.test(nameIn(term) ?? "")
        ? schemaWith({ type: "array", items: schemaWith({}) })
        : this.ofText(nameIn(term) ?? "", term);
    const generic = nameIn(term.owner) ?? "";
    const parts = term.key.kind === "list" ? term.key.items : [term.key];
    const [first = term.key, ...others] = parts;
    const evaluated = (terms: Term[]): Value[] => terms.map((part) => this.evaluator.evaluate(part, this.scope));
    if (generic === "Literal") return enumSchema(evaluated(parts));
    if (generic === "Optional") return nullable(this.ofAnnotation(first));
    if (generic === "Union") return schemaWith({ anyOf: listOf(parts.map((part) => this.ofAnnotation(part))) });
    if (/^(list|set|Sequence)$/i.test(generic)) return schemaWith({ type: "array", items: this.ofAnnotation(first) });
    if (generic !== "Annotated") return this.ofText(generic, undefined);
    return evaluated(others).reduce<ObjectValue>(
      (base, extra) =>
        schemaWith(extra.kind === "scalar" ? { description: extra } : this.fieldKeywords(extra, base), base),
      this.ofAnnotation(first),
    );
  }

  private ofText(text: string, type: Term | undefined): ObjectValue {
    const inside = (pattern: RegExp): string | undefined => pattern.exec(text)?.slice(1).find(Boolean);
    const optional = inside(OPTIONAL);
    const item = inside(LIST);
    if (optional) return this.ofText(optional, type);
    if (item)
      return schemaWith({
        type: "array",
        items: this.ofText(item, type && /^\w+$/.test(item) ? { ...type, kind: "name", name: item } : undefined),
      });
    const known = TYPES.find(([pattern]) => pattern.test(text))?.[1];
    if (known || /^(any|object|interface\{\}|(serde_json::)?Value)$/i.test(text)) return schemaWith({ type: known });
    const named = type && this.depth < MAX_DEPTH ? this.evaluator.evaluate(type, this.scope) : undefined;
    return named?.kind === "class" ? schemaOfClass(named, this.evaluator, this.depth + 1) : unread();
  }
}

function boundsOf(base: ObjectValue, least: Value | undefined, most: Value | undefined): Keywords {
  const [lower, upper] = BOUNDS[stringIn(base.members.get("type")) ?? ""] ?? [];
  return lower && upper ? { ...(least && { [lower]: least }), ...(most && { [upper]: most }) } : {};
}

/** A Go tag is a description, or else a list such as `required,minimum=1,description=…`. */
function tagKeywords(tag: string): Keywords {
  const text = /jsonschema(?:_description)?:"((?:\\.|[^"\\])*)"/.exec(tag)?.[1];
  if (!text || !/^(required\b|\w+=)/.test(text)) return text ? { description: text } : {};
  const pairs = text.split(/(?<!\\),/).map((pair) => /^(\w+)=(.*)$/s.exec(pair)?.slice(1) ?? []);
  const values = pairs.flatMap(([key, value]) => (key === "enum" ? scalar(value) : []));
  const kept = pairs.flatMap(([key = "", value = ""]): [string, Value][] =>
    key === "description"
      ? [[key, scalar(value.replace(/\\+(.)/g, "$1"))]]
      : /^(min|max)(imum|Length|Items)$/.test(key)
        ? [[key, scalar(Number(value))]]
        : [],
  );
  return { ...Object.fromEntries(kept), ...(values.length > 0 && { enum: listOf(values) }) };
}

export function schemaOfClass(type: Class, evaluator: Evaluator, depth = 0): ObjectValue {
  const { classes } = evaluator;
  const { term, scope } = type;
  if (classes.isEnum(type))
    return enumSchema(
      term.members.filter(({ isStatic }) => isStatic).map(({ name }) => memberOf(evaluator, type, name)),
    );
  // Serializers may rename fields and variants, and such a type is not guessed at.
  const attributes = (term.attributes ?? []).flatMap(({ keywords }) => keywords.map(({ key }) => nameIn(key)));
  const fields = classes
    .lineageOf(type)
    .toReversed()
    .flatMap((owner) => owner.term.members.filter(({ typeText }) => typeText).map((field) => ({ field, owner })));
  if (fields.length === 0 && depth > 0) return unread();
  if (attributes.includes("rename_all") && fields.some(({ field }) => field.name.includes("_")))
    return objectSchema([], UNKNOWN);
  const { exportsCapitals } = scope.module.lowering.conventions;
  const listsRequired = fields.some(({ field }) => /jsonschema:"(required\b|\w+=)/.test(field.tag ?? ""));
  const properties = fields
    .filter(({ field }) => !exportsCapitals || (/^[A-Z]/.test(field.name) && !field.tag?.includes('json:"-"')))
    .map(({ field, owner }) => {
      const property = new TypeReader(evaluator, owner.scope, depth).property(field.name, field, field.value);
      return listsRequired
        ? { ...property, isRequired: /jsonschema:"(.*,)?required\b/.test(field.tag ?? "") }
        : property;
    });
  return objectSchema(properties);
}

/** In Go and Rust one parameter holds all of the arguments. In Python and C# each parameter is one. */
export function schemaOfParameters({ term, scope, owner }: Closure, evaluator: Evaluator): ObjectValue {
  const parameters = term.parameters.filter((parameter) => !isInjected(parameter) && !parameter.rest);
  const inner: Scope = { ...scopeWithin(scope, evaluator.heap.now), owner, self: owner };
  const isLast = scope.module.lowering.conventions.arguments === "last";
  const holder = isLast ? parameters.at(-1) : parameters.find(({ typeText }) => /\bParameters</.test(typeText ?? ""));
  if (holder || isLast) {
    const type = holder?.type && evaluator.evaluate(holder.type, inner);
    return type?.kind === "class" ? schemaOfClass(type, evaluator) : objectSchema([], UNKNOWN);
  }
  const reader = new TypeReader(evaluator, inner, 0);
  return objectSchema(
    parameters.map((parameter) => reader.property(nameIn(parameter.target) ?? "", parameter, parameter.fallback)),
  );
}
