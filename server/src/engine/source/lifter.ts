import type { Child, Span, Syntax } from "../document/syntax";
import { isObject, type Json, type JsonObject, setMember } from "../json";
import { type Adapter, type Code, type Entry, type Expression, spanOfCode } from "./adapter";
import { Variables } from "./variables";

const MOST_DEPTH = 60;
/** For one declaration. Constants can double one another without end. */
const MOST_VALUES = 5000;

export function unknownAt(code: Code): Syntax {
  return { ...spanOfCode(code), value: null, unknown: true };
}

/** What an alias stands for. */
export function resolved(syntax: Syntax): Syntax {
  return syntax.aliasOf ?? syntax;
}

/** Unknown members are among the children, and absent from the value. */
export function objectOf(span: Span, children: Child[], more: Partial<Syntax> = {}): Syntax {
  const members = [...new Map(children.map((child) => [child.key, child])).values()];
  const value: JsonObject = {};
  for (const { key, syntax } of members) if (!syntax.unknown) setMember(value, String(key), syntax.value);
  return { ...more, start: span.start, end: span.end, value, children: members };
}

/** A member that is not written as one, such as a name that is an argument. It can be changed, and not removed. */
export function member(key: string, syntax: Syntax): Child {
  return { key, syntax, inherited: true };
}

/** A value that the code implies and does not spell out, so that no fix can change it. */
export function implied(code: Code, value: Json): Syntax {
  return { ...spanOfCode(code), value, implied: true };
}

/** Turns expressions into the document model. Whatever would have to be run is unknown. */
export class Lifter {
  /** The collections that have been lifted as a part of something. */
  readonly used = new Set<number>();
  private values = 0;
  private known?: Variables;

  constructor(
    private readonly root: Code,
    readonly adapter: Adapter,
  ) {}

  /** Most files that mention MCP declare nothing, and never need these. */
  get variables(): Variables {
    return (this.known ??= new Variables(this.root, this.adapter));
  }

  /** The expression behind any names and wrappers. */
  behind(code: Code, depth = 0): Code {
    const reading = depth < MOST_DEPTH ? this.adapter.read(code) : undefined;
    const next = reading && this.oneStepBehind(code, reading, depth);
    return next ? this.behind(next, depth + 1) : code;
  }

  keyOf({ key }: Entry): string | undefined {
    const value = typeof key === "string" ? key : this.lift(key, MOST_DEPTH - 5).value;
    return typeof value === "string" ? value : undefined;
  }

  lift(code: Code, depth = 0): Syntax {
    const span = spanOfCode(code);
    if (depth === 0) this.values = 0;
    if (depth > MOST_DEPTH || ++this.values > MOST_VALUES) return unknownAt(code);
    const actual = this.behind(code);
    if (actual.id !== code.id) {
      const aliasOf = this.lift(actual, depth + 1);
      const named = actual.startIndex < span.start || actual.endIndex > span.end;
      return aliasOf.unknown
        ? unknownAt(code)
        : { ...span, value: aliasOf.value, aliasOf, ...(named && { constant: true }) };
    }

    const reading = code.hasError && code.childCount === 0 ? undefined : this.adapter.read(code);
    if (!reading) return unknownAt(code);
    if ("scalar" in reading) return { ...span, value: reading.scalar };
    if ("entries" in reading) return this.object(code, reading, depth);
    const parts = ("items" in reading ? reading.items : "parts" in reading ? reading.parts : [undefined]).map(
      (part) => part && this.lift(part, depth + 1),
    );
    if (!parts.every((part): part is Syntax => part !== undefined && !part.unknown) || code.hasError)
      return unknownAt(code);
    const values = parts.map(({ value }) => value);
    if (!("items" in reading))
      return values.every((value) => typeof value === "string") ? { ...span, value: values.join("") } : unknownAt(code);
    if (this.isUnsettled(span)) return unknownAt(code);
    return {
      ...span,
      value: values,
      children: parts.map((syntax, key) => ({ key, syntax })),
      brackets: { ...spanOfCode(reading.brackets), style: "list" },
    };
  }

  private oneStepBehind(code: Code, reading: Expression, depth: number): Code | undefined {
    if ("name" in reading) return this.variables.constant(code);
    if ("inner" in reading) return reading.inner;
    if (!("owner" in reading)) return undefined;
    const owner = this.behind(reading.owner, depth + 1);
    const held = this.adapter.read(owner);
    return held && "entries" in held && held.rest.length === 0 && !this.isUnsettled(spanOfCode(owner))
      ? held.entries.findLast(({ key }) => key === reading.member)?.value
      : undefined;
  }

  private isUnsettled({ start, end }: Span): boolean {
    return this.variables.unsettled.some((span) => span.start <= start && end <= span.end);
  }

  private object(
    code: Code,
    { entries, rest, brackets, style }: Extract<Expression, { entries: unknown }>,
    depth: number,
  ): Syntax {
    this.used.add(code.id);
    const spread = rest.map((source) => resolved(this.lift(source, depth + 1)));
    const written = entries.map((entry) => ({ entry, key: this.keyOf(entry) }));
    const own = written.flatMap(({ entry, key }): (Child & { at: number })[] =>
      key === undefined
        ? []
        : [
            {
              key,
              keySpan: spanOfCode(entry.keyCode),
              syntax: this.lift(entry.value, depth + 1),
              at: entry.keyCode.startIndex,
              ...(typeof entry.key !== "string" && { fixedKey: true }),
            },
          ],
    );
    const brought = spread.flatMap(({ children = [] }, index) =>
      children.map((child) => ({ ...child, inherited: true, shared: true, at: rest[index]?.startIndex ?? 0 })),
    );
    const isModel =
      style === "keywords" ||
      style === "struct" ||
      (style === "dict" && own.some(({ key }) => String(key).endsWith("Hint")));
    // To the libraries that take them, None and nil mean absent.
    const children = [...own, ...brought]
      .sort((a, b) => a.at - b.at)
      .filter(({ syntax }) => syntax.unknown || syntax.value !== null || !isModel);
    const open =
      code.hasError ||
      own.length < written.length ||
      spread.some((source) => !isObject(source.value) || source.open) ||
      this.isUnsettled(spanOfCode(code));
    return objectOf(spanOfCode(code), children, { open, brackets: { ...spanOfCode(brackets), style } });
  }
}
