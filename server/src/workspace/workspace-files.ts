import { readdirSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync, isDynamicPattern } from "tinyglobby";
import { type Contents, contentsOf, type Kind } from "../engine/formats/files/contents";
import { kindByName } from "../engine/formats/files/file-name";
import { type Files, isUnreadable, type Unreadable } from "../engine/formats/files/files";
import { CONFIG_NAMES } from "../engine/formats/files/marker";
import { mayBeOurs } from "../engine/formats/files/quick-look";
import { settingsFor } from "../engine/formats/files/settings";
import { languageOf } from "../engine/source/languages";
import { sourceFileOf } from "../engine/source/reading/source-file";
import type { Document } from "../engine/syntax/document/document";
import type { Catalogue } from "./catalogue";
import { discover, hasDataExtension } from "./discover";
import { isFolder } from "./disk";
import { isWithin, mayBeProject } from "./paths";
import type { Store } from "./store";

/** On Windows, merely looking at such a path would contact its host. */
const NETWORK_PATH = /^[\\/]{2}/;
/** Grammars load asynchronously. A caller that can wait tries again, and one that cannot, such as a hook, shows this. */
const UNPARSED_CODE: Unreadable = {
  problem:
    "is source code, which is not read when a policy is enforced; name the output of `labelwright extract` instead",
};
/** An absolute path passes through such folders while it is typed, and searching one could take minutes. */
const TOO_WIDE: Unreadable = {
  problem: "holds far more than one server; name the folder of its manifests or its code",
};
const REMOTE: Unreadable = { problem: "is not a local file" };

/** A path that was written on Windows means the same everywhere. */
function resolveWritten(from: Document, path: string): string {
  return resolve(dirname(from.path), path.replaceAll("\\", "/"));
}

function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** The engine's view of the workspace during one check. It notes what was looked at, found or not. */
export class WorkspaceFiles implements Files {
  readonly presetFolder = join(__dirname, "presets");
  private readonly paths = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly configs = new Map<string, Document | undefined>();
  private readonly allContents = new Map<string, Contents[]>();

  constructor(
    private readonly store: Store,
    private readonly roots: readonly string[],
    private readonly catalogue: Catalogue,
  ) {}

  /** Whether a change at this path, which may be a folder's, could change what was read. */
  dependsOn(changed: string): boolean {
    if (this.paths.has(changed)) return true;
    return (
      [...this.paths].some((path) => path.startsWith(changed) && isWithin(changed, path)) ||
      [...this.folders].some((folder) => isWithin(folder, changed) || isWithin(changed, folder))
    );
  }

  open(from: Document, path: string): Document | Unreadable {
    return NETWORK_PATH.test(path) || /^\w{2,}:\/\//.test(path) ? REMOTE : this.read(resolveWritten(from, path));
  }

  expand(from: Document, pattern: string): Document[] | Unreadable {
    const literal = this.open(from, pattern);
    if (!isUnreadable(literal)) return literal.lifted?.needsGrammar ? UNPARSED_CODE : [literal];
    const path = resolveWritten(from, pattern);
    if (literal !== REMOTE && isFolder(path)) {
      if (!mayBeProject(path) && path !== dirname(from.path)) return TOO_WIDE;
      const data = this.readAll(path, [...discover(path, { everything: true })].filter(hasDataExtension));
      const code =
        Array.isArray(data) && data.some((document) => contentsOf(document).kind === "tools")
          ? []
          : this.sourcesUnder(path);
      if (code.some(({ lifted }) => lifted?.needsGrammar)) return UNPARSED_CODE;
      return code.length > 0 ? code : data;
    }
    if (!literal.missing || !isDynamicPattern(pattern)) {
      if (literal.missing) this.folders.add(path);
      return literal;
    }
    const matches = globSync(pattern, {
      cwd: dirname(from.path),
      absolute: true,
      followSymbolicLinks: false,
      expandDirectories: false,
      ignore: ["**/node_modules/**"],
    });
    const documents = this.readAll(
      resolve(dirname(from.path), pattern.replace(/[^/]*[*?[{(].*$/s, "")),
      matches.map((match) => resolve(match)).sort(),
    );
    return matches.length === 0 ? { problem: "matches no file", missing: true } : documents;
  }

  follow(from: Document, ref: string): Document | undefined {
    const path = ref.startsWith("file:")
      ? orNothing(() => fileURLToPath(ref))
      : /^[a-z][\w+.-]+:/i.test(ref)
        ? undefined
        : ref;
    if (path === undefined || NETWORK_PATH.test(path)) return undefined;
    const roots = this.roots.some((root) => isWithin(root, from.path))
      ? this.roots
      : [...this.roots, dirname(from.path)];
    const bases = isAbsolute(path) ? [""] : [dirname(from.path), ...roots.filter((root) => isWithin(root, from.path))];
    for (const candidate of bases
      .map((base) => resolve(base, path))
      .filter((candidate) => roots.some((root) => isWithin(root, candidate)))) {
      this.paths.add(candidate);
      // A link inside the workspace may lead out of it.
      const real = orNothing(() => realpathSync(candidate));
      const document =
        real && roots.some((root) => isWithin(orNothing(() => realpathSync(root)) ?? root, real))
          ? this.read(candidate)
          : undefined;
      if (document && !isUnreadable(document)) return document;
    }
    return undefined;
  }

  /** The source files under a folder that declare or serve tools. */
  sourcesUnder(folder: string): Document[] {
    this.folders.add(folder);
    return [...discover(folder)].flatMap((path) => {
      const document = languageOf(path) && this.store.get(path, (text) => this.mayMatter(path, text));
      const file = document && !isUnreadable(document) ? sourceFileOf(document) : undefined;
      return file &&
        (file.needsGrammar === true || file.tools.some(Boolean) || file.leftOut.length > 0) &&
        !settingsFor(path, this).ignored
        ? [document as Document]
        : [];
    });
  }

  snapshotsBeside(document: Document): Document[] {
    const folder = dirname(document.path);
    this.folders.add(folder);
    const others = (orNothing(() => readdirSync(folder)) ?? []).filter(
      (name) => name.endsWith(".snap") && name !== document.name,
    );
    return [
      document,
      ...others
        .map((name) => this.store.get(join(folder, name)))
        .filter((other): other is Document => !isUnreadable(other)),
    ];
  }

  around({ path }: Document, kind: Kind): Contents[] {
    if (!isAbsolute(path)) return [];
    const root =
      this.roots.filter((folder) => isWithin(folder, path)).sort((a, b) => a.length - b.length)[0] ?? dirname(path);
    const key = `${kind} ${root}`;
    const found =
      this.allContents.get(key) ??
      this.catalogue.contentsUnder(root, kind, new WorkspaceFiles(this.store, this.roots, this.catalogue));
    this.allContents.set(key, found);
    this.folders.add(root);
    return found;
  }

  *governedBy(config: Document): Iterable<Document> {
    const folder = dirname(config.path);
    this.folders.add(folder);
    for (const path of discover(folder)) {
      const document =
        this.configFor(path)?.path === config.path && this.store.get(path, (text) => this.mayMatter(path, text));
      if (document && !isUnreadable(document)) yield document;
    }
  }

  /** Whether a file is worth parsing. */
  mayMatter(path: string, text: string): boolean {
    if (languageOf(path)) return this.store.sources.mayMatter(path, text);
    return (
      mayBeOurs(text) ||
      kindByName(path) !== undefined ||
      path.endsWith(".snap") ||
      settingsFor(path, this).kind !== undefined
    );
  }

  configFor(path: string): Document | undefined {
    return isAbsolute(path) ? this.configAtOrAbove(dirname(path)) : undefined;
  }

  private configAtOrAbove(folder: string): Document | undefined {
    if (!this.configs.has(folder)) {
      const parent = dirname(folder);
      this.configs.set(folder, this.configIn(folder) ?? (parent === folder ? undefined : this.configAtOrAbove(parent)));
    }
    return this.configs.get(folder);
  }

  private configIn(folder: string): Document | undefined {
    for (const name of CONFIG_NAMES) {
      const config = this.read(join(folder, name));
      if (!isUnreadable(config)) return config;
    }
    return undefined;
  }

  private read(path: string): Document | Unreadable {
    this.paths.add(path);
    return this.store.get(path);
  }

  private readAll(folder: string, paths: string[]): Document[] | Unreadable {
    this.folders.add(folder);
    const documents: Document[] = [];
    for (const path of paths) {
      const document = this.store.get(path);
      if (isUnreadable(document))
        return { problem: `includes ${path.slice(folder.length + 1)}, which ${document.problem}` };
      documents.push(document);
    }
    return documents;
  }
}
