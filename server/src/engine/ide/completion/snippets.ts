import { stringify } from "yaml";
import { isObject, type Json, type JsonObject } from "../../base/json";
import { anyPattern } from "../../base/patterns";
import type { Document } from "../../syntax/document/document";
import { indentUnit } from "../../syntax/edit/render";
import type { Slot } from "../places/slot";

/** Writes snippets in the document's format. In a body, strings are snippet syntax, and one that starts with ^ is not quoted. */

export function escapeSnippet(text: string): string {
  return text.replace(/[$\\}]/g, "\\$&");
}

/** A tab stop that offers these texts. */
export function writeChoice(stop: number, texts: readonly string[]): string {
  return `\${${stop}|${texts.map((text) => text.replace(/[,|\\]/g, "\\$&")).join(",")}|}`;
}

const ESCAPED = /\\([$\\}])/;
const TAB_STOP = /\$\d+/;
const PLACEHOLDER = /\$\{\d+:((?:\\.|[^\\}])*)\}/;
/** Only the first choice is captured. */
const CHOICES = /\$\{\d+\|((?:\\.|[^\\,|])*)(?:\\.|[^\\|])*\|\}/;
const SNIPPET_SYNTAX = anyPattern([ESCAPED, TAB_STOP, PLACEHOLDER, CHOICES], "g");

/** A snippet's text with each placeholder at its first choice. */
export function plainText(snippet: string): string {
  return snippet.replace(
    SNIPPET_SYNTAX,
    (_, escaped?: string, placeholder?: string, choice?: string) =>
      escaped ?? (placeholder ?? choice ?? "").replace(/\\(.)/g, "$1"),
  );
}

/** A literal, quoted as the user began to, or as the format needs. */
export function writeLiteral(value: Json, { quote, inFlow, node }: Slot): string {
  if (node.document.format !== "yaml" || typeof value !== "string" || quote === '"') return JSON.stringify(value);
  if (quote === "'") return `'${value.replaceAll("'", "''")}'`;
  const plain =
    stringify(value, { lineWidth: 0 }).trimEnd() === value &&
    !/[*{}#]/.test(value) &&
    !(inFlow && /[,[\]]/.test(value));
  return plain ? value : JSON.stringify(value);
}

/** A string that the cursor stays inside, at this offset. */
export function writeUnfinished(text: string, cursor: number, slot: Slot): string {
  const written = writeLiteral(text, slot);
  const at = writeLiteral(text.slice(0, cursor), slot).replace(/["']$/, "").length;
  return `${escapeSnippet(written.slice(0, at))}$0${escapeSnippet(written.slice(at))}`;
}

function scalar(value: Json, { format }: Document): string {
  if (typeof value !== "string") return JSON.stringify(value);
  if (value.startsWith("^")) return value.slice(1);
  // Free text may need its quotes once it is typed; a choice of words, or a tool ref, never does.
  return format === "yaml" && !/^(\$\d$|sha256:)/.test(value) ? value : `"${value}"`;
}

function isListOfObjects(body: Json): body is Json[] {
  return Array.isArray(body) && body.some(isObject);
}

/** With no `indent`, it is written on one line. */
function bracketed(body: Json, document: Document, indent: string | undefined): string {
  if (typeof body !== "object" || body === null) return scalar(body, document);
  const isExpanded = indent !== undefined && (isObject(body) || isListOfObjects(body));
  const inner = isExpanded ? indent + indentUnit(document) : undefined;
  const parts = Array.isArray(body)
    ? body.map((item) => bracketed(item, document, inner))
    : Object.entries(body).map(([key, value]) => `${scalar(key, document)}: ${bracketed(value, document, inner)}`);
  const [open, padding, close] = Array.isArray(body) ? ["[", "", "]"] : ["{", " ", "}"];
  return isExpanded
    ? `${open}\n${parts.map((part) => `${inner}${part}`).join(",\n")}\n${indent}${close}`
    : open + padding + parts.join(", ") + padding + close;
}

function indented(body: Json, document: Document, indent: string): string {
  if (isListOfObjects(body))
    return body.map((item) => `\n${indent}- ${indented(item, document, `${indent}  `).trimStart()}`).join("");
  if (!isObject(body)) return ` ${bracketed(body, document, undefined)}`;
  return Object.entries(body)
    .map(
      ([key, value]) =>
        `\n${indent}${scalar(key, document)}:${indented(value, document, indent + indentUnit(document))}`,
    )
    .join("");
}

/** Editors indent a snippet's later lines like its first, which leaves the width of any `- ` to add. */
function hangingIndent({ node: { document }, span, lead }: Slot): string {
  const line = document.text.slice(document.lines.lineStartAt(span.start), span.start) + lead;
  return " ".repeat(/^\s*((?:- +)*)/.exec(line)?.[1]?.length ?? 0);
}

function spansLines({ node: { document }, span }: Slot): boolean {
  return document.format === "json" && document.lines.leadsLine(span.start);
}

export function isIndented({ node, inFlow }: Slot): boolean {
  return node.document.format === "yaml" && !inFlow;
}

/** A body as it follows a key's colon. */
export function writeAfterKey(body: Json, slot: Slot): string {
  const { document } = slot.node;
  if (isIndented(slot)) return indented(body, document, hangingIndent(slot) + indentUnit(document));
  return ` ${bracketed(body, document, spansLines(slot) ? "" : undefined)}`;
}

/** An object's members, where a key could be typed. */
export function writeMembers(body: JsonObject, slot: Slot): string {
  if (isIndented(slot)) return indented(body, slot.node.document, hangingIndent(slot)).trimStart();
  return Object.entries(body)
    .map(([key, value]) => `${scalar(key, slot.node.document)}:${writeAfterKey(value, slot)}`)
    .join(spansLines(slot) ? ",\n" : ", ");
}

/** A body as the value in a slot. */
export function writeValue(body: Json, slot: Slot): string {
  const { document, key } = slot.node;
  if (!isIndented(slot)) return bracketed(body, document, document.format === "json" ? "" : undefined);
  return typeof key === "number"
    ? indented(body, document, hangingIndent(slot)).trimStart()
    : writeAfterKey(body, slot).replace(/^ /, "");
}
