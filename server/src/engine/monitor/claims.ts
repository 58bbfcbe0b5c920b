import { child, isObject, type Json, type JsonObject, type Key, type Path, valueAt } from "../base/json";
import type { Place } from "../base/place";
import { quote } from "../base/wording";
import fidesDigests from "../knowledge/fides-digests.json";
import { FIDES_SCHEME, PATH_LABELS, TRUST_ANNOTATIONS } from "../knowledge/namespaces";

/** Reads what the labels of a result claim, in each of the forms that servers use. */

export type Axis = "private" | "untrusted";

/**
 * What one label says. On each axis, true claims private or untrusted, false claims the opposite, and absent claims
 * nothing.
 */
export interface Axes {
  private?: boolean;
  untrusted?: boolean;
  /** Why the label cannot be taken at its word, as a clause. It then claims private and untrusted. */
  flaw?: string;
}

export interface Claim<At = Place | undefined> extends Axes {
  at: At;
  /** The label's name as the subject of a sentence, such as "The result's trust annotation". */
  speaker: string;
  onBlock: boolean;
  ref?: string;
}

/** What a client knows about a result beyond its value. Each path starts at the result. */
export interface ResultSource<At = Place | undefined> {
  placeOf(path: Path): At;
  /** What the record of the evidenceRef at this path claims, if the client has that record. */
  recordAxes(path: Path): Axes | undefined;
}

type Value = Json | undefined;

export function flawed(flaw: string): Axes {
  return { private: true, untrusted: true, flaw };
}

function malformed(value: Value, name: string): Axes {
  return flawed(`${name} is ${quote(value)}`);
}

function strictest(all: Axes[]): Axes {
  const on = (axis: Axis): boolean | undefined =>
    all.find((axes) => axes[axis])?.[axis] ?? all.find((axes) => axes[axis] === false)?.[axis];
  return { private: on("private"), untrusted: on("untrusted"), flaw: all.find(({ flaw }) => flaw)?.flaw };
}

function flag(label: JsonObject, name: string, axis: Axis): Axes {
  const value = child(label, name);
  if (value === undefined) return {};
  return typeof value === "boolean" ? { [axis]: value } : malformed(value, name);
}

function word(value: Value, name: string, axis: Axis, lax: string, text = value): Axes {
  if (value === undefined) return {};
  return text === axis || text === lax ? { [axis]: text === axis } : malformed(value, name);
}

function readerList(readers: Json): Axes {
  return Array.isArray(readers) && readers.every((reader) => typeof reader === "string")
    ? { private: !readers.includes("public") }
    : malformed(readers, "confidentiality");
}

export function flatLabel(label: Value, name: string): Axes {
  if (!isObject(label)) return malformed(label, name);
  const { integrity, confidentiality } = label;
  return strictest([
    word(integrity, "integrity", "untrusted", "trusted"),
    Array.isArray(confidentiality)
      ? readerList(confidentiality)
      : word(confidentiality, "confidentiality", "private", "public"),
  ]);
}

/** One entry of a path map, with the gateway's defaults: trusted, and readable by nobody. */
export function pathLabel(label: Value, name: string): Axes {
  if (!isObject(label)) return malformed(label, name);
  const { integrity = "trusted", confidentiality = [] } = label;
  const spelling = typeof integrity === "string" ? integrity.trim().toLowerCase() : integrity;
  return strictest([word(integrity, "integrity", "untrusted", "trusted", spelling), readerList(confidentiality)]);
}

export function isPathMap(value: Value): boolean {
  return isObject(value) && Object.keys(value).some((key) => key.startsWith("$"));
}

function onlyStrict(axes: Axes): Axes {
  return { ...axes, private: axes.private || undefined, untrusted: axes.untrusted || undefined };
}

function pathMap(map: Value, name: string): Axes {
  if (!isObject(map)) return malformed(map, name);
  const axes = strictest(Object.entries(map).map(([path, label]) => pathLabel(label, path)));
  // Only the key `$` labels the whole result. Without it, unlisted parts may be anything, so the map can only tighten.
  return map.$ === undefined ? onlyStrict(axes) : axes;
}

function olderHints(hints: Value, name: string): Axes {
  if (!isObject(hints)) return malformed(hints, name);
  return onlyStrict(
    strictest([
      flag(hints, "privateHint", "private"),
      flag(hints, "openWorldHint", "untrusted"),
      flag(hints, "maliciousActivityHint", "untrusted"),
      { private: hints.sensitiveHint !== undefined && hints.sensitiveHint !== false },
    ]),
  );
}

/** This scheme has only four records, so a digest identifies its record even where none is written down. */
function byFidesDigest({ digest, canonicalization }: JsonObject): Axes {
  const namesKnownOne = fidesDigests.some((known) => known.canonicalization === canonicalization);
  const found = fidesDigests.find(
    (known) => known.digest === digest && (!namesKnownOne || known.canonicalization === canonicalization),
  );
  return found ? flatLabel(found.record, "record") : flawed(`its digest fits no ${FIDES_SCHEME} record`);
}

function envelope(value: Value, recordAxes: () => Axes | undefined): Axes {
  if (value === undefined) return {};
  if (!isObject(value)) return malformed(value, "evidenceRef");
  const mistyped = ["type", "digest", "canonicalization", "schema", "ref"].find(
    (key) => value[key] !== undefined && typeof value[key] !== "string",
  );
  if (mistyped) return malformed(value[mistyped], mistyped);
  return recordAxes() ?? (value.type === FIDES_SCHEME ? byFidesDigest(value) : {});
}

function trustAnnotation(label: Value, name: string, recordAxes: () => Axes | undefined): Axes {
  if (!isObject(label)) return malformed(label, name);
  return strictest([
    flag(label, "sensitive", "private"),
    flag(label, "untrusted", "untrusted"),
    envelope(label.evidenceRef, recordAxes),
  ]);
}

const FORMS: [key: string, name: string, read: typeof trustAnnotation][] = [
  [TRUST_ANNOTATIONS, "trust annotation", trustAnnotation],
  ["ifc", "_meta.ifc", (label, name) => (isPathMap(label) ? pathMap : flatLabel)(label, name)],
  [PATH_LABELS, "path map", pathMap],
  ["annotations", "_meta.annotations", olderHints],
];

/** The claims in one `_meta`, which stands at `path`. */
export function claimsIn<At>(meta: Value, path: Path, onBlock: boolean, source: ResultSource<At>): Claim<At>[] {
  const owner = onBlock ? "A content block's" : "The result's";
  if (meta === undefined || meta === null) return [];
  if (!isObject(meta))
    return [{ ...malformed(meta, "_meta"), at: source.placeOf(path), speaker: `${owner} _meta`, onBlock }];
  return FORMS.filter(([key]) => meta[key] !== undefined).map(([key, name, read]) => {
    const ref = key === TRUST_ANNOTATIONS ? valueAt(meta, [key, "evidenceRef", "ref"]) : undefined;
    return {
      ...read(meta[key], key, () => source.recordAxes([...path, key, "evidenceRef"])),
      at: source.placeOf([...path, key]),
      speaker: `${owner} ${name}`,
      onBlock,
      ref: typeof ref === "string" ? ref : undefined,
    };
  });
}

/**
 * The parts of a result that can have labels of their own: content blocks, a resource's contents and a prompt's
 * messages.
 */
function partsOf(result: Value): Path[] {
  const itemsAt = (...path: Key[]): Path[] => {
    const list = valueAt(result, path);
    return Array.isArray(list) ? list.map((_, index) => [...path, index]) : [path];
  };
  const blocks = [...itemsAt("content"), ...itemsAt("messages").flatMap((message) => itemsAt(...message, "content"))];
  return [...blocks, ...blocks.map((block) => [...block, "resource"]), ...itemsAt("contents")];
}

export function claimsOf<At>(result: Value, source: ResultSource<At>): Claim<At>[] {
  if (result === undefined) return [];
  return [[], ...partsOf(result)].flatMap((part) => {
    const path = [...part, "_meta"];
    return claimsIn(valueAt(result, path), path, part.length > 0, source);
  });
}
