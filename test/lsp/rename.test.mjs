import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { occurrenceAt } from "../../server/src/engine/ide/navigation/occurrences";
import { Surroundings } from "../../server/src/engine/ide/places/surroundings";
import { rename as renameEdits } from "../../server/src/engine/ide/rename/rename";
import { RenameRefused } from "../../server/src/engine/ide/rename/renaming";
import { applyTextEdits } from "../../server/src/engine/syntax/document/text-edit";
import { renameScope } from "../../server/src/workspace/rename-scope";
import { Workspace } from "../../server/src/workspace/workspace";
import { startServer } from "../support/lsp.mjs";
import { project, writeFiles } from "../support/project.mjs";
import { cursorIn } from "./support.mjs";

const TOOLS = "m.tools.yaml";
const POLICY = "m.policy.yaml";
const SESSION = "m.session.yaml";
const CONFIG = ".labelwright.yaml";
const manifest = (...names) =>
  `tools:\n${names.map((name) => `  - { name: ${name}, inputSchema: { type: object } }\n`).join("")}`;
const policy = (rest = "", tools = TOOLS) =>
  `labelwright: policy/v1\nservers:\n  m: { tools: "${tools}", trust_labels: true }\n${rest}`;
const session = (tool, path = POLICY) =>
  `labelwright: session/v1\npolicy: ${path}\nsteps:\n  - call: mcp://m/${tool}\n`;
const blocking = (glob) => `taint_policy: { block_tainted_into: ["${glob}"] }\n`;
const suppressing = (tool, rest = "") => `suppress:\n  - { rule: absent-hints, tool: ${tool}${rest} }\n`;
const BASE = {
  [TOOLS]: manifest("read", "post"),
  [POLICY]: policy("tools:\n  - { match: mcp://m/read, sends: none }\n"),
  [SESSION]: session("read"),
};

function renamer(files, prepare) {
  const folder = project({ ...BASE, ...files });
  prepare?.(folder);
  /** Gives the new text of each file that changes. */
  async function rename(newName, name = POLICY, piece = "m/re¦ad") {
    const workspace = new Workspace([folder]);
    const { contents, document } = workspace.check(join(folder, name));
    const offset = document.text.indexOf(piece.replace("¦", "")) + piece.indexOf("¦");
    const start = occurrenceAt(new Surroundings(contents, workspace.files()), offset);
    const changes = [...renameEdits({ start, newName }, renameScope(workspace, [folder], [], []))];
    return Object.fromEntries(
      changes.map(([{ path, text }, edits]) => [relative(folder, path), applyTextEdits(text, edits)]),
    );
  }
  return { folder, rename };
}

/** The same through the language server. */
async function served(files) {
  const folder = project({ ...BASE, ...files });
  const server = await startServer(folder);
  const textsAfter = ({ changes }) =>
    Object.fromEntries(
      Object.entries(changes).map(([uri, edits]) => {
        const text = readFileSync(new URL(uri), "utf8").replace(/^\uFEFF/, "");
        return [
          relative(folder, fileURLToPath(uri)),
          TextDocument.applyEdits(TextDocument.create(uri, "", 0, text), edits),
        ];
      }),
    );
  async function rename(newName) {
    return textsAfter(
      await server.about("rename", POLICY, { position: await cursorIn(server, POLICY, "m/re¦ad"), newName }),
    );
  }
  async function fix(piece, title) {
    const start = await cursorIn(server, TOOLS, piece);
    const actions = await server.about("codeAction", TOOLS, {
      range: { start, end: start },
      context: { diagnostics: [] },
    });
    return actions.find((action) => action.title === title);
  }
  return { folder, server, rename, fix, textsAfter };
}

describe("a rename is refused", () => {
  test.each([
    ["a broken manifest", { [TOOLS]: `${BASE[TOOLS]}  - {` }, /m.tools.yaml"? has a syntax error on line 4/],
    [
      "a manifest that has lost the name",
      { [TOOLS]: BASE[TOOLS].replace("name", "nmae") },
      "line 2 of m.tools.yaml has no name",
    ],
    ["a manifest that lacks the tool", { [TOOLS]: manifest("rea") }, 'has no tool named "read"'],
    [
      "a missing manifest",
      { [POLICY]: BASE[POLICY].replace(TOOLS, "typo.yaml") },
      '"typo.yaml" does not exist (line 3 of m.policy.yaml)',
    ],
    ["a manifest with a key twice", { [TOOLS]: `${BASE[TOOLS]}tools: []\n` }, 'the key "tools" twice'],
    [
      "a broken session",
      { "b.yaml": `labelwright: session/v1\n"steps:\n  - call: mcp://m/read\n` },
      "b.yaml has a syntax error",
    ],
    ["a broken file that has lost its marker", { "b.json": '{ "call": "mcp://m/read' }, "b.json has a syntax error"],
    ["a session whose policy is missing", { "b.yaml": session("read", "typo.yaml") }, '"typo.yaml" does not exist'],
    [
      "a broken policy with a wildcard",
      { "b.yaml": `${policy(blocking("mcp://m/r*"))}[` },
      "b.yaml has a syntax error",
    ],
    ["a policy with a misspelt key", { "b.yaml": policy("tools:\n  - mach: mcp://m/read\n") }, "of b.yaml"],
    ["a broken configuration", { [CONFIG]: `${suppressing("read")}oops: 1\n` }, ".labelwright.yaml has an error"],
    ["a policy that is not UTF-8", { "b.yaml": Buffer.from(`${policy()}# é`, "latin1") }, "b.yaml is not UTF-8"],
    [
      "an ignored policy with a wildcard",
      { ".gitignore": "local\n", "local/b.yaml": policy(blocking("mcp://m/r*"), `../${TOOLS}`) },
      "would no longer match read",
    ],
    ["a wildcard that fits only the new name", { "b.yaml": policy(blocking("mcp://*/g*")) }, "would then match read"],
    ["a call that already uses the new name", { "b.yaml": session("get") }, "would then match read"],
    [
      "an Assay pattern that fits only the new name",
      { "assay.yaml": 'version: "2.0"\ntools: { allow: ["g*"] }\nenforcement: { unconstrained_tools: allow }\n' },
      "assay.yaml is enforced by another system",
    ],
    [
      "a suppression with a wildcard",
      { [CONFIG]: suppressing('"r*"') },
      "no longer match read, which changes what is reported",
    ],
    [
      "a suppression of the new name",
      { [CONFIG]: suppressing("get") },
      "then match read, which changes what is reported",
    ],
    [
      "a clash with a sibling manifest",
      { [POLICY]: BASE[POLICY].replace(TOOLS, "*.tools.yaml"), "n.tools.yaml": manifest("get") },
      'already a tool named "get", on line 2 of n.tools.yaml',
    ],
    [
      "an anchor that a title shares",
      { [SESSION]: `title: &it mcp://m/read\n${session("x").replace("mcp://m/x", "*it")}` },
      "YAML anchor",
    ],
  ])("for %s", async (_, files, reason) => {
    await expect(renamer(files).rename("get")).rejects.toThrow(reason);
  });

  test("for a clash with a sibling that no ref leads to, and with a snapshot beside it", async () => {
    const snapshot = (name) => ({ name, inputSchema: { type: "object" } });
    const { rename } = renamer({
      [POLICY]: policy("", "*.tools.yaml"),
      "n.tools.yaml": manifest("get"),
      "snaps/a.snap": snapshot("a"),
      "snaps/b.snap": snapshot("b"),
    });
    await expect(rename("get", TOOLS, "po¦st")).rejects.toThrow("of n.tools.yaml");
    await expect(rename("b", "snaps/a.snap", '"¦a"')).rejects.toThrow("of b.snap");
  });

  test("for a file that is read-only, or is also used through a link", async () => {
    const locked = renamer({}, (folder) => chmodSync(join(folder, SESSION), 0o444));
    await expect(locked.rename("get")).rejects.toThrow("m.session.yaml is read-only");
    const linked = renamer({ "b.yaml": policy("", "link.yaml") }, (folder) =>
      symlinkSync(TOOLS, join(folder, "link.yaml")),
    );
    await expect(linked.rename("get")).rejects.toThrow("through a link");
  });

  test("for a server that would take over another's calls, or leave a wildcard with no manifest to show it", async () => {
    const { rename } = renamer({
      [POLICY]: `labelwright: policy/v1\nservers:\n  mail: { trust_labels: true }\n${blocking("mcp://ma*/send")}`,
      [SESSION]: session("read").replace("//m/", "//map/"),
    });
    await expect(rename("map", POLICY, "ma¦il")).rejects.toThrow('already a server named "map"');
    await expect(rename("post", POLICY, "ma¦il")).rejects.toThrow("would no longer match send");
    expect(Object.keys(await rename("mailer", POLICY, "ma¦il"))).toEqual([POLICY]);
  });
});

describe("a rename is whole", () => {
  test("in ignored files, files as Windows saves them, and files that no watcher reported", async () => {
    const files = {
      "old/a.yaml": session("read", `../${POLICY}`),
      "local/a.yaml": `\uFEFF${session("read", `../${POLICY}`).replaceAll("\n", "\r\n")}`,
    };
    const { folder, server, rename } = await served({
      ...files,
      ".gitignore": "local\n",
      [CONFIG]: "ignore: [old]\n",
    });
    await server.settled();
    const late = { "late.yaml": session("read") };
    writeFiles(folder, late);
    const before = Object.entries({ ...BASE, ...files, ...late });
    expect(await rename("get")).toEqual(
      Object.fromEntries(before.map(([name, text]) => [name, text.replace("\uFEFF", "").replace("read", "get")])),
    );
  });

  test("beside broken files that have nothing to do with the name", async () => {
    const { rename } = renamer({
      "other.yaml": `${policy(blocking("mcp://m/p*"))}[`,
      "chart.yaml": "tools: {{ read }\n",
      "log.jsonl":
        '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{}}}\n{"jsonrpc":',
    });
    expect(Object.keys(await rename("get")).sort()).toEqual([POLICY, SESSION, TOOLS]);
  });

  test.each([
    ["a suppression", suppressing("read"), {}, suppressing("get")],
    [
      "a restricted kind",
      "restricted_kinds:\n  - { name: drafts, tools: [read] }\n",
      {},
      "restricted_kinds:\n  - { name: drafts, tools: [get] }\n",
    ],
    [
      "a suppression that another server needs too",
      suppressing("read"),
      { "n.yaml": manifest("read") },
      suppressing("[get, read]"),
    ],
    [
      "a list that another server needs too",
      suppressing("[x, read]"),
      { "n.yaml": manifest("read") },
      suppressing("[x, get, read]"),
    ],
    [
      "no suppression of another file",
      suppressing("read", ", file: n.yaml"),
      { "n.yaml": manifest("read") },
      undefined,
    ],
  ])("and reaches %s", async (_, before, files, after) => {
    const { rename } = renamer({ [CONFIG]: before, ...files });
    expect((await rename("get"))[CONFIG]).toBe(after);
  });

  test("through aliases, which stay aliases", async () => {
    const text = policy("x-all: &all [mcp://m/read, mcp://m/post]\ntools:\n  - { match: *all, sends: none }\n");
    const { rename } = renamer({ [POLICY]: text });
    expect((await rename("get", TOOLS, "re¦ad"))[POLICY]).toBe(text.replace("m/read", "m/get"));
    expect((await rename("n", POLICY, "  ¦m:"))[POLICY]).toBe(text.replaceAll("//m/", "//n/").replace("  m:", "  n:"));
  });

  test("in each definition of a server's tool, and in an undo that a sibling manifest holds", async () => {
    const undoer = {
      name: "redo",
      inputSchema: { type: "object" },
      annotations: { "io.modelcontextprotocol/action-metadata": { undo: { tool: "post" } } },
    };
    const { rename } = renamer({
      [POLICY]: policy("", "*.tools.*"),
      "n.tools.yaml": manifest("post"),
      "o.tools.json": [undoer],
    });
    expect(Object.keys(await rename("put", TOOLS, "po¦st")).sort()).toEqual([TOOLS, "n.tools.yaml", "o.tools.json"]);
  });

  test("or refused, wherever a file is damaged", async () => {
    const { folder, rename } = renamer();
    const damage = fc.tuple(
      fc.constantFrom(TOOLS, SESSION),
      fc.nat(),
      fc.constantFrom("{", '"', "[", "\t", ": ", "\n  "),
    );
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(damage, async ([name, place, inserted]) => {
        const places = [...BASE[name].matchAll(/(?<=\s)|$/g)].map(({ index }) => index);
        const at = places[place % places.length];
        writeFiles(folder, { ...BASE, [name]: BASE[name].slice(0, at) + inserted + BASE[name].slice(at) });
        const result = await rename("get").then(
          (texts) => Object.keys(texts).sort().join(),
          (error) => error.constructor,
        );
        outcomes.add(result);
        expect([RenameRefused, [POLICY, SESSION, TOOLS].join()]).toContain(result);
      }),
      { seed: 1, numRuns: 150 },
    );
    expect(outcomes.size).toBe(2);
  });
});

describe("a quick fix that changes a tool's name", () => {
  const named = (name) => ({
    [TOOLS]: manifest(`"${name}"`),
    [POLICY]: policy(blocking(`mcp://m/${name}`)),
    [SESSION]: session(name),
  });

  test.each([
    ["read it", 'Rename to "read_it"', "read_it"],
    ["read\u202Eit", "Remove the hidden characters", "readit"],
  ])("renames it everywhere (%#)", async (name, title, newName) => {
    const { fix, textsAfter } = await served(named(name));
    expect(textsAfter((await fix("re¦ad", title)).edit)).toEqual(named(newName));
  });

  test("is disabled, with the reason, where a rename is refused", async () => {
    const { fix } = await served({ ...named("read it"), [TOOLS]: manifest("read it", "read_it") });
    const { edit, disabled } = await fix("re¦ad it", 'Rename to "read_it"');
    expect([edit, disabled.reason]).toEqual([undefined, expect.stringContaining('already a tool named "read_it"')]);
  });
});

test("a session that only expects labels is renamed with its own server's tool, and no other's", async () => {
  const expecting = (ref) =>
    `labelwright: session/v1\nsteps:\n  - { call: ${ref}, expect_label: { sensitive: true } }\n`;
  const { rename } = renamer({ "own.yaml": expecting("mcp://m/read"), "other.yaml": expecting("mcp://live/read") });
  const changed = await rename("fetch");
  expect(changed["own.yaml"]).toBe(expecting("mcp://m/fetch"));
  expect(changed).not.toHaveProperty(["other.yaml"]);
});

describe("a tool that source code declares", () => {
  const code = (...names) =>
    `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nconst server = new McpServer({});\n${names
      .map((name) => `server.registerTool(${name}, {}, async () => 1);\n`)
      .join("")}`;
  const forbidding = (tools, more = "") =>
    policy(`tools:\n  - { match: mcp://m/read, forbidden: true }\n${more}`, tools).replace("v1", "v2");
  const DECLARED = "First rename it on line 3 of server.ts";

  test.each([
    ["the policy names its file", { [POLICY]: forbidding("src/server.ts") }, DECLARED],
    ["the policy names its folder", { [POLICY]: forbidding("src") }, DECLARED],
    ["the policy names a manifest of it", {}, DECLARED],
    [
      "its name cannot be read",
      { [POLICY]: forbidding("src"), "src/server.ts": code("process.env.NAME", '"post"') },
      'source code of "m", which has no readable tool named "read" or "fetch"',
    ],
    [
      "the code has the new name, and the policy has another entry for that",
      {
        [POLICY]: forbidding("src", "  - { match: mcp://m/fetch, sends: none }\n"),
        "src/server.ts": code('"fetch"', '"post"'),
      },
      "would then match read",
    ],
  ])("is not renamed if %s", async (_, files, refusal) => {
    const { rename } = await served({ "src/server.ts": code('"read"', '"post"'), ...files });
    await expect(rename("fetch")).rejects.toThrow(refusal);
  });

  test.each([
    ["the policy names the code", "src", [POLICY, SESSION]],
    ["the policy names a manifest", TOOLS, [POLICY, SESSION, TOOLS]],
  ])("is renamed everywhere else once the code has the new name, if %s", async (_, tools, changed) => {
    const { rename } = await served({ "src/server.ts": code('"fetch"', '"post"'), [POLICY]: forbidding(tools) });
    const texts = await rename("fetch");
    expect(Object.keys(texts).sort()).toEqual(changed);
    expect(texts[POLICY]).toContain("{ match: mcp://m/fetch, forbidden: true }");
  });

  test("is renamed by a quick fix only if no other file names it", async () => {
    const { server } = await served({
      "src/server.ts": code('"read it"', '"post it"'),
      [POLICY]: forbidding("src").replace("m/read", "m/read it"),
    });
    async function fixAt(piece) {
      const start = await cursorIn(server, "src/server.ts", piece);
      await server.settled();
      const params = { range: { start, end: start }, context: { diagnostics: [] } };
      return (await server.about("codeAction", "src/server.ts", params)).find(({ title }) => /^Rename/.test(title));
    }
    expect((await fixAt("re¦ad it")).disabled.reason).toContain("Line 5 of m.policy.yaml names this tool");
    await server.apply((await fixAt("po¦st it")).edit);
    expect(server.textOf("src/server.ts")).toContain('"post_it"');
  });

  test("keeps its suppression when another server's tool of that name is renamed", async () => {
    const { rename } = await served({ "src/server.ts": code('"read"', '"other"'), [CONFIG]: suppressing("read") });
    expect((await rename("fetch"))[CONFIG]).toMatch(/tool: \[ ?fetch, read ?\]/);
  });

  test("does not hold up the rename of another server's tool", async () => {
    const { rename } = await served({ "src/server.ts": code('"read"', '"other"') });
    expect(Object.keys(await rename("fetch"))).toContain(TOOLS);
  });
});
