import { type Contents, contentsOf, type Kind } from "../engine/formats/files/contents";
import { type Files, isUnreadable } from "../engine/formats/files/files";
import { settingsFor } from "../engine/formats/files/settings";
import { discover, hasDataExtension, isDiscoverable } from "./discover";
import type { Store } from "./store";

/** The files, with a way to tell from its text whether one is worth parsing. */
export type SiftedFiles = Files & { mayMatter(path: string, text: string): boolean };

/** Lists the files of each kind under a folder. Each folder is walked once, on first use. */
export class Catalogue {
  private readonly roots = new Map<string, { kinds: Map<string, Kind>; unread: Set<string> }>();

  constructor(private readonly store: Store) {}

  changed(path: string): void {
    for (const [root, { unread }] of this.roots)
      if (hasDataExtension(path) && isDiscoverable(root, path)) unread.add(path);
  }

  clear(): void {
    this.roots.clear();
  }

  contentsUnder(root: string, kind: Kind, files: SiftedFiles): Contents[] {
    const known = this.roots.get(root) ?? {
      kinds: new Map<string, Kind>(),
      unread: new Set([...discover(root)].filter(hasDataExtension)),
    };
    this.roots.set(root, known);
    for (const path of known.unread) {
      const found = this.read(path, files)?.kind;
      if (found) known.kinds.set(path, found);
      else {
        known.kinds.delete(path);
        this.store.forget(path);
      }
    }
    known.unread.clear();
    const paths = [...known.kinds].flatMap(([path, found]) => (found === kind ? [path] : []));
    return paths.sort().flatMap((path) => this.read(path, files) ?? []);
  }

  private read(path: string, files: SiftedFiles): Contents | undefined {
    const document = this.store.get(path, (text) => files.mayMatter(path, text));
    if (!document || isUnreadable(document)) return undefined;
    const { ignored, kind } = settingsFor(path, files);
    return ignored ? undefined : contentsOf(document, kind);
  }
}
