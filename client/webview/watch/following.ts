import type { Watched } from "../../../server/src/lsp/guard-protocol";

/**
 * The page stays with a conversation until it has been quiet for this long, or two agents at work would make it
 * flicker.
 */
const QUIET_MS = 10_000;

/** The conversation that should take over from the one on show: one that has just begun, or one that was resumed. */
export function successorIn({ conversations, shown }: Watched, known?: ReadonlySet<string>): string | undefined {
  const begun = known && conversations.find(({ id }) => !known.has(id));
  if (begun) return begun.id;
  const [latest] = conversations;
  const current = conversations.find(({ id }) => id === shown?.id);
  return latest && current && latest.time - current.time > QUIET_MS ? latest.id : undefined;
}
