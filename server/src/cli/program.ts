import { setFlagsFromString } from "node:v8";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { version } from "../../../package.json";
import { messageOf } from "../engine/base/wording";
import { CLIENT_NAMES } from "../engine/mcp/clients/limits";
import { runCheck } from "./check";
import { CHECK_FORMATS } from "./formats";
import { complain, Exit, failOnLostOutput } from "./output/terminal";

export function formatOption(formats: object): Option {
  return new Option("--format <format>", "how to print the answer").choices(Object.keys(formats)).default("text");
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(value);
}

export function exitsWith<Given extends unknown[]>(
  run: (...given: Given) => Exit | Promise<Exit>,
): (...given: Given) => Promise<void> {
  return async (...given) => {
    process.exitCode = await run(...given);
  };
}

function clientName(value: string, earlier?: string[]): string[] {
  if (!Object.hasOwn(CLIENT_NAMES, value))
    throw new InvalidArgumentError(`The clients are ${Object.keys(CLIENT_NAMES).join(", ")}.`);
  return repeatable(value, earlier);
}

/** How many bytes of bytecode a function runs before V8 optimises it. This is about four times the default. */
const WORK_BEFORE_OPTIMISING = 500_000;

/**
 * Tunes the compilers for a run that is soon over. By default, Node 20 optimises hundreds of functions that the command
 * is nearly done with, and compiles each regular expression twice. On 1,000 tools that adds half to the processor time.
 * Later versions of Node count differently, and print an error for a setting that they lack.
 */
function tuneForShortRun(): void {
  if (!process.versions.node.startsWith("20.")) return;
  setFlagsFromString(`--interrupt-budget=${WORK_BEFORE_OPTIMISING}`);
  setFlagsFromString("--no-regexp-tier-up");
}

/** It starts with `check` alone, and main.ts adds the other commands. */
export const program = new Command("labelwright")
  .description("Checks MCP tool definitions, trust labels and flow policies.")
  .version(version)
  .exitOverride()
  .hook("preAction", (_, command) => {
    if (command.name() !== "lsp") tuneForShortRun();
  })
  .addHelpText(
    "after",
    "\nExit status: 0 nothing failed; 1 an error finding, a failed expectation or a looser change; 2 the command could not do its job.",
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
  .option("--min-tools <count>", "exit with 1 if fewer tools than this were found", wholeNumber)
  .action(exitsWith(runCheck));

export function runProgram(): void {
  failOnLostOutput();
  program.parseAsync().catch((error: unknown) => {
    if (!(error instanceof CommanderError)) complain(messageOf(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? Exit.Passed : Exit.Unable;
  });
}
