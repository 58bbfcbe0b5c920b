import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** For each file or folder that was read, something that changes whenever it does. */
export type Stamps = Record<string, string>;

/** File systems round their times, so a change this soon after another may not show. */
const CLOCK_STEP_MS = 20;

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "missing";
}

export function areCurrent(stamps: Stamps): boolean {
  return Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp);
}

/** Returns nothing if a file may have changed since `readAt`. Its stamp would then pass off the old text as current. */
export function stampsOf(paths: string[], readAt: number): Stamps | undefined {
  const stamps = Object.fromEntries(paths.map((path) => [path, stampOf(path)]));
  const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return paths.every((path) => changed(path) < readAt - CLOCK_STEP_MS) ? stamps : undefined;
}

/** A folder and those under it. Each one's stamp changes when a file is added to it. */
export function foldersUnder(folder: string): string[] {
  const inner = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name !== "node_modules" && entry.name !== ".git",
  );
  return [folder, ...inner.flatMap(({ name }) => foldersUnder(join(folder, name)))];
}
