import { isLabelKey } from "../../mcp/definitions/labels";
import { PYTHON_NAMES } from "../../mcp/definitions/tool";
import { plainKey } from "../program/builtins";
import type { Evaluator } from "../program/evaluator";
import { memberOf } from "../program/members";
import {
  isNothing,
  type ObjectValue,
  optionsOf,
  type Origin,
  positional,
  typeNameOf,
  type Value,
} from "../program/values";

/** Gives the members of a tool their names in the protocol, whatever the language or the project calls them. */

export const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] as const;

/** For each member, what it may be called, without case and underscores. The first that is there counts. */
const SPELLINGS: Record<string, string[]> = {
  name: ["toolname", "name"],
  title: ["title"],
  description: ["description", "tooldescription", "desc"],
  inputSchema: ["inputschema", "rawinputschema"],
  outputSchema: ["outputschema"],
  annotations: ["annotations", "toolannotations"],
  icons: ["icons"],
  execution: ["execution"],
  _meta: ["meta"],
};
/** What projects call a tool's arguments in objects of their own. */
const OWN_SCHEMA = /^(param(eter)?s?|arg(ument)?s|input|zod)?(schema|shape)$|^(parameters|params|args|input)$/;

/** Methods that only return a part of a tool, as `Name()` does in Go and `get_name()` in Python. */
const ACCESSOR = /^(get_?)?(tool_?)?(name|title|description|input_?schema|annotations|parameters)$/i;

export const isNameKey = (key: string): boolean => /^(get_?)?(tool_?)?name$/i.test(key);
export const isSchemaKey = (key: string): boolean => OWN_SCHEMA.test(plainKey(key));

/** Returns the names of an object's members, with those that its class declares. */
export function keysOf(object: ObjectValue, { classes }: Evaluator): string[] {
  const lineage = object.type?.kind === "class" ? classes.lineageOf(object.type) : [];
  const declared = lineage.flatMap(({ term }) =>
    term.members.filter(
      ({ name, value, isGetter }) =>
        value && (isGetter || value.kind !== "function" || (value.parameters.length === 0 && ACCESSOR.test(name))),
    ),
  );
  return [...new Set([...object.members.keys(), ...declared.map(({ name }) => name)])];
}

export function holdsHints(value: Value | undefined): boolean {
  return (value ? optionsOf(value) : []).some(
    (option) =>
      option.kind === "object" &&
      (/^ToolAnnotations?$/.test(typeNameOf(option)) ||
        [...option.members.keys()].some((key) => HINTS.some((hint) => plainKey(hint) === plainKey(key)))),
  );
}

/** Only other languages' spellings are translated. A key that is simply misspelt has to stay so, to be reported. */
function withProtocolKeys(value: Value, evaluator: Evaluator): Value {
  if (value.kind === "choice")
    return { ...value, options: value.options.map((option) => withProtocolKeys(option, evaluator)) };
  if (value.kind !== "object") return value;
  const spelling = evaluator.modules.conventionsOf(value.at?.path)?.keys;
  const isAsProtocol = spelling === "protocol";
  const translate = (key: string): string =>
    isAsProtocol
      ? key
      : (PYTHON_NAMES.get(key) ??
        (value.type && spelling !== "keywords" ? key.charAt(0).toLowerCase() + key.slice(1) : key));
  // The SDKs take None and nil for absent.
  const members = [...value.members].filter(([, held]) => isAsProtocol || !isNothing(held));
  return {
    ...value,
    members: new Map(members.map(([key, held]) => [translate(key), held])),
    origins: new Map([...(value.origins ?? [])].map(([key, origin]) => [translate(key), origin])),
  };
}

/** Reads an object as a tool. Its handler, and whatever else is for the program's own use, is left out. */
export function definitionOf(object: ObjectValue, evaluator: Evaluator): ObjectValue {
  const keys = keysOf(object, evaluator);
  const members = new Map<string, Value>();
  const origins = new Map<string, Origin>();
  const take = (name: string, key: string | undefined): void => {
    const held = key === undefined ? undefined : memberOf(evaluator, object, key);
    const value = held?.kind === "function" && held.owner ? evaluator.call(held, positional()) : held;
    if (!value || isNothing(value)) return;
    // mcp-go keeps the members of `_meta` in a field.
    const fields = name === "_meta" && value.kind === "object" ? value.members.get("AdditionalFields") : undefined;
    members.set(name, name === "annotations" ? withProtocolKeys(value, evaluator) : (fields ?? value));
    const origin = object.origins?.get(key ?? "");
    if (origin) origins.set(name, origin);
  };
  for (const [name, spellings] of Object.entries(SPELLINGS))
    take(
      name,
      spellings.flatMap((spelling) => keys.filter((key) => plainKey(key).replace(/^get/, "") === spelling))[0],
    );
  if (!members.has("inputSchema")) take("inputSchema", keys.find(isSchemaKey));
  for (const key of keys) if (isLabelKey(key)) take(key, key);
  return { ...object, members, origins };
}

/** Moves hints that stand directly in an attribute, as `ReadOnly = true` does in C#, into the tool's annotations. */
export function gatherHints(source: ObjectValue, definition: ObjectValue, { heap }: Evaluator): void {
  for (const [key, value] of source.members) {
    const hint = HINTS.find((name) => [plainKey(key), `${plainKey(key)}hint`].includes(plainKey(name)));
    if (hint) setHint(definition, hint, value, source.origins?.get(key), heap.now);
  }
}

export function setHint(
  definition: ObjectValue,
  hint: string,
  value: Value,
  origin: Origin | undefined,
  born: number,
): void {
  const key = [...definition.members.keys()].find((name) => plainKey(name) === "annotations") ?? "annotations";
  const old = definition.members.get(key);
  const annotations: ObjectValue =
    old?.kind === "object"
      ? { ...old, members: new Map(old.members), origins: new Map(old.origins) }
      : { kind: "object", members: new Map(), origins: new Map(), born, rest: old };
  annotations.members.set(hint, value);
  if (origin) annotations.origins?.set(hint, origin);
  definition.members.set(key, annotations);
}
