import { createRequire } from "node:module";
import { join } from "node:path";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { once } from "../engine/base/collections";

/** The tree-sitter grammars, which lie in a folder beside the bundle. Each is loaded only after it was missed. */
export class Grammars {
  private readonly parsers = new Map<string, TreeSitter.Parser>();
  private readonly loading = new Map<string, Promise<void>>();
  private readonly missed = new Set<string>();

  constructor(private readonly folder = join(__dirname, "grammars")) {}

  private readonly runtime = once(async () => {
    const library = createRequire(join(this.folder, "index.js"))("./tree-sitter.js") as typeof TreeSitter;
    await library.Parser.init({ locateFile: (file) => join(this.folder, file) });
    return library;
  });

  /** Returns nothing if the grammar is not loaded, and notes that it was missed. */
  parserFor(grammar: string): TreeSitter.Parser | undefined {
    if (!this.parsers.has(grammar)) this.missed.add(grammar);
    return this.parsers.get(grammar);
  }

  get isMissing(): boolean {
    return this.missed.size > 0;
  }

  /** Returns nothing unless some grammar was missed. Whatever missed it has to be done again afterwards. */
  loadMissed(): Promise<unknown> | undefined {
    const missed = [...this.missed];
    this.missed.clear();
    return missed.length > 0 ? Promise.all(missed.map((grammar) => this.load(grammar))) : undefined;
  }

  load(grammar: string): Promise<void> {
    const loading =
      this.loading.get(grammar) ??
      this.runtime().then(async (library) => {
        const file = join(this.folder, `tree-sitter-${grammar}.wasm`);
        const language = await library.Language.load(file);
        this.parsers.set(grammar, new library.Parser().setLanguage(language));
      });
    this.loading.set(grammar, loading);
    return loading;
  }
}
