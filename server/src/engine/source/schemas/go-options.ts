import type { Evaluator } from "../program/evaluator";
import { type Call, type ObjectValue, stringIn, UNKNOWN, type Value } from "../program/values";
import { type Keywords, listOf, objectSchema, propertiesOf, schemaWith } from "./schema-value";

const TYPES = ["String", "Number", "Integer", "Boolean", "Array", "Object", "Any"];
const KEYWORDS: Record<string, string> = {
  Description: "description",
  Min: "minimum",
  Max: "maximum",
  MinLength: "minLength",
  MaxLength: "maxLength",
  MinItems: "minItems",
  MaxItems: "maxItems",
  Pattern: "pattern",
  Items: "items",
  DefaultString: "default",
  DefaultNumber: "default",
  DefaultBool: "default",
};

function keywordsOf({ method, args }: Call): Keywords {
  const itemType = /^With(String|Number|Boolean)(Enum)?Items$/.exec(method)?.[1];
  if (itemType) return { items: schemaWith({ type: itemType.toLowerCase() }) };
  return method === "Enum" ? { enum: listOf(args) } : KEYWORDS[method] ? { [KEYWORDS[method]]: args[0] } : {};
}

/** Adds what an option of mcp-go, such as `WithString(name, Required())`, says to a tool's input schema. */
export function addGoArgument(
  tool: ObjectValue,
  kind: string,
  { args: [first, ...options] }: Call,
  { heap }: Evaluator,
): void {
  if (kind.includes("InputSchema")) return heap.write(tool, "inputSchema", UNKNOWN);
  if (!TYPES.includes(kind)) return;
  const calls = options.flatMap((option: Value) => (option.kind === "unknown" ? (option.call ?? []) : []));
  const schema = calls.reduce<ObjectValue>(
    (base, call) => schemaWith(keywordsOf(call), base),
    // An option that could not be read may add any keyword.
    {
      ...schemaWith({ type: kind === "Any" ? undefined : kind.toLowerCase() }),
      rest: calls.length < options.length ? UNKNOWN : undefined,
    },
  );
  const old = tool.members.get("inputSchema");
  const name = stringIn(first);
  const added =
    name === undefined ? [] : [{ name, schema, isRequired: calls.some(({ method }) => method === "Required") }];
  tool.members.set(
    "inputSchema",
    objectSchema(
      [...(old?.kind === "object" ? propertiesOf(old) : []), ...added],
      name === undefined ? UNKNOWN : undefined,
    ),
  );
}
