import { mkdirSync, rmdirSync, statSync } from "node:fs";

/**
 * Lets hooks take turns. The lock is a folder, since only one process can make it. The usual library for this loads
 * much of Node, which would add a tenth to every hook's time.
 */

/** A hook holds the lock for milliseconds, so the holder of one this old has been killed. */
const STALE_MS = 2000;

/** Runs a change to the file system, and says whether it was made. Only the expected error means that it was not. */
function succeeds(change: () => void, expectedError: string): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === expectedError) return false;
    throw error;
  }
}

export function unlock(path: string): void {
  succeeds(() => rmdirSync(path), "ENOENT");
}

/** Takes the lock, unless another hook has it. */
export function tryLock(path: string): boolean {
  const held = statSync(path, { throwIfNoEntry: false });
  if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) unlock(path);
  return succeeds(() => mkdirSync(path), "EEXIST");
}
