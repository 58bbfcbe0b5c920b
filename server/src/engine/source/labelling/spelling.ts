import { memoize } from "../../base/collections";
import { isObject, type Json, type JsonObject } from "../../base/json";
import { wordsOf } from "../../base/spelling";
import { capitalize } from "../../base/wording";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import type { Document } from "../../syntax/document/document";
import { pointerHelper, writeCode, writeKey } from "../../syntax/edit/code-writing";
import type { Piece } from "./layout";

/** How each language and its SDK write hints and action metadata. */

export type Hints = [hint: string, value: boolean][];

export interface Spelling {
  /** `opening` is the code that ends in the bracket of the list that the hint goes into. */
  hint(hint: string, value: boolean, opening: string): Piece;
  /** The members that give a tool its first hints. */
  annotations(hints: Hints): Piece[];
  /** The member that gives a tool its first `_meta`. */
  metadata?(value: JsonObject): Piece;
}

const snakeCase = (hint: string): string => wordsOf(hint).join("_");

/** Returns a value with the code that leads up to it, such as its key. */
export function valuePiece(document: Document, lead: string, value: Json): Piece {
  if (!isObject(value)) return lead + writeCode(document, value);
  const open = lead + writeCode(document, {}).slice(0, -1);
  return { open, items: memberPieces(document, value), close: "}" };
}

export function memberPieces(document: Document, members: JsonObject): Piece[] {
  const style = document.format === "python" || document.format === "go" ? "dict" : "object";
  return Object.entries(members).map(([key, value]) =>
    valuePiece(document, `${writeKey(document, style, key)}: `, value),
  );
}

/** How a file already spells things. It is read once, since a file may have thousands of tools. */
const goHabitsOf = memoize(({ text }: Document) => ({
  isMcpGo: text.includes("mark3labs/mcp-go"),
  pointerFields: new Set(text.match(/[A-Z]\w+Hint(?=: +[\w.]+\()/g)),
}));

const pythonHabitsOf = memoize(({ text }: Document) => ({
  importsModel: /^\s*(?:from .* import .*|\s+)\bToolAnnotations\b(?![(.])/m.test(text),
  isSnakeCase: /\b(read_only|destructive|idempotent|open_world)_hint=/.test(text),
}));

function goSpelling(document: Document, opening: string): Spelling {
  const { isMcpGo, pointerFields } = goHabitsOf(document);
  const sdk = /(\w+)\.Tool\{$/.exec(opening)?.[1] ?? "mcp";
  const helper = pointerHelper(document) ?? (isMcpGo ? `${sdk}.ToBoolPtr` : undefined);
  const hint = (name: string, value: boolean): string => {
    const isPointer = isMcpGo || !/readOnly|idempotent/.test(name) || pointerFields.has(capitalize(name));
    const pointer = helper ? `${helper}(${value})` : value ? "&[]bool{true}[0]" : "new(bool)";
    return `${capitalize(name)}: ${isPointer ? pointer : value}`;
  };
  const type = isMcpGo ? `${sdk}.ToolAnnotation` : `&${sdk}.ToolAnnotations`;
  const metadata = (value: JsonObject): Piece => ({
    open: `Meta: ${sdk}.Meta{`,
    items: memberPieces(document, { [ACTION_METADATA]: value }),
    close: "}",
  });
  return {
    hint,
    annotations: (hints) => [{ open: `Annotations: ${type}{`, items: hints.map((pair) => hint(...pair)), close: "}" }],
    metadata: isMcpGo ? undefined : metadata,
  };
}

function pythonSpelling(document: Document, opening: string): Spelling {
  const { importsModel, isSnakeCase } = pythonHabitsOf(document);
  const isDictionary = opening.endsWith("{");
  const model = importsModel ? "ToolAnnotations" : /\btypes\.Tool\($/.test(opening) && "types.ToolAnnotations";
  const hint = (name: string, value: boolean, list: string): string =>
    list.endsWith("{")
      ? `${writeCode(document, name)}: ${writeCode(document, value)}`
      : `${isSnakeCase ? snakeCase(name) : name}=${writeCode(document, value)}`;
  const lead = (key: string): string => (isDictionary ? `${writeCode(document, key)}: ` : `${key}=`);
  return {
    hint,
    annotations: (hints) => [
      model && !isDictionary
        ? { open: `annotations=${model}(`, items: hints.map((pair) => hint(...pair, "(")), close: ")" }
        : valuePiece(document, lead("annotations"), Object.fromEntries(hints)),
    ],
    metadata: (value) =>
      valuePiece(document, lead(isDictionary || /Tool\($/.test(opening) ? "_meta" : "meta"), {
        [ACTION_METADATA]: value,
      }),
  };
}

/** `opening` is the code that ends in the bracket of the tool's own list. */
export function spellingFor(document: Document, opening: string): Spelling {
  const { format } = document;
  if (format === "go") return goSpelling(document, opening);
  if (format === "python") return pythonSpelling(document, opening);
  if (format === "c-sharp") {
    const hint = (name: string, value: boolean): string => `${capitalize(name.replace("Hint", ""))} = ${value}`;
    return { hint, annotations: (hints) => hints.map((pair) => hint(...pair)) };
  }
  if (format === "rust") {
    const hint = (name: string, value: boolean): string => `${snakeCase(name)} = ${value}`;
    const annotations = (hints: Hints): Piece[] => {
      const items = hints.map((pair) => hint(...pair));
      return opening.includes("mcp_tool") ? items : [{ open: "annotations(", items, close: ")" }];
    };
    return { hint, annotations };
  }
  return {
    hint: (name, value) => `${name}: ${value}`,
    annotations: (hints) => memberPieces(document, { annotations: Object.fromEntries(hints) }),
    metadata: (value) => valuePiece(document, "_meta: ", { [ACTION_METADATA]: value }),
  };
}
