// node bench/requests.mjs FOLDER FILE...
// Opens each file in a language server for the folder, and times every request about it. The files are only read.
import { readFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { median, printTable, startServer, timed } from "./measure.mjs";

const PLACES = 15;
const REPEATS = 5;
const KEYSTROKE_GAP_MS = 20;
const [folder, ...files] = process.argv.slice(2).map((path) => resolve(path));
const uriOf = (path) => pathToFileURL(path).href;

const AS_VS_CODE = {
  capabilities: { textDocument: { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } } },
  initializationOptions: { vscodeCommands: true },
};

const server = await startServer(folder, AS_VS_CODE);
const ask = (method, params) => server.connection.sendRequest(method, params);
const notify = (method, params) => server.connection.sendNotification(`textDocument/${method}`, params);
const listed = await ask("labelwright/files");

const awaitedFindings = new Map();
server.connection.onNotification("textDocument/publishDiagnostics", ({ uri, version }) =>
  awaitedFindings.get(uri)?.(version),
);
const findingsAfter = (method, params) =>
  new Promise((resolve) => {
    const { uri, version } = params.textDocument;
    awaitedFindings.set(uri, (checked) => checked === version && resolve());
    void notify(method, params);
  });
const open = (uri, text) =>
  findingsAfter("didOpen", { textDocument: { uri, languageId: extname(uri).slice(1), version: 0, text } });

let version = 0;
function typeSpace(uri, at) {
  const contentChanges = [{ range: { start: at, end: at }, text: " " }];
  return findingsAfter("didChange", { textDocument: { uri, version: ++version }, contentChanges });
}

const smallManifest = uriOf(join(folder, "typed.tools.json"));
await open(smallManifest, JSON.stringify({ tools: [{ name: "a", inputSchema: { type: "object" } }] }));
let keystrokesElsewhere = [];

/** Types in a small manifest until some work is done, to show whether the work holds up a keystroke in another file. */
async function whileTyping(work) {
  let isDone = false;
  const timing = timed(work).finally(() => (isDone = true));
  while (!isDone) {
    keystrokesElsewhere.push(await timed(() => typeSpace(smallManifest, { line: 0, character: 0 })));
    await Promise.race([sleep(KEYSTROKE_GAP_MS), timing]);
  }
  return timing;
}

/** Spread over the file, and on the names of tools where it has any, because requests do most there. */
function placesIn(text) {
  const matches = (pattern) =>
    text.split("\n").flatMap((content, line) => {
      const match = pattern.exec(content);
      return match ? [{ line, character: match.index + match[0].length }] : [];
    });
  const named = matches(/mcp:\/\/[\w-]+\/\w|\bname["']?\s*[:=]\s*["']?\w|\.tool\b/i);
  const all = named.length > 0 ? named : matches(/\w/);
  return all.filter((_, index) => index % Math.ceil(all.length / PLACES) === 0);
}

async function timeRequestsAbout(path) {
  const uri = uriOf(path);
  const text = readFileSync(path, "utf8");
  const kind = listed.find((entry) => entry.uri === uri)?.kind ?? "tools";
  const places = placesIn(text);
  const figures = new Map();
  const time = async (name, inputs, work) => {
    const times = [];
    for (const input of inputs) times.push(await whileTyping(() => work(input)));
    figures.set(name, `${median(times).toFixed(0)} / ${Math.max(...times).toFixed(0)}`);
  };
  const repeated = (name, method, params) => time(name, Array(REPEATS).fill(params), (given) => ask(method, given));
  const about = (method, params) => ask(`textDocument/${method}`, { textDocument: { uri }, ...params });
  const atPlaces = (method) => time(method, places, (position) => about(method, { position }));
  const few = places.slice(0, REPEATS);
  const whole = { start: { line: 0, character: 0 }, end: { line: text.split("\n").length, character: 0 } };

  keystrokesElsewhere = [];
  await time("open", [text], () => open(uri, text));
  await time("keystroke", places, ({ line }) => typeSpace(uri, { line, character: Number.MAX_SAFE_INTEGER }));
  await ask("labelwright/sessions");
  for (const method of ["hover", "completion", "definition", "implementation"]) await atPlaces(method);
  await time("codeAction", places, (at) => about("codeAction", { range: { start: at, end: at }, context: {} }));
  await time("fix all", few, () => about("codeAction", { range: whole, context: { only: ["source.fixAll"] } }));
  for (const method of ["codeLens", "inlayHint", "documentSymbol"])
    await time(method, few, () => about(method, { range: whole }));
  await time("references", few, (position) => about("references", { position, context: {} }));
  // A refusal takes the same work as an edit.
  await time("rename", few, (position) => about("rename", { position, newName: "renamed" }).catch(() => null));
  await repeated("Labels view", "labelwright/labels");
  await repeated("list of tests", "labelwright/sessions");

  const review = (uris) => ({ uris, folder: uriOf(folder) });
  if (kind === "session") {
    await repeated("preview", "labelwright/preview", { uri });
    await repeated("what-if", "labelwright/preview", { uri, whatIf: [{ type: "skip", step: 1 }] });
  } else {
    await repeated("map", "labelwright/flows", review([uri]));
    await repeated("diff with itself", "labelwright/comparison", review([uri, uri]));
    if (kind !== "policy") await repeated("draft a policy", "labelwright/init", review([uri]));
  }
  figures.set(
    "keystroke in another file",
    `${median(keystrokesElsewhere).toFixed(0)} / ${Math.max(...keystrokesElsewhere).toFixed(0)}`,
  );
  await notify("didClose", { textDocument: { uri } });
  await ask("labelwright/sessions");
  return figures;
}

const columns = [];
for (const path of files) columns.push(await timeRequestsAbout(path));
server.stop();
const features = new Set(columns.flatMap((figures) => [...figures.keys()]));
printTable(
  "Requests to the language server, median / slowest, ms",
  ["Request", ...files.map((path) => basename(path))],
  [...features].map((feature) => [feature, ...columns.map((figures) => figures.get(feature) ?? "")]),
);
