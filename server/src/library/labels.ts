import isEqual from "fast-deep-equal";
import { canonicalText } from "../engine/base/hash";
import { isObject, type Json, type JsonObject } from "../engine/base/json";
import { choices, messageOf } from "../engine/base/wording";
import { TRUST_ANNOTATIONS } from "../engine/knowledge/namespaces";
import { CANONICALIZATIONS, digestOf, isCanonicalization, JCS } from "../engine/mcp/evidence/digest";
import { type Axes, claimsOf, isPathMap, type ResultSource } from "../engine/monitor/claims";
import type * as Api from "./labels-api";

/** `labelwright/labels`: emits the labels that the monitor reads. labels-api.d.ts documents it. */

const UNKNOWN: Api.Label = { sensitive: true, untrusted: true };

/** The labels that this library reads are in no file, and come with no evidence records. */
const ON_THE_WIRE: ResultSource<undefined> = { placeOf: () => undefined, recordAxes: () => undefined };

/** The JSON-RPC errors with which a handler asks the client for a visit to a URL, or for a capability. */
const REQUESTS_TO_THE_CLIENT: unknown[] = [-32042, -32021];

function claimsInMeta(meta: Json | undefined): Axes[] {
  return claimsOf({ _meta: meta ?? null }, ON_THE_WIRE);
}

/**
 * Checks a label. One that lacks an axis becomes private and untrusted, and an `evidenceRef` stays only if it agrees
 * with the axes.
 */
function known(label: Api.MaybeLabel): Api.Label {
  if (typeof label?.sensitive !== "boolean" || typeof label.untrusted !== "boolean") return UNKNOWN;
  const { evidenceRef } = label;
  if (!evidenceRef) return { sensitive: label.sensitive, untrusted: label.untrusted };
  const [recorded = {}] = claimsInMeta({ [TRUST_ANNOTATIONS]: { evidenceRef } });
  const sensitive = label.sensitive || recorded.private === true;
  const untrusted = label.untrusted || recorded.untrusted === true;
  const agrees = (recorded.private ?? sensitive) === sensitive && (recorded.untrusted ?? untrusted) === untrusted;
  return { sensitive, untrusted, ...(agrees && !recorded.flaw && { evidenceRef }) };
}

export const joinLabels: typeof Api.joinLabels = (given) => {
  const labels = Array.from(given, known);
  if (labels.length === 0) return { ...UNKNOWN };
  const sensitive = labels.some((label) => label.sensitive);
  const untrusted = labels.some((label) => label.untrusted);
  // A host looks up a private result's readers by its record, so a record stays only if it covers every private part.
  const covering = labels.find(
    (label) => label.evidenceRef && label.sensitive === sensitive && label.untrusted === untrusted,
  )?.evidenceRef;
  const coversAll = labels.every((label) =>
    label.evidenceRef ? isEqual(label.evidenceRef, covering) : !label.sensitive,
  );
  return { sensitive, untrusted, ...(covering && coversAll && { evidenceRef: covering }) };
};

/** The labels that a result or a block has already, in any form. An axis that one leaves out adds nothing to a join. */
function labelsOn({ _meta: meta }: JsonObject): Api.Label[] {
  if (!isObject(meta)) return [];
  return Object.entries(meta).flatMap(([key, value]) =>
    claimsInMeta({ [key]: value }).map((claim) => ({
      sensitive: claim.private === true,
      untrusted: claim.untrusted === true,
      evidenceRef: key === TRUST_ANNOTATIONS ? (value as Partial<Api.Label> | null)?.evidenceRef : undefined,
    })),
  );
}

function withLabel(holder: JsonObject, label: Api.Label): JsonObject {
  const meta: JsonObject = { ...(isObject(holder._meta) && holder._meta), [TRUST_ANNOTATIONS]: { ...label } };
  // Some hosts read only this older form, so it must not stay looser than the annotation beside it.
  if (isObject(meta.ifc) && !isPathMap(meta.ifc))
    meta.ifc = {
      ...meta.ifc,
      integrity: label.untrusted ? "untrusted" : "trusted",
      confidentiality: label.sensitive ? "private" : "public",
    };
  return { ...holder, _meta: meta };
}

function asObject(value: unknown, what: string): JsonObject {
  if (isObject(value) && typeof value.then === "function") throw new TypeError(`${what} is a promise. Await it first.`);
  if (!isObject(value)) throw new TypeError(`${what} is not an object.`);
  return value;
}

export const labelBlock: typeof Api.labelBlock = (given, label) => {
  const block = asObject(given, "The content block");
  return withLabel(block, joinLabels([label, ...labelsOn(block)])) as typeof given;
};

/** A block must not claim less than its result does. */
function raisedTo({ sensitive, untrusted }: Api.Label, block: Json): Json {
  if (!isObject(block)) return block;
  const isWeaker = (claim: Axes): boolean =>
    (sensitive && claim.private === false) || (untrusted && claim.untrusted === false);
  return claimsInMeta(block._meta).some(isWeaker) ? labelBlock(block, { sensitive, untrusted }) : block;
}

export const labelResult: typeof Api.labelResult = (given, label) => {
  const result = asObject(given, "The result");
  const joined = joinLabels([label, ...labelsOn(result)]);
  const labelled = withLabel(result, joined);
  if (Array.isArray(result.content)) labelled.content = result.content.map((block) => raisedTo(joined, block));
  return labelled as typeof given;
};

function refuseInfinite(_key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value))
    throw new TypeError(`The record holds ${value}, which has no canonical form.`);
  return value;
}

export const evidenceRef: typeof Api.evidenceRef = (record, options) => {
  if (typeof options?.type !== "string" || options.type === "")
    throw new TypeError('An evidenceRef needs the type of its record, such as { type: "data-class.v1" }.');
  const { type, canonicalization = JCS, schema, ref } = options;
  if (!isCanonicalization(canonicalization))
    throw new TypeError(`The canonicalization must be ${choices(CANONICALIZATIONS)}.`);
  const stored = JSON.parse(JSON.stringify(asObject(record, "The record"), refuseInfinite)) as Json;
  if (canonicalText(stored) === undefined)
    throw new TypeError("The record holds half of a surrogate pair, which has no canonical form.");
  return {
    type,
    digest: digestOf(stored, canonicalization),
    canonicalization,
    ...(schema !== undefined && { schema }),
    ...(ref !== undefined && { ref }),
  };
};

function errorResult(text: string): Api.ErrorResult {
  return labelResult({ content: [{ type: "text", text }], isError: true }, UNKNOWN);
}

function closed(result: unknown): object {
  if (!isObject(result)) return errorResult("The tool returned no result.");
  // This asks the client for input and is no result yet. The handler runs again with the answer.
  if (result.resultType === "input_required") return result;
  const claims = claimsInMeta(result._meta);
  const isLabelled =
    claims.some((claim) => claim.private !== undefined) &&
    claims.some((claim) => claim.untrusted !== undefined) &&
    !claims.some((claim) => claim.flaw);
  return isLabelled && !result.isError ? result : labelResult(result, UNKNOWN);
}

export const failClosed: typeof Api.failClosed =
  (handler) =>
  async (...given) => {
    try {
      return closed(await handler(...given)) as Awaited<ReturnType<typeof handler>>;
    } catch (error) {
      if (REQUESTS_TO_THE_CLIENT.includes((error as { code?: unknown } | undefined)?.code)) throw error;
      return errorResult(messageOf(error));
    }
  };
