import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

/** Starts the command line from compiled code that the build saved, which halves a short run. V8 ignores code from another version. */

const bundle = join(__dirname, "cli.js");
export const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(bundle, "utf8")}\n})`, {
  filename: bundle,
  cachedData: readFileSync(join(__dirname, "cli.cache")),
});
(script.runInThisContext() as (...given: unknown[]) => void)(createRequire(bundle), bundle, __dirname);
