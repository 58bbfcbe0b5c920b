import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import type { Json } from "./json";

/** The value's canonical JSON (RFC 8785), or undefined if it has none, as with Infinity. */
export function canonicalText(value: Json): string | undefined {
  try {
    return canonicalize(value);
  } catch {
    return undefined;
  }
}

export function sha256(data: string | Uint8Array): Buffer {
  return createHash("sha256").update(data).digest();
}

/** A short digest, for comparing values later without storing them. */
export function shortDigestOf(value: Json): string {
  return sha256(JSON.stringify(value)).toString("base64url", 0, 16);
}
