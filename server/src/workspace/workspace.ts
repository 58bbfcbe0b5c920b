import type { Document } from "../engine/document/document";
import { isUnreadable, type Unreadable } from "../engine/files";
import { check, type Checked } from "../engine/lint/check";
import { fixAll } from "../engine/lint/fix-all";
import type { Options } from "../engine/settings";
import { languageOf, mentionsMcp, PARSERS } from "../engine/source/languages";
import { messageOf } from "../engine/wording";
import { Catalogue } from "./catalogue";
import { loadGrammar } from "./grammars";
import { Store } from "./store";
import { WorkspaceFiles } from "./workspace-files";

/** The engine, joined to the disk. The command line and the language server both work through this. */
export class Workspace {
  readonly store = new Store();
  readonly catalogue = new Catalogue(this.store);
  options: Options = {};

  /** `roots` bound where an `evidenceRef.ref` may lead. */
  constructor(public roots: readonly string[]) {}

  files(): WorkspaceFiles {
    return new WorkspaceFiles(this.store, this.roots, this.catalogue);
  }

  /** Returns nothing unless the file needs a grammar that has yet to be loaded. */
  prepare(path: string): Promise<void> | undefined {
    const language = languageOf(path);
    const document = language && !PARSERS.has(language) ? this.store.get(path, mentionsMcp) : undefined;
    return language && document && !isUnreadable(document) && document.lifted?.waiting
      ? loadGrammar(language)
      : undefined;
  }

  /** Returns nothing for a file that is not ours. */
  check(path: string, files = this.files()): Checked | Unreadable | undefined {
    const document = this.store.get(path, (text) => files.mayMatter(path, text));
    if (!document || isUnreadable(document)) return document;
    try {
      const checked = check(document, files, this.options);
      if (!checked) this.store.forget(path);
      return checked;
    } catch (error) {
      // One file must not cost the others their check.
      return { problem: `could not be checked, because Labelwright failed: ${messageOf(error)}`, ours: true };
    }
  }

  /** The document with every safe fix applied. Nothing is written. */
  fixed(document: Document): Document {
    return fixAll(document, (current) => check(current, this.files(), this.options)?.findings ?? []);
  }
}
