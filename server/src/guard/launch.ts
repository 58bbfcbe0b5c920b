import { existsSync } from "node:fs";
import Module from "node:module";
import { compiledCodeFolder, stateFolder } from "./state-folder";

/* eslint-disable @typescript-eslint/no-require-imports -- The hook's bundle must be loaded after the cache is enabled. */

/** Node has had this since 22.1. */
const { enableCompileCache } = Module as { enableCompileCache?: (folder: string) => unknown };

/**
 * Loads the hook's bundle and runs it. Node's cache of compiled code is kept in the guard's state, which no call may
 * change. In its usual place, the temporary folder, the agent could plant code there for the hook to run.
 */
export function launchHook(args: string[]): void {
  try {
    // Node would make a missing folder readable by others, so the very first hook goes without the cache.
    if (enableCompileCache && existsSync(stateFolder())) enableCompileCache(compiledCodeFolder());
    (require("./hook.js") as typeof import("./hook")).runHook(args);
  } catch (error) {
    console.error(`The Labelwright guard cannot start; install Labelwright again. ${String(error)}`);
    // A host denies a call for this status and no other.
    process.exitCode = args.includes("--observe") ? 0 : 2;
  }
}
