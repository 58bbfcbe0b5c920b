import { createContext, Script } from "node:vm";
import type { default as Ajv, ErrorObject, ValidateFunction } from "ajv";
import { asList, type Json, type JsonObject, parsePointer } from "../../base/json";
import { choices, quote, series } from "../../base/wording";
import { Document, Node } from "../../syntax/document/document";
import { subschemasOf } from "./subschemas";

/** A way in which a value breaks a user's schema. */
export interface Violation {
  /** The member at fault, which may be absent. */
  node: Node;
  /** The rest of a sentence that starts with the member's name, such as "is missing". */
  what: string;
  /** The values that are allowed, if the schema lists them. */
  allowed?: Json[];
}

const TIME_LIMIT_MS = 1000;
const RUN = new Script("run()");
let sandbox: { run?: () => unknown } | undefined;

/** Runs a validation under a time limit. A user's `pattern` can backtrack for ever, and only the vm module can interrupt it. */
function withinTimeLimit<T>(run: () => T): T {
  sandbox ??= createContext({});
  sandbox.run = run;
  return RUN.runInContext(sandbox, { timeout: TIME_LIMIT_MS }) as T;
}

/** Compiles a `pattern`, for a validator whose syntax is not JavaScript's. */
type Patterns = (source: string) => Pick<RegExp, "test">;

function newAjv(dialect: Json | undefined, patterns?: Patterns): Ajv {
  const older = typeof dialect === "string" && /draft-0\d/.test(dialect);
  // Loaded on first use: most runs never validate against a user's schema, and the compiler is slow to start.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { default: Compiler } = (older ? require("ajv") : require("ajv/dist/2020")) as { default: typeof Ajv };
  return new Compiler({
    allErrors: true,
    strict: false,
    validateFormats: false,
    validateSchema: false,
    meta: false,
    ownProperties: true,
    logger: false,
    unicodeRegExp: false,
    // 19.99 is a multiple of 0.01, though not in floating point.
    multipleOfPrecision: 9,
    ignoreKeywordsWithRef: older,
    ...(patterns && { code: { regExp: Object.assign((source: string) => patterns(source), { code: "" }) } }),
  });
}

interface Compiled {
  /** Absent if the schema cannot be compiled. */
  validate?: ValidateFunction;
  /**
   * The values, as JSON, on which validation ran out of time. They are not tried again, since each try would take the whole
   * limit.
   */
  tooSlow: Set<string | undefined>;
}

const compiled = new WeakMap<JsonObject, Compiled>();

/** Copies a schema without the keywords that only ajv gives a meaning, and with draft 4's exclusive bounds in today's form. */
function forAjv(schema: JsonObject): JsonObject {
  const copy = structuredClone(schema);
  for (const { node } of subschemasOf(new Node(new Document("", ""), 0, copy))) {
    const object = node.object ?? {};
    for (const keyword of ["nullable", "id", "$async"]) delete object[keyword];
    for (const [flag, bound] of [
      ["exclusiveMaximum", "maximum"],
      ["exclusiveMinimum", "minimum"],
    ] as const) {
      if (object[flag] === true && object[bound] !== undefined) object[flag] = object[bound];
      else if (typeof object[flag] === "boolean") delete object[flag];
    }
  }
  return copy;
}

function compile(schema: JsonObject, patterns?: Patterns): Compiled {
  try {
    const ajv = newAjv(schema.$schema, patterns);
    return { validate: withinTimeLimit(() => ajv.compile(forAjv(schema))), tooSlow: new Set() };
  } catch {
    return { tooSlow: new Set() };
  }
}

function describe({ keyword, params }: ErrorObject, value: Json | undefined): string {
  const { limit, comparison, type, allowedValues, allowedValue, pattern } = params as Record<string, Json>;
  const bound = keyword.startsWith("min") ? "at least" : "at most";
  if (keyword === "required" || keyword === "dependentRequired" || keyword === "dependencies") return "is missing";
  if (keyword === "additionalProperties" || keyword === "unevaluatedProperties") return "is not allowed";
  const is = `is ${quote(value)}, but`;
  if (keyword === "type") return `${is} must be of type ${series(asList(type).map(String), "or")}`;
  if (keyword === "enum" || keyword === "const")
    return `${is} must be ${choices(keyword === "enum" ? asList(allowedValues) : [allowedValue ?? null])}`;
  if (keyword === "pattern") return `${is} must match ${quote(pattern)}`;
  if (typeof comparison === "string") return `${is} must be ${comparison} ${quote(limit)}`;
  if (/^(min|max)(Length|Items|Properties)$/.test(keyword)) return `${is} its length must be ${bound} ${quote(limit)}`;
  if (keyword === "anyOf" || keyword === "oneOf")
    return `${is} must fit ${keyword === "oneOf" ? "exactly " : ""}one of the schema's alternatives`;
  return `${is} breaks the schema's ${quote(keyword)}`;
}

function violationsIn(errors: ErrorObject[], node: Node): Violation[] {
  const alternatives = errors.filter(({ keyword }) => keyword === "anyOf" || keyword === "oneOf");
  const isBranch = (error: ErrorObject): boolean =>
    alternatives.some(
      (outer) =>
        outer !== error &&
        error.instancePath.startsWith(outer.instancePath) &&
        (error.schemaPath.startsWith(outer.schemaPath) || error.schemaPath.startsWith("#/$defs")),
    );
  return errors
    .filter((error) => error.keyword !== "if" && !isBranch(error))
    .map((error) => {
      const member = (error.params.missingProperty ??
        error.params.additionalProperty ??
        error.params.unevaluatedProperty) as string | undefined;
      const at = node.at([...parsePointer(error.instancePath), ...asList(member)]);
      return { node: at, what: describe(error, at.value), allowed: error.params.allowedValues as Json[] | undefined };
    });
}

export interface Conformance {
  violations: Violation[];
  /** Why there is no answer, as a clause. */
  undecided?: string;
}

const TOO_SLOW = `the schema recurses without end or takes more than ${TIME_LIMIT_MS} ms`;

/** Validates `value`, and reports violations under `node`. The two differ when absent arguments are checked as an empty object. */
export function conformanceOf(
  node: Node,
  schema: JsonObject,
  value: Json | undefined,
  patterns?: Patterns,
): Conformance {
  const state = compiled.get(schema) ?? compile(schema, patterns);
  compiled.set(schema, state);
  const { validate, tooSlow } = state;
  if (!validate) return { violations: [], undecided: "the schema uses something that Labelwright cannot run" };
  try {
    if (tooSlow.size === 0 || !tooSlow.has(JSON.stringify(value)))
      return { violations: withinTimeLimit(() => validate(value)) ? [] : violationsIn(validate.errors ?? [], node) };
  } catch {
    tooSlow.add(JSON.stringify(value));
  }
  return { violations: [], undecided: TOO_SLOW };
}

/** Returns no violations for a schema that cannot be compiled, because the fault then lies in the schema and not in the value. */
export function violationsOf(node: Node, schema: JsonObject, value = node.value): Violation[] {
  const { violations, undecided } = conformanceOf(node, schema, value);
  return undecided === TOO_SLOW ? [{ node, what: `could not be checked: ${TOO_SLOW}` }] : violations;
}
