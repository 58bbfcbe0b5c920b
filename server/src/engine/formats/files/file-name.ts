export type NamedKind = "tools" | "policy" | "session" | "config";

const SUFFIX = /\.(tools|policy|session)\.(?:[^\\/]*\.)?(?:jsonc?|jsonl|ndjson|ya?ml)$/i;
const TOOL_SNAPSHOT = /__toolsnaps__[\\/][^\\/]*\.snap$/;
/** This includes the names that people try for a configuration, and that are never read as one. */
const CONFIG_LIKE = /(?:^|[\\/])\.?labelwright(?:rc|\.config)?\.(?:jsonc?|ya?ml)$/i;

/**
 * What a file's name says that it is. Other programs use such names too, so the name decides only for a file that is
 * damaged, or that has our members and lacks the marker.
 */
export function kindByName(path: string): NamedKind | undefined {
  if (CONFIG_LIKE.test(path)) return "config";
  if (TOOL_SNAPSHOT.test(path)) return "tools";
  return SUFFIX.exec(path)?.[1]?.toLowerCase() as NamedKind | undefined;
}
