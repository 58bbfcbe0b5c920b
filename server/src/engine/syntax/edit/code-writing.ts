import { memoize } from "../../base/collections";
import type { Json, Path } from "../../base/json";
import { capitalize } from "../../base/wording";
import type { Document } from "../document/document";
import { trail } from "../document/locate";
import { type Child, type CollectionStyle, resolved, type Syntax } from "../document/syntax";
import type { Fix, Operation } from "./operations";

/** Writes values and keys in a language's own syntax, and decides which fixes can be written at all. */

/** How a language writes values. In `list` and `object`, "…" stands for the contents. */
type Spelling = Record<"null" | "true" | "false" | "list" | "object", string> & { bareKeys?: boolean };

const SCRIPT: Spelling = { null: "null", true: "true", false: "false", list: "[…]", object: "{ … }", bareKeys: true };
const SPELLINGS: Record<string, Spelling> = {
  python: { null: "None", true: "True", false: "False", list: "[…]", object: "{…}" },
  go: { null: "nil", true: "true", false: "false", list: "[]any{…}", object: "map[string]any{…}" },
  rust: { null: "null", true: "true", false: "false", list: "[…]", object: "{ … }" },
};

const isPlain = (key: string): boolean => /^[A-Za-z_$][\w$]*$/.test(key);
const POINTER_FIELDS = ["destructiveHint", "openWorldHint"];

/** These search the whole file and are asked for every value that is written, so each is remembered. */
const prefersSingleQuotes = memoize(
  ({ text, format }: Document) =>
    !["go", "rust", "c-sharp"].includes(format) && text.split("'").length > text.split('"').length,
);
const importsFastMcp = memoize(({ text }: Document) => /\bfastmcp import/.test(text.replaceAll("server.fastmcp", "")));
const hasOnlyPointerHints = memoize(({ text }: Document) => text.includes("ToolAnnotation{"));

function quoted(document: Document, value: string, like = ""): string {
  const prefersSingle = like ? like.startsWith("'") : prefersSingleQuotes(document);
  const json = JSON.stringify(value);
  return prefersSingle
    ? `'${json.slice(1, -1).replace(/\\.|'/g, (piece) => (piece === '\\"' ? '"' : piece === "'" ? "\\'" : piece))}'`
    : json;
}

export function writeKey(document: Document, style: CollectionStyle, key: string, like = ""): string {
  if (style === "struct") return key === "_meta" ? "Meta" : capitalize(key);
  if (style === "keywords") return key === "_meta" ? "meta" : key;
  return style === "object" && isPlain(key) && !/^["']/.test(like)
    ? key
    : quoted(document, key, /^["']/.test(like) ? like : "");
}

export function writeCode(document: Document, value: Json, like = ""): string {
  const spelling = SPELLINGS[document.format] ?? SCRIPT;
  if (typeof value === "string") return quoted(document, value, /^["']/.test(like) ? like : "");
  if (typeof value === "number") return JSON.stringify(value);
  if (value === null || typeof value === "boolean") return spelling[`${value}`];
  const style = spelling.bareKeys ? "object" : "dict";
  const parts = Array.isArray(value)
    ? value.map((item) => writeCode(document, item))
    : Object.entries(value).map(([key, inner]) => `${writeKey(document, style, key)}: ${writeCode(document, inner)}`);
  return spelling[Array.isArray(value) ? "list" : "object"].replace(parts.length > 0 ? "…" : / ?… ?/, () =>
    parts.join(", "),
  );
}

/** Go needs a pointer for some hints. This finds the function that the file already uses to make one. */
export const pointerHelper = memoize(
  ({ text }: Document): string | undefined => /Hint: +([\w.]+)\((?:true|false)\)/.exec(text)?.[1],
);

export function writeMember(document: Document, style: CollectionStyle, key: string | undefined, value: Json): string {
  const written = writeCode(document, value);
  if (key === undefined) return written;
  const pointed =
    style === "struct" && POINTER_FIELDS.includes(key) ? `${pointerHelper(document)}(${written})` : written;
  return writeKey(document, style, key) + (style === "keywords" ? "=" : ": ") + pointed;
}

/** Whether replacing or removing it would lose nothing but literals. */
function isLiteral(syntax: Syntax): boolean {
  const { unknown, open, implied: derived, children = [] } = resolved(syntax);
  return !unknown && !open && !derived && children.every((inner) => isLiteral(inner.syntax));
}

function canAdd(document: Document, { brackets, children = [] }: Syntax, [key, ...below]: Path, value: Json): boolean {
  // Refuse if the brackets hold only a spread, since the spread and the new member could override each other.
  if (
    !brackets ||
    (children.every(({ inherited }) => inherited) &&
      document.text.slice(brackets.start + 1, brackets.end - 1).trim() !== "")
  )
    return false;
  if (brackets.style === "keywords") return isPlain(String(key)) && (key !== "annotations" || importsFastMcp(document));
  if (brackets.style !== "struct") return true;
  const isPointer = POINTER_FIELDS.includes(String(key)) || hasOnlyPointerHints(document);
  return (
    below.length === 0 &&
    typeof value === "boolean" &&
    String(key).endsWith("Hint") &&
    (!isPointer || (POINTER_FIELDS.includes(String(key)) && pointerHelper(document) !== undefined))
  );
}

function isWritable(document: Document, found: Child[], operation: Operation): boolean {
  const { path } = operation;
  const last = found.at(-1);
  const parent = found[path.length - 1];
  const style = parent && resolved(parent.syntax).brackets?.style;
  if (!last || last.syntax.unknown || operation.type === "hoist") return false;
  if (found.length <= path.length)
    return (
      (operation.type === "set" || operation.type === "insert") &&
      canAdd(document, resolved(last.syntax), path.slice(found.length - 1), operation.value)
    );
  if (operation.type === "rename")
    return (
      last.keySpan !== undefined &&
      !last.fixedKey &&
      style !== "struct" &&
      last.keySpan.end < last.syntax.end &&
      (style !== "keywords" || isPlain(operation.key))
    );
  if (operation.type === "insert") return style === "list";
  if (!isLiteral(last.syntax) || last.keySpan?.end === last.syntax.end) return false;
  if (operation.type === "remove") return !last.inherited && parent !== undefined && !resolved(parent.syntax).open;
  if (document.format !== "go") return true;
  // Go would not compile if a replaced constant were left unused, or if the new value had another type.
  const opening = (parent && resolved(parent.syntax).brackets?.start) ?? 0;
  const takesAnything = /(any|interface\{\}|Meta)$/.test(document.text.slice(Math.max(opening - 20, 0), opening));
  return !last.syntax.constant && (takesAnything || typeof operation.value === typeof last.syntax.value);
}

/** Returns nothing if the fix would drop code or cannot be written. A fix that changes a constant becomes unsafe. */
export function asWritable(document: Document, rootIndex: number, fix: Fix): Fix | undefined {
  const trails = fix.operations.map((operation) => ({ operation, found: trail(document, rootIndex, operation.path) }));
  if (!trails.every(({ operation, found }) => isWritable(document, found, operation))) return undefined;
  const changesConstant = trails.some(
    ({ operation, found }) =>
      operation.type !== "rename" &&
      found.some(({ syntax, shared }, depth) => shared ?? (syntax.constant && depth < operation.path.length)),
  );
  return changesConstant ? { ...fix, title: `${fix.title}, in the constant`, safe: false } : fix;
}
