import { stringify } from "yaml";
import type { Document } from "../document/document";
import { indentUnit } from "../edit/render";
import { isObject, type Json } from "../json";
import type { Slot } from "./slot";

/** Writes snippets in the document's format. In a body, strings are snippet syntax, and one that starts with ^ is not quoted. */

export function escapeSnippet(text: string): string {
  return text.replace(/[$\\}]/g, "\\$&");
}

/** A snippet's text with each placeholder at its first choice. */
export function plainText(snippet: string): string {
  return snippet.replace(
    /\\([$\\}])|\$\d|\$\{\d[:|]([^,|}]*)[^}]*\}/g,
    (_, escaped?: string, first?: string) => escaped ?? first ?? "",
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

function scalar(value: Json, isYaml: boolean): string {
  if (typeof value !== "string") return JSON.stringify(value);
  if (value.startsWith("^")) return value.slice(1);
  // Free text may need its quotes once it is typed; a choice of words, or a tool ref, never does.
  return isYaml && !/^(\$\d$|sha256:)/.test(value) ? value : `"${value}"`;
}

function bracketed(body: Json, document: Document, indent: string | undefined): string {
  const isYaml = document.format === "yaml";
  if (Array.isArray(body)) return `[${body.map((item) => bracketed(item, document, undefined)).join(", ")}]`;
  if (!isObject(body)) return scalar(body, isYaml);
  const inner = indent === undefined ? undefined : indent + indentUnit(document);
  const members = Object.entries(body).map(
    ([key, value]) => `${scalar(key, isYaml)}: ${bracketed(value, document, inner)}`,
  );
  return inner === undefined
    ? `{ ${members.join(", ")} }`
    : `{\n${members.map((member) => inner + member).join(",\n")}\n${indent}}`;
}

function indented(body: Json, document: Document, indent: string): string {
  if (!isObject(body)) return ` ${bracketed(body, document, undefined)}`;
  return Object.entries(body)
    .map(
      ([key, value]) => `\n${indent}${scalar(key, true)}:${indented(value, document, indent + indentUnit(document))}`,
    )
    .join("");
}

/** Editors indent a snippet's later lines like its first, which leaves the width of any `- ` to add. */
function hangingIndent({ node: { document }, span, lead }: Slot): string {
  const line = document.text.slice(document.lines.lineStartAt(span.start), span.start) + lead;
  return " ".repeat(/^\s*((?:- +)*)/.exec(line)?.[1]?.length ?? 0);
}

/** A body as it follows a key's colon. */
export function writeAfterKey(body: Json, slot: Slot): string {
  const { document } = slot.node;
  if (document.format === "yaml" && !slot.inFlow)
    return indented(body, document, hangingIndent(slot) + indentUnit(document));
  return ` ${bracketed(body, document, document.format === "json" && document.lines.leadsLine(slot.span.start) ? "" : undefined)}`;
}

/** A body as the value in a slot. */
export function writeValue(body: Json, slot: Slot): string {
  const { document, key } = slot.node;
  if (document.format !== "yaml" || slot.inFlow)
    return bracketed(body, document, document.format === "json" ? "" : undefined);
  return typeof key === "number"
    ? indented(body, document, hangingIndent(slot)).trimStart()
    : writeAfterKey(body, slot).replace(/^ /, "");
}
