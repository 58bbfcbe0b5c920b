import { uniqueBy } from "../../base/collections";
import { type Contents, contentsOf, type Kind } from "../../formats/files/contents";
import type { Files } from "../../formats/files/files";
import { nestedSchema, schemaFor } from "../../formats/schema-map";
import { BLANK } from "../../syntax/document/blank";
import type { Document, Node } from "../../syntax/document/document";
import { type Schema, schemaAt } from "../../syntax/validation/schema";
import { type Slot, slotsAt } from "../places/slot";
import { Surroundings } from "../places/surroundings";
import { leftToEditor } from "./builtin-json";
import { type Completion, type Draft, Drafter } from "./drafts";
import { completeInSource } from "./in-source";
import { intendedKind, rootSchema } from "./intended-kind";
import { namesFor } from "./names";
import { commandVoucherAt } from "./policy-arguments";
import { schemaInToolSchema } from "./tool-schemas";

const MARKER = "labelwright";
const MARKERS: Schema = {
  enum: ["policy/v2", "session/v1"],
  description: "Makes this file a Labelwright flow policy or session.",
};

/** In a file that has other content, the marker is offered only once this much of it has been typed. */
const TELLING_PREFIX = "labelw";

const rootOf = (node: Node): Node => node.ancestry.at(-1) ?? node;

/** Whether the slot is all that the file holds. */
function isWholeFile({ node, role, hasColon }: Slot): boolean {
  if (role === "value") return !node.parent;
  return node.path.length === 1 && node.parent?.keys.length === 1 && !hasColon;
}

/** The blocks that start a file. They are filled in as if the file were of that kind already. */
function starters(kind: Kind | undefined, slot: Slot, files: Files): Draft[] {
  const root = rootOf(slot.node);
  const schema = rootSchema(kind, root);
  const drafter = new Drafter(slot, new Surroundings(contentsOf(root.document, kind), files));
  return schema ? drafter.starters(schema, root) : [];
}

/**
 * In a file that is not ours, only the marker and starters are offered, and only if the file shows a sign of being
 * meant as ours.
 */
function draftsForStranger(slot: Slot, drafter: Drafter, files: Files): Draft[] {
  const { node, role, typed } = slot;
  const root = rootOf(node);
  if (role === "value" && node.pointer === `/${MARKER}`) return drafter.fromSchema(MARKERS);
  const isEmptyToolList = JSON.stringify(root.value) === JSON.stringify({ tools: [BLANK] });
  if (isEmptyToolList && (slot.inFlow || root.document.format !== "yaml"))
    return drafter.fromSchema(nestedSchema("tool"));

  const isAlone = isWholeFile(slot);
  const isMeant = MARKER.startsWith(typed.toLowerCase()) && typed.length >= (isAlone ? 1 : TELLING_PREFIX.length);
  if (!isMeant) return [];
  return [
    ...(role === "key" && node.path.length === 1 ? drafter.fromSchema({ properties: { [MARKER]: MARKERS } }) : []),
    ...(isAlone ? (["policy", "session"] as const).flatMap((kind) => starters(kind, slot, files)) : []),
  ];
}

function schemaToWrite(node: Node, found: Contents, kind: Kind | undefined): Schema | undefined {
  const fallback = rootSchema(kind, rootOf(node));
  const at = (place: Node): Schema | undefined =>
    schemaFor(place, found) ?? (fallback && schemaAt(fallback, place.path));
  const tool = node.ancestry.find((ancestor) => at(ancestor)?.title === "tool");
  const key = tool && node.path[tool.path.length];
  return (key === "inputSchema" || key === "outputSchema" ? schemaInToolSchema(node) : undefined) ?? at(node);
}

function draftsFor(slot: Slot, files: Files, besideEditor: boolean): Draft[] {
  const { node, role } = slot;
  const intended = intendedKind(rootOf(node), files);
  const found = contentsOf(node.document, intended);
  const kind = intended ?? found.kind;
  const around = new Surroundings(found, files);
  const drafter = new Drafter(slot, around);
  if (!kind) return draftsForStranger(slot, drafter, files);
  // In an empty file, list items are not offered, because a starter is the better way to begin.
  if (slot.lead && rootOf(node).items().length === 1) return [];

  const place = role === "key" ? (node.parent ?? node) : node;
  const schema = commandVoucherAt(place, around) ?? schemaToWrite(place, found, intended);
  const drafts = [
    ...(isWholeFile(slot) ? starters(kind, slot, files) : []),
    ...namesFor(slot, around).map((name) => drafter.fromName(name, schema)),
    ...(schema ? drafter.fromSchema(schema) : []),
  ];
  const siblings = typeof node.key === "number" ? node.parent?.strings().map(({ text }) => text) : [];
  const present = role === "key" ? node.parent?.keys : siblings;
  const isDoubled = besideEditor ? leftToEditor(slot) : () => false;
  // Once a colon is typed, only keys that hold it are offered, such as `repo:acme`. Any other key is finished.
  const start = role === "key" && slot.typed.includes(":") ? slot.typed : "";
  return drafts.filter(
    (draft) =>
      draft.label.startsWith(start) &&
      !draft.label.includes(BLANK) &&
      !present?.includes(draft.label) &&
      !isDoubled(draft),
  );
}

/** Whether the word before the cursor may yet become the marker, which would then be offered. */
export function isTypingMarker({ text, lines }: Document, offset: number): boolean {
  const word = /^[\s{"']*(\w+)$/.exec(text.slice(lines.lineStartAt(offset), offset))?.[1];
  return word !== undefined && TELLING_PREFIX.startsWith(word);
}

/** Whether the cursor is in a name or text of the writer's own making, in one of our files. */
export function isTypingOwnWords(document: Document, offset: number): boolean {
  const found = document.lifted ? undefined : document.nodeAt(offset);
  const isOwn = found?.part === "key" || ["name", "title", "description"].includes(found?.node.name ?? "");
  return isOwn && contentsOf(document).kind !== undefined;
}

/** `besideEditor` leaves out what the editor's own JSON support suggests just as well. */
export function complete(document: Document, offset: number, files: Files, besideEditor = false): Completion[] {
  if (document.lifted) return completeInSource(document, offset);
  const all = slotsAt(document, offset).flatMap((slot) => {
    const { span, quote, lead, tail, commaAt } = slot;
    // Two edits at one offset have no defined order, so a comma that touches the completion is made part of its text.
    const touches = commaAt === span.start;
    return draftsFor(slot, files, besideEditor).map((draft) => ({
      ...draft,
      span,
      filterText: quote + draft.label + quote,
      snippet: (touches ? ", " : "") + lead + draft.snippet + tail,
      commaAt: touches ? undefined : commaAt,
    }));
  });
  return uniqueBy(all, ({ label }) => label);
}
