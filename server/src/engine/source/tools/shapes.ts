import { pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { plainKey } from "../program/builtins";
import type { Evaluator } from "../program/evaluator";
import { memberOf } from "../program/members";
import { placeOf } from "../program/scope";
import {
  type Class,
  type Closure,
  type ObjectValue,
  optionsOf,
  type Place,
  positional,
  scalar,
  stringIn,
  typeNameOf,
  UNKNOWN,
  type Value,
} from "../program/values";
import { definitionOf, holdsHints, isNameKey, isSchemaKey, keysOf } from "./definition";
import { functionsIn, type HintSlot, type Sighting } from "./sighting";

/** Tells the objects and classes that describe a tool from the many others that have a name. */

/** An object that the program made, and what was around it then. */
export interface Candidate {
  object: ObjectValue;
  places: Place[];
  /** The functions that it was passed, returned or stored with. */
  companions: Closure[];
  /** The names of the functions, types and keys that it was made in or given to. */
  context: string[];
  /** Its key in a table, if it has no name of its own. */
  key?: Value;
}

const OF_OTHER_THINGS = /^(uri|uritemplate|mimetype|messages|required|version|in)$/;
const ABOUT_OTHER_THINGS = /prompt|resource_?(template|def)|toolset|tool_?(group|categor)/i;
const RUNNING_WORD = /handler?|execute|exec|run|call|invoke|apply|callback|cb|fn|func|implementation|impl/;
const HANDLER = pattern("i")`^_?${RUNNING_WORD}(_?(\w*tool|async|fn|func))?$`;

function handlersOf(object: ObjectValue, evaluator: Evaluator): Closure[] {
  const lineage = object.type?.kind === "class" ? evaluator.classes.lineageOf(object.type) : [];
  const methods = lineage.flatMap(({ term }) =>
    term.members.filter(({ name, value }) => value && HANDLER.test(name)).map(({ name }) => name),
  );
  const own = [...object.members.keys()].filter((key) => HANDLER.test(key) || /handler/i.test(key));
  return functionsIn([...new Set([...own, ...methods])].map((key) => memberOf(evaluator, object, key))).map(
    (handler) => ({ ...handler, self: handler.self ?? object }),
  );
}

function isSdkTool({ type }: ObjectValue): boolean {
  return (
    type?.kind === "unknown" &&
    /(mcp|modelcontextprotocol).*\bTool$|^(types\.)?Tool$/i.test(type.path) &&
    type.path.endsWith("Tool")
  );
}

function slotOf(object: ObjectValue, keys: string[], { modules }: Evaluator): HintSlot | undefined {
  if (!object.at || object.rest) return undefined;
  if (!object.written)
    return isSdkTool(object) && modules.conventionsOf(object.at.path)?.declaresBy === "options"
      ? { kind: "options", at: object.at }
      : undefined;
  return isSdkTool(object) || (!object.type && keys.includes("inputSchema"))
    ? { kind: "members", at: object.at }
    : undefined;
}

/** In Python, a tool without a name is called after its function. */
function impliedName(object: ObjectValue, [handler]: Closure[], evaluator: Evaluator): Value {
  if (object.rest) return memberOf(evaluator, object.rest, "name");
  const name =
    handler?.scope.module.lowering.conventions.declaresBy === "decorator" && !handler.owner
      ? memberOf(evaluator, handler, "__name__")
      : UNKNOWN;
  return name.kind === "scalar" ? { ...name, isComputed: true } : UNKNOWN;
}

/** Returns nothing unless the object looks like a tool. */
export function sightingInObject(
  { object, places, companions, context, key }: Candidate,
  evaluator: Evaluator,
): Sighting | undefined {
  const keys = keysOf(object, evaluator);
  const plainKeys = keys.map(plainKey);
  const definition = definitionOf(object, evaluator);
  const { members } = definition;
  const handlers = [...handlersOf(object, evaluator), ...companions];
  if (!members.has("name")) members.set("name", key ?? impliedName(object, handlers, evaluator));
  const lineage = object.type?.kind === "class" ? evaluator.classes.lineageOf(object.type) : [];
  const names = [...context, typeNameOf(object), ...lineage.map(({ term }) => term.name)];

  const hasHints = holdsHints(members.get("annotations"));
  const hasSchema = plainKeys.includes("inputschema");
  const isShaped = hasHints || (hasSchema && !names.some((name) => /prompt/i.test(name) && !/tool/i.test(name)));
  const isAmongTools = names.some((name) => /tool/i.test(name));
  const extendsTool = lineage.slice(1).some(({ term }) => wordsOf(term.name).includes("tool"));
  const doc = [lineage[0]?.term.doc, handlers[0]?.term.doc].find(Boolean);
  if (extendsTool && doc && !members.has("description")) members.set("description", UNKNOWN);
  const evidence = [
    extendsTool,
    keys.some(isSchemaKey),
    handlers.length > 0,
    isAmongTools || /tool/i.test(object.at?.path ?? ""),
  ].filter(Boolean).length;
  const isDescribed =
    members.has("description") &&
    evidence >= 2 &&
    /^[\w./-]+$/.test(stringIn(members.get("name")) ?? "") &&
    !plainKeys.some((other) => OF_OTHER_THINGS.test(other)) &&
    !names.some((name) => ABOUT_OTHER_THINGS.test(name)) &&
    (isAmongTools || /tool/i.test(object.at?.path ?? ""));
  if (!isSdkTool(object) && !isShaped && !isDescribed) return undefined;
  if (object.type?.kind === "unknown" && object.type.external && !isSdkTool(object) && !hasHints) return undefined;

  // Other code builds the real tool from an object with members of its own, and may add anything.
  const isRecipe = !isSdkTool(object) && (keys.length > members.size || !hasSchema || object.type !== undefined);
  if (isRecipe) {
    definition.rest ??= UNKNOWN;
    for (const [name, value] of members) {
      const isText = ["name", "title", "description"].includes(name);
      const isForeign =
        name === "annotations"
          ? !hasHints
          : value.kind !== "unknown" && value.kind !== "choice" && (stringIn(value) !== undefined) !== isText;
      if (isForeign || ["icons", "execution"].includes(name)) members.set(name, UNKNOWN);
    }
  }
  const certainty = isSdkTool(object) ? "registered" : isShaped ? "shaped" : "described";
  return { definition, certainty, places, handlers, object, slot: slotOf(object, keys, evaluator) };
}

/** Returns the entries of a table whose keys are the names of tools. */
export function entriesWithoutName(table: ObjectValue): [key: Value, entry: ObjectValue][] {
  if (table.type) return [];
  return [...table.members].flatMap(([key, value]): [Value, ObjectValue][] => {
    const place = table.origins?.get(key)?.key;
    const entry = optionsOf(value).find((option) => option.kind === "object");
    const keys = entry?.members.has("description") ? [...entry.members.keys()] : [];
    const describesArguments = keys.includes("properties") || entry?.members.get("description")?.kind === "object";
    const isFlags =
      entry?.members.get("description")?.kind === "scalar" && stringIn(entry.members.get("description")) === undefined;
    const isEntry =
      keys.some((other) => isSchemaKey(other) || other === "annotations") &&
      !keys.some(isNameKey) &&
      !describesArguments &&
      !isFlags;
    // In `{ tool: { … }, handler }`, the key says what the value is.
    return entry &&
      place &&
      isEntry &&
      !/^(tool|config|schema|def|definition|options|spec|meta(data)?|function)$/.test(key)
      ? [[scalar(key, place), entry]]
      : [];
  });
}

/**
 * Makes an instance of a class that may be a tool, though no code was seen to make one. Its constructor is given the
 * class's static members, as registries that take classes do.
 */
export function instanceOf(type: Class, evaluator: Evaluator): ObjectValue | undefined {
  const lineage = evaluator.classes.lineageOf(type);
  const names = [...lineage.map(({ term }) => term.name), evaluator.classes.libraryBaseOf(type)?.path ?? ""];
  if (type.term.isExtension || !names.some((name) => wordsOf(name).includes("tool"))) return undefined;
  const statics = lineage
    .toReversed()
    .flatMap(({ term }) => term.members.filter(({ isStatic, value }) => isStatic && value?.kind !== "function"));
  const settings = evaluator.heap.object(
    statics.map(({ name }) => [isNameKey(name) ? "name" : name, memberOf(evaluator, type, name)]),
    { rest: UNKNOWN },
  );
  const constructors = lineage.flatMap(({ term }) => term.members.filter(({ name }) => name === "constructor"));
  const takesSettings = constructors.some(
    ({ value }) => value?.kind === "function" && value.parameters[0]?.target.kind === "object",
  );
  const given = takesSettings && settings.members.has("name") ? positional(settings, UNKNOWN, UNKNOWN) : undefined;
  return evaluator.classes.instantiate(type, given, placeOf(type.term, type.scope));
}
