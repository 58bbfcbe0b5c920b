import { type Json, type JsonObject, type Path, setMember } from "../../base/json";
import type { Document } from "../../syntax/document/document";
import { parseYaml } from "../../syntax/document/parse-yaml";
import type { Child, Span, Syntax } from "../../syntax/document/syntax";

/** Assay reads every policy with serde_yaml 0.9, which departs from the YAML core schema. */

/** Something in the text that Assay may refuse, depending on where it stands. */
export interface YamlQuirk {
  kind: "tag" | "key" | "fraction" | "huge" | "surrogate";
  path: Path;
  span: Span;
}

export interface Reading {
  value: Json;
  quirks: YamlQuirk[];
  /** Each `<<`, which is an ordinary key to Assay, and the mapping that has it. */
  merges: { path: Path; owner: Syntax; pair: Child }[];
  /** Where the anchored values are written that aliases stand for. */
  anchored: Span[];
}

const INTEGER = /^([-+]?)(0x[\da-fA-F]+|0o[0-7]+|0b[01]+|0|[1-9]\d*)$/;
const FLOAT = /^(?![-+]?\d+$)[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const PADDED = /^[-+]?0\d+$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const SURROGATE_ESCAPE = /^"(?:[^\\]|\\[^])*?\\u[dD][89a-fA-F]/;
const CORE_TAG = "tag:yaml.org,2002:";

interface Scalar {
  value: Json;
  quirk?: YamlQuirk["kind"];
}

function integerOf(source: string): Scalar | undefined {
  const [, sign, digits] = INTEGER.exec(source) ?? [];
  if (digits === undefined) return undefined;
  const size = BigInt(digits);
  const largestIn = (bits: bigint): bigint => (sign === "-" ? 2n ** (bits - 1n) : 2n ** bits - 1n);
  // serde_yaml reads a number of more than 128 bits as a float or a string, and not as an integer.
  if (size > largestIn(128n))
    return digits.startsWith("0") || !Number.isFinite(Number(source))
      ? { value: source }
      : { value: Number(source), quirk: "fraction" };
  return { value: Number(sign === "-" ? -size : size), quirk: size > largestIn(64n) ? "huge" : undefined };
}

function scalarOf({ start, end, value, tag }: Syntax, text: string): Scalar {
  const source = text.slice(start, end);
  if (SURROGATE_ESCAPE.test(source)) return { value, quirk: "surrogate" };
  if (tag === `${CORE_TAG}float`) return { value: Number(source.replace(/["']/g, "")), quirk: "fraction" };
  // Our parser adds a line break to a block scalar that ends the file without one, and serde_yaml does not.
  if (/^[|>]/.test(source) && typeof value === "string" && /^[ \t]*$/.test(text.slice(end)))
    return { value: value.replace(/\n$/, "") };
  if (/^["'|>]/.test(source) || (tag?.startsWith(CORE_TAG) && tag !== `${CORE_TAG}int`)) return { value };
  if (NOT_FINITE.test(source)) return { value: NaN };
  if (PADDED.test(source)) return { value: source };
  if (FLOAT.test(source))
    return Number.isFinite(Number(source)) ? { value: Number(source), quirk: "fraction" } : { value: source };
  return integerOf(source) ?? { value };
}

export function readAsAssay({ text, syntax }: Document, rootIndex: number): Reading {
  const reading: Omit<Reading, "value"> = { quirks: [], merges: [], anchored: [] };

  function read(written: Syntax, path: Path): Json {
    const actual = written.aliasOf ?? written;
    const note = (kind: YamlQuirk["kind"]): unknown => reading.quirks.push({ kind, path, span: written });
    if (written.aliasOf) reading.anchored.push(actual);
    if (actual.tag?.startsWith("!")) note("tag");
    if (!actual.children) {
      const { value, quirk } = scalarOf(actual, text);
      if (quirk) note(quirk);
      return value;
    }
    if (Array.isArray(actual.value)) return actual.children.map(({ key, syntax: item }) => read(item, [...path, key]));

    const object: JsonObject = {};
    for (const pair of actual.merges ?? []) reading.merges.push({ path, owner: actual, pair });
    for (const { key, keySyntax, syntax: member } of [
      ...(actual.merges ?? []),
      ...actual.children.filter(({ inherited }) => !inherited),
    ]) {
      const name = keySyntax?.aliasOf ?? keySyntax;
      if (keySyntax && name && (name.children || typeof scalarOf(name, text).value !== "string"))
        reading.quirks.push({ kind: "key", path, span: keySyntax });
      setMember(object, String(key), read(member, [...path, key]));
    }
    return object;
  }

  const root = syntax[rootIndex];
  return { value: root ? read(root, []) : null, ...reading };
}

/** Whether a byte-order mark breaks the file for Assay, whose parser counts the mark as one column of indentation. */
export function breaksOnByteOrderMark({ byteOrderMark, format, text }: Document): boolean {
  return byteOrderMark !== "" && format === "yaml" && parseYaml(` ${text}`).problems.length > 0;
}
