import { child, isObject, type Json, type JsonObject, type Key, type Path } from "../../base/json";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import { Document, Node } from "../../syntax/document/document";

/** How a file format's tool definitions differ from those on the wire. */
export interface Traits {
  /** True if the format lists tools without their schemas, so that a missing schema is no fault. */
  summary?: boolean;
  /** A serializer wrote null for each absent field. */
  nullIsAbsent?: boolean;
  /** Fields may have their Python names: `meta`, `input_schema`. */
  pythonNames?: boolean;
  /** The format drops false hints, so an absent hint may have been false. */
  omitsFalseHints?: boolean;
  /** The protocol revision, if the file names one. */
  revision?: string;
}

export type Hint = "readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint";

export const PYTHON_NAMES = new Map([
  ["meta", "_meta"],
  ...[
    "input_schema",
    "output_schema",
    "read_only_hint",
    "destructive_hint",
    "idempotent_hint",
    "open_world_hint",
    "mime_type",
    "task_support",
    "structured_content",
    "is_error",
  ].map((name) => [name, name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())] as const),
]);
/**
 * The members that are Pydantic models, whose nulls and names are the serializer's. Other members hold the author's own
 * data, and are left as they are.
 */
const MODELS = new Set(["annotations", "icons", "execution"]);

function wireName(key: string, { pythonNames }: Traits): string {
  return (pythonNames && PYTHON_NAMES.get(key)) || key;
}

function asOnWire(value: Json, traits: Traits): Json {
  if (Array.isArray(value)) return value.map((item) => asOnWire(item, traits));
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([key, member]) => [wireName(key, traits), MODELS.has(key) ? asOnWire(member, traits) : member]),
  );
}

interface Argument {
  name: string;
  schema: Node;
}

type Parts = Record<"annotations" | "inputSchema" | "outputSchema" | "actionMetadata", Node>;

/** A tool definition, read as it would be on the wire whatever the format of its file. */
export class Tool {
  readonly node: Node;
  /** Most rules ask for these, so they are looked up once. */
  private parts?: Parts;
  private foundArguments?: Argument[];

  constructor(
    readonly written: Node,
    readonly traits: Traits,
  ) {
    const { document, rootIndex, value = null, parent, key } = written;
    this.node = traits.nullIsAbsent ? new Node(document, rootIndex, asOnWire(value, traits), parent, key) : written;
  }

  /** A copy of the tool that belongs to no file. Its paths start at the tool. */
  detached(traits: Traits): Tool {
    return new Tool(new Node(this.written.document, this.written.rootIndex, this.written.value), traits);
  }

  /** Turns a path within `node` into the document's path, under the names that the file uses. */
  writtenPath(path: Path): Path {
    if (!this.traits.pythonNames) return [...this.written.path, ...path];
    let value = this.written.value;
    const written = path.map((key): Key => {
      const name =
        (isObject(value) &&
          !Object.hasOwn(value, key) &&
          Object.keys(value).find((other) => wireName(other, this.traits) === key)) ||
        key;
      value = child(value, name);
      return name;
    });
    return [...this.written.path, ...written];
  }

  get name(): string | undefined {
    const name = this.node.object?.name;
    return typeof name === "string" ? name : undefined;
  }

  /** How messages refer to this tool. */
  get subject(): string {
    return this.name || "This tool";
  }

  get description(): string {
    const description = this.node.object?.description;
    return typeof description === "string" ? description : "";
  }

  get annotations(): Node {
    return this.lookUpParts().annotations;
  }

  get inputSchema(): Node {
    return this.lookUpParts().inputSchema;
  }

  get outputSchema(): Node {
    return this.lookUpParts().outputSchema;
  }

  /** The schemas of the top-level arguments, by name. */
  get parameters(): JsonObject {
    return this.inputSchema.get("properties").object ?? {};
  }

  /** The top-level arguments. Some summaries list them by name instead of giving a schema. */
  get arguments(): readonly Argument[] {
    return (this.foundArguments ??= this.findArguments());
  }

  hint(name: Hint): Node {
    return this.annotations.get(name);
  }

  /** Cheaper than `actionMetadata`, for the rules that look at every tool of a list after each edit. */
  get hasActionMetadata(): boolean {
    const { annotations, _meta } = this.node.object ?? {};
    return (isObject(annotations) && ACTION_METADATA in annotations) || (isObject(_meta) && ACTION_METADATA in _meta);
  }

  /** The action metadata in `annotations`, or else the one in `_meta`. The two are never merged. */
  get actionMetadata(): Node {
    return this.lookUpParts().actionMetadata;
  }

  private findArguments(): Argument[] {
    const properties = this.inputSchema.get("properties").members();
    const listed = [...this.node.get("arguments").items(), ...this.node.get("parameters").items()];
    return [
      ...properties.map((schema) => ({ name: schema.name, schema })),
      ...listed.map((schema) => ({ name: schema.get("name").string ?? "", schema })),
    ];
  }

  private lookUpParts(): Parts {
    if (this.parts) return this.parts;
    const { node } = this;
    const annotations = node.get("annotations");
    const drafted = annotations.get(ACTION_METADATA);
    const copy = node.get("_meta").get(ACTION_METADATA);
    return (this.parts = {
      annotations,
      inputSchema: node.get("inputSchema"),
      outputSchema: node.get("outputSchema"),
      actionMetadata: drafted.exists || !copy.exists ? drafted : copy,
    });
  }
}

/** A stand-in for a tool whose definition is unknown. */
export function toolNamed(name: string): Tool {
  return new Tool(new Node(new Document("", ""), 0, { name }), { summary: true });
}
