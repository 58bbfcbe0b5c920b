import { cpus } from "node:os";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { edits, keystroke, mustReportPlanted } from "./editing.mjs";
import { guard } from "./guard.mjs";
import {
  GENERATED,
  logOf,
  manifestText,
  PLANTED_ERROR,
  readingSession,
  realTools,
  sessionOf,
  SIZES,
  toolNumber,
  unrelatedFiles,
  WRITERS,
} from "./inputs.mjs";
import { BIN, cost, inTurns, printTable, save, startServer, stopServers, timed } from "./measure.mjs";
import { spectral } from "./peers.mjs";

async function command(source) {
  const rows = [];
  for (const format of Object.keys(WRITERS))
    for (const size of SIZES) {
      const file = save(`tools.${format}`, manifestText(format, size, { source }));
      const rounds = size > 1000 ? 1 : size < 1000 ? 3 : 7;
      const checked = new RegExp(`${PLANTED_ERROR}[^]*with ${size} tools: \\d+ error`);
      const [ours, theirs] = await inTurns(rounds, [[BIN, "check", file], checked], [spectral(file), /readOnlyHint/]);
      rows.push([format.toUpperCase(), size, ours, theirs, theirs / ours]);
    }
  printTable(`The command, on ${source.name}`, ["Format", "Tools", "Labelwright", "Spectral", "Times faster"], rows);
}

async function startUp() {
  const rows = [];
  for (const [format, write] of Object.entries(WRITERS)) {
    const file = save(`small.${format}`, write({ tools: [0, 1, 2].map(toolNumber) }));
    const [ours, bare] = await inTurns(21, [[BIN, "check", file], /3 tools/], [["-e", "0"]]);
    rows.push([format.toUpperCase(), ours, bare, ours / bare]);
  }
  printTable("Start-up", ["Format", "Labelwright", "`node -e 0`", "Times as long"], rows);
}

async function growth() {
  const folderOf = (size) =>
    dirname(
      Array.from({ length: size }, (_, index) =>
        save(`files${size}/${index}.json`, WRITERS.json([toolNumber(index)])),
      )[0],
    );
  const work = [
    ["tools, JSON", 1000, (size) => [["check", save("a.json", manifestText("json", size))], /1 error/]],
    ["tools, YAML", 1000, (size) => [["check", save("a.yaml", manifestText("yaml", size))], /1 error/]],
    ["tools, `flows`", 300, (size) => [["flows", save("a.json", manifestText("json", size))], /open/]],
    ["steps", 2000, (size) => [["simulate", save("s.yaml", WRITERS.yaml(sessionOf(size)))], /allowed, 0 denied/]],
    ["files", 1000, (size) => [["check", folderOf(size)], new RegExp(`${size} files`)]],
    ["log lines", 10_000, (size) => [["check", save("log.jsonl", logOf(size))], /no findings/]],
    ["log lines, replayed", 10_000, (size) => [["simulate", save("log.jsonl", logOf(size))], /allowed/]],
  ];
  const rows = [];
  for (const [name, size, prepare] of work) {
    const [time, memory] = await cost(...prepare(size));
    const [longer, more] = await cost(...prepare(size * 10));
    rows.push([`${size.toLocaleString("en")} ${name}`, time, longer, longer / time, memory, more, more / memory]);
  }
  printTable("Ten times the input", ["Input", "ms", "Tenfold", "Ratio", "MB", "Tenfold", "Ratio"], rows);
}

async function longSession() {
  const file = save("long.json", WRITERS.json(readingSession(10_000)));
  const rows = [];
  for (const [format, ending] of [
    ["text", /10,?000 allowed/],
    ["events", /"tool":"read".*\n$/],
    ["json", /"step": 10000,[^]*\n\}\n$/],
  ])
    rows.push([`\`${format}\``, ...(await cost(["simulate", file, "--format", format], ending, 128))]);
  printTable("A long session", ["Format", "ms", "Peak MB", "Output, MB"], rows);
}

async function workspace() {
  const paths = unrelatedFiles(10_000).map(([name, text]) => save(`workspace/${name}`, text));
  const folder = dirname(dirname(paths[0]));
  const server = await startServer(folder);
  const textDocument = {
    uri: pathToFileURL(`${folder}/tools.json`).href,
    languageId: "json",
    version: 1,
    text: manifestText("json", 10),
  };
  const answered = await timed(async () =>
    mustReportPlanted(textDocument.text, await server.diagnosticsAfter("didOpen", { textDocument })),
  );
  const scanned = answered + (await timed(() => server.connection.sendRequest("labelwright/sessions")));
  printTable(
    "A large workspace",
    ["Files", "Open file answered, ms", "All scanned, ms", "Peak MB"],
    [[paths.length, answered, scanned, server.peakMegabytes()]],
  );
  server.stop();
}

const PARTS = { keystroke, edits, command, startUp, growth, longSession, workspace, guard };
// `--tools PATH`, which can be repeated, gives `keystroke` and `command` real tools in place of generated ones.
const { values, positionals } = parseArgs({
  options: { tools: { type: "string", multiple: true } },
  allowPositionals: true,
});
const source = values.tools ? realTools(values.tools) : GENERATED;
const chosen = positionals.length > 0 ? positionals : Object.keys(PARTS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}
console.log(
  `The figures are from one run, on ${cpus().length} × ${cpus()[0].model} with Node ${process.versions.node}.`,
);
for (const name of chosen) {
  // One part that fails should not cost the tables of the others.
  try {
    const seconds = (await timed(() => PARTS[name](source))) / 1000;
    console.error(`<!-- ${name} took ${seconds.toFixed(0)} s -->`);
  } catch (error) {
    console.error(`The part "${name}" failed.`, error);
    process.exitCode = 1;
    stopServers();
  }
}
