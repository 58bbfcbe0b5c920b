import type { Document } from "../document/document";
import { trail } from "../document/locate";
import type { Child, Syntax } from "../document/syntax";
import type { Operation } from "../edit/operations";
import type { Json, Path } from "../json";
import type { Fix } from "../lint/rule";
import { capitalize } from "../wording";
import type { Style } from "./adapter";
import { resolved } from "./lifter";

/** Values and keys in a language's own syntax, and which changes can be written in it at all. */

const isPlain = (key: string): boolean => /^[A-Za-z_$][\w$]*$/.test(key);
const POINTER_FIELDS = ["destructiveHint", "openWorldHint"];

function quoted({ text, lifted }: Document, value: string, like = ""): string {
  const prefersSingle = like
    ? like.startsWith("'")
    : lifted?.language !== "go" && text.split("'").length > text.split('"').length;
  const json = JSON.stringify(value);
  return prefersSingle
    ? `'${json.slice(1, -1).replace(/\\.|'/g, (piece) => (piece === '\\"' ? '"' : piece === "'" ? "\\'" : piece))}'`
    : json;
}

export function writeKey(document: Document, style: Style, key: string, like = ""): string {
  if (style === "struct") return key === "_meta" ? "Meta" : capitalize(key);
  if (style === "keywords") return key === "_meta" ? "meta" : key;
  return style === "object" && isPlain(key) && !/^["']/.test(like)
    ? key
    : quoted(document, key, /^["']/.test(like) ? like : "");
}

export function writeCode(document: Document, value: Json, like = ""): string {
  const language = document.lifted?.language;
  if (typeof value === "string") return quoted(document, value, /^["']/.test(like) ? like : "");
  if (value === null) return language === "python" ? "None" : language === "go" ? "nil" : "null";
  if (typeof value !== "object") return language === "python" ? capitalize(String(value)) : String(value);
  const style = language === "python" || language === "go" ? "dict" : "object";
  const parts = Array.isArray(value)
    ? value.map((item) => writeCode(document, item))
    : Object.entries(value).map(([key, inner]) => `${writeKey(document, style, key)}: ${writeCode(document, inner)}`);
  if (language === "go") return `${Array.isArray(value) ? "[]any" : "map[string]any"}{${parts.join(", ")}}`;
  if (Array.isArray(value)) return `[${parts.join(", ")}]`;
  return style === "object" && parts.length > 0 ? `{ ${parts.join(", ")} }` : `{${parts.join(", ")}}`;
}

/** The file's own way to point at a boolean, which Go needs for some hints. */
const pointerHelper = ({ text }: Document): string | undefined => /Hint: +([\w.]+)\((?:true|false)\)/.exec(text)?.[1];

export function writeMember(document: Document, style: Style, key: string | undefined, value: Json): string {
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
  // Something that is not a member, such as a spread, cannot be followed or preceded with certainty.
  if (
    !brackets ||
    (children.every(({ inherited }) => inherited) &&
      document.text.slice(brackets.start + 1, brackets.end - 1).trim() !== "")
  )
    return false;
  if (brackets.style === "keywords")
    return (
      isPlain(String(key)) &&
      (key !== "annotations" || /\bfastmcp import/.test(document.text.replaceAll("server.fastmcp", "")))
    );
  if (brackets.style !== "struct") return true;
  const isPointer = POINTER_FIELDS.includes(String(key)) || /ToolAnnotation\{/.test(document.text);
  return (
    below.length === 0 &&
    typeof value === "boolean" &&
    String(key).endsWith("Hint") &&
    (!isPointer || (POINTER_FIELDS.includes(String(key)) && pointerHelper(document) !== undefined))
  );
}

function isWritable(document: Document, found: Child[], operation: Operation): boolean {
  const { path } = operation;
  const [last, parent] = [found.at(-1), found[path.length - 1]];
  const style = parent && resolved(parent.syntax).brackets?.style;
  if (!last || last.syntax.unknown || operation.type === "hoist") return false;
  if (found.length <= path.length)
    return (
      "value" in operation && canAdd(document, resolved(last.syntax), path.slice(found.length - 1), operation.value)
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
  if (document.lifted?.language !== "go") return true;
  // Go refuses a variable that is no longer used, and a value of another type.
  const opening = (parent && resolved(parent.syntax).brackets?.start) ?? 0;
  const takesAnything = /(any|interface\{\}|Meta)$/.test(document.text.slice(Math.max(opening - 20, 0), opening));
  return !last.syntax.constant && (takesAnything || typeof operation.value === typeof last.syntax.value);
}

/** Nothing, if the fix would drop code or has no form in the language. One that changes a constant is the user's choice. */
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
