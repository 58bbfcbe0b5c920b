/** The types of `labelwright/labels`. The build ships this file as it is, and the compiler holds the code to it. */

/** Points at a record that is kept off the wire, and pins it by digest. */
export type EvidenceRef = {
  type: string;
  digest: string;
  canonicalization: string;
  schema?: string;
  ref?: string;
};

/** A trust annotation, as it is sent. */
export interface Label {
  /** False only if the whole world may read all of the data. */
  sensitive: boolean;
  /** False only if no stranger can have written any of the data. */
  untrusted: boolean;
  evidenceRef?: EvidenceRef;
}

/**
 * A label that may rest on a failed look-up, as `{ sensitive: repo?.private, untrusted: false }` does.
 * Unless both members are booleans, it is unknown, and counts as private and untrusted.
 */
export type MaybeLabel =
  | { sensitive: boolean | null | undefined; untrusted: boolean | null | undefined; evidenceRef?: EvidenceRef }
  | null
  | undefined;

/** A copy of a tool's result, with the label in its `_meta`. A label that is already there is never loosened. */
export function labelResult<Result extends object>(result: Result, label: MaybeLabel): Result;

/** A copy of a content block, with the label in its `_meta`. A block's label can only add to that of its result. */
export function labelBlock<Block extends object>(block: Block, label: MaybeLabel): Block;

/**
 * The label of a result that holds several resources: private if any is private, and untrusted if any is untrusted.
 * An empty list is unknown, because even "nothing was found" can tell of a private place. List that place's label too.
 */
export function joinLabels(labels: Iterable<MaybeLabel>): Label;

export interface EvidenceOptions {
  /** The kind of record, such as `data-class.v1` or `ifc.fides.v1`. */
  type: string;
  /** The default is `jcs/rfc8785`. */
  canonicalization?: "jcs/rfc8785" | "cbor/rfc8949";
  schema?: string;
  /** Where the record is kept. */
  ref?: string;
}

/**
 * The `evidenceRef` of a record, which is hashed as `JSON.stringify` would store it. Throws if it has no canonical
 * form.
 */
export function evidenceRef(record: object, options: EvidenceOptions): EvidenceRef;

/** What `failClosed` returns for a handler that throws. */
export type ErrorResult = {
  content: { type: "text"; text: string }[];
  isError: true;
};

/**
 * Wraps a tool's handler. What it throws becomes an error result, as it does in the official SDK.
 * Every error, and every result that lacks a label, comes out private and untrusted.
 */
export function failClosed<Given extends unknown[], Result extends object>(
  handler: (...given: Given) => Result | PromiseLike<Result>,
): (...given: Given) => Promise<Result | ErrorResult>;
