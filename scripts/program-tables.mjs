import { build } from "esbuild";

/**
 * The descriptions of programs are large, and a shell line needs few of them. So they ship once, as texts of JSON in
 * dist/lib/programs.js, and each table is parsed when a look-up first reaches it.
 */

const SOURCE = "server/src/engine/knowledge/programs/index.ts";

export const lazyProgramTables = {
  name: "lazy-program-tables",
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /^\.\/lib\/programs\.js$/ }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /knowledge[/\\]programs[/\\]index\.ts$/ }, () => ({
      contents: `const tables = [];
        export function* builtInPrograms() {
          for (const [index, text] of require("./lib/programs.js").entries()) yield (tables[index] ??= JSON.parse(text));
        }`,
    }));
  },
};

export async function writeProgramTables() {
  const { outputFiles } = await build({ entryPoints: [SOURCE], bundle: true, format: "esm", write: false });
  const { builtInPrograms } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const contents = `module.exports = ${JSON.stringify(Array.from(builtInPrograms(), (table) => JSON.stringify(table)))};`;
  // esbuild picks the quotation marks that need no escapes.
  await build({ stdin: { contents }, minify: true, outfile: "dist/lib/programs.js" });
}
