import { BLANK } from "../assist/slot";
import { childOf, type Syntax } from "../document/syntax";
import { isObject } from "../json";
import { isLabelKey, NOT_DATA } from "../survey/labels";
import { allOfType, ancestorsOf, childrenOf, type Code, field, spanOfCode } from "./adapter";
import { holdsHints } from "./declarations";
import { type Lifter, member, objectOf, resolved } from "./lifter";

/** Finds the labels and hints that are not part of a tool's declaration, and lifts each with as much around it as can be seen. */

export interface Carrier {
  role: "hints" | "result" | "labels";
  syntax: Syntax;
}

const META = /^(_?meta|AdditionalFields)$/i;
const RESULT_MEMBERS = ["content", "structuredContent", "isError", "_meta", "annotations"];

/** The key, keyword or variable that an expression is given to. */
function receiverOf(code: Code, lifter: Lifter): string {
  for (const outer of ancestorsOf(code).slice(0, 6)) {
    const target =
      field(outer, "key") ??
      field(outer, "left") ??
      field(outer, "name") ??
      (outer.type === "keyed_element" ? childrenOf(outer)[0] : undefined);
    if (
      lifter.adapter.functions.includes(outer.type) ||
      outer.type.includes("argument_list") ||
      outer.type === "arguments"
    )
      return "";
    if (target && target.endIndex <= code.startIndex) return /(\w+)\W*$/.exec(target.text)?.[1] ?? "";
  }
  return "";
}

const under = (key: string, syntax: Syntax): Syntax => objectOf(syntax, [member(key, syntax)], { open: true });

function holdsLabel(syntax: Syntax | undefined, inMeta: boolean): boolean {
  const members = (syntax && resolved(syntax).children) ?? [];
  return members.some(
    ({ key, syntax: value }) =>
      (key === BLANK && inMeta) ||
      (isLabelKey(String(key), inMeta) && (inMeta || isObject(value.value) || value.unknown)),
  );
}

function carrierAt(code: Code, lifter: Lifter): Carrier | undefined {
  const reading = lifter.adapter.read(code);
  if (!reading || !("entries" in reading) || lifter.used.has(code.id)) return undefined;
  const keys = reading.entries.flatMap((entry) => lifter.keyOf(entry) ?? []);
  const isResult =
    keys.includes("content") &&
    (keys.includes("_meta") || keys.includes("annotations") || keys.some((key) => isLabelKey(key, false)));
  const mayBeLabelled = keys.some((key) => key === BLANK || isLabelKey(key, true));
  const hasHints = keys.some((key) => /hint$/i.test(key)) || reading.type === "ToolAnnotations";
  if (!isResult && !mayBeLabelled && !hasHints) return undefined;

  const receiver = receiverOf(code, lifter);
  if (NOT_DATA.has(receiver)) return undefined;
  if (hasHints && holdsHints(code, lifter) && (reading.type !== undefined || /annotations?$/i.test(receiver)))
    return { role: "hints", syntax: under("annotations", lifter.lift(code)) };
  const syntax = lifter.lift(code);
  if (
    isResult &&
    (holdsLabel(syntax, false) ||
      holdsLabel(childOf(syntax, "_meta")?.syntax, true) ||
      holdsLabel(childOf(syntax, "annotations")?.syntax, false))
  ) {
    // Libraries turn plain text into content blocks.
    const members = (syntax.children ?? []).filter(({ key, syntax: inner }) =>
      key === "content"
        ? Array.isArray(inner.value) && inner.value.every((block) => isObject(block) && "type" in block)
        : RESULT_MEMBERS.includes(String(key)) || isLabelKey(String(key), false),
    );
    return { role: "result", syntax: objectOf(syntax, members, { ...syntax, open: true }) };
  }
  const inMeta = META.test(receiver);
  return holdsLabel(syntax, inMeta)
    ? { role: "labels", syntax: under(inMeta ? "_meta" : "labels", syntax) }
    : undefined;
}

/** `meta[KEY] = {…}`. */
function assignedLabel(assignment: Code, lifter: Lifter): Carrier[] {
  const [left, right] = ["left", "right"].map((side) => {
    const code = field(assignment, side);
    return code?.type === "expression_list" ? childrenOf(code)[0] : code;
  });
  const keyCode = field(left, "index") ?? field(left, "subscript");
  const key = keyCode && lifter.lift(keyCode).value;
  if (!left || !keyCode || !right || typeof key !== "string" || !isLabelKey(key, /meta/i.test(left.text))) return [];
  const syntax = lifter.lift(right);
  const labels = objectOf(
    spanOfCode(assignment),
    [{ key, keySpan: spanOfCode(keyCode), syntax, inherited: true, fixedKey: !/^["']/.test(keyCode.text) }],
    { open: true },
  );
  return (isObject(syntax.value) || syntax.unknown) && !/extensions|experimental/i.test(left.text)
    ? [{ role: "labels", syntax: under(key === "ifc" ? "_meta" : "labels", labels) }]
    : [];
}

export function carriersIn(root: Code, lifter: Lifter): Carrier[] {
  const literals = allOfType(root, ...lifter.adapter.collections).flatMap((code) => {
    const before = lifter.used.size;
    const carrier = carrierAt(code, lifter);
    // What was lifted in vain may hold a carrier of its own.
    if (!carrier && lifter.used.size > before) for (const id of [...lifter.used].slice(before)) lifter.used.delete(id);
    return carrier ?? [];
  });
  return [
    ...literals,
    ...allOfType(root, ...lifter.adapter.assignments).flatMap((assignment) => assignedLabel(assignment, lifter)),
  ];
}
