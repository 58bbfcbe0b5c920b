import { cpus } from "node:os";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { stringify } from "yaml";
import { logOf, manifestOf, sessionOf, toolNumber, unrelatedFiles } from "./inputs.mjs";
import { BIN, cost, median, medianOf, printTable, run, save, startServer, timed } from "./measure.mjs";
import { spectral, validators } from "./peers.mjs";

const SIZES = (process.env.SIZES ?? "100,1000,10000").split(",").map(Number);
const WRITERS = {
  json: (value) => JSON.stringify(value, null, 2),
  yaml: (value) => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }),
};
const manifests = () =>
  Object.entries(WRITERS).flatMap(([format, write]) =>
    SIZES.map((size) => ({ format, size, text: write(manifestOf(size)) })),
  );

function mustReportOne(diagnostics) {
  if (diagnostics.filter(({ severity }) => severity <= 2).length !== 1)
    throw new Error(`The planted error was not the one finding: ${JSON.stringify(diagnostics.slice(0, 3))}`);
}

/** A letter is typed into the description of the tool in the middle, again and again. */
async function keystroke() {
  const peers = await validators();
  const rows = [];
  for (const { format, size, text } of manifests()) {
    const uri = `file:///bench/tools.${format}`;
    const document = TextDocument.create(uri, format, 0, text);
    const at = document.positionAt(text.indexOf(` in workspace ${size / 2}. Use`));
    const contentChanges = [{ range: { start: at, end: at }, text: "s" }];
    const server = await startServer();
    const opening = await timed(() =>
      server.diagnosticsAfter("didOpen", { textDocument: { uri, languageId: format, version: 0, text } }),
    );
    const ours = await medianOf(41, async (round) =>
      mustReportOne(
        await server.diagnosticsAfter("didChange", { textDocument: { uri, version: round + 1 }, contentChanges }),
      ),
    );
    server.stop();
    const theirs = await medianOf(size > 1000 ? 3 : 15, async (round) =>
      mustReportOne(await peers[format](TextDocument.update(document, contentChanges, round + 1))),
    );
    rows.push([format.toUpperCase(), size, opening, ours, theirs, theirs / ours]);
  }
  printTable(
    "Keystroke to diagnostics, ms",
    ["Format", "Tools", "First open", "Labelwright", "Peer", "Times faster"],
    rows,
  );
}

async function command() {
  const rows = [];
  for (const { format, size, text } of manifests()) {
    const file = save(`tools.${format}`, text);
    const times = size > 1000 ? 1 : 5;
    const ours = await medianOf(times, () => run([BIN, "check", file], /: 1 error,/));
    const theirs = await medianOf(times, () => run(spectral(file), /1 error/));
    rows.push([format.toUpperCase(), size, ours, theirs, theirs / ours]);
  }
  printTable("`check`, whole process, ms", ["Format", "Tools", "Labelwright", "Spectral", "Times faster"], rows);
}

async function startUp() {
  const rows = [];
  for (const [format, write] of Object.entries(WRITERS)) {
    const file = save(`small.${format}`, write({ tools: [0, 1, 2].map(toolNumber) }));
    const [ours, bare] = [[], []];
    for (let round = 0; round < 21; round++) {
      bare.push(await timed(() => run(["-e", "0"])));
      ours.push(await timed(() => run([BIN, "check", file], /3 tools/)));
    }
    rows.push([format.toUpperCase(), median(ours), median(bare), median(ours) / median(bare)]);
  }
  printTable("`check` on three tools, ms", ["Format", "Labelwright", "`node -e 0`", "Times as long"], rows);
}

async function growth() {
  const folderOf = (size) =>
    dirname(
      Array.from({ length: size }, (_, index) =>
        save(`files${size}/${index}.json`, WRITERS.json([toolNumber(index)])),
      )[0],
    );
  const work = [
    ["tools, JSON", 1000, (size) => [["check", save("a.json", WRITERS.json(manifestOf(size)))], /1 error/]],
    ["tools, YAML", 1000, (size) => [["check", save("a.yaml", WRITERS.yaml(manifestOf(size)))], /1 error/]],
    ["tools, `flows`", 1000, (size) => [["flows", save("a.json", WRITERS.json(manifestOf(size)))], /open/]],
    ["steps", 2000, (size) => [["simulate", save("s.yaml", WRITERS.yaml(sessionOf(size)))], /allowed, 0 denied/]],
    ["files", 1000, (size) => [["check", folderOf(size)], new RegExp(`${size} files`)]],
    ["log lines", 10_000, (size) => [["check", save("log.jsonl", logOf(size))], /no findings/]],
    ["log lines, replayed", 10_000, (size) => [["simulate", save("log.jsonl", logOf(size))], /allowed/]],
  ];
  const rows = [];
  for (const [name, size, prepare] of work) {
    const [[time, memory], [longer, more]] = [await cost(...prepare(size)), await cost(...prepare(size * 10))];
    rows.push([`${size.toLocaleString("en")} ${name}`, time, longer, longer / time, memory, more, more / memory]);
  }
  printTable(
    "Ten times the input, under a 512 MB heap",
    ["Input", "ms", "Tenfold", "Ratio", "MB", "Tenfold", "Ratio"],
    rows,
  );
}

async function workspace() {
  const paths = unrelatedFiles(10_000).map(([name, text]) => save(`workspace/${name}`, text));
  const folder = dirname(dirname(paths[0]));
  const server = await startServer(folder);
  const textDocument = {
    uri: pathToFileURL(`${folder}/tools.json`).href,
    languageId: "json",
    version: 1,
    text: WRITERS.json(manifestOf(10)),
  };
  const answered = await timed(async () => mustReportOne(await server.diagnosticsAfter("didOpen", { textDocument })));
  const scanned = answered + (await timed(() => server.connection.sendRequest("labelwright/sessions")));
  printTable(
    "A workspace of 10,000 unrelated files",
    ["Files", "Open file answered, ms", "All scanned, ms", "Peak MB"],
    [[paths.length, answered, scanned, server.peakMegabytes()]],
  );
  server.stop();
}

const PARTS = { keystroke, command, startUp, growth, workspace };
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
