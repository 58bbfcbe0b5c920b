import { uniqueBy } from "../collections";
import type { Span, Syntax } from "../document/syntax";
import { asList, child, type Json } from "../json";
import { isLabelKey } from "../survey/labels";
import { allOfType, ancestorsOf, childrenOf, type Code, field } from "./adapter";
import { type Lifter, resolved } from "./lifter";

/** A place that decides a label's confidentiality. */
export interface Site {
  value: Code;
  /** What makes it private. */
  strict: Json;
  /** Set if `value` is the name of a whole label, which says this. */
  says?: Json;
}

const STRICT_VALUES = new Map<string, Json>([
  ["sensitive", true],
  ["confidentiality", "private"],
]);

function labelSpans({ children = [] }: Syntax): Span[] {
  return children.flatMap(({ key, syntax }) =>
    isLabelKey(String(key), true) ? [syntax] : labelSpans(resolved(syntax)),
  );
}

/** For a parameter, what each call of its function in this file passes. */
function argumentsFor(name: Code, root: Code, lifter: Lifter): Code[] {
  const [declared, second] = name.type.includes("identifier") ? (lifter.variables.named(name)?.bindings ?? []) : [];
  const list =
    declared && !declared.value && !second
      ? ancestorsOf(declared.name)
          .slice(0, 2)
          .find(({ type }) => /parameters$|^parameter_list$/.test(type))
      : undefined;
  const callee = (field(list?.parent, "name") ?? field(list?.parent?.parent, "name"))?.text;
  const index = childrenOf(list).findIndex(({ endIndex }) => endIndex > (declared?.name.startIndex ?? 0));
  return allOfType(callee ? root : undefined, "call_expression", "call")
    .filter((call) => field(call, "function")?.text === callee)
    .flatMap((call) => {
      const given = childrenOf(field(call, "arguments"));
      const keyword = given.find(
        (argument) => argument.type === "keyword_argument" && field(argument, "name")?.text === name.text,
      );
      return field(keyword, "value") ?? given[index] ?? [];
    });
}

/** The expressions that a label may be: through conditions, variables, parameters and the file's functions. */
function candidatesFor(code: Code, root: Code, lifter: Lifter, depth = 0): Code[] {
  const parts = childrenOf(code);
  const named = field(code, "function") ?? code;
  const values =
    named.type === "identifier"
      ? (lifter.variables.named(named)?.bindings ?? []).flatMap(({ value }) => value ?? [])
      : [];
  const further = /^(ternary|conditional|await|parenthesized)/.test(code.type)
    ? parts
    : [...values, ...argumentsFor(code, root, lifter)];
  return [code, ...(depth < 4 ? further.flatMap((inner) => candidatesFor(inner, root, lifter, depth + 1)) : [])];
}

export function sitesIn(root: Code, lifter: Lifter, roots: readonly Syntax[]): Site[] {
  const labels = uniqueBy(
    roots
      .flatMap(labelSpans)
      .flatMap(({ start, end }) => root.descendantForIndex(start, end) ?? [])
      .flatMap((code) => candidatesFor(code, root, lifter)),
    ({ id }) => String(id),
  );
  if (labels.length === 0) return [];
  const byName = labels
    .filter(({ type }) => type === "identifier")
    .flatMap((value) => {
      const label = lifter.lift(value).value;
      return [...STRICT_VALUES].flatMap(([key, strict]) =>
        asList(child(label, key)).map((says) => ({ value, strict, says })),
      );
    });
  const inLiterals = uniqueBy(
    labels.flatMap((label) => allOfType(label, ...lifter.adapter.collections)),
    ({ id }) => String(id),
  ).flatMap((code) => {
    const reading = lifter.adapter.read(code);
    return reading && "entries" in reading
      ? reading.entries.map((entry) => ({ key: lifter.keyOf(entry), value: entry.value }))
      : [];
  });
  const assigned = allOfType(root, ...lifter.adapter.assignments).map((assignment) => {
    const right = field(assignment, "right");
    return {
      key: /[.["'](\w+)\W*$/.exec(field(assignment, "left")?.text ?? "")?.[1]?.toLowerCase(),
      value: right?.type === "expression_list" ? childrenOf(right)[0] : right,
    };
  });
  const members = [...inLiterals, ...assigned].flatMap(({ key = "", value }) => {
    const strict = STRICT_VALUES.get(key);
    if (!value || strict === undefined) return [];
    // A helper that is told the answer decides nothing. Its callers do.
    const passed = argumentsFor(value, root, lifter);
    return (passed.length > 0 ? passed : [value]).map((code) => ({ value: code, strict }));
  });
  return [...byName, ...members];
}
