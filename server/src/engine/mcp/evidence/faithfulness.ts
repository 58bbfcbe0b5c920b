import { quote } from "../../base/wording";
import { sourceOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { type Canonicalization, CBOR } from "./digest";

/** A value that canonicalization would change or refuse. */
export interface Unfaithful {
  node: Node;
  /** A whole sentence, without its full stop. */
  why: string;
  /** True if the value has no canonical form, and so no digest. */
  fatal: boolean;
}

/** A decimal literal's significant digits: the same for 1.50, 15e-1 and 1.5. */
function significantDigits(literal: string): string {
  return literal
    .replace(/e.*/i, "")
    .replace(/\D/g, "")
    .replace(/^0+|0+$/g, "");
}

function numberProblem(
  node: Node,
  value: number,
  canonicalization: Canonicalization | undefined,
): Omit<Unfaithful, "node"> | undefined {
  const literal = sourceOf(node);
  if (!Number.isFinite(value))
    return { why: `${literal} is not a finite number, so it has no canonical form`, fatal: true };
  const decimal = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(literal);
  const whole = /^[-+]?\d+$/.test(literal);
  const digits = significantDigits(literal);
  // Some serializers print every double with seventeen digits, as in 0.10000000000000001. Such a literal loses nothing.
  const kept =
    digits === significantDigits(String(value)) || (!whole && digits === significantDigits(value.toPrecision(17)));
  if (decimal && !kept)
    return { why: `${literal} does not fit a double and would be hashed as ${value}`, fatal: false };
  if (Number.isInteger(value) && !Number.isSafeInteger(value) && (!decimal || (whole && canonicalization === CBOR))) {
    return { why: `${literal} is past 2^53, where one encoder writes an integer and another a float`, fatal: false };
  }
  if (canonicalization === CBOR && decimal && !whole && Number.isSafeInteger(value)) {
    return { why: `${literal} is an integer to some CBOR encoders and a float to others`, fatal: false };
  }
  return undefined;
}

export function unfaithfulValues(record: Node, canonicalization: Canonicalization | undefined): Unfaithful[] {
  return [...record.descendants()].flatMap((node): Unfaithful[] => {
    const broken = [node === record ? "" : node.name, node.string ?? ""].find((text) => !text.isWellFormed());
    if (broken)
      return [{ node, why: `${quote(broken)} holds half of a surrogate pair, which UTF-8 cannot encode`, fatal: true }];
    const problem = typeof node.value === "number" ? numberProblem(node, node.value, canonicalization) : undefined;
    return problem ? [{ node, ...problem }] : [];
  });
}
