import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { conversationFolder, hashOf, OWNER_ONLY } from "./state-folder";

/**
 * A hook that cannot record a result leaves a mark for the next hook. The mark is an empty file, so it fits on a full
 * disk.
 */

/** The places for the mark, in order. The state may be read-only, and a restart may clear the temporary folder. */
function marksOf(conversation: string): string[] {
  const folder = conversationFolder(conversation);
  const name = `labelwright-lost-result-${hashOf(folder)}`;
  return [join(folder, "lost-result"), join(envPaths("labelwright", { suffix: "" }).cache, name), join(tmpdir(), name)];
}

/** Throws if there is no place for the mark. */
export function markLostResult(conversation: string): void {
  let failure: unknown;
  for (const mark of marksOf(conversation)) {
    try {
      mkdirSync(dirname(mark), { recursive: true, mode: OWNER_ONLY.folder });
      // Anyone can put a link into the temporary folder, and `wx` follows none.
      if (!existsSync(mark)) writeFileSync(mark, "", { mode: OWNER_ONLY.file, flag: "wx" });
      return;
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
}

/** Calls `note` if a result was lost. The marks go only afterwards, so that being killed in between loses nothing. */
export function takeLostResult(conversation: string, note: () => void): void {
  const marks = marksOf(conversation).filter((mark) => existsSync(mark));
  if (marks.length > 0) note();
  for (const mark of marks) rmSync(mark, { force: true });
}
