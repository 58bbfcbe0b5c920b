import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { isObject, type Json, setMember } from "../../base/json";
import { hasDuplicateKeys } from "./duplicates";
import {
  type Child,
  LimitExceeded,
  MAX_DEPTH,
  MAX_VALUES,
  type Parsed,
  type Span,
  type Syntax,
  type SyntaxProblem,
  tooDeep,
  tooMany,
} from "./syntax";

const PROBLEMS: Record<string, string> = {
  InvalidSymbol: "This is not JSON; keys and strings need double quotes",
  InvalidNumberFormat: "This is not a JSON number",
  PropertyNameExpected: "A key in double quotes is missing here",
  ValueExpected: "A value is missing here",
  ColonExpected: "A colon is missing here",
  CommaExpected: "A comma is missing before this",
  CloseBraceExpected: "A closing } is missing",
  CloseBracketExpected: "A closing ] is missing",
  EndOfFileExpected: "Text follows the end of the document",
  UnexpectedEndOfComment: "This comment is never closed",
  UnexpectedEndOfString: "This string is never closed",
  UnexpectedEndOfNumber: "This number is unfinished",
  InvalidUnicode: "A \\u escape needs four hex digits",
  InvalidEscapeCharacter: "This string has an unknown escape; write a backslash as \\\\",
  InvalidCharacter: "This string holds a raw control character, which must be escaped",
};

const MOST_ERRORS = 100_000;
const MOST_LOGGED_VALUES = 4 * MAX_VALUES;

/** Parses one value, which starts at offset `base` of its file, `depth` levels down. */
export function parseJsonAt(text: string, base: number, depth: number): Parsed {
  const errors: SyntaxProblem[] = [];
  const parsed: Parsed = { roots: [], problems: [], comments: [] };
  let values = 0;
  const open: Syntax[] = [];

  let pending: { key: string; keySpan: Span } | undefined;
  const span = (offset: number, length: number): Span => ({ start: base + offset, end: base + offset + length });

  function add(syntax: Syntax): void {
    if (++values > MAX_VALUES) throw tooMany(syntax.start);
    const parent = open.at(-1);
    if (!parent) parsed.roots.push(syntax);
    else if (Array.isArray(parent.value)) parent.children?.push({ key: parent.value.push(syntax.value) - 1, syntax });
    else if (pending && isObject(parent.value)) {
      setMember(parent.value, pending.key, syntax.value);
      parent.children?.push({ key: pending.key, keySpan: pending.keySpan, syntax });
    }
    pending = undefined;
  }

  function begin(value: Syntax["value"], offset: number): void {
    if (depth + open.length >= MAX_DEPTH) throw tooDeep(base + offset);
    const syntax = { start: base + offset, end: base + text.length, value, children: [] };
    add(syntax);
    open.push(syntax);
  }

  function end(offset: number, length: number): void {
    const syntax = open.pop();
    if (!syntax) return;
    syntax.end = base + offset + length;
    // A list that grew by `push` keeps room for 17 items. Copying it frees that, which matters in a file at the limit on values.
    syntax.children = syntax.children?.slice();
  }

  function fail(code: ParseErrorCode, offset: number, length: number): void {
    if (errors.length > MOST_ERRORS)
      throw new LimitExceeded(errors[0]?.start ?? 0, `${errors[0]?.message}, and ${MOST_ERRORS} more errors follow`);
    const at = length > 0 ? span(offset, length) : span(Math.max(text.trimEnd().length - 1, 0), 1);
    errors.push({ ...at, message: PROBLEMS[printParseErrorCode(code)] ?? "This is not valid JSON" });
  }

  try {
    visit(
      text,
      {
        onObjectBegin: (offset) => {
          begin({}, offset);
        },
        onArrayBegin: (offset) => {
          begin([], offset);
        },
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty: (key, offset, length) => {
          pending = { key, keySpan: span(offset, length) };
        },
        onLiteralValue: (value: Syntax["value"], offset, length) => {
          add({ start: base + offset, end: base + offset + length, value });
        },
        onComment: (offset, length) => parsed.comments.push(span(offset, length)),
        onError: fail,
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    errors.unshift(error.problem);
  }
  // Later errors are nearly always caused by the first, so only that one is reported.
  return { ...parsed, values, problems: errors.slice(0, 1) };
}

export function parseJson(text: string): Parsed {
  return parseJsonAt(text, 0, 0);
}

/**
 * One line of a log, which keeps its value and drops the positions within it. They take more memory than the value, and a long
 * log would not fit with them. The few lines that have a finding are parsed again.
 */
class LoggedLine implements Syntax {
  readonly start: number;
  readonly end: number;
  readonly value: Json;
  readonly hasUniqueKeys: boolean;
  #children?: Child[];

  constructor(
    syntax: Syntax,
    private readonly log: string,
  ) {
    this.start = syntax.start;
    this.end = syntax.end;
    this.value = syntax.value;
    this.hasUniqueKeys = !hasDuplicateKeys(syntax);
  }

  get children(): Child[] | undefined {
    return (this.#children ??= parseJsonAt(this.log.slice(this.start, this.end), this.start, 0).roots[0]?.children);
  }
}

export function parseJsonLines(text: string): Parsed {
  const whole: Parsed = { roots: [], problems: [], comments: [] };
  let total = 0;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    // In a saved event stream, only the data is JSON. Logs that were joined have a byte-order mark in the middle.
    const field = /^\uFEFF?(data:|(event|id|retry)?:.*)?/.exec(line)?.[0].length ?? 0;
    const { roots, problems, comments, values = 0 } = parseJsonAt(line.slice(field), index + field, 0);
    for (const root of roots) whole.roots.push(problems.length > 0 ? root : new LoggedLine(root, text));
    whole.problems.push(...problems);
    for (const comment of comments) whole.comments.push(comment);
    // A line costs about as much memory as eight values, besides the values that it holds, so the limit counts that too.
    if ((total += values + 8) > MOST_LOGGED_VALUES)
      return { roots: [], problems: [tooMany(index, MOST_LOGGED_VALUES).problem], comments: [] };
  }
  return whole;
}
