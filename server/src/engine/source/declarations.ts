import { type Child, childOf, type Syntax } from "../document/syntax";
import { isObject } from "../json";
import { isLabelKey } from "../survey/labels";
import { allOfType, type Code, type Declaration, type Entry, spanOfCode } from "./adapter";
import { implied, type Lifter, member, objectOf, resolved, unknownAt } from "./lifter";

/** What the three languages' tool declarations have in common. */

const TOOL_MEMBERS = [
  "name",
  "title",
  "description",
  "inputSchema",
  "outputSchema",
  "annotations",
  "icons",
  "execution",
  "_meta",
];

/** A shape, such as Zod's, has no literal at its top. */
export function isJsonSchema({ value }: Syntax): boolean {
  return (
    isObject(value) && ["type", "properties", "$schema", "$ref", "required"].some((key) => Object.hasOwn(value, key))
  );
}

/** The schema that a library makes of some named arguments. Only those are known of it. */
export function argumentsSchema(code: Code, parameters: Child[]): Syntax {
  const part = (children: Child[]): Syntax => objectOf(spanOfCode(code), children, { implied: true });
  return part([member("type", implied(code, "object")), member("properties", part(parameters))]);
}

/** Leaves out a handler, and whatever else is for the program's own use. */
export function onlyToolMembers(syntax: Syntax): Syntax {
  const actual = resolved(syntax);
  const kept = actual.children?.filter(
    ({ key }) => TOOL_MEMBERS.includes(String(key)) || isLabelKey(String(key), false),
  );
  return kept ? objectOf(actual, kept, actual) : syntax;
}

function keysOf(code: Code, lifter: Lifter): { keys: string[]; type?: string; entries: Entry[] } | undefined {
  const reading = lifter.adapter.read(code);
  return reading && "entries" in reading
    ? { ...reading, keys: reading.entries.flatMap((entry) => lifter.keyOf(entry) ?? []) }
    : undefined;
}

export function holdsHints(code: Code, lifter: Lifter): boolean {
  const { keys = [], type } = keysOf(lifter.behind(code), lifter) ?? {};
  return (
    type === "ToolAnnotations" ||
    keys.some((key) => /^(read_?only|destructive|idempotent|open_?world)_?hint$/i.test(key))
  );
}

/** Literals that are of the SDK's type, or that have a name beside a JSON Schema or hints. */
export function toolLiterals(root: Code, lifter: Lifter): Declaration[] {
  return allOfType(root, ...lifter.adapter.collections).flatMap((whole): Declaration[] => {
    const { keys = [], type, entries = [] } = keysOf(whole, lifter) ?? {};
    const annotations = entries.find(({ key }) => key === "annotations")?.value;
    if (!keys.includes("name") || type === "tool" || lifter.used.has(whole.id)) return [];
    if (
      !keys.includes("inputSchema") &&
      !(type === "Tool" && (lifter.adapter.collections.length === 1 || annotations)) &&
      !(annotations && holdsHints(annotations, lifter))
    )
      return [];

    const all = lifter.lift(whole);
    const config = onlyToolMembers(all);
    // With members of the program's own, it is a recipe from which something else makes the tool.
    const isRecipe = config.children?.length !== all.children?.length;
    const schema = childOf(config, "inputSchema")?.syntax;
    const mistyped = isRecipe
      ? (config.children ?? []).filter(
          ({ key, syntax }) =>
            (typeof syntax.value === "string") !== ["name", "title", "description"].includes(String(key)),
        )
      : [];
    const members = [
      ...mistyped.map(({ key }) => String(key)),
      ...(schema && isJsonSchema(schema) ? [] : ["inputSchema"]),
    ].map((key) => member(key, unknownAt(whole)));
    return [{ whole, config, members, open: isRecipe }];
  });
}

/** A schema or a record means something only as a whole. */
function wholeOrUnknown(child: Child): Child {
  const isPartial = (syntax: Syntax): boolean =>
    resolved(syntax).open === true || (resolved(syntax).children?.some((inner) => isPartial(inner.syntax)) ?? false);
  const { key, syntax } = child;
  const isSchema = key === "inputSchema" || key === "outputSchema";
  return isSchema && (isPartial(syntax) || !isJsonSchema(syntax))
    ? { ...child, syntax: { start: syntax.start, end: syntax.end, value: null, unknown: true } }
    : child;
}

export function toolRoot({ whole, config, members, open = false }: Declaration): Syntax {
  const written = config && resolved(config);
  // A member that is read again, as a schema is, keeps its place among the others.
  const placed = members.map((child) => ({
    ...child,
    keySpan: written && childOf(written, child.key)?.keySpan,
    inherited: !written || !childOf(written, child.key) || childOf(written, child.key)?.inherited,
  }));
  const children = [...(written?.children ?? []), ...placed].map(wholeOrUnknown);
  return objectOf(spanOfCode(whole), children, {
    open: open || written?.open === true || written?.unknown === true,
    brackets: written?.brackets,
    constant: config?.constant,
  });
}
