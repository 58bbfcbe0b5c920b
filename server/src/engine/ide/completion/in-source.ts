import { paragraphs, plain } from "../../base/markdown";
import { type Contents, contentsOf } from "../../formats/files/contents";
import { schemaFor } from "../../formats/schema-map";
import { isLabelKey } from "../../mcp/definitions/labels";
import { BLANK } from "../../syntax/document/blank";
import type { Document, Node } from "../../syntax/document/document";
import { childAt } from "../../syntax/document/locate";
import { childOf, resolved, type Span, type Syntax } from "../../syntax/document/syntax";
import { writeCode, writeKey } from "../../syntax/edit/code-writing";
import { describeValue, knownWords } from "../../syntax/validation/schema";
import { labelBesideContent } from "./beside-content";
import type { Completion } from "./drafts";
import { escapeSnippet } from "./snippets";

/** Hover and completion in source code. They keep to labels, and leave the rest to the language's own server. */

function* keysUnder(node: Node, syntax: Syntax): Generator<{ node: Node; keySpan: Span }> {
  for (const { key, keySpan, syntax: inner } of resolved(syntax).children ?? []) {
    if (keySpan) yield { node: node.get(key), keySpan };
    yield* keysUnder(node.get(key), inner);
  }
}

const keysIn = ({ roots, syntax }: Document): { node: Node; keySpan: Span }[] =>
  roots.flatMap((root, index) => [...keysUnder(root, syntax[index] as Syntax)]);
const isInLabel = (node: Node): boolean =>
  node.ancestry.some(({ name, parent }) => isLabelKey(name, { inMeta: parent?.name === "_meta" }));

export function hoverInSource(found: Contents, offset: number): { span: Span; markdown: string } | undefined {
  const { node, keySpan } =
    keysIn(found.document).find(({ keySpan: { start, end } }) => start <= offset && offset <= end) ?? {};
  const description = node && isInLabel(node) ? schemaFor(node, found)?.description : undefined;
  return node && keySpan && description
    ? { span: keySpan, markdown: paragraphs(`**${plain(node.name)}**`, plain(description)) }
    : undefined;
}

/** The code is parsed with a blank in place of what is being typed. */
export function completeInSource(document: Document, offset: number): Completion[] {
  const { text, lines } = document;
  const before = text.slice(lines.lineStartAt(offset), offset);
  const after = text.slice(offset, lines.lineEndAt(offset));
  const typed = /["'][\w./-]*$|\w*$/.exec(before.slice(-80))?.[0] ?? "";
  const quote = /^["']/.exec(typed)?.[0] ?? "";
  const span = {
    start: offset - typed.length,
    end: offset + (new RegExp(`^[\\w./-]*${quote && `${quote}?`}`).exec(after)?.[0].length ?? 0),
  };
  const lead = text
    .slice(Math.max(span.start - 200, 0), span.start)
    .trimEnd()
    .at(-1);
  const hasColon = /^\s*:/.test(text.slice(span.end, span.end + 20));
  const isMetaBegun = (lead === "," || lead === "{") && !hasColon && "_meta".startsWith(typed.slice(quote.length));
  const label = isMetaBegun ? labelBesideContent(document, span, quote) : undefined;
  if (label) {
    const about = "The result's label: whether it is private, and whether a stranger can have written it.";
    const comma = /^\s*[,}]/.test(text.slice(span.end, span.end + 200)) ? "" : ",";
    return [
      { label: "_meta", kind: "block", about, span, filterText: `${quote}_meta${quote}`, snippet: label + comma },
    ];
  }
  // Completion parses the file again, which is skipped unless the cursor is at a key or value near a word that suggests
  // a label.
  if (
    !lead ||
    !"{,:".includes(lead) ||
    !/meta|annotations|modelcontextprotocol/i.test(text.slice(Math.max(offset - 1500, 0), offset))
  )
    return [];

  const isKey = lead !== ":";
  const blank = `"${BLANK}"${isKey && !hasColon ? ": 0" : ""}${/^\s*[,:}]/.test(text.slice(span.end, span.end + 200)) ? "" : ","}`;
  const patched = document.withText(text.slice(0, span.start) + blank + text.slice(span.end));
  const node = keysIn(patched).find((key) => (isKey ? key.node.name : key.node.value) === BLANK)?.node;
  const owner = isKey ? node?.parent : node;
  const schema = owner && schemaFor(owner, contentsOf(patched));
  if (!owner || !schema) return [];

  const offer = (label: string, written: string, about: string | undefined, kind: "key" | "value"): Completion => ({
    label,
    kind,
    about,
    span,
    filterText: quote + label + quote,
    snippet: escapeSnippet(written),
  });
  if (!isKey)
    return isInLabel(owner)
      ? knownWords(schema).map((word) =>
          offer(word, writeCode(document, word, quote), describeValue(schema, word), "value"),
        )
      : [];
  const style = resolved(childAt(owner).syntax).brackets?.style ?? "dict";
  return Object.entries(schema.properties ?? {})
    .filter(([key]) => style !== "struct" && !childOf(childAt(owner).syntax, key) && isInLabel(owner.get(key)))
    .map(([key, { description }]) =>
      offer(key, writeKey(document, style, key, quote) + (hasColon ? "" : ": "), description, "key"),
    );
}
