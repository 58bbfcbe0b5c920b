import { asList, isObject, type Json } from "../../base/json";
import type { Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import { closedValues, describeValue, isSafeValue, memberSchema, type Schema } from "../../syntax/validation/schema";
import type { Name } from "../places/name-source";
import type { Slot } from "../places/slot";
import type { Surroundings } from "../places/surroundings";
import { fitted, isUsable, unusedName } from "./blocks";
import {
  escapeSnippet,
  isIndented,
  writeAfterKey,
  writeChoice,
  writeLiteral,
  writeMembers,
  writeUnfinished,
  writeValue,
} from "./snippets";

/** What one suggestion shows and inserts, apart from the punctuation that its place needs. */
export interface Draft {
  label: string;
  kind: "key" | "value" | "block";
  /** Plain text, which may be a user's. */
  about?: string;
  snippet: string;
  /** Whether there is more to choose once it is inserted. */
  continues?: boolean;
}

/** A draft, fitted to its place in the text. */
export interface Completion extends Draft {
  span: Span;
  /** What the text in `span` is matched against. */
  filterText: string;
  /** Where the member before it lacks a comma. */
  commaAt?: number;
}

/** The least that can follow a key's colon and still parse, with the cursor where the value goes. */
function valueStub(schema: Schema, slot: Slot): string {
  const [type] = asList(schema.type);
  const holdsObjects = type === "array" && schema.items?.type === "object";
  if (isIndented(slot) && (type === "object" || holdsObjects))
    return writeAfterKey({ $1: "" }, slot).replace(/"?\$1.*/s, holdsObjects ? "- $1" : "$1");
  if (type === "object") return " {$1}";
  if (type === "array") return " [$1]";
  if (type === "number" || type === "integer") return ` \${1:${JSON.stringify(schema.default ?? schema.minimum ?? 0)}}`;

  const known =
    schema.enum ??
    (type === "boolean" ? [true, false] : schema.examples?.filter((value) => typeof value === "boolean"));
  const safeFirst = known?.toSorted((a, b) => Number(isSafeValue(schema, b)) - Number(isSafeValue(schema, a))) ?? [];
  const written = safeFirst.map((value) => writeLiteral(value, { ...slot, quote: "" }));
  if (written.length > 1) return ` ${writeChoice(1, written)}`;
  if (written[0]) return ` ${escapeSnippet(written[0])}`;
  return slot.node.document.format === "yaml" ? " $1" : ' "$1"';
}

/** Turns what the schemas and the workspace know about one slot into suggestions. */
export class Drafter {
  constructor(
    private readonly slot: Slot,
    private readonly around: Surroundings,
  ) {}

  /** `schema` is that of the object that holds a key, or that of a value. */
  fromName(name: Name, schema: Schema | undefined): Draft {
    const { value, about } = name;
    if (this.slot.role === "key" && typeof value === "string")
      return this.key(value, about, name.schema ?? memberSchema(schema, value) ?? {});
    const draft = this.value(name);
    return schema?.type === "array" ? { ...draft, snippet: `[${this.value(name, { inFlow: true }).snippet}]` } : draft;
  }

  fromSchema(schema: Schema): Draft[] {
    return this.slot.role === "key" ? this.members(schema) : this.values(schema);
  }

  /** Blocks that are a whole file, or all that is between its outermost braces. */
  starters({ defaultSnippets = [], description: about }: Schema, root: Node): Draft[] {
    const write = (body: Json): string =>
      this.slot.role === "key" && isObject(body) ? writeMembers(body, this.slot) : writeValue(body, this.slot);
    return defaultSnippets.map(({ label, description, body }) => ({
      label,
      kind: "block",
      about: description ?? about,
      snippet: write(this.fit(body, root)),
    }));
  }

  private fit(body: Json, place: Node, onlyReads?: boolean): Json {
    return fitted(body, place, this.slot, this.around, onlyReads);
  }

  private key(key: string, about: string | undefined, schema: Schema): Draft {
    const { slot } = this;
    const written = escapeSnippet(writeLiteral(key, slot));
    if (slot.hasColon) return { label: key, kind: "key", about, snippet: written };
    const block = schema.type === "object" ? schema.defaultSnippets?.[0] : undefined;
    const stub = block ? writeAfterKey(this.fit(block.body, slot.node.sibling(key)), slot) : valueStub(schema, slot);
    const continues = !block && stub.includes("$1");
    return { label: key, kind: block ? "block" : "key", about, snippet: `${written}:${stub}`, continues };
  }

  private value({ value, about, cursor }: Name, { inFlow }: Pick<Slot, "inFlow"> = this.slot): Draft {
    const slot = { ...this.slot, inFlow };
    const isText = typeof value === "string";
    return {
      label: isText ? value : JSON.stringify(value),
      kind: "value",
      about,
      snippet:
        isText && cursor !== undefined
          ? writeUnfinished(value, cursor, slot)
          : escapeSnippet(writeLiteral(value, slot)),
    };
  }

  private members({ properties = {}, required = [], additionalProperties, description }: Schema): Draft[] {
    const { slot } = this;
    const keys = Object.entries(properties)
      .sort(([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)))
      .map(([key, member]) => this.key(key, member.description, member));
    // In a table by name, such as `servers`, a block brings a placeholder for its name.
    const blocks = (!slot.hasColon && additionalProperties && additionalProperties.defaultSnippets) || [];
    return [
      ...keys,
      ...blocks
        .filter(({ needsKey }) => !needsKey)
        .map(({ label, body }): Draft => ({
          label: `new ${label}`,
          kind: "block",
          about: description,
          snippet: writeMembers(
            { [`\${1:${unusedName("name", slot.node.parent?.keys ?? [])}}`]: this.fit(body, slot.node) },
            slot,
          ),
        })),
    ];
  }

  private values(schema: Schema): Draft[] {
    const { slot } = this;
    const values = [...closedValues(schema), ...(schema.examples ?? [])].filter(
      (value) => slot.quote === "" || typeof value === "string",
    );
    const isList = schema.type === "array";
    const blocks = ((isList ? schema.items : schema)?.defaultSnippets ?? []).filter((block) =>
      isUsable(block, isList ? slot.node.get(0) : slot.node, slot, this.around),
    );
    return [
      ...values.map((value) => this.value({ value, about: describeValue(schema, value) })),
      ...blocks.map(({ label, description, body, onlyReads }): Draft => ({
        label,
        kind: "block",
        about: description ?? schema.description,
        snippet: writeValue(this.fit(isList ? [body] : body, slot.node, onlyReads), slot),
      })),
    ];
  }
}
