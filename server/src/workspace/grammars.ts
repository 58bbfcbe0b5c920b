import { createRequire } from "node:module";
import { join } from "node:path";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { type Language, PARSERS } from "../engine/source/languages";

let runtime: Promise<typeof TreeSitter> | undefined;
const loading = new Map<Language, Promise<void>>();

async function load(language: Language, folder: string): Promise<void> {
  runtime ??= (async () => {
    const library = createRequire(join(folder, "index.js"))("./tree-sitter.js") as typeof TreeSitter;
    await library.Parser.init({ locateFile: (file) => join(folder, file) });
    return library;
  })();
  const library = await runtime;
  PARSERS.set(
    language,
    new library.Parser().setLanguage(await library.Language.load(join(folder, `tree-sitter-${language}.wasm`))),
  );
}

/** Loads a grammar from beside the bundle, once. */
export function loadGrammar(language: Language, folder = join(__dirname, "grammars")): Promise<void> {
  const pending = loading.get(language) ?? load(language, folder);
  loading.set(language, pending);
  return pending;
}
