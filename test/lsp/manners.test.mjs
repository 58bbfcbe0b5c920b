import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { URI } from "vscode-uri";
import { startServer } from "../support/lsp.mjs";
import { cli, project, writeFiles } from "../support/project.mjs";

const BAD_TOOL = { name: "a b", inputSchema: { type: "object" } };

test("a Windows file is one file however its URI is spelt, and is answered in the client's spelling", async () => {
  const server = await startServer(project());
  const opened = "file:///C:/Work/my%20tools.json";
  const asked = "file:///c%3A/Work/my%20tools.json";
  await server.open(opened, JSON.stringify(BAD_TOOL), "json");
  const { range } = (await server.diagnostics(opened)).find(({ code }) => code === "invalid-name");
  const [action] = await server.about("codeAction", asked, { range, context: { diagnostics: [] } });
  expect(Object.keys(action.edit.changes)).toEqual([opened]);
  await server.close(opened);
  expect(await server.diagnostics(opened)).toEqual([]);
});

test("ranges and edits are right after astral characters, CRLF and a byte-order mark", async () => {
  const server = await startServer(project());
  await server.open(
    "a.json",
    '\uFEFF{"title": "😀😀", "name": "a b",\r\n "description": "𝒜", "inputSchema": {"type": "Object"}}',
  );
  const ranges = (await server.diagnostics("a.json")).filter(({ severity }) => severity <= 2).map(({ range }) => range);
  expect(ranges.map(({ start, end }) => [start.line, start.character, end.character])).toEqual([
    [0, 27, 32],
    [1, 46, 54],
  ]);
  const [action] = await server.about("codeAction", "a.json", { range: ranges[1], context: { diagnostics: [] } });
  await server.apply(action.edit);
  expect(server.textOf("a.json")).toMatch(/,\r\n "description": "𝒜", "inputSchema": \{"type": "object"\}\}$/u);
});

test("each folder of a multi-root workspace has its own configuration, and takes its findings with it", async () => {
  const second = project({ "a.json": BAD_TOOL, ".labelwright.yaml": "rules: { invalid-name: error }" });
  const server = await startServer(project({ "a.json": BAD_TOOL }));
  const folder = { uri: URI.file(second).toString(), name: "second" };
  const severities = () =>
    Promise.all(
      ["a.json", `${folder.uri}/a.json`].map(
        async (name) => (await server.diagnostics(name)).find(({ code }) => code === "invalid-name")?.severity,
      ),
    );
  await server.notify("workspace/didChangeWorkspaceFolders", { event: { added: [folder], removed: [] } });
  expect(await severities()).toEqual([2, 1]);
  await server.notify("workspace/didChangeWorkspaceFolders", { event: { added: [], removed: [folder] } });
  expect(await severities()).toEqual([2, undefined]);
});

const VERSIONS = {
  "m/a.snap": [
    '{"name": "read", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}}',
    '{"name": "reed", "inputSchema": {}}',
    '{"name": "read" "x',
  ],
  "m/b.json": ['[{"name": "write", "inputSchema": {"type": "object", "required": ["id"]}}]', '{"unrelated": true}'],
  "p.yaml": [
    "labelwright: policy/v1\nservers: {s: {trust_labels: true, tools: m}}\ntools: [{match: mcp://s/write, privileged: false, sends: none}]\n",
    "labelwright: policy/v1\r\nservers: {s: {trust_labels: false, tools: 'm/*.snap'}}\r\n",
    "labelwright: policy/v1\nflow: 7\n",
  ],
  "s.yaml": [
    "labelwright: session/v1\npolicy: p.yaml\nsteps:\n- call: mcp://s/read\n- {call: mcp://s/write, expect: allow}\n",
    "labelwright: session/v1\npolicy: p.yaml\nsteps:\n- call: mcp://s/read\n  result: {_meta: {io.modelcontextprotocol/trust-annotations: {evidenceRef: {type: a, ref: r.json, canonicalization: jcs/rfc8785, digest: 'sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a'}}}}\n",
  ],
  "r.json": ["{}", '{"😀": 1}'],
  ".labelwright.yaml": [
    "ignore: [m/]\n",
    "suppress: [{rule: failed-expectation}]\n",
    "kinds: {r.json: tools}\nclients: [vscode]\n",
  ],
};
const change = fc.record({
  name: fc.constantFrom(...Object.keys(VERSIONS)),
  version: fc.nat(2),
  how: fc.constantFrom("type", "type", "cut", "write", "delete", "close"),
  at: fc.nat(200),
  wait: fc.boolean(),
});

test("after any sequence of edits, the server agrees with a fresh check", async () => {
  const disk = Object.fromEntries(Object.entries(VERSIONS).map(([name, [first]]) => [name, first]));
  const folder = project(disk);
  const server = await startServer(folder);
  const unsaved = {};

  for (const changes of fc.sample(fc.array(change, { minLength: 3, maxLength: 8 }), { seed: 2061, numRuns: 25 })) {
    for (const { name, version, how, at, wait } of changes) {
      const text = VERSIONS[name][version % VERSIONS[name].length];
      if (how === "type" || how === "cut") {
        const typed = how === "cut" ? [...text].slice(0, at).join("") : text;
        await (name in unsaved ? server.change(name, [{ text: typed }]) : server.open(name, typed));
        unsaved[name] = typed;
      } else if (how === "close") {
        if (name in unsaved) await server.close(name);
        delete unsaved[name];
      } else if (!(name in unsaved)) {
        if (how === "write") writeFiles(folder, { [name]: (disk[name] = text) });
        else if (delete disk[name]) rmSync(join(folder, name), { force: true });
        await server.touched(name);
      }
      if (wait) await server.settled();
    }
    if (Object.keys(unsaved).some((name) => !(name in disk))) {
      writeFiles(folder, Object.assign(disk, unsaved));
      await server.touched(...Object.keys(unsaved));
    }

    const copy = project({ "m/.keep": "", ...disk, ...unsaved });
    const fresh = cli(copy, "check", "--format", "json").json.findings.map(
      ({ file, line, column, rule, message }) => `${file}:${line}:${column} ${rule} ${message}`,
    );
    const published = await Promise.all(
      Object.keys(VERSIONS).map(async (name) =>
        (await server.diagnostics(name)).map(
          ({ range: { start }, code, message }) =>
            `${name}:${start.line + 1}:${start.character + 1} ${code} ${message}`,
        ),
      ),
    );
    expect(published.flat().sort(), JSON.stringify({ disk, unsaved })).toEqual(fresh.sort());
  }
}, 60_000);
