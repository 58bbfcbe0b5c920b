import { groupBy, unique } from "../collections";
import type { Span, Syntax } from "../document/syntax";
import { asList, child, type Json } from "../json";
import { isLabelKey } from "../survey/labels";
import { allOfType, ancestorsOf, childrenOf, type Code, field, spanOfCode } from "./adapter";
import { together, Tracer } from "./inputs";
import { type Lifter, resolved } from "./lifter";

/** A place where a label's confidentiality rests on too little. */
export interface Shortcut {
  kind: "container" | "fallback";
  span: Span;
  /** The value that would make it private, where one can be written there. */
  strict?: Json;
  /** The names of the tools that run it, as far as they can be told. */
  tools: string[];
}

interface Site {
  value: Code;
  strict: Json;
}

const STRICT_VALUES = new Map<string, Json>([
  ["sensitive", true],
  ["confidentiality", "private"],
]);
const MOST_CALLERS = 3;

function labelSpans({ children = [] }: Syntax): Span[] {
  return children.flatMap(({ key, syntax }) =>
    isLabelKey(String(key), true) ? [syntax, resolved(syntax)] : labelSpans(resolved(syntax)),
  );
}

/** Every value that is given to a label's `sensitive` or `confidentiality`, in a literal or afterwards. */
function sitesIn(root: Code, lifter: Lifter, roots: readonly Syntax[]): Site[] {
  const spans = roots
    .flatMap(labelSpans)
    .map((span) => {
      // A label that a function of this file returns is looked for there.
      const call = root.descendantForIndex(span.start, span.end);
      const callee = field(call?.type.startsWith("await") ? childrenOf(call)[0] : call, "function");
      const named = callee ?? (call?.type === "identifier" ? call : undefined);
      return named
        ? [
            span,
            ...(lifter.variables.named(named)?.bindings ?? []).flatMap(({ value }) =>
              value ? [spanOfCode(value)] : [],
            ),
          ]
        : [span];
    })
    .flat();
  if (spans.length === 0) return [];
  const inLiterals = allOfType(root, ...lifter.adapter.collections)
    .filter(({ startIndex, endIndex }) => spans.some(({ start, end }) => start <= startIndex && endIndex <= end))
    .flatMap((code) => {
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
  return [...inLiterals, ...assigned].flatMap(({ key = "", value }) =>
    value && STRICT_VALUES.has(key) ? [{ value, strict: STRICT_VALUES.get(key) ?? true }] : [],
  );
}

/** In a handler that serves every tool, the branch that names one. */
function branchOf(code: Code): { branch: Code; tool: string } | undefined {
  for (const branch of ancestorsOf(code).filter(({ type }) =>
    /^(switch_case|case_clause|expression_case|if_statement|elif_clause)$/.test(type),
  )) {
    const [test] = childrenOf(branch);
    const pattern = branch.type.includes("case") ? /^["']([\w.-]+)["']$/ : /name\s*===?\s*["']([\w.-]+)["']/i;
    const tool = pattern.exec(test?.text ?? "")?.[1];
    if (tool && !["public", "private", "internal"].includes(tool)) return { branch, tool };
  }
  return undefined;
}

function toolsRunning(code: Code, lifter: Lifter, declared: readonly Syntax[], depth = 0): string[] {
  const namesWithin = (test: (tool: Syntax) => boolean): string[] =>
    declared
      .filter(test)
      .flatMap(({ value }) => asList(child(value, "name")).filter((name) => typeof name === "string"));
  const inPlace = namesWithin(({ start, end }) => start <= code.startIndex && code.endIndex <= end);
  const named = branchOf(code)?.tool;
  if (inPlace.length > 0 || named) return named && inPlace.length === 0 ? [named] : inPlace;

  const ancestors = ancestorsOf(code);
  for (const outer of ancestors.filter(({ type }) => lifter.adapter.functions.includes(type))) {
    const beside = namesWithin(({ start, end }) => outer.startIndex <= start && end <= outer.endIndex);
    const name = field(outer, "name") ?? field(outer.parent, "name");
    const uses =
      name && depth < MOST_CALLERS
        ? allOfType(ancestors.at(-1), "identifier", "field_identifier").filter(
            ({ id, text }) => text === name.text && id !== name.id,
          )
        : [];
    const found =
      beside.length === 1 ? beside : unique(uses.flatMap((use) => toolsRunning(use, lifter, declared, depth + 1)));
    if (found.length > 0) return found;
  }
  return [];
}

/** The labels of one function are weighed together, since one branch may make up for another. */
function judge(sites: Site[], tracer: Tracer, lifter: Lifter): Omit<Shortcut, "tools">[] {
  const weighed = sites.map((site) => {
    const { value: constant, unknown } = lifter.lift(site.value);
    const [guard] = tracer.guardsOf(site.value).filter((condition) => !/name\b/i.test(condition.text));
    const byGuard = guard ? tracer.inputsOf(guard) : together();
    const isStrict = !unknown && constant === site.strict;
    // A condition that only makes something private looks at the resource. Any other may be a feature flag.
    const inputs = together(
      unknown ? tracer.inputsOf(site.value) : together(),
      isStrict || byGuard.visibility ? byGuard : together(),
    );
    return { ...site, inputs, isStrict, failsOpen: !unknown && !isStrict && tracer.followsFailure(site.value) };
  });
  const all = together(...weighed.map(({ inputs }) => inputs));
  const following = weighed.filter(({ inputs }) => inputs.visibility && !all.other);
  const lax = following.filter(({ isStrict }) => !isStrict);
  const blamed =
    lax.length > 0 || following.length === 0
      ? lax
      : weighed
          .filter(({ isStrict }) => !isStrict)
          .concat(following)
          .slice(0, 1);
  const opposite = ({ text }: Code): Json | undefined =>
    /^(true|false)$/i.test(text) ? /^f/i.test(text) : /^["']public["']$/.test(text) ? "private" : undefined;
  return [
    ...blamed.map(({ value, strict, isStrict }) => ({
      kind: "container" as const,
      span: spanOfCode(value),
      strict: isStrict || value.type.startsWith("shorthand") ? undefined : strict,
    })),
    ...[...all.fallbacks, ...weighed.filter(({ failsOpen }) => failsOpen).map(({ value }) => value)].map((code) => ({
      kind: "fallback" as const,
      span: spanOfCode(code),
      strict: opposite(code),
    })),
  ];
}

export function shortcutsIn(
  root: Code,
  lifter: Lifter,
  roots: readonly Syntax[],
  declared: readonly Syntax[],
): Shortcut[] {
  const tracer = new Tracer(lifter);
  const units = groupBy(
    sitesIn(root, lifter, roots),
    ({ value }) => branchOf(value)?.branch.id ?? tracer.within(value).at(-1)?.id,
  );
  return [...units.values()].flatMap((sites) => {
    const found = judge(sites, tracer, lifter);
    const tools = found.length > 0 ? toolsRunning(sites[0].value, lifter, declared) : [];
    return found.map((shortcut) => ({ ...shortcut, tools }));
  });
}
