import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startServer } from "../support/lsp.mjs";
import { SERVER } from "../support/mcp-server.mjs";
import { project, ROOT, writeFiles } from "../support/project.mjs";
import { expectToKeep, PRODUCT, recorded, shapeOf } from "./facts.mjs";

const FILES = join(ROOT, "test/released/files");
const BIN = join(PRODUCT, "dist/labelwright.js");
const POLICY = "wiki.policy.yaml";
const SESSION = "wiki.session.yaml";
const TOOLS = "wiki.tools.yaml";

const PATH = ["mcp://news/fetch", "mcp://wiki/list_pages", "mcp://mail/send"];

const read = (...path) => readFileSync(join(...path), "utf8");
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, word]) => word);

/** The frozen files, and a policy that is looser than theirs. */
function frozen() {
  const folder = project();
  cpSync(FILES, folder, { recursive: true });
  writeFiles(folder, {
    "ignored/looser.yaml": read(FILES, POLICY).replace(TOOLS, `../${TOOLS}`).replace("on_leak: deny", "on_leak: ask"),
  });
  return folder;
}

function run(cwd, ...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { cwd, maxBuffer: 2 ** 26 }, (error, stdout) =>
      resolve({ status: error?.code ?? 0, stdout }),
    );
  });
}

/** The keys that a schema defines, and the values that it lists. */
function wordsOf(schema) {
  if (typeof schema !== "object" || schema === null) return [];
  return [
    ...Object.keys(schema.properties ?? {}),
    ...(schema.enum ?? []),
    ...Object.entries(schema).flatMap(([key, inner]) => (key === "defaultSnippets" ? [] : wordsOf(inner))),
  ];
}

test("the frozen files use every key and listed value of the released formats", () => {
  const names = readdirSync(FILES);
  const used = (part) =>
    names.filter((name) => name.includes(part)).flatMap((name) => read(FILES, name).split(/[^\w/-]+/));
  const groups = {
    policy: [...used(".policy."), ...used("inline.")],
    session: used(".session."),
    config: used(".labelwright."),
  };
  const defined = (format) => wordsOf(JSON.parse(read(PRODUCT, `schemas/${format}.schema.json`)));
  expectToKeep(
    "the frozen files",
    PRODUCT === ROOT ? groups : Object.fromEntries(Object.keys(groups).map((format) => [format, defined(format)])),
  );
});

test("the frozen sessions keep their verdicts", async () => {
  const { status, stdout } = await run(FILES, "simulate", ".", "--format", "json");
  const report = JSON.parse(stdout);
  const verdictOf = ({ step, decision, reasons, ran, context, expect: wanted, binding }) =>
    [
      step,
      decision,
      reasons,
      ran ? "ran" : "stopped",
      context.integrity,
      context.sources,
      wanted?.holds,
      binding?.hash,
    ].join("|");
  expect(status).toBe(1);
  expectToKeep(
    "verdicts",
    Object.fromEntries(
      report.sessions.map(({ file, steps }) => [file, steps.filter(({ decision }) => decision).map(verdictOf)]),
    ),
  );
  expectToKeep("simulate --format json", shapeOf(report));
});

test("the frozen files open whole, and their configuration has its effects", async () => {
  const report = JSON.parse((await run(FILES, "check", "--format", "json")).stdout);
  const errors = report.findings.filter(({ severity }) => severity === "error");
  expectToKeep("findings", {
    files: report.files.map(({ path, kind, tools }) => `${path}:${kind}:${tools}`),
    findings: report.findings.map(({ file, line, severity, rule }) => `${file}:${line}:${severity}:${rule}`),
    counts: [`errors=${errors.length}`, `skipped=${report.skipped.length}`],
    digest: [(await run(FILES, "digest", POLICY)).stdout.trim()],
  });
  expectToKeep("check --format json", shapeOf(report));
});

test.each([
  ["check --format sarif", ["."]],
  ["simulate --format events", ["assay.session.yaml"]],
  ["flows --format json", [POLICY]],
  ["diff --format json", [POLICY, "ignored/looser.yaml", "--session", SESSION]],
  ["capture", ["--", process.execPath, SERVER]],
])("%s keeps its exit status and its members", async (command, args) => {
  const { status, stdout } = await run(frozen(), ...command.split(" "), ...args);
  const value = command.endsWith("events")
    ? stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : JSON.parse(stdout);
  expectToKeep(command, { status: [String(status)], ...shapeOf(value) });
});

test("commands keep their flags and choices, and rules their ids", async () => {
  const commands = matches((await run(FILES, "--help")).stdout, /^ {2}(?!help)([a-z]+) /gm).filter(
    (name) => PRODUCT !== ROOT || name in recorded.commands,
  );
  const flagsOf = async (command) => {
    const options = (await run(FILES, command, "--help")).stdout.split(/^ {2}(?=-)/m).slice(1);
    const words = options.flatMap((option) => {
      const [flag] = /--[\w-]+/.exec(option);
      const choices = /choices:([^)]*)/.exec(option)?.[1] ?? "";
      return [flag, ...matches(choices, /"([^"]+)"/g).map((choice) => `${flag}=${choice}`)];
    });
    return [command, words];
  };
  expectToKeep("commands", Object.fromEntries(await Promise.all(commands.map(flagsOf))));
  expectToKeep("rules", {
    ids: matches((await run(FILES, "explain")).stdout, /^([a-z-]+) +(?:error|warning|info) /gm),
  });
});

test("the extension keeps its commands and settings", () => {
  const { commands, configuration } = JSON.parse(read(PRODUCT, "package.json")).contributes;
  const settings = [configuration].flat().flatMap(({ properties }) => Object.entries(properties));
  expectToKeep("the extension", {
    commands: commands.map(({ command }) => command),
    ...Object.fromEntries(settings.map(([name, { type, items }]) => [name, [type, ...(items?.enum ?? [])]])),
  });
});

test("the language server answers its requests with the same members", async () => {
  const server = await startServer(frozen(), { bin: BIN });
  const { uriOf } = server;
  const whatIf = [
    { type: "skip", step: 6 },
    { type: "answer", step: 11, approve: true },
    { type: "disbelieve", server: "wiki" },
    { type: "unreachable", resource: "space:forum" },
    { type: "reader", resource: "space:docs#editors", reader: "bo", reads: false },
  ];
  const about = (...names) => ({ uris: names.map(uriOf), folder: uriOf("") });
  // A path's number is its place on the map, which may change as more paths are found.
  const { paths } = await server.request("labelwright/flows", about(POLICY));
  const path = paths.findIndex(({ status }) => status === "asked");
  const requests = {
    sessions: undefined,
    files: undefined,
    preview: { uri: uriOf(SESSION), index: 0, whatIf },
    whatIfText: { uri: uriOf(SESSION), whatIf },
    init: about(TOOLS),
    flows: about(POLICY),
    pathSession: { ...about(POLICY), path, refs: PATH },
    diff: about(POLICY, "ignored/looser.yaml"),
    replay: about("calls.jsonl", POLICY),
    servers: about("mcp.json"),
  };
  for (const [name, params] of Object.entries(requests))
    expectToKeep(`labelwright/${name}`, shapeOf(await server.request(`labelwright/${name}`, params)));
  expectToKeep("labelwright/sessionChanged", shapeOf(server.changedSessions));
  expectToKeep("initialize", shapeOf(server.offered));
  const lenses = [...(await server.about("codeLens", SESSION)), ...(await server.about("codeLens", POLICY))];
  expectToKeep("code lenses", { commands: lenses.map(({ command }) => command.command) });
});
