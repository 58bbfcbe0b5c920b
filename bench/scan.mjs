// node bench/scan.mjs FOLDER...
// Types in a small manifest for as long as the language server is scanning each folder. Its files are only read.
import { spawnSync } from "node:child_process";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { median, printTable, startServer, timed } from "./measure.mjs";

const KEYSTROKE_GAP_MS = 50;
const manifest = (name) => JSON.stringify({ tools: [{ name, inputSchema: { type: "object" } }] });

async function typeDuringScan(folder) {
  const uri = pathToFileURL(join(folder, "typed.tools.json")).href;
  const server = await startServer(folder);
  const started = performance.now();
  let scanMs;
  void server.connection.sendRequest("labelwright/sessions").then(() => (scanMs = performance.now() - started));
  await server.diagnosticsAfter("didOpen", {
    textDocument: { uri, languageId: "json", version: 0, text: manifest("a") },
  });
  const samples = [];
  for (let version = 1; scanMs === undefined || version < 5; version++) {
    const isWrong = version % 2 === 1;
    const change = { textDocument: { uri, version }, contentChanges: [{ text: manifest(isWrong ? "a b" : "a") }] };
    samples.push(
      await timed(async () => {
        const diagnostics = await server.diagnosticsAfter("didChange", change);
        if (diagnostics.some(({ code }) => code === "invalid-name") !== isWrong) throw new Error("Wrong answer");
      }),
    );
    await sleep(KEYSTROKE_GAP_MS);
  }
  const megabytes = server.peakMegabytes();
  server.stop();
  return [basename(folder), samples.length, median(samples), Math.max(...samples), scanMs, megabytes];
}

const rows = [];
for (const folder of process.argv.slice(2)) {
  const bareStarts = [];
  while (bareStarts.length < 11) bareStarts.push(await timed(() => spawnSync(process.execPath, ["-e", ""])));
  rows.push([...(await typeDuringScan(resolve(folder))), median(bareStarts)]);
}
printTable(
  "Keystrokes during a scan, ms",
  ["Folder", "Keystrokes", "Median", "Slowest", "Scan", "MB", "A bare start of Node"],
  rows,
);
