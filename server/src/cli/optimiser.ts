import { setFlagsFromString } from "node:v8";

/** How many bytes of bytecode a function runs before V8 optimises it. This is about four times the default. */
const WORK_BEFORE_OPTIMISING = 500_000;

/**
 * Tunes the compilers for a run that lasts under a second. By default, Node 20 optimises hundreds of functions that the command
 * is nearly done with, and compiles each regular expression twice. On 1,000 tools that adds half to the processor time.
 * Later versions of Node count differently, and print an error for a setting that they lack.
 */
export function tuneForShortRun(): void {
  if (!process.versions.node.startsWith("20.")) return;
  setFlagsFromString(`--interrupt-budget=${WORK_BEFORE_OPTIMISING}`);
  setFlagsFromString("--no-regexp-tier-up");
}
