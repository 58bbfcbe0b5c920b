import { type JSONPath, visit } from "jsonc-parser";
import { applyTextEdits, type TextEdit } from "../engine/syntax/document/text-edit";
import { redact } from "./redact";
import type { Secret } from "./secrets";

/**
 * The members whose values the protocol or a label's format fixes. Such a value is kept even if a setting happens to
 * equal it.
 */
const FIXED_WORDS = new Set([
  "jsonrpc",
  "method",
  "protocolVersion",
  "resultType",
  "type",
  "integrity",
  "confidentiality",
  "canonicalization",
]);
const SCHEMA_WORDS = new Set(["required", "enum", "const", "$ref", "$schema"]);

function isProtocolWord(path: JSONPath): boolean {
  const keys = path.filter((key) => typeof key === "string");
  const last = keys.at(-1) ?? "";
  const where = keys.join("/");
  const namesTool = where === "params/name" || where === "result/tools/name";
  return namesTool || FIXED_WORDS.has(last) || (where.startsWith("result/tools/") && SCHEMA_WORDS.has(last));
}

/**
 * Replaces secrets in one recorded message, which stays valid JSON. A credential is replaced wherever it stands. Any
 * other configured value is kept in keys and in the protocol's own words, so that the recording can still be read.
 */
export function redactMessage(message: string, secrets: readonly Secret[]): string {
  const credentials = secrets.filter(({ isCredential }) => isCredential);
  const edits: TextEdit[] = [];
  const replace = (text: string, start: number, length: number, hidden: readonly Secret[]): void => {
    // Secrets that are longer than the text are skipped for speed, since no encoding makes a value shorter.
    const fitting = hidden.filter(({ value }) => value.length <= text.length);
    const redacted = fitting.length > 0 ? redact(text, fitting) : text;
    if (redacted !== text) edits.push({ start, end: start + length, text: JSON.stringify(redacted) });
  };
  visit(message, {
    onObjectProperty: (key, start, length) => replace(key, start, length, credentials),
    onLiteralValue(value: unknown, start, length, _line, _column, path) {
      if (typeof value === "number") replace(message.slice(start, start + length), start, length, credentials);
      else if (typeof value === "string") replace(value, start, length, isProtocolWord(path()) ? credentials : secrets);
    },
  });
  return applyTextEdits(message, edits) ?? "";
}
