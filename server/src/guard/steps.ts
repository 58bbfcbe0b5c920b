import type { Passages } from "../engine/monitor/vouching";
import { Masks } from "../masking/masks";
import type { CallEntry, ResultEntry, TimedEntry } from "./conversation";
import type { Gap } from "./gaps";
import { entriesIn, journalIn } from "./journal";
import { fingerprintsIn, masked } from "./masking";
import { DamagedState } from "./sealed-file";
import { hashOf } from "./state-folder";
import { passagesIn } from "./vouching";

/** A conversation's journal, as it may be shown. */

/** A step, with the line of the journal that began it. */
export type Step = { line: number; time: number } & (
  | { type: "prompt"; prompt: string }
  | { type: "gap"; gap: Gap }
  | { type: "call"; call: CallEntry; result?: ResultEntry }
);

export interface Log {
  entries: TimedEntry[];
  steps: Step[];
  passages: Passages;
  /** Knows every credential of the conversation. */
  masks: Masks;
}

function stepsOf(entries: readonly TimedEntry[]): Step[] {
  const steps: Step[] = [];
  for (const [line, entry] of entries.entries()) {
    const { time } = entry;
    if (entry.type === "began" && line === 0 && !entry.isFresh)
      steps.push({ type: "gap", line, time, gap: "unseen start" });
    if (entry.type === "gap") steps.push({ type: "gap", line, time, gap: entry.gap });
    if (entry.type === "prompt") steps.push({ type: "prompt", line, time, prompt: entry.text });
    if (entry.type === "call") steps.push({ type: "call", line, time, call: entry });
    const caller = entry.type === "result" ? steps[entry.step - 1] : undefined;
    if (caller?.type === "call") caller.result = entry as ResultEntry;
  }
  return steps;
}

/**
 * Reads a journal and masks it again: a later step may show a value to be a credential, and released state holds values
 * unmasked.
 */
export function logIn(folder: string): Log {
  const stored = entriesIn(folder);
  if (stored[0]?.type !== "began") throw new DamagedState(journalIn(folder));
  // A conversation without a salt gets one from its first entry, whose time and process id a reader of the log never
  // sees.
  const { salt = hashOf(JSON.stringify(stored[0])), fingerprints } = fingerprintsIn(folder);
  const masks = new Masks(salt, fingerprints);
  const maskEach = (entries: TimedEntry[]): TimedEntry[] => entries.map((entry) => masked(entry, masks));
  const once = maskEach(stored);
  const entries = masks.added.length > 0 ? maskEach(once) : once;
  return { entries, steps: stepsOf(entries), passages: passagesIn(folder, (text) => masks.hideIn(text)), masks };
}
