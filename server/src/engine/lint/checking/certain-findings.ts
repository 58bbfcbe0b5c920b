import { isObject, type Json } from "../../base/json";
import { type Contents, contentsOf } from "../../formats/files/contents";
import { schemaFor } from "../../formats/schema-map";
import { trail } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { resolved, type Syntax } from "../../syntax/document/syntax";
import { asWritable } from "../../syntax/edit/code-writing";
import type { Schema } from "../../syntax/validation/schema";
import type { Raised } from "./collector";

/**
 * The rules run twice on source code: with its unknown values left out, and with stand-ins for them. A finding counts only if it is
 * made both times, so that no rule needs to know about source code.
 */

function standIn(schema: Schema | undefined, depth = 0): Json {
  if (schema?.type === "boolean") return true;
  if (schema?.type === "array") return [];
  if (schema?.type !== "object" || depth > 3) return schema ? "unknown" : {};
  return Object.fromEntries(
    Object.entries(schema.properties ?? {}).map(([key, inner]) => [key, standIn(inner, depth + 1)]),
  );
}

function filledIn(written: Syntax, node: Node, found: Contents): Json {
  const { children, open, value, unknown } = resolved(written);
  if (unknown) return standIn(schemaFor(node, found));
  if (!children) return value;
  const members = children.map(({ key, syntax }) => [key, filledIn(syntax, node.get(key), found)] as const);
  if (Array.isArray(value)) return members.map(([, item]) => item);
  const unseen = open ? standIn(schemaFor(node, found)) : {};
  return { ...(isObject(unseen) && unseen), ...Object.fromEntries(members) };
}

const filled = new WeakMap<object, Json>();

/**
 * A root's value with stand-ins for its unknown parts. It is cached so that an unedited tool keeps the same value, by which
 * its findings are cached.
 */
function filledRoot(root: Syntax, node: Node, found: Contents): Json {
  const value = filled.get(root.value as object) ?? filledIn(root, node, found);
  filled.set(root.value as object, value);
  return value;
}

/** Returns the findings that hold whatever the unknown values are. `inspect` runs the rules. */
export function certainFindings(found: Contents, inspect: (found: Contents) => Raised[]): Raised[] {
  const { document } = found;
  const all = inspect(found).filter(({ rule }) => rule.id !== "syntax-error");
  // Where a handler's code shows a hint to be wrong, drop the weaker finding that only the tool's name suggests.
  const placeOf = ({ rootIndex, path }: Raised): string => `${rootIndex} ${path.join()}`;
  const shown = new Set(
    all.filter(({ related, span, severity }) => related && !span && severity !== "info").map(placeOf),
  );
  const raised = all.filter((finding) => finding.related ?? finding.span ?? !shown.has(placeOf(finding)));
  if (raised.length === 0) return [];
  const suspects = new Set(raised.map(({ rootIndex }) => rootIndex));
  const roots = document.syntax.map((root, index) => ({
    start: root.start,
    end: root.end,
    get children() {
      return root.children;
    },
    value: suspects.has(index) ? filledRoot(root, document.roots[index] as Node, found) : root.value,
  }));
  const identity = ({ rule, rootIndex, path, message }: Raised): string =>
    JSON.stringify([rule.id, rootIndex, path, message]);
  const again = new Set(inspect(contentsOf(document.withRoots(roots))).map(identity));

  return raised
    .filter((finding) => {
      const { syntax, keySpan } = trail(document, finding.rootIndex, finding.path).at(-1) ?? {};
      const isAboutKey = finding.part === "key" && keySpan !== undefined;
      // A finding on an object or list that we inferred from the code may be our own misreading. An enum's values are the
      // author's, so they are still checked.
      const isChoices = finding.path.at(-1) === "enum" && Boolean(syntax?.children?.length);
      const isGenerated = syntax?.implied && syntax.children && !isChoices;
      return (
        finding.span !== undefined ||
        finding.related !== undefined ||
        (!isGenerated && (isAboutKey || again.has(identity(finding))))
      );
    })
    .map((finding) => ({
      ...finding,
      fixes: finding.fixes.flatMap((fix) => asWritable(document, finding.rootIndex, fix) ?? []),
    }));
}
