import { basename } from "node:path";
import type { Document } from "../engine/document/document";
import { isUnreadable, type Unreadable } from "../engine/files";
import { check, type Checked } from "../engine/lint/check";
import { fixAll } from "../engine/lint/fix-all";
import { CONFIG_NAMES } from "../engine/survey/marker";
import { mayBeOurs } from "../engine/survey/survey";
import { Store } from "./store";
import { WorkspaceFiles } from "./workspace-files";

/** The engine, joined to the disk. The command line and the language server both work through this. */
export class Workspace {
  readonly store = new Store();

  /** `roots` bound where an `evidenceRef.ref` may lead. */
  constructor(public roots: readonly string[]) {}

  files(): WorkspaceFiles {
    return new WorkspaceFiles(this.store, this.roots);
  }

  /** Returns nothing for a file that is not ours. */
  check(path: string, files = this.files()): Checked | Unreadable | undefined {
    const document = this.store.get(
      path,
      (text) => CONFIG_NAMES.includes(basename(path)) || path.endsWith(".snap") || mayBeOurs(text),
    );
    if (!document || isUnreadable(document)) return document;
    const checked = check(document, files);
    if (!checked) this.store.forget(path);
    return checked;
  }

  /** The document with every safe fix applied. Nothing is written. */
  fixed(document: Document): Document {
    return fixAll(document, (current) => check(current, this.files())?.findings ?? []);
  }
}
