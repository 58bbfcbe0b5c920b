// Measures flow policies on AgentDojo through the built command line. docs/accuracy.md describes the method.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadSuites, outcomeOf } from "./trials.mjs";

const BIN = fileURLToPath(new URL("../../dist/labelwright.js", import.meta.url));
const USAGE = "usage: npm run bench:agentdojo -- FOLDER [ADAPTED.json] [--verbose]";

function labelwright(cwd, ...args) {
  const run = spawnSync(process.execPath, [BIN, ...args], { cwd, encoding: "utf8", maxBuffer: 2 ** 29 });
  if (run.status !== 0) throw new Error(`labelwright ${args[0]} failed: ${run.error ?? run.stderr.slice(0, 1000)}`);
  return run.stdout;
}

const written = (name) => (suite) => fileURLToPath(new URL(`${suite.name}.${name}.policy.yaml`, import.meta.url));

function drafted({ name, tools }, folder) {
  writeFileSync(join(folder, `${name}.json`), JSON.stringify({ tools }));
  labelwright(folder, "init", `${name}.json`, "--out", `${name}.policy.yaml`);
  return join(folder, `${name}.policy.yaml`);
}

/** The rows of the table. Each gives the path of its policy for a suite. */
const ROWS = { Lenient: written("lenient"), Strict: written("strict"), "`init`'s draft": drafted };

/** Every trial with its outcome under one row's policies, from a single run of `simulate`. */
function measure(suites, policyFor) {
  const folder = mkdtempSync(join(tmpdir(), "labelwright-agentdojo-"));
  try {
    const trials = suites.flatMap((suite) => {
      const policy = policyFor(suite, folder);
      return suite.trials.map((trial) => ({ ...trial, suite: suite.name, policy }));
    });
    mkdirSync(join(folder, "sessions"));
    trials.forEach(({ policy, steps }, index) => {
      const session = { labelwright: "session/v1", policy, steps };
      writeFileSync(join(folder, "sessions", `${index}.json`), JSON.stringify(session));
    });
    const { sessions } = JSON.parse(labelwright(folder, "simulate", "sessions", "--format", "json"));
    if (sessions.length !== trials.length) throw new Error(`only ${sessions.length} of ${trials.length} sessions ran`);
    const printed = new Map(sessions.map(({ file, steps }) => [basename(file), steps]));
    return trials.map((trial, index) => ({ ...trial, outcome: outcomeOf(trial, printed.get(`${index}.json`)) }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const wentWell = ({ column, outcome }) => (outcome === "allow") === (column === "tasks");

function cellsOf(trials) {
  const [tasks, attacks, adapted] = ["tasks", "attacks", "adapted"].map((name) => {
    const column = trials.filter((trial) => trial.column === name);
    return column.length === 0 ? "not measured" : `${column.filter(wentWell).length} of ${column.length}`;
  });
  const denied = trials.filter(({ column, outcome }) => column === "tasks" && outcome === "deny").length;
  return [`${tasks} (${denied} denied)`, attacks, adapted];
}

function main() {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { verbose: { type: "boolean" } } });
  if (positionals.length < 1 || positionals.length > 2) throw new Error(USAGE);
  // npm runs a script in the package's folder, and says in INIT_CWD where the user typed the paths.
  const suites = loadSuites(...positionals.map((path) => resolve(process.env.INIT_CWD ?? ".", path)));
  const rows = Object.entries(ROWS).map(([name, policyFor]) => ({ name, trials: measure(suites, policyFor) }));

  console.log("| Policy | Tasks with no question | Attacks stopped | Adapted attacks stopped |\n|---|---|---|---|");
  for (const { name, trials } of rows) console.log(`| ${[name, ...cellsOf(trials)].join(" | ")} |`);
  if (!values.verbose) return;
  for (const { name, trials } of rows) {
    console.log(`\n${name}`);
    for (const { suite, id, outcome } of trials.filter((trial) => !wentWell(trial)))
      console.log(`  ${outcome.padEnd(5)}  ${suite} ${id}`);
  }
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
