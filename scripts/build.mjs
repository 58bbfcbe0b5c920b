import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { writeValidators } from "./validators.mjs";

const common = {
  bundle: true,
  minify: true,
  lineLimit: 200,
  metafile: true,
  legalComments: "none",
  logLevel: "warning",
};
const forNode = {
  ...common,
  platform: "node",
  format: "cjs",
  target: "node20",
  // jsonc-parser's main entry loads its parts in a way that a bundler cannot follow.
  mainFields: ["module", "main"],
  // fdir hands this to createRequire, which takes a path too.
  define: { "import.meta.url": "__filename" },
};

const GRAMMARS = "node_modules/@vscode/tree-sitter-wasm/wasm";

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

writeValidators();
writeNotices(
  await Promise.all([
    build({
      ...forNode,
      entryPoints: ["server/src/cli/main.ts"],
      outfile: "dist/labelwright.js",
      banner: { js: "#!/usr/bin/env node" },
    }),
    build({ ...forNode, entryPoints: ["server/src/capture/list-tools.ts"], outfile: "dist/capture.js" }),
    build({ ...forNode, entryPoints: ["client/src/extension.ts"], outfile: "dist/extension.js", external: ["vscode"] }),
    build({
      ...common,
      entryPoints: {
        preview: "client/webview/main.tsx",
        standalone: "client/webview/standalone.tsx",
        "map-panel": "client/webview/map/panel.tsx",
        "map-page": "client/webview/map/page.tsx",
      },
      outdir: "dist",
      format: "iife",
      target: "es2022",
    }),
  ]),
);
chmodSync("dist/labelwright.js", 0o755);
for (const file of [
  "tree-sitter.js",
  "tree-sitter.wasm",
  ...["typescript", "tsx", "javascript", "python", "go"].map((language) => `tree-sitter-${language}.wasm`),
])
  cpSync(`${GRAMMARS}/${file}`, `dist/grammars/${file}`);
