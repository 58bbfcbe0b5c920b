import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/* eslint-disable @typescript-eslint/no-require-imports -- createRequire would load parts of Node that a hook does not need. */

/** The package's `bin`. It only chooses a bundle, so that a hook or a check does not pay for loading the other commands. */

/**
 * Parsing would take a third of a hook's time, so the build saves its compiled code after a copy of its text.
 * That code is used only if it is there and the text is still the same, and V8 itself ignores code from another version.
 */
function loadHook(): typeof import("../guard/hook") {
  const path = join(__dirname, "hook.js");
  const cache = join(__dirname, "lib/hook.cache");
  const text = readFileSync(path);
  const saved = existsSync(cache) ? readFileSync(cache) : Buffer.alloc(0);
  const cachedData = saved.subarray(0, text.length).equals(text) ? saved.subarray(text.length) : undefined;
  const script = new Script(text.toString(), { filename: path, cachedData });
  const load = script.runInThisContext() as (...given: unknown[]) => typeof import("../guard/hook");
  return load(require, path, __dirname);
}

const [command, subcommand, ...args] = process.argv.slice(2);

if (command === "guard" && subcommand === "hook" && !args.includes("--help") && !args.includes("-h")) {
  try {
    loadHook().runHook(args);
  } catch (error) {
    console.error(`The Labelwright guard cannot start; install Labelwright again. ${String(error)}`);
    // A host denies a call for this status and no other.
    process.exitCode = args.includes("--observe") ? 0 : 2;
  }
} else if (command === "check") require("./check.js");
else require("./cli.js");
