import { TextDocument } from "vscode-languageserver-textdocument";
import { manifestText, PLANTED_ERROR, SIZES, toolNumber, TYPING_SPOT, WRITERS } from "./inputs.mjs";
import { median, printTable, startServer, timed } from "./measure.mjs";
import { validators } from "./peers.mjs";

const faultsIn = (diagnostics) => diagnostics.filter(({ severity }) => severity <= 2);

export function mustReportPlanted(text, diagnostics) {
  const line = text.slice(0, text.search(new RegExp(`readOnlyHint"?: "?${PLANTED_ERROR}`))).split("\n").length - 1;
  if (!faultsIn(diagnostics).some(({ range }) => range.start.line === line))
    throw new Error(`The planted error was not reported: ${JSON.stringify(faultsIn(diagnostics).slice(0, 3))}`);
}

function mustReportFrom(line, diagnostics) {
  if (!faultsIn(diagnostics).some(({ range }) => range.start.line >= line))
    throw new Error(`The syntax error was not reported: ${JSON.stringify(faultsIn(diagnostics).slice(0, 3))}`);
}

/** The edits that are timed. Each is made in the tool in the middle of a manifest, and replaces the text from `start` to `end`. */
function editsOf(format, size, text) {
  const lead = format === "json" ? "\n    {" : "\n  - ";
  const middle = text.indexOf(TYPING_SPOT);
  const start = text.lastIndexOf(lead, middle);
  const end = text.indexOf(lead, middle);
  const pair = WRITERS[format]({ tools: [toolNumber(size), {}] });
  const brace = text.indexOf("description", start) + (format === "json" ? 'description": ' : "description: ").length;
  return {
    "Type a letter": { start: middle, end: middle, text: "s", stays: true },
    "Add a tool": { start, end: start, text: pair.slice(pair.indexOf(lead), pair.lastIndexOf(lead)) },
    "Remove a tool": { start, end, text: "" },
    "Type an unclosed brace": { start: brace, end: brace, text: "{", breaks: true },
  };
}

/** The median time of an edit. `change` applies changes and returns the diagnostics, and `undo` is not timed. */
async function timeEdit(original, edit, rounds, change, undo = change) {
  const document = TextDocument.create("", "", 0, original);
  const range = { start: document.positionAt(edit.start), end: document.positionAt(edit.end) };
  const forward = [{ range, text: edit.text }];
  const end = TextDocument.update(document, forward, 1).positionAt(edit.start + edit.text.length);
  const back = [{ range: { start: range.start, end }, text: original.slice(edit.start, edit.end) }];
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    let diagnostics;
    samples.push(await timed(async () => (diagnostics = await change(forward))));
    if (edit.breaks) mustReportFrom(range.start.line, diagnostics);
    else mustReportPlanted(original, diagnostics);
    if (!edit.stays) await undo(back);
  }
  return median(samples);
}

/** Opens a manifest in a new server and in the peer, and times one edit in each. */
async function race(peers, { format, size, ...options }, name, peerRounds) {
  const text = manifestText(format, size, options);
  const edit = editsOf(format, size, text)[name];
  const uri = `file:///bench/tools.${format}`;
  let version = 0;
  const server = await startServer();
  const opening = await timed(() =>
    server.diagnosticsAfter("didOpen", { textDocument: { uri, languageId: format, version, text } }),
  );
  const send = (contentChanges) =>
    server.diagnosticsAfter("didChange", { textDocument: { uri, version: ++version }, contentChanges });
  const ours = await timeEdit(text, edit, 41, send);
  // Node is still compiling the server's code during the first keystrokes, so later ones are timed too.
  const later = edit.stays && (await timeEdit(text, edit, 101, send));
  server.stop();

  const document = TextDocument.create(uri, format, ++version, text);
  const update = (changes) => TextDocument.update(document, changes, ++version);
  const theirs = await timeEdit(text, edit, peerRounds, (changes) => peers[format](update(changes)), update);
  return { opening, later, figures: [ours, theirs, theirs / ours] };
}

export async function keystroke(source) {
  const peers = await validators();
  const rows = [];
  for (const format of Object.keys(WRITERS))
    for (const size of SIZES) {
      const rounds = format === "json" ? (size > 1000 ? 3 : 15) : size > 1000 ? 1 : 5;
      const { opening, later, figures } = await race(peers, { format, size, source }, "Type a letter", rounds);
      rows.push([format.toUpperCase(), size, opening, ...figures, later]);
    }
  printTable(
    `Keystroke to diagnostics, on ${source.name}`,
    ["Format", "Tools", "First open", "Labelwright", "Peer", "Times faster", "Later keystrokes"],
    rows,
  );
}

export async function edits() {
  const peers = await validators();
  const structural = ["Add a tool", "Remove a tool", "Type an unclosed brace"];
  const rows = [];
  for (const [title, manifest, names] of [
    ["JSON", { format: "json" }, structural],
    ["YAML", { format: "yaml" }, structural],
    ["YAML with anchors", { format: "yaml", anchors: true }, ["Type a letter", "Add a tool"]],
  ])
    for (const name of names) {
      const { figures } = await race(peers, { ...manifest, size: 1000 }, name, manifest.format === "json" ? 15 : 3);
      rows.push([title, name, ...figures]);
    }
  printTable("Other edits", ["Format", "Edit", "Labelwright", "Peer", "Times faster"], rows);
}
