import { groupBy, memoize } from "../../base/collections";
import type { JsonObject } from "../../base/json";
import { capitalize } from "../../base/wording";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import type { Document } from "../../syntax/document/document";
import { childOf, resolved, type Span } from "../../syntax/document/syntax";
import { applyTextEdits, difference, insertion, type TextEdit } from "../../syntax/document/text-edit";
import { type Code, childrenOf, field, spanOfCode } from "../lowering/code";
import type { DeclaredTool } from "../reading/server-code";
import { sourceFileOf } from "../reading/source-file";
import type { HintSlot } from "../tools/sighting";
import { asList, type CodeList, keyOf, listAround, listEnding } from "./code-lists";
import { Layout, type ListChange, type Piece } from "./layout";
import { type Hints, memberPieces, spellingFor, valuePiece } from "./spelling";

/** Writes hints and action metadata into a declaration, where its language and SDK take them. */

export interface Labels {
  hints: Hints;
  metadata?: JsonObject;
}

/** An edit, and the labels that it is meant to give. */
export interface Written extends Labels {
  edit: TextEdit;
}

export type Slot = Pick<HintSlot, "kind"> & { at: Span };

const layoutOf = memoize((document: Document) => new Layout(document));
const HOLDS_NOTHING = /^[^:=]+[:=]\s*(None|undefined|null|nil)$/;

/** Returns where a tool is handed to the project's own wrapper. Only reading back tells whether that passes labels on. */
export function slotInWrapperCall(document: Document, { anchor }: DeclaredTool): Slot | undefined {
  const name = sourceFileOf(document)?.code?.descendantForIndex(anchor.start, anchor.end) ?? null;
  if (name?.parent?.type === "function_definition") {
    const decorators = childrenOf(name.parent.parent).filter(({ type }) => type === "decorator");
    const [decorator] = childrenOf(decorators.find(({ text }) => /^[^(]*tool/i.test(text)) ?? decorators[0]);
    const list = field(decorator, "arguments");
    return decorator && { kind: list ? "members" : "bare", at: spanOfCode(list ?? decorator) };
  }
  const around = listAround(name);
  const config = around?.code.type === "arguments" && childrenOf(around.code).find(({ type }) => type === "object");
  const list = config ? asList(config) : around;
  const takesMembers = list?.code.type === "object" || document.format === "python";
  return list && takesMembers ? { kind: "members", at: list } : undefined;
}

function bracketsOf({ syntax }: DeclaredTool, key: string): Span | undefined {
  const member = childOf(syntax, key)?.syntax;
  return member && !resolved(member).open ? resolved(member).brackets : undefined;
}

/** Each use of an `annotations` or a `_meta` by a tool of a file, by where that is written. */
const listsOfLabels = memoize((document: Document) => {
  const tools = sourceFileOf(document)?.tools.filter((tool) => tool !== undefined) ?? [];
  const lists = tools.flatMap((tool) => ["annotations", "_meta"].flatMap((key) => bracketsOf(tool, key) ?? []));
  return groupBy(lists, ({ start }) => start);
});

/** Gathers the changes to one declaration. */
class Draft {
  readonly changes: ListChange[] = [];
  readonly edits: TextEdit[] = [];
  readonly layout: Layout;

  constructor(
    readonly document: Document,
    readonly root: Code,
  ) {
    this.layout = layoutOf(document);
  }

  textOf({ start, end }: Span): string {
    return this.document.text.slice(start, end);
  }

  openingOf({ start }: Span): string {
    return this.textOf({ start: Math.max(start - 40, 0), end: start + 1 });
  }

  /** Returns false if a key is there already, with a value that would be lost. */
  put(list: CodeList, pieces: Piece[], before?: Span): boolean {
    const namesakes = pieces.map((piece) => {
      const key = keyOf(typeof piece === "string" ? piece : "open" in piece ? piece.open : "");
      return list.items.find((item) => key !== undefined && keyOf(this.textOf(item)) === key);
    });
    if (namesakes.some((item) => item && !HOLDS_NOTHING.test(this.textOf(item)))) return false;
    const known = this.changes.find((change) => change.list.start === list.start);
    const change: ListChange = known ?? { list, added: [], before, replaced: new Map() };
    if (!known) this.changes.push(change);
    for (const [index, piece] of pieces.entries()) {
      const namesake = change.list.items.find(({ start }) => start === namesakes[index]?.start);
      if (namesake) change.replaced.set(namesake, piece);
      else change.added.push(piece);
    }
    return true;
  }

  /** Returns the list of a member, if it is written in this file and for this tool alone. */
  listOf(tool: DeclaredTool, key: string): CodeList | undefined {
    const brackets = bracketsOf(tool, key);
    const isOwn = brackets && listsOfLabels(this.document).get(brackets.start)?.length === 1;
    return isOwn ? listEnding(this.root, brackets) : undefined;
  }

  /** One edit cannot be applied in part, as a comma and the line after it could. */
  asOneEdit(): TextEdit | undefined {
    const edits = [...this.layout.edits(this.changes), ...this.edits];
    if (edits.length === 0) return undefined;
    const { lines } = this.document;
    // In Go, a field that gains lines changes how its neighbours are lined up.
    const spans = [...edits, ...this.changes.map(({ list }) => listAround(list.code) ?? list)];
    const start = lines.lineStartAt(Math.min(...spans.map((span) => span.start)));
    const before = this.textOf({ start, end: Math.max(...spans.map((span) => span.end)) });
    const shifted = edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const after = applyTextEdits(before, shifted);
    if (after === undefined) return undefined;
    const edit = difference(before, this.layout.aligned(after));
    return { start: start + edit.start, end: start + edit.end, text: edit.text };
  }
}

/** mcp-go takes each hint as an option. Go allows no argument beside `options...`. */
function putOptions(draft: Draft, at: Span, hints: Hints): boolean {
  const list = listEnding(draft.root, at);
  const last = list?.items.at(-1);
  const call = draft.textOf(at);
  if (!list || !last || draft.textOf(last).endsWith("...") || /^[\w.]+RawSchema/.test(call)) return false;
  const sdk = /^\w+/.exec(call)?.[0];
  return draft.put(
    list,
    hints.map(([hint, value]) => `${sdk}.With${capitalize(hint)}Annotation(${value})`),
  );
}

/** `server.tool` takes the hints as the argument before the handler. */
function putArgument(draft: Draft, handler: Span, hints: Hints): boolean {
  const list = listAround(draft.root.descendantForIndex(handler.start, handler.end));
  const last = list?.items.at(-1);
  if (!list || last?.start !== handler.start) return false;
  const isPlaceTaken = list.items.some((item) => /^(undefined|null)$/.test(draft.textOf(item)));
  return !isPlaceTaken && draft.put(list, [valuePiece(draft.document, "", Object.fromEntries(hints))], last);
}

const usesOfficialSdk = memoize(
  ({ text }: Document) => /^\s*from mcp\.server\b/m.test(text) && !/^\s*(from|import) fastmcp\b/m.test(text),
);

/** The official SDK's `add_tool` takes keywords, and FastMCP's own takes none. */
function refusesKeywords(draft: Draft, list: CodeList): boolean {
  if (!draft.openingOf(list).endsWith("add_tool(")) return false;
  const hasKeywords = list.items.slice(1).some((item) => /^\w+\s*=/.test(draft.textOf(item)));
  return !hasKeywords && !usesOfficialSdk(draft.document);
}

/** C# takes metadata as an attribute of its own. */
function metadataAttribute({ text, lines }: Document, { end }: Span, value: JsonObject): TextEdit {
  const attribute = `McpMeta("${ACTION_METADATA}", JsonValue = """${JSON.stringify(value)}""")`;
  return /^\]\s*$/.test(text.slice(end, lines.lineEndAt(end)))
    ? insertion(end + 1, `${lines.eol}${lines.indentAt(end)}[${attribute}]`)
    : insertion(end, `, ${attribute}`);
}

/** Returns nothing if the declaration has a place for none of the labels. */
export function writeLabels(
  document: Document,
  tool: DeclaredTool,
  slot: Slot | undefined,
  { hints, metadata }: Labels,
): Written | undefined {
  const { format } = document;
  const root = sourceFileOf(document)?.code;
  if (!root) return undefined;
  const draft = new Draft(document, root);
  const list = slot?.kind === "members" ? listEnding(root, slot.at) : undefined;
  const opening = list ? draft.openingOf(list) : slot ? draft.textOf(slot.at) : "";
  const spelling = spellingFor(document, opening);
  const firstKeywords: Piece[] = [];
  const putMembers = (pieces: Piece[]): boolean => {
    if (slot?.kind === "bare") return firstKeywords.push(...pieces) > 0;
    return list !== undefined && !refusesKeywords(draft, list) && draft.put(list, pieces);
  };

  const putHints = (): boolean => {
    // In a Rust attribute, hints may stand in a group of their own or among the other keywords.
    const group = format === "rust" && list?.items.find((item) => keyOf(draft.textOf(item)) === "annotations");
    const existing = group ? listEnding(root, group) : draft.listOf(tool, "annotations");
    if (existing)
      return draft.put(
        existing,
        hints.map((pair) => spelling.hint(...pair, draft.openingOf(existing))),
      );
    if (slot?.kind === "options") return putOptions(draft, slot.at, hints);
    if (childOf(tool.syntax, "annotations") && format !== "rust" && format !== "c-sharp") return false;
    return slot?.kind === "argument" ? putArgument(draft, slot.at, hints) : putMembers(spelling.annotations(hints));
  };
  const putMetadata = (value: JsonObject): boolean => {
    if (format === "c-sharp")
      return slot !== undefined && draft.edits.push(metadataAttribute(document, slot.at, value)) > 0;
    const existing = draft.listOf(tool, "_meta");
    if (existing) return draft.put(existing, memberPieces(document, { [ACTION_METADATA]: value }));
    const member = childOf(tool.syntax, "_meta") ? undefined : spelling.metadata?.(value);
    return member !== undefined && putMembers([member]);
  };

  const written = {
    hints: hints.length > 0 && putHints() ? hints : [],
    metadata: metadata && putMetadata(metadata) ? metadata : undefined,
  };
  if (slot && firstKeywords.length > 0) {
    const { end } = slot.at;
    draft.edits.unshift(insertion(end, draft.layout.at(end, { open: "(", items: firstKeywords, close: ")" })));
  }
  const edit = draft.asOneEdit();
  return edit && { ...written, edit };
}
