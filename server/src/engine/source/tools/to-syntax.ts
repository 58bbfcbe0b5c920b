import { type Json, type JsonObject, setMember } from "../../base/json";
import type { Child, CollectionStyle, Span, Syntax } from "../../syntax/document/syntax";
import type { SourceModule } from "../program/modules";
import {
  ABSENT,
  either,
  type ObjectValue,
  type Place,
  typeNameOf,
  UNKNOWN,
  type Value,
  whereWritten,
} from "../program/values";
import type { Declaration } from "./declarations";
import { isWithin } from "./sighting";

/** Turns a declaration into the document model, so that every rule can check it and fix what is written in its file. */

const MAX_DEPTH = 40;
/** Without this limit, constants that repeat one another could grow exponentially. */
const MAX_VALUES = 20_000;

const spanOf = ({ start, end }: Span): Span => ({ start, end });

/** Builds an object. Members whose values are unknown are kept as children, and left out of the value. */
export function objectOf(span: Span, children: Child[], more: Partial<Syntax> = {}): Syntax {
  const members = [...new Map(children.map((child) => [child.key, child])).values()];
  const value: JsonObject = {};
  for (const { key, syntax } of members) if (!syntax.unknown) setMember(value, String(key), syntax.value);
  return { ...more, start: span.start, end: span.end, value, children: members };
}

function styleOf({ written, type }: ObjectValue, { lowering }: SourceModule): CollectionStyle | undefined {
  const { literals } = lowering.conventions;
  if (!written || !literals) return undefined;
  if (written === "keywords") return "keywords";
  return type && !(type.kind === "unknown" && type.path.endsWith("Meta")) ? literals.typed : literals.plain;
}

/** Of several objects that a value may be, the members on which all agree are known. */
function commonPart(value: Value): Value {
  const options = value.kind === "choice" ? value.options : [];
  if (options.length === 0 || !options.every((option) => option.kind === "object")) return value;
  const keys = new Set(options.flatMap(({ members }) => [...members.keys()]));
  const members = [...keys].map((key): [string, Value] => [
    key,
    either(options.map((option) => option.members.get(key) ?? (option.rest ? UNKNOWN : ABSENT))),
  ]);
  return { kind: "object", members: new Map(members), born: 0, rest: options.find(({ rest }) => rest)?.rest };
}

export class SyntaxBuilder {
  /** The literals of this file that were read as a part of the tool. */
  readonly literals: Span[] = [];
  private values = 0;

  /** `module` is the file that holds the declaration. */
  constructor(
    private readonly declaration: Pick<Declaration, "definition" | "anchor" | "whole">,
    private readonly module: SourceModule | undefined,
  ) {}

  root(): Syntax {
    const { definition, whole } = this.declaration;
    return { ...this.object(definition, whole, 0), ...spanOf(whole), implied: false };
  }

  private here(place: Place | undefined): Place | undefined {
    return place?.path === this.declaration.anchor.path ? place : undefined;
  }

  /** `written` is the expression that gave the value, which may only name it. */
  private build(given: Value, written: Place | undefined, depth: number): Syntax {
    const { anchor, whole } = this.declaration;
    const value = commonPart(given);
    const own = value.kind === "scalar" && value.isComputed ? undefined : this.here(whereWritten(value));
    // A finding belongs on the argument in the tool's declaration, and not on the wrapper's parameter that passes it on.
    const use = (isWithin(own, whole) && !isWithin(written, whole) ? own : this.here(written)) ?? own;
    const span = own ?? use ?? (value.kind === "scalar" && isWithin(value.at, whole) ? value.at : undefined) ?? anchor;
    const isKnown = depth < MAX_DEPTH && ++this.values < MAX_VALUES;
    const actual = isKnown ? this.content(value, span, depth) : undefined;
    if (!actual) return { ...spanOf(use ?? anchor), value: null, unknown: true };
    if (!own || !use) return value.kind === "scalar" ? { ...actual, implied: true } : actual;
    const isElsewhere = !isWithin(own, use) || !isWithin(own, whole);
    if (use.start === own.start && use.end === own.end && !(isElsewhere && value.kind === "object")) return actual;
    return { ...spanOf(use), value: actual.value, aliasOf: actual, ...(isElsewhere && { constant: true }) };
  }

  private content(value: Value, span: Place, depth: number): Syntax | undefined {
    if (value.kind === "scalar")
      return value.value === undefined || Number.isNaN(value.value)
        ? undefined
        : { ...spanOf(span), value: value.value };
    // How a struct or an instance is serialized is up to its type, so only annotations and the SDK's own map are read.
    const isOpaque =
      value.kind === "object" &&
      value.type !== undefined &&
      value !== this.declaration.definition.members.get("annotations") &&
      typeNameOf(value) !== "Meta";
    if (value.kind === "object") return isOpaque ? undefined : this.object(value, span, depth);
    if (value.kind !== "list" || !value.exact) return undefined;
    const items = value.items.map((item) => this.build(item, undefined, depth + 1));
    if (items.some(({ unknown }) => unknown)) return undefined;
    const isWrittenOut = this.here(value.at) && value.items.every((item) => isWithin(whereWritten(item), value.at));
    return {
      ...spanOf(span),
      value: items.map((item): Json => item.value),
      children: items.map((syntax, key) => ({ key, syntax })),
      ...(isWrittenOut ? { brackets: { ...spanOf(span), style: "list" } } : { implied: true }),
    };
  }

  private object(object: ObjectValue, span: Place, depth: number): Syntax {
    const brackets = this.here(object.at);
    const children = [...object.members]
      .filter(([, held]) => held.kind !== "scalar" || held.value !== undefined)
      .map(([key, held]): Child => {
        const origin = object.origins?.get(key);
        const keySpan = this.here(origin?.key);
        const syntax = this.build(held, origin?.value, depth + 1);
        const isInside =
          isWithin(keySpan, brackets) &&
          keySpan !== undefined &&
          syntax.start >= keySpan.start &&
          syntax.end <= (brackets?.end ?? 0);
        const isShared =
          keySpan !== undefined && !isInside && !isWithin({ ...keySpan, ...spanOf(syntax) }, this.declaration.whole);
        return {
          key,
          syntax,
          keySpan: keySpan && spanOf(keySpan),
          inherited: !isInside,
          shared: isShared || undefined,
          fixedKey: origin?.isComputed,
        };
      });
    const style = brackets && this.module && styleOf(object, this.module);
    if (brackets) this.literals.push(spanOf(brackets));
    const isGenerated = !object.at && !object.origins;
    return objectOf(span, children, {
      // In a damaged file, any object may have members that could not be parsed.
      open: object.rest !== undefined || this.module?.isDamaged === true,
      ...(isGenerated && { implied: true }),
      ...(style && { brackets: { ...spanOf(brackets), style } }),
    });
  }
}
