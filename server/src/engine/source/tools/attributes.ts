import { wordsOf } from "../../base/spelling";
import type { Attribute } from "../lowering/terms";
import type { Evaluator } from "../program/evaluator";
import { memberOf } from "../program/members";
import { placeOf, scopeWithin } from "../program/scope";
import { type Class, type Closure, type ObjectValue, scalar, type Scope, UNKNOWN, type Value } from "../program/values";
import { schemaOfClass, schemaOfParameters } from "../schemas/types";
import { groupsOfCommand } from "./command-groups";
import { definitionOf, gatherHints } from "./definition";
import { functionsIn, type Sighting } from "./sighting";

/** Reads the tools that attributes declare: `#[tool(…)]` and `#[mcp_tool(…)]` in Rust, and `[McpServerTool(…)]` and `[CommandMetadata(…)]` in C#. */

const DECLARES_TOOL = /(^|\.|::)(tool|mcp_tool|McpServerTool|McpTool|CommandMetadata)$/;

function defaultName(name: string, attribute: Attribute): string {
  return attribute.name.endsWith("Tool")
    ? wordsOf(name.replace(/(?<=.)Async$/, ""))
        .join("_")
        .replace(/_(?=\d)/g, "")
    : name;
}

function scopeOf(subject: Closure | Class, { heap }: Evaluator): Scope {
  const owner = subject.kind === "class" ? subject : subject.owner;
  return { ...scopeWithin(subject.scope, heap.now), owner, self: owner };
}

/** C#'s `[McpMeta("key", value)]`. */
function metaIn(attributes: Attribute[], scope: Scope, evaluator: Evaluator): ObjectValue | undefined {
  const entries = attributes.flatMap(({ name, args: [key, value], start, end }) =>
    name === "McpMeta" && key ? [{ key, value: value ?? { kind: "unknown" as const, parts: [], start, end } }] : [],
  );
  return entries.length > 0 ? evaluator.fill(evaluator.heap.object(), entries, scope) : undefined;
}

/** A command of microsoft/mcp is a class. Its options are bound by the framework, so its schema is not known. */
function completeCommand({ members }: ObjectValue, type: Class, evaluator: Evaluator): Closure[] {
  const name = members.get("name");
  const groups = groupsOfCommand(type.term.name, type.scope.module.path, evaluator.modules);
  const isKnown = groups !== undefined && name?.kind === "scalar";
  members.set("name", isKnown ? { ...name, value: [...groups, name.value].join("_"), isComputed: true } : UNKNOWN);
  members.set("inputSchema", UNKNOWN);
  return functionsIn([memberOf(evaluator, evaluator.classes.someInstanceOf(type), "ExecuteAsync")]);
}

/** Returns nothing unless the function or type has such an attribute. */
export function sightingInAttributes(subject: Closure | Class, evaluator: Evaluator): Sighting | undefined {
  const { term } = subject;
  const { attributes = [] } = term;
  const attribute = attributes.find(({ name }) => DECLARES_TOOL.test(name));
  if (!attribute) return undefined;
  const scope = scopeOf(subject, evaluator);
  const written = evaluator.fill(evaluator.heap.object(), attribute.keywords, scope);
  const definition = definitionOf(written, evaluator);
  gatherHints(written, definition, evaluator);
  const isCommand = attribute.name.endsWith("CommandMetadata") && subject.kind === "class";
  const commandHandlers = isCommand ? completeCommand(definition, subject, evaluator) : [];

  const ownName =
    term.kind === "class"
      ? scalar(term.name, placeOf(attribute, scope))
      : term.name && evaluator.evaluate(term.name, scope);
  const [description] = attributes.find(({ name }) => /(^|\.)Description$/.test(name))?.args ?? [];
  const defaults: Record<string, Value | undefined> = {
    name:
      ownName?.kind === "scalar"
        ? { ...ownName, value: defaultName(String(ownName.value), attribute), isComputed: true }
        : UNKNOWN,
    description: description
      ? evaluator.evaluate(description, scope)
      : term.doc === undefined
        ? undefined
        : scalar(term.doc),
    inputSchema: subject.kind === "class" ? schemaOfClass(subject, evaluator) : schemaOfParameters(subject, evaluator),
    _meta: metaIn(attributes, scope, evaluator),
  };
  for (const [key, value] of Object.entries(defaults))
    if (value && !definition.members.has(key)) definition.members.set(key, value);
  definition.members.delete("icons");
  definition.members.delete("execution");

  const start = Math.min(term.start, ...attributes.map((other) => other.start));
  return {
    definition,
    certainty: "registered",
    places: [placeOf({ start, end: term.end }, scope)],
    handlers: subject.kind === "function" ? [subject] : commandHandlers,
    object:
      subject.kind === "class"
        ? evaluator.heap.object([], { type: subject, rest: { kind: "unknown", path: "", input: "", verbatim: true } })
        : undefined,
    slot: attribute.brackets
      ? { kind: "members", at: placeOf(attribute.brackets, scope) }
      : { kind: "bare", at: placeOf(attribute, scope) },
  };
}
