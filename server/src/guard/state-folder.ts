import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

/**
 * The version of all that the guard keeps. Raise it when a journal entry, a conversation or a compiled policy changes
 * in a way that the files of the last release do not fit.
 */
export const STATE_VERSION = 1;
export const KEPT_FOR_DAYS = 30;

export const OWNER_ONLY = { file: 0o600, folder: 0o700 };

export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

export function stateFolder(): string {
  // env-paths calls the platform's folder for state "log".
  return resolve(process.env.LABELWRIGHT_STATE || envPaths("labelwright", { suffix: "" }).log);
}

/** Where Node may keep the hook's compiled code. */
export function compiledCodeFolder(): string {
  return join(stateFolder(), "compiled-code");
}

/** The id comes from the host, so it is never used as a file name. */
export function conversationFolder(id: string): string {
  return join(stateFolder(), "conversations", hashOf(id));
}

export function policyCacheFile(policy: string): string {
  return join(stateFolder(), "policies", hashOf(policy));
}

/** A small file that says one thing about a conversation, and that can be found without opening its journal. */
export function noteFile(...subject: string[]): string {
  return join(stateFolder(), "notes", hashOf(JSON.stringify(subject)));
}

const KINDS = ["conversations", "policies", "notes"] as const;

/** The conversations' folders, the cached policies or the notes, with the time at which each was last changed. */
export function kept(kind: (typeof KINDS)[number]): { path: string; changed: number }[] {
  const folder = join(stateFolder(), kind);
  const names = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  return names
    .filter((name) => /^[0-9a-f]{32}\b/.test(name))
    .flatMap((name) => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      return stats ? [{ path: join(folder, name), changed: stats.mtimeMs }] : [];
    });
}

export function clearOldState(): void {
  const limit = Date.now() - KEPT_FOR_DAYS * 24 * 60 * 60 * 1000;
  for (const { path, changed } of KINDS.flatMap(kept))
    if (changed < limit) rmSync(path, { recursive: true, force: true });
  // Each version of Node adds its own compiled code, so the folder is emptied now and then. Node fills it again.
  const code = statSync(compiledCodeFolder(), { throwIfNoEntry: false });
  if (code && code.mtimeMs < limit) rmSync(compiledCodeFolder(), { recursive: true, force: true });
}
