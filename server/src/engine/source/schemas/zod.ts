import {
  type Call,
  entriesOf,
  isExact,
  type ObjectValue,
  optionsOf,
  scalar,
  stringIn,
  UNKNOWN,
  type Value,
} from "../program/values";
import {
  BOUNDS,
  enumSchema,
  listOf,
  nullable,
  objectSchema,
  propertiesOf,
  type Property,
  schemaWith,
} from "./schema-value";

/** Turns a chain of Zod calls, such as `z.number().min(1).optional()`, into JSON Schema. */

type Reading = Omit<Property, "name">;

const MAX_DEPTH = 12;
const TYPES: Record<string, string> = {
  string: "string",
  number: "number",
  int: "integer",
  boolean: "boolean",
  null: "null",
  record: "object",
};
const FORMATS: Record<string, string> = { email: "email", url: "uri", uuid: "uuid", datetime: "date-time" };
const CONVERTS = /^(zodToJsonSchema|toJSONSchema|toJsonSchema|toJsonSchemaCompat)$/;
const unread = (): Reading => ({ schema: { ...schemaWith({}), rest: UNKNOWN }, isRequired: false });

const descriptionIn = (options: Value | undefined): Value | undefined =>
  options?.kind === "object" ? options.members.get("description") : options && UNKNOWN;

function restOf({ members }: ObjectValue): Value | undefined {
  const properties = members.get("properties");
  return properties?.kind === "object" ? properties.rest : UNKNOWN;
}

/** Reads one property. If all of it is known, it gets a place in the source, at which rules can report it. */
function readMember(value: Value, depth: number): Reading {
  const { schema, isRequired } = read(value, depth + 1) ?? unread();
  const at = value.kind === "unknown" && !schema.rest ? value.call?.at : undefined;
  return { schema: { ...schema, at }, isRequired };
}

/** A shape is an object whose members are Zod schemas. */
function readShape(shape: Value | undefined, depth: number): ObjectValue {
  if (shape?.kind !== "object") return (shape && read(shape, depth + 1)?.schema) ?? objectSchema([], UNKNOWN);
  const spread = (shape.rest ? optionsOf(shape.rest) : []).map((rest) => read(rest, depth + 1)?.schema);
  const own = [...shape.members].map(([name, value]) => ({ name, ...readMember(value, depth) }));
  const isOpen = spread.some((schema) => !schema || restOf(schema));
  return objectSchema(
    [...spread.flatMap((schema) => (schema ? propertiesOf(schema) : [])), ...own],
    isOpen ? UNKNOWN : undefined,
  );
}

/** Reads the call that starts a chain. */
function start({ method, args: [first, second] }: Call, depth: number): Reading | undefined {
  const required = (schema: ObjectValue): Reading => ({ schema, isRequired: true });
  const inner = (value: Value | undefined): Reading => (value && read(value, depth + 1)) ?? unread();
  // Zod 3 takes a description among a type's options.
  const description = first?.kind === "object" ? descriptionIn(first) : undefined;
  if (TYPES[method]) return required(schemaWith({ type: TYPES[method], description }));
  if (FORMATS[method]) return required(schemaWith({ type: "string", format: FORMATS[method] }));
  if (/^(strict|loose)?object$/i.test(method))
    return required(
      schemaWith({ additionalProperties: method === "strictObject" ? false : undefined }, readShape(first, depth)),
    );
  if (method === "array") return required(schemaWith({ type: "array", items: inner(first).schema }));
  if (method === "literal")
    return required(
      schemaWith({
        type: first?.kind === "scalar" && first.value !== null ? typeof first.value : undefined,
        const: first,
      }),
    );
  if (/^(enum|nativeEnum)$/.test(method))
    return required(
      first && isExact(first)
        ? enumSchema(entriesOf(first).map(([, value]) => value))
        : { ...schemaWith({ type: "string" }), rest: UNKNOWN },
    );
  const alternatives = method === "union" ? first : method === "discriminatedUnion" ? second : undefined;
  if (alternatives?.kind === "list" && alternatives.exact)
    return required(schemaWith({ anyOf: listOf(alternatives.items.map((item) => inner(item).schema)) }));
  if (method === "optional") return { ...inner(first), isRequired: false };
  if (method === "preprocess") return inner(second);
  return /^(any|unknown)$/.test(method) ? { schema: schemaWith({}), isRequired: false } : undefined;
}

function changeProperties(
  schema: ObjectValue,
  { method, args: [first] }: Call,
  depth: number,
): ObjectValue | undefined {
  const properties = propertiesOf(schema);
  const rest = restOf(schema);
  const isNamed = ({ name }: Property): boolean => first?.kind !== "object" || first.members.has(name);
  if (method === "pick" || method === "omit")
    return objectSchema(
      properties.filter((property) => isNamed(property) === (method === "pick")),
      first && isExact(first) ? rest : UNKNOWN,
    );
  if (method === "partial" || method === "required")
    return objectSchema(
      properties.map((property) => (isNamed(property) ? { ...property, isRequired: method === "required" } : property)),
      rest,
    );
  if (!/^(extend|safeExtend|merge|and)$/.test(method)) return undefined;
  const added = readShape(first, depth);
  const more = propertiesOf(added);
  return objectSchema(
    [...properties.filter(({ name }) => !more.some((other) => other.name === name)), ...more],
    rest ?? restOf(added),
  );
}

/** Reads a call that refines the schema before it. One that JSON Schema cannot express changes nothing. */
function refine({ schema, isRequired }: Reading, call: Call, depth: number): Reading {
  const {
    method,
    args: [value],
  } = call;
  const type = stringIn(schema.members.get("type")) ?? "";
  const [least = "", most = ""] = BOUNDS[type] ?? [];
  const [pattern, flags] = (value?.kind === "unknown" && value.call?.method === "RegExp" && value.call.args) || [];
  const keywords: Record<string, Record<string, Value | string | boolean | undefined>> = {
    describe: { description: value },
    meta: { description: descriptionIn(value) },
    openapi: { description: descriptionIn(value) },
    default: { default: value?.kind === "function" ? undefined : value },
    int: { type: "integer" },
    strict: { additionalProperties: false },
    regex: { pattern: /^u?$/.test(stringIn(flags) ?? "") ? stringIn(pattern) : undefined },
    gt: { exclusiveMinimum: value },
    lt: { exclusiveMaximum: value },
    positive: { exclusiveMinimum: scalar(0) },
    negative: { exclusiveMaximum: scalar(0) },
    nonnegative: { minimum: scalar(0) },
    multipleOf: { multipleOf: value },
    ...(least && {
      min: { [least]: value },
      gte: { [least]: value },
      max: { [most]: value },
      lte: { [most]: value },
      length: { [least]: value, [most]: value },
      nonempty: { [least]: scalar(1) },
    }),
    ...(FORMATS[method] && { [method]: { format: FORMATS[method] } }),
  };
  const other = method === "or" && value ? (read(value, depth + 1) ?? unread()).schema : undefined;
  const changed = other
    ? schemaWith({ anyOf: listOf([schema, other]) })
    : method === "array"
      ? schemaWith({ type: "array", items: schema })
      : /^null(able|ish)$/.test(method)
        ? nullable(schema)
        : (type === "object" && changeProperties(schema, call, depth)) ||
          schemaWith(Object.hasOwn(keywords, method) ? (keywords[method] ?? {}) : {}, schema);
  return { schema: changed, isRequired: isRequired && !/^(optional|nullish|default|prefault|catch)$/.test(method) };
}

function read(value: Value, depth: number): Reading | undefined {
  if (value.kind !== "unknown" || depth > MAX_DEPTH) return undefined;
  const { call, owner, key } = value;
  if (!call) {
    const whole = owner && read(owner, depth);
    if (key === "shape") return whole;
    return whole && owner?.kind === "unknown" && owner.key === "shape"
      ? propertiesOf(whole.schema).find(({ name }) => name === key)
      : undefined;
  }
  if (CONVERTS.test(call.method || call.callee.path) && call.args[0]) return read(call.args[0], depth + 1);
  const receiver = call.callee.owner;
  if (receiver?.kind === "unknown" && /^(zod\b[\w/]*|z)(\.(z|default|coerce|iso))*$/.test(receiver.path))
    return start(call, depth);
  const before = receiver && read(receiver, depth);
  return before && refine(before, call, depth);
}

/** Returns nothing unless the value is a Zod schema or a shape. */
export function schemaOfZod(value: Value): ObjectValue | undefined {
  if (value.kind !== "object") return read(value, 0)?.schema;
  const isShape = [...value.members.values()].every((member) =>
    optionsOf(member).some(({ kind }) => kind === "unknown"),
  );
  return isShape && !value.type ? readShape(value, 0) : undefined;
}
