import { matchesGlob } from "../../base/glob";
import { isShuffle, misspellingOf, suggestionFor } from "../../base/spelling";
import { AGENT_PREFIX, parseRef, REF_PREFIX, toRef } from "../../monitor/tool-ref";
import { type AgentManifest, PRIVILEGED } from "./manifest";

/**
 * The name or glob that was almost certainly meant by a glob that matches nothing in an agent's manifest. Data classes count
 * only in the list that `blocks` calls.
 */
export function intendedGlob(glob: string, manifest: AgentManifest, blocks: boolean): string | undefined {
  const subjects = [...manifest.refs, ...(blocks ? [PRIVILEGED, ...manifest.classes.map(({ text }) => text)] : [])];
  const matchesSome = (candidate: string): boolean => subjects.some((subject) => matchesGlob(candidate, subject));
  if (matchesSome(glob)) return undefined;
  const hosts = manifest.refs.flatMap((ref) => parseRef(ref)?.server ?? []).map((host) => toRef(host, "*"));
  // Longer names are allowed more typos, so a scheme such as `mcp://` must not count towards the length.
  const bare = (text: string): string => text.replace(/^\w+:\/\//, "");
  const slip = [...subjects, ...hosts].find(
    (subject) => misspellingOf(bare(glob), [bare(subject)]) ?? (glob.endsWith("/*") && isShuffle(glob, subject)),
  );
  return (
    (blocks ? suggestionFor(glob, [PRIVILEGED]) : undefined) ??
    [`${glob.replace(/\/$/, "")}/*`, REF_PREFIX + glob, AGENT_PREFIX + glob, `${REF_PREFIX}${glob}/*`].find(
      matchesSome,
    ) ??
    subjects.find((subject) => parseRef(subject)?.tool === glob) ??
    slip
  );
}
