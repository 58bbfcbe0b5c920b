import { readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { unique } from "../engine/base/collections";
import { languageOf } from "../engine/source/languages";
import { foldersAbove } from "../engine/source/lowering/paths";
import { isPackageFile } from "../engine/source/program/modules";
import { SourceProject } from "../engine/source/project";
import { NOTHING_READ, toParsed } from "../engine/source/read-file";
import type { SourceSettings } from "../engine/source/reading/server-code";
import { isTestCode } from "../engine/source/test-code";
import { MAY_DECLARE, mayHoldLabels, MENTIONS_MCP } from "../engine/source/tools/signs";
import type { SourceParser } from "../engine/syntax/document/document";
import type { Parsed } from "../engine/syntax/document/syntax";
import { discoverAt, repositoryOf } from "./discover";
import { readText } from "./disk";
import { Grammars } from "./grammars";
import { isWithin, mayBeProject, toSlashes, upwardsFrom } from "./paths";

/** A package with less code than this, in characters, is read whole again at every keystroke. */
const SMALL_PACKAGE = 40_000;
export const NO_SETTINGS: SourceSettings = { wrappers: [], captured: [] };

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, "");

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The code and the package files that a project has at or under a path, relative to its root. */
function listed(root: string, path: string): string[] {
  return [...discoverAt(root, path, { also: isPackageFile })]
    .map((file) => toSlashes(relative(root, file)))
    .filter((inner) => languageOf(inner) !== undefined || isPackageFile(inner));
}

interface Listing {
  project: SourceProject;
  paths: Set<string>;
  folders: Set<string>;
}

/** The source files that may read differently than they did. */
export type Outdated = { kind: "all" } | { kind: "some"; paths: string[] };

interface Opened {
  project: SourceProject;
  /** The file's path within the project. */
  inner: string;
}

/** The source code on the disk and in the editor, as projects. */
export class Sources {
  /** Rises whenever any source file may read differently than before. */
  version = 0;
  /** The folders that the user opened or named. */
  roots: () => readonly string[] = () => [];
  readSettings: (path: string) => SourceSettings = () => NO_SETTINGS;
  /** Told of each file before its tools are read, which can take a second. */
  onRead?: (path: string) => void;
  /** Tells the files that belong to no project for the time being. */
  isHidden: (path: string) => boolean = () => false;
  private projects = new Map<string, Listing>();
  private readonly settingsOfFolder = new Map<string, SourceSettings>();
  private readonly rootOfFolder = new Map<string, string | undefined>();
  /** `taken` has the texts that the projects use in place of the disk's. `pending` has newer ones, which they have not seen yet. */
  private readonly taken = new Map<string, string>();
  private readonly pending = new Map<string, string>();
  private readonly inEditor = new Set<string>();
  /** The open files whose projects have been told of a change since they were opened. */
  private readonly typedIn = new Set<string>();
  /** The files that were worth parsing, in any of which a change elsewhere can make a tool appear. */
  private readonly searched = new Set<string>();
  private readonly forgotten = new Set<string>();
  private isRebuilt = false;

  constructor(readonly grammars = new Grammars()) {}

  /** Returns nothing for a file that is not source code. */
  parserFor(path: string): SourceParser | undefined {
    const language = languageOf(path);
    return language && { format: language.grammar, parse: (text) => this.parse(path, text) };
  }

  /** Whether a file is worth parsing. */
  mayMatter(path: string, text: string): boolean {
    if (this.isHidden(path)) return false;
    const { project, inner } = this.open(path);
    const mayMatter =
      project.mayDeclareTools(inner, this.settingsFor(path)) ||
      mayHoldLabels(text) ||
      (MENTIONS_MCP.test(text) && MAY_DECLARE.test(text));
    if (mayMatter) this.searched.add(path);
    return mayMatter;
  }

  /** Returns the files of the package that holds a file. */
  filesWith(path: string): string[] {
    const { project, inner } = this.open(path);
    const root = path.slice(0, -inner.length);
    return project.filesWith(inner).map((other) => join(root, other));
  }

  /** Takes the text that a file has now. */
  take(path: string, text: string): void {
    const { project, inner } = this.open(path);
    const isSame = project.modules.textOf(inner) === withoutMark(text);
    this.pending.delete(path);
    if (isSame) return;
    this.taken.set(path, text);
    if (this.inEditor.has(path)) this.typedIn.add(path);
    this.forget(path);
  }

  /** Notes a keystroke. In a large package, only the edited declaration is read again until `settle` is called. */
  edited(path: string, text: string): void {
    this.inEditor.add(path);
    const { project, inner } = this.open(path);
    const size = project
      .filesWith(inner)
      .reduce((sum, other) => (sum < SMALL_PACKAGE ? sum + project.modules.textOf(other).length : sum), 0);
    if (size < SMALL_PACKAGE || !this.taken.has(path)) this.take(path, text);
    else this.pending.set(path, text);
    if (!this.taken.has(path)) this.taken.set(path, text);
  }

  /** True if some edit may have changed other tools than the one that it was made in. */
  get isUnsettled(): boolean {
    return [...this.pending].some(([path, text]) => {
      const { project, inner } = this.open(path);
      return !project.isConfined(inner, withoutMark(text));
    });
  }

  settle(): void {
    for (const [path, text] of this.pending) this.take(path, text);
  }

  closed(path: string): void {
    this.pending.delete(path);
    this.inEditor.delete(path);
    this.typedIn.delete(path);
    const text = this.taken.get(path);
    if (this.taken.delete(path) && text !== readText(path)) this.forget(path);
  }

  /** A file that is new or gone, or a folder, changes which files a project has. */
  changedOnDisk(path: string): void {
    // Findings in other files point at lines of this one, so a save has the whole package read again.
    if (this.inEditor.has(path)) this.settle();
    for (const other of this.taken.keys())
      if (!this.inEditor.has(other) && isWithin(path, other)) this.taken.delete(other);
    if ([...this.projects].some(([root, listing]) => this.isRestructured(root, listing, path))) this.rebuild();
    else if (languageOf(path) && !this.typedIn.has(path)) this.forget(path);
  }

  settingsChanged(): void {
    this.rebuild();
  }

  /** Returns what has been outdated since the last call. */
  takeOutdated(): Outdated {
    const { isRebuilt } = this;
    const changed = [...this.forgotten];
    this.isRebuilt = false;
    this.forgotten.clear();
    if (isRebuilt) return { kind: "all" };
    const near = changed.flatMap((path) => [path, ...this.filesWith(path)]);
    return { kind: "some", paths: unique([...near, ...this.searched]) };
  }

  clear(): void {
    for (const path of this.taken.keys()) if (!this.inEditor.has(path)) this.taken.delete(path);
    for (const known of [this.projects, this.rootOfFolder, this.settingsOfFolder, this.searched]) known.clear();
    this.version++;
  }

  private rebuild(): void {
    this.isRebuilt = true;
    this.clear();
  }

  private isRestructured(root: string, { paths, folders }: Listing, path: string): boolean {
    if (root === path && languageOf(path)) return false;
    if (isWithin(path, root)) return true;
    if (!isWithin(root, path)) return false;
    const inner = toSlashes(relative(root, path));
    const now = listed(root, path);
    if (!paths.has(inner)) return now.length > 0 || folders.has(inner);
    return isPackageFile(inner) || now[0] !== inner;
  }

  /** Does some work on projects that are read afresh, as if some files were not there. */
  without<Result>(isHidden: (path: string) => boolean, work: () => Result): Result {
    const before = { isHidden: this.isHidden, projects: this.projects };
    this.isHidden = isHidden;
    this.projects = new Map();
    this.version++;
    try {
      return work();
    } finally {
      this.isHidden = before.isHidden;
      this.projects = before.projects;
      this.version++;
    }
  }

  private settingsFor(path: string): SourceSettings {
    const settings = this.settingsOfFolder.get(dirname(path)) ?? this.readSettings(path);
    this.settingsOfFolder.set(dirname(path), settings);
    return settings;
  }

  private forget(path: string): void {
    for (const [root, { project, paths }] of this.projects) {
      const inner = root === path ? basename(path) : toSlashes(relative(root, path));
      if (!isWithin(root, path) || !paths.has(inner)) continue;
      project.changed(inner);
      if (project.hasOtherTests) return this.rebuild();
      this.forgotten.add(path);
      this.version++;
    }
  }

  private parse(path: string, text: string): Parsed {
    const nothing = toParsed(NOTHING_READ, () => []);
    if (!this.mayMatter(path, text)) return nothing;
    const { project, inner } = this.open(path);
    const own = languageOf(path);
    const needed = [own ?? [], project.languages()].flat().filter(({ family }) => family === own?.family);
    const missing = needed.filter(({ grammar }) => !this.grammars.parserFor(grammar));
    if (missing.length > 0) return { ...nothing, lifted: nothing.lifted && { ...nothing.lifted, needsGrammar: true } };
    this.onRead?.(path);
    return project.parse(inner, text, this.settingsFor(path));
  }

  /** Returns the repository, or else the outermost package or named folder, that holds a folder. */
  private rootOf(folder: string): string | undefined {
    if (this.rootOfFolder.has(folder)) return this.rootOfFolder.get(folder);
    const opened = this.roots().filter((root) => isWithin(root, folder) && mayBeProject(root));
    const deepestFirst = opened.toSorted((a, b) => b.length - a.length);
    const [named] = deepestFirst;
    const withoutRepository = (): string => {
      const top = [...upwardsFrom(folder)].filter(mayBeProject).findLast((above) => namesIn(above).some(isPackageFile));
      return deepestFirst.find((root) => isWithin(root, top ?? folder)) ?? top ?? folder;
    };
    const repository = repositoryOf(folder);
    const outer = repository && mayBeProject(repository) ? repository : withoutRepository();
    // Code that lies among another project's tests is a project of its own, if the user asks for its folder.
    const root =
      named && isWithin(outer, named) && isTestCode(`${toSlashes(relative(outer, named))}/`)
        ? named
        : mayBeProject(outer)
          ? outer
          : undefined;
    this.rootOfFolder.set(folder, root);
    return root;
  }

  /** A file that no project has, because git ignores it or it was never saved, is a project on its own. */
  private open(path: string): Opened {
    const root = isAbsolute(path) ? this.rootOf(dirname(path)) : undefined;
    const inner = root === undefined ? "" : toSlashes(relative(root, path));
    const shared =
      root === undefined
        ? undefined
        : this.projectAt(root, root, () => listed(root, root).filter((file) => !this.isHidden(join(root, file))));
    if (shared?.paths.has(inner)) return { project: shared.project, inner };
    return { project: this.projectAt(path, undefined, () => [basename(path)]).project, inner: basename(path) };
  }

  private projectAt(key: string, root: string | undefined, list: () => string[]): Listing {
    const known = this.projects.get(key);
    if (known) return known;
    const paths = list();
    const locate = (inner: string): string => (root === undefined ? key : join(root, inner));
    const read = (inner: string): string | undefined => {
      const text = this.taken.get(locate(inner)) ?? readText(locate(inner));
      return typeof text === "string" ? text : undefined;
    };
    const parserFor = (inner: string): ReturnType<Grammars["parserFor"]> =>
      this.grammars.parserFor(languageOf(inner)?.grammar ?? "");
    const made = {
      project: new SourceProject({ paths, read, parserFor }, locate),
      paths: new Set(paths),
      folders: new Set(paths.flatMap(foldersAbove)),
    };
    this.projects.set(key, made);
    return made;
  }
}
