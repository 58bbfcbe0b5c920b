import { uniqueBy } from "../collections";
import type { Document } from "../document/document";
import { childAt } from "../document/locate";
import type { Span } from "../document/syntax";
import type { Files } from "../files";
import type { Json } from "../json";
import { settingsFor } from "../settings";
import { allowsType, closedValues, describeValue, type Schema } from "../shape/schema";
import { labelAt } from "../survey/labels";
import { survey } from "../survey/survey";
import { suggestedByEditor } from "./builtin-json";
import type { Name } from "./name-source";
import { namesFor } from "./names";
import { schemaFor } from "./schema-map";
import { BLANK, type Slot, slotsAt } from "./slot";
import { escapeSnippet, writeAfterKey, writeLiteral, writeValue } from "./snippets";
import { completeInSource } from "./source";
import { Surroundings } from "./surroundings";

export interface Completion {
  label: string;
  kind: "key" | "value" | "block";
  /** Plain text, which may be a user's. */
  about?: string;
  span: Span;
  /** What the text in `span` is matched against. */
  filterText: string;
  snippet: string;
  /** Whether there is more to choose once it is inserted. */
  continues?: boolean;
  /** Where the member before it lacks a comma. */
  commaAt?: number;
}

type Draft = Omit<Completion, "span" | "filterText">;

const MARKERS: Schema = {
  type: "string",
  enum: ["policy/v1", "session/v1"],
  description: "Makes this file a Labelwright flow policy or session.",
};

function valueStub(schema: Schema | undefined, slot: Slot): string {
  const block = schema?.type === "object" ? schema.defaultSnippets?.[0] : undefined;
  const isBlockYaml = slot.node.document.format === "yaml" && !slot.inFlow;
  if (block) return writeAfterKey(block.body, slot);
  if (schema?.type === "object")
    return isBlockYaml ? writeAfterKey({ $1: "" }, slot).replace(/"?\$1.*/s, "$1") : " {$1}";
  if (schema?.type === "array")
    return isBlockYaml && schema.items?.type === "object"
      ? writeAfterKey({ $1: "" }, slot).replace(/"?\$1.*/s, "- $1")
      : " [$1]";
  return " $1";
}

function keyDraft(key: string, about: string | undefined, schema: Schema | undefined, slot: Slot): Draft {
  const stub = slot.hasColon ? "" : `:${valueStub(schema, slot)}`;
  const isBlock = /\$\{/.test(stub);
  return {
    label: key,
    kind: isBlock ? "block" : "key",
    about,
    snippet: escapeSnippet(writeLiteral(key, slot)) + stub,
    continues: stub !== "" && !isBlock,
  };
}

function valueDraft({ value, about }: Name, slot: Slot): Draft {
  return {
    label: typeof value === "string" ? value : JSON.stringify(value),
    kind: "value",
    about,
    snippet: escapeSnippet(writeLiteral(value, slot)),
  };
}

function fromSchema(schema: Schema | undefined, slot: Slot): Draft[] {
  if (!schema) return [];
  if (slot.role === "key") {
    const members = Object.entries(schema.properties ?? {}).sort(
      ([a], [b]) => Number(schema.required?.includes(b) ?? false) - Number(schema.required?.includes(a) ?? false),
    );
    return members.map(([key, member]) => keyDraft(key, member.description, member, slot));
  }
  const values: Json[] = [...closedValues(schema), ...(schema.examples ?? [])].filter(
    (value) => slot.quote === "" || typeof value === "string",
  );
  const blocks =
    slot.quote === "" && (allowsType(schema, "object") || !schema.type) ? (schema.defaultSnippets ?? []) : [];
  return [
    ...values.map((value) => valueDraft({ value, about: describeValue(schema, value) }, slot)),
    ...blocks.map(({ label, body }): Draft => ({
      label,
      kind: "block",
      about: schema.description,
      snippet: writeValue(body, slot),
    })),
  ];
}

/** In a file that is not ours yet, only the marker is offered, and only to someone who has begun to type it. */
function markerDrafts(slot: Slot): Draft[] {
  const { node, role, typed } = slot;
  if (node.path.length !== 1) return [];
  if (role === "value") return node.name === "labelwright" ? fromSchema(MARKERS, slot) : [];
  return typed.length >= 6 && "labelwright".startsWith(typed)
    ? [keyDraft("labelwright", MARKERS.description, MARKERS, slot)]
    : [];
}

function draftsFor(slot: Slot, files: Files, besideEditor: boolean): Draft[] {
  const { node, role } = slot;
  const found = survey(node.document, settingsFor(node.document.path, files).kind);
  if (!found.kind || (node.path.length === 1 && node.name === "labelwright")) return markerDrafts(slot);

  const names = namesFor(slot, new Surroundings(found, files));
  const described = fromSchema(schemaFor(role === "key" ? (node.parent ?? node) : node, found), slot);
  // A file that names a schema gets that schema's suggestions from the editor, and labels are in none.
  const schemaTakesOver =
    besideEditor && node.ancestry.at(-1)?.has("$schema") && !node.ancestry.some((ancestor) => labelAt(ancestor));
  const drafts = [
    ...names.map((name) =>
      role === "key" && typeof name.value === "string"
        ? keyDraft(name.value, name.about, undefined, slot)
        : valueDraft(name, slot),
    ),
    ...described.filter(({ label }) => !schemaTakesOver || label.includes("/")),
  ];
  const present =
    role === "key"
      ? node.parent?.keys
      : typeof node.key === "number"
        ? node.parent?.strings().map(({ text }) => text)
        : [];
  const doubled = besideEditor && !schemaTakesOver ? suggestedByEditor(slot) : new Set();
  // Right after its colon, a key is finished, unless it is a resource such as `repo:acme`.
  const start = role === "key" && slot.typed.includes(":") ? slot.typed : "";
  return drafts.filter(
    ({ label }) =>
      label.startsWith(start) && !label.includes(BLANK) && !present?.includes(label) && !doubled.has(label),
  );
}

function missingComma({ node, span }: Slot): number | undefined {
  const { format, text, comments } = node.document;
  const siblings = format === "yaml" || !node.parent ? [] : (childAt(node.parent).syntax.children ?? []);
  const own = siblings.findIndex(({ syntax }) => syntax.end > span.start);
  const end = siblings[own - 1]?.syntax.end;
  const comma = end === undefined ? -1 : text.indexOf(",", end);
  const separated =
    comma >= 0 && comma < span.start && !comments.some((comment) => comment.start < comma && comma < comment.end);
  return separated ? undefined : end;
}

/** `besideEditor` leaves out what the editor's own JSON support suggests. */
export function complete(document: Document, offset: number, files: Files, besideEditor = false): Completion[] {
  if (document.lifted) return completeInSource(document, offset);
  const all = slotsAt(document, offset).flatMap((slot) => {
    const comma =
      document.format !== "yaml" &&
      /^\s*["{[]/.test(document.text.slice(slot.span.end, slot.span.end + 200)) &&
      !(document.format === "jsonl" && slot.span.end === document.lines.lineEndAt(offset))
        ? ","
        : "";
    return draftsFor(slot, files, besideEditor).map((draft) => ({
      ...draft,
      span: slot.span,
      filterText: slot.quote + draft.label + slot.quote,
      snippet: slot.lead + draft.snippet + comma,
      commaAt: missingComma(slot),
    }));
  });
  return uniqueBy(all, ({ label }) => label);
}
