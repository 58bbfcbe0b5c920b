import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { ROOT } from "./support/project.mjs";

const {
  grammars: [{ path, scopeName, injectTo }],
} = JSON.parse(readFileSync(`${ROOT}package.json`, "utf8")).contributes;
const DIGEST = "a".repeat(64);

/** Enough of JSON and YAML to have strings and comments. The editor tests see the grammar inside the real ones. */
const host = (name) => ({
  scopeName: name,
  patterns: [
    { name: "comment.line", begin: "#", end: "$" },
    { name: "string.quoted", begin: '"', end: '"' },
    { name: "string.unquoted", begin: "(?=\\w)", end: "(?=:\\s|$)" },
  ],
});

const registry = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: async (name) => (name === scopeName ? JSON.parse(readFileSync(ROOT + path, "utf8")) : host(name)),
  getInjections: (name) => (injectTo.includes(name) ? [scopeName] : []),
});

async function marked(language, line) {
  const { tokens } = (await registry.loadGrammar(language)).tokenizeLine(line, textmate.INITIAL);
  return tokens.flatMap(({ startIndex, endIndex, scopes }) =>
    /^(?!punct|meta).*labelwright$/.test(scopes.at(-1))
      ? `${line.slice(startIndex, endIndex)} ${scopes.at(-1).split(".").at(-2)}`
      : [],
  );
}

test.each([
  [
    "source.json",
    '"io.modelcontextprotocol/trust-annotations": {}',
    ["io.modelcontextprotocol/trust-annotations label"],
  ],
  ["source.json.lines", `"digest": "sha256:${DIGEST}"`, ["sha256: digest", `${DIGEST} digest`]],
  ["source.yaml", "match: mcp://github/list_*", ["github server", "list_* tool"]],
  ["source.yaml", 'resource: "repo:{owner}/{/a/b}"', ["{owner} placeholder", "{/a/b} placeholder"]],
  ["source.json.comments", '"resource": "repo:{owner}"', ["{owner} placeholder"]],
  [
    "source.json",
    '"greeting": "Hello {name}", "x": "io.modelcontextprotocol/trust-annotations-2", "y": "sha256:abc"',
    [],
  ],
  ["source.yaml", "# mcp://github/list", []],
])("%s: %s", async (language, line, expected) => {
  expect(await marked(language, line)).toEqual(expected);
});
