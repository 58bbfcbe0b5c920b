import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { isObject, setMember } from "../json";
import { LimitExceeded, MAX_DEPTH, type Parsed, type Span, type Syntax, tooDeep } from "./syntax";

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

/** Adds the value in `text`, which starts at offset `base` of its file, to `parsed`. */
function parseValue(text: string, base: number, parsed: Parsed): void {
  const open: Syntax[] = [];
  const problemsBefore = parsed.problems.length;
  let pending: { key: string; keySpan: Span } | undefined;
  const span = (offset: number, length: number): Span => ({ start: base + offset, end: base + offset + length });

  function add(syntax: Syntax): void {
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
    if (open.length >= MAX_DEPTH) throw tooDeep(base + offset);
    const syntax = { start: base + offset, end: base + text.length, value, children: [] };
    add(syntax);
    open.push(syntax);
  }

  function end(offset: number, length: number): void {
    const syntax = open.pop();
    if (syntax) syntax.end = base + offset + length;
  }

  function fail(code: ParseErrorCode, offset: number, length: number): void {
    // Later errors are nearly always echoes of the first.
    if (parsed.problems.length > problemsBefore) return;
    const at = length > 0 ? span(offset, length) : span(Math.max(text.trimEnd().length - 1, 0), 1);
    parsed.problems.push({ ...at, message: PROBLEMS[printParseErrorCode(code)] ?? "This is not valid JSON" });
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
    parsed.problems.push(error.problem);
  }
}

export function parseJson(text: string): Parsed {
  const parsed: Parsed = { roots: [], problems: [], comments: [] };
  parseValue(text, 0, parsed);
  return parsed;
}

export function parseJsonLines(text: string): Parsed {
  const parsed: Parsed = { roots: [], problems: [], comments: [] };
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    // In a saved event stream, only the data is JSON.
    const field = /^(data:|(event|id|retry)?:.*)/.exec(line)?.[0].length ?? 0;
    parseValue(line.slice(field), index + field, parsed);
  }
  return parsed;
}
