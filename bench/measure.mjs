import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

export const HERE = fileURLToPath(new URL(".", import.meta.url));
export const BIN = join(HERE, "../dist/labelwright.js");
const scratch = mkdtempSync(join(tmpdir(), "labelwright-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

// Reading extra certificates slows every start of Node, which would flatter the comparison with `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS;

export function save(name, text) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs node, and throws unless its output shows that it did the work. */
export function run(args, expected = /^/, cwd = scratch) {
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    timeout: 300_000,
  });
  if (!expected.test(stdout))
    throw new Error(`${args.join(" ")} did not print ${expected}: ${stdout.slice(0, 300)}${stderr.slice(0, 300)}`);
}

/** The median time of each command, given as the arguments of `run`. They take turns, so that a busy moment slows all. */
export async function inTurns(rounds, ...commands) {
  const samples = commands.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, command] of commands.entries()) samples[index].push(await timed(() => run(...command)));
  return samples.map(median);
}

/** Milliseconds, peak resident megabytes and megabytes of output of one command, under a limited heap. The end of the output must match. */
export async function cost(args, expected, heap = 512) {
  const probe = save("peak.cjs", 'process.on("exit", () => console.error(`peak ${process.resourceUsage().maxRSS}`));');
  const start = performance.now();
  const child = spawn(process.execPath, [`--max-old-space-size=${heap}`, "-r", probe, BIN, ...args], { cwd: scratch });
  let bytes = 0;
  let report = "";
  const latest = [];
  child.stdout.on("data", (chunk) => {
    bytes += chunk.length;
    if (latest.push(chunk) > 16) latest.shift();
  });
  child.stderr.on("data", (chunk) => (report += chunk));
  await once(child, "close");
  const time = performance.now() - start;
  if (!expected.test(Buffer.concat(latest).toString()))
    throw new Error(`${args.join(" ")} did not print ${expected}: ${report.slice(0, 300)}`);
  return [time, Number(/peak (\d+)/.exec(report)[1]) / 1024, bytes / 2 ** 20];
}

const running = new Set();

export function stopServers() {
  for (const child of running) child.kill();
  running.clear();
}

/** The real language server, over stdio. */
export async function startServer(folder, initialize = {}) {
  const child = spawn(process.execPath, [BIN, "lsp", "--stdio"]);
  // A part that fails leaves its server running, which would keep this process alive.
  running.add(child);
  const connection = createMessageConnection(child.stdout, child.stdin);
  let onPublished;
  connection.onRequest(() => null);
  connection.onNotification("textDocument/publishDiagnostics", (published) => onPublished?.(published));
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    capabilities: {},
    rootUri: folder ? pathToFileURL(folder).href : null,
    ...initialize,
  });
  await connection.sendNotification("initialized", {});
  return {
    connection,
    /** Sends a notification, and waits for the diagnostics of that version. */
    diagnosticsAfter: (method, params) =>
      new Promise((resolve) => {
        onPublished = ({ version, diagnostics }) => version === params.textDocument.version && resolve(diagnostics);
        void connection.sendNotification(`textDocument/${method}`, params);
      }),
    peakMegabytes: () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024,
    stop() {
      connection.dispose();
      stopServers();
    },
  };
}

/** Prints Markdown. The title is that of the section of docs/performance.md in which the table belongs. */
export function printTable(title, header, rows) {
  const cell = (value) =>
    typeof value === "number" ? value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 }) : value;
  const line = (cells) => `| ${cells.map(cell).join(" | ")} |`;
  const rule = `|${rows[0].map((value) => (typeof value === "number" ? "--:" : "---")).join("|")}|`;
  console.log([`\n## ${title}\n`, line(header), rule, ...rows.map(line)].join("\n"));
}
