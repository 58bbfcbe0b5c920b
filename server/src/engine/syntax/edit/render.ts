import { Document as YamlDocument, isCollection, isScalar, visit } from "yaml";
import { memoize } from "../../base/collections";
import { isObject, type Json } from "../../base/json";
import type { Document } from "../document/document";

const LONGEST_FLOW = 72;
const YAML_STYLE = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;

/** One level of indentation, as the document writes it. */
export const indentUnit = memoize(({ text, format }: Document): string => {
  const nested = format === "yaml" ? /^[^\s#-].*:[ \t]*[\r\n]+( +)[^\s#]/m : /[{[][ \t]*[\r\n]+([ \t]+)\S/;
  return nested.exec(text)?.[1] ?? "  ";
});

/** Whether the document puts a space after colons, as all but minified JSON does. */
const isSpaced = memoize(
  ({ text, format }: Document): boolean =>
    (format !== "json" && format !== "jsonl") || /":(.)/s.exec(text)?.[1] === " ",
);

export function gap(document: Document): string {
  return isSpaced(document) ? " " : "";
}

/** Whether the document writes `{ a: 1 }` and not `{a: 1}`. */
const padsBraces = memoize(({ text }: Document): boolean => /[:-] +\{ \S/.test(text));

function yaml(document: Document, value: Json, inlineBelow: number, indent = 2): string {
  const tree = new YamlDocument(value, { aliasDuplicateObjects: false });
  visit(tree, (_, node, ancestors) => {
    if (isScalar(node) && typeof node.value === "string" && /[{}[\],#*\n]/.test(node.value)) node.type = "QUOTE_DOUBLE";
    if (!isCollection(node)) return;
    const depth = ancestors.filter(isCollection).length;
    const listOfMaps = node.items.some(isCollection);
    node.flow =
      inlineBelow === 0 || (depth >= inlineBelow && !listOfMaps && JSON.stringify(node).length <= LONGEST_FLOW);
  });
  const text = tree.toString({ ...YAML_STYLE, indent, flowCollectionPadding: false }).trimEnd();
  // The yaml library's padding option would also write `[ a ]`, which hardly anyone does, so only braces are padded here.
  return padsBraces(document)
    ? text.replace(/"(?:[^"\\]|\\.)*"|\{\}|[{}]/g, (token) => ({ "{": "{ ", "}": " }" })[token] ?? token)
    : text;
}

function inlineJson(value: Json, space: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => inlineJson(item, space)).join(`,${space}`)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${JSON.stringify(key)}:${space}${inlineJson(member, space)}`,
  );
  return `{${members.join(`,${space}`)}}`;
}

/** A value on one line. */
export function renderInline(document: Document, value: Json): string {
  return document.format === "yaml" ? yaml(document, value, 0) : inlineJson(value, gap(document));
}

function reindent(document: Document, text: string, indent: string): string {
  return text.replaceAll("\n", document.lines.eol + indent);
}

/** A value inside brackets that span several lines, starting on a line with this indentation. */
export function renderExpanded(document: Document, value: Json, indent: string): string {
  if (document.format !== "json") return renderInline(document, value);
  return reindent(document, JSON.stringify(value, null, indentUnit(document)), indent);
}

/** An indented YAML collection whose first line starts at this column. */
export function renderBlock(document: Document, value: Json, column: number): string {
  return reindent(document, yaml(document, value, 1, Math.max(indentUnit(document).length, 2)), " ".repeat(column));
}

/** Writes a scalar with the same kind of quotes as the one that it replaces. */
export function renderLike(document: Document, value: Json, replaced: string): string {
  if (typeof value === "string" && replaced.startsWith('"')) return JSON.stringify(value);
  if (typeof value === "string" && replaced.startsWith("'") && !value.includes("\n"))
    return `'${value.replaceAll("'", "''")}'`;
  return renderInline(document, value);
}
