/** MCP revisions, named for what each brought. They are dates, so they can be compared as text. */
export const NAMES_AND_DIALECTS = "2025-11-25";
export const STATELESS = "2026-07-28";

/** False if no revision is named. */
export function isBefore(revision: string | undefined, other: string): boolean {
  return revision !== undefined && revision < other;
}

/** False if no revision is named. */
export function isSince(revision: string | undefined, other: string): boolean {
  return revision !== undefined && revision >= other;
}

/** `_meta` keys that break the grammar, but that a platform or framework dictates. */
export const DICTATED_META_KEYS = /^(_fastmcp$|openai\/toolInvocation\/)/;

/** What each hint is when absent, and what that says of a tool. */
export const HINT_DEFAULTS = [
  { hint: "readOnlyHint", value: false, meaning: "writes" },
  { hint: "destructiveHint", value: true, meaning: "may destroy data" },
  { hint: "idempotentHint", value: false, meaning: "is unsafe to repeat" },
  { hint: "openWorldHint", value: true, meaning: "deals with the outside world" },
] as const;
