import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { lazyProgramTables, writeProgramTables } from "./program-tables.mjs";
import { writeValidators } from "./validators.mjs";

const GRAMMARS = "node_modules/@vscode/tree-sitter-wasm/wasm";
/** Libraries that most runs never call. Each is a bundle of its own, and is loaded when one of its exports is first used. */
const LAZY = [
  "ajv",
  "ajv/dist/2020",
  "brace-expansion",
  "cbor2",
  "ignore",
  "re2js",
  "tinyglobby",
  "email-addresses",
  "unbash",
  "write-file-atomic",
  "yaml",
];
const LAZY_BUILT_INS = ["node:child_process", "node:crypto"];

const common = {
  bundle: true,
  minify: true,
  lineLimit: 200,
  metafile: true,
  legalComments: "none",
  logLevel: "warning",
  outdir: "dist",
  loader: { ".yaml": "text" },
};
const forNode = {
  ...common,
  platform: "node",
  format: "cjs",
  target: "node20",
  // jsonc-parser's main entry loads its parts in a way that a bundler cannot follow.
  mainFields: ["module", "main"],
  // yaml's build for Node reads an environment variable for every token, which is a fifth of its time.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // fdir hands this to createRequire, which takes a path too.
  define: { "import.meta.url": "__filename" },
};

const bundleOf = (library) => `lib/${library.replaceAll("/", "-")}`;
const lazyLibraries = {
  name: "lazy-libraries",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: new RegExp(`^(${[...LAZY, ...LAZY_BUILT_INS].join("|")})$`) }, ({ path }) => ({
      path,
      namespace: "lazy",
    }));
    onLoad({ filter: /-validator\.generated\.js$/ }, ({ path }) => ({
      contents: `let validate;
        Object.defineProperty(exports, "validate", {
          enumerable: true,
          get: () => (validate ??= require("./lib/${basename(path, ".generated.js")}.js").validate),
        });`,
    }));
    onResolve({ filter: /^\.\/lib\/\w+-validator\.js$/ }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
      const library = await import(path.startsWith("ajv/") ? `${path}.js` : path);
      const names = Object.keys({ ...library.default, ...library });
      return {
        contents: `let library;
          const load = () => (library ??= require("${LAZY.includes(path) ? `./${bundleOf(path)}.js` : path}"));
          Object.defineProperty(exports, "__esModule", { value: true });
          for (const name of ${JSON.stringify(names.filter((name) => name !== "__esModule"))})
            Object.defineProperty(exports, name, { enumerable: true, get: () => load()[name] ?? load() });`,
      };
    });
  },
};

const withLazyLibraries = [lazyLibraries, lazyProgramTables];

/** The bundles hold other people's code, whose licences must travel with it. */
function writeNotices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(
    [...inputs, GRAMMARS].flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : ""}\n`;
  });
  writeFileSync("dist/third-party-notices.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
}

async function readLanguages() {
  const entryPoints = ["server/src/engine/source/languages.ts"];
  const { outputFiles } = await build({ ...forNode, entryPoints, format: "esm", write: false });
  return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)).LANGUAGES;
}

rmSync("dist", { recursive: true, force: true });
const validators = writeValidators();
await writeProgramTables();
const LANGUAGES = await readLanguages();
writeNotices(
  await Promise.all([
    build({
      ...forNode,
      entryPoints: { labelwright: "server/src/cli/launch.ts" },
      external: ["./check.js", "./cli.js", "./hook.js"],
      banner: { js: "#!/usr/bin/env node" },
    }),
    build({
      ...forNode,
      entryPoints: {
        check: "server/src/cli/check-main.ts",
        cli: "server/src/cli/main.ts",
        compile: "server/src/guard/compile.ts",
      },
      plugins: withLazyLibraries,
    }),
    build({
      ...forNode,
      entryPoints: { hook: "server/src/guard/hook.ts" },
      external: ["./compile.js"],
      plugins: withLazyLibraries,
    }),
    build({
      ...forNode,
      entryPoints: { monitor: "server/src/library/monitor.ts" },
      plugins: withLazyLibraries,
    }),
    // Server authors bundle this library again, so it loads nothing lazily, and an ES module must not `require`.
    build({ ...forNode, entryPoints: { labels: "server/src/library/labels.ts" } }),
    build({
      ...forNode,
      entryPoints: { labels: "server/src/library/labels.ts" },
      format: "esm",
      outExtension: { ".js": ".mjs" },
    }),
    build({ ...forNode, entryPoints: { server: "server/src/lsp/server.ts" }, plugins: withLazyLibraries }),
    build({
      ...forNode,
      // Libraries use this to find the files beside them.
      define: { "import.meta.url": "bundleUrl" },
      banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
      entryPoints: {
        capture: "server/src/capture/client.ts",
        ...Object.fromEntries(LAZY.map((library) => [bundleOf(library), library])),
        ...Object.fromEntries(validators.map((file) => [`lib/${basename(file, ".generated.js")}`, file])),
      },
    }),
    build({
      ...forNode,
      entryPoints: ["client/src/extension.ts"],
      external: ["vscode"],
      define: { ...forNode.define, SOURCE_LANGUAGES: JSON.stringify(LANGUAGES.flatMap(({ editorIds }) => editorIds)) },
    }),
    build({
      ...common,
      entryPoints: {
        preview: "client/webview/main.tsx",
        standalone: "client/webview/standalone.tsx",
        watch: "client/webview/watch/panel.tsx",
        "map-panel": "client/webview/map/panel.tsx",
        "map-page": "client/webview/map/page.tsx",
      },
      format: "iife",
      target: "es2022",
    }),
  ]),
);
chmodSync("dist/labelwright.js", 0o755);
cpSync("presets", "dist/presets", { recursive: true });
cpSync("server/src/library/api.d.ts", "dist/monitor.d.ts");
cpSync("server/src/library/labels-api.d.ts", "dist/labels.d.ts");
for (const file of [
  "tree-sitter.js",
  "tree-sitter.wasm",
  ...LANGUAGES.map(({ grammar }) => `tree-sitter-${grammar}.wasm`),
])
  cpSync(`${GRAMMARS}/${file}`, `dist/grammars/${file}`);
