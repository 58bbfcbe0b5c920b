/* eslint-disable @typescript-eslint/no-require-imports -- An import would load every command's code. */

/** The package's `bin`. It only chooses a bundle, so that a hook or a check does not pay for loading the other commands. */

const [command, subcommand, ...args] = process.argv.slice(2);

if (command === "guard" && subcommand === "hook" && !args.includes("--help") && !args.includes("-h"))
  (require("../guard/launch") as typeof import("../guard/launch")).launchHook(args);
else if (command === "check") require("./check.js");
else require("./cli.js");
