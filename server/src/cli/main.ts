import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { version } from "../../../package.json";
import { ASSAY_CANONICALIZATION } from "../engine/assay/policy";
import { CLIENT_NAMES } from "../engine/clients/limits";
import { CANONICALIZATIONS, JCS } from "../engine/evidence/digest";
import { messageOf } from "../engine/wording";
import { runCheck } from "./check";
import { runDigest } from "./digest";
import { runExplain } from "./explain";
import { CHECK_FORMATS } from "./formats";
import { runSimulate, SIMULATE_FORMATS } from "./simulate";
import { complain, Exit } from "./terminal";

function formatOption(formats: object): Option {
  return new Option("--format <format>", "how to print the answer").choices(Object.keys(formats)).default("text");
}

function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function clientName(value: string, earlier?: string[]): string[] {
  if (!Object.hasOwn(CLIENT_NAMES, value))
    throw new InvalidArgumentError(`The clients are ${Object.keys(CLIENT_NAMES).join(", ")}.`);
  return repeatable(value, earlier);
}

function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(value);
}

function exitsWith<Given extends unknown[]>(run: (...given: Given) => Exit): (...given: Given) => void {
  return (...given) => {
    process.exitCode = run(...given);
  };
}

const program = new Command("labelwright")
  .description("Checks MCP tool definitions, trust labels and flow policies.")
  .version(version)
  .exitOverride()
  .addHelpText(
    "after",
    "\nExit status: 0 nothing failed; 1 an error finding or a failed expect; 2 the command could not do its job.",
  );

program
  .command("check")
  .description("lint files and folders")
  .argument("[path...]", "files or folders", ["."])
  .addOption(formatOption(CHECK_FORMATS))
  .addOption(
    new Option(
      "--client <name>",
      `also report the limits of a client, and can be repeated: ${Object.keys(CLIENT_NAMES).join(", ")}`,
    ).argParser(clientName),
  )
  .option("--fix", "apply the safe fixes, then report what is left")
  .option("--infos", "list each info finding in text and GitHub output, instead of summing them up")
  .option("--max-warnings <count>", "exit with 1 if there are more warnings than this", wholeNumber)
  .action(exitsWith(runCheck));

program
  .command("simulate")
  .description("run sessions against their policies, and explain each decision")
  .argument("<file...>", "sessions, or folders that hold some")
  .option("--policy <file>", "use this policy instead of each session's own, and can be repeated", repeatable)
  .addOption(formatOption(SIMULATE_FORMATS))
  .option("--verbose", "in text output, also say where each part of a label came from")
  .action(exitsWith(runSimulate));

program
  .command("digest")
  .description("print the digest of a policy or an evidence record")
  .argument("<file>")
  .option("--pointer <pointer>", "a JSON Pointer to the record within the file")
  .addOption(
    new Option(
      "--canonicalization <name>",
      `how to turn it into bytes (default: a policy's own, or else ${JCS})`,
    ).choices([...CANONICALIZATIONS, ASSAY_CANONICALIZATION]),
  )
  .action(exitsWith(runDigest));

program
  .command("explain")
  .description("print a rule's page, or list the rules")
  .argument("[rule]")
  .action(exitsWith(runExplain));

program
  .command("lsp")
  .description("run the language server")
  .option("--stdio", "speak over standard input and output, the only transport")
  .addOption(new Option("--clientProcessId <pid>").hideHelp())
  .action(async () => {
    // Imported here, so that the other commands do not pay for starting it.
    const { serveOverStdio } = await import("../lsp/server");
    serveOverStdio();
  });

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== "EPIPE") throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) complain(messageOf(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? Exit.Passed : Exit.Unable;
});
