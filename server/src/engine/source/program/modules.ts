import type { Parser, Tree } from "@vscode/tree-sitter-wasm";
import { groupBy, memoize, once } from "../../base/collections";
import type { Span } from "../../syntax/document/syntax";
import type { Conventions } from "../lowering/conventions";
import type { FileIndex, Lowering } from "../lowering/lowering";
import { errorIn, parseCode } from "../lowering/parse-code";
import { folderOf } from "../lowering/paths";
import type { Term } from "../lowering/terms";
import { LIMITS } from "./limits";

/** A project's files. Paths are relative to its root, and have forward slashes. */
export interface ProjectFiles {
  /** Its source files, and the files that mark a package, such as package.json. */
  paths: string[];
  read(path: string): string | undefined;
  /** Returns nothing for a file that is not source code. */
  loweringOf(path: string): Lowering | undefined;
  /** Returns nothing until the file's grammar is loaded. */
  parserFor(path: string): Parser | undefined;
}

export interface SourceModule {
  path: string;
  /** Without a byte-order mark, as in a `Document`. */
  text: string;
  lowering: Lowering;
  statements: Term[];
  tree: Tree;
  /** True if some of it could not be parsed. */
  isDamaged: boolean;
}

/** Syntax trees live outside JavaScript's heap, and are needed for as long as any term may yet be lowered. */
const trees = new FinalizationRegistry<Tree>((tree) => tree.delete());

export const isPackageFile = (path: string): boolean =>
  /(^|\/)(package\.json|go\.mod|pyproject\.toml|Cargo\.toml|[^/]+\.csproj)$/.test(path);
export const codeAt = ({ text }: SourceModule, { start, end }: Span): string => text.slice(start, end);

/** Finds and parses a project's files as they are asked for. */
export class Modules implements FileIndex {
  readonly paths: string[];
  readonly packages: Map<string, string>;
  /** The files that were needed and not read, each with the reason. */
  readonly skipped = new Map<string, string>();
  private readonly known: Set<string>;
  private readonly texts = new Map<string, string>();
  private readonly parsed = new Map<string, SourceModule | undefined>();
  /** The last version of each file that has changed since, from which the next is parsed. */
  private readonly outdated = new Map<string, SourceModule>();
  private readonly matched = new Map<string, Map<RegExp, boolean>>();
  private size = 0;

  /** With a `base`, these are its files with another text for one of them. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly base?: Modules,
  ) {
    this.paths = base?.paths ?? files.paths.filter((path) => files.loweringOf(path));
    this.known = base?.known ?? new Set(this.paths);
    this.packages = base?.packages ?? new Map<string, string>();
    for (const path of (base ? [] : files.paths).filter(isPackageFile)) {
      const name = /(?:^module +|"name"\s*:\s*"|^name *= *")([^\s"]+)/m.exec(this.textOf(path))?.[1];
      if (name) this.packages.set(name, folderOf(path));
    }
  }

  /** The indexes are made once, for the files as they are saved. */
  private get root(): Modules {
    return this.base?.root ?? this;
  }

  private readonly byFolder = once(() => groupBy(this.paths, folderOf));
  private readonly byStem = once(() =>
    groupBy(this.paths, (path) => /([^/]+?)(\/mod|\/src\/lib)?\.\w+$/.exec(path)?.[1]?.replaceAll("-", "_")),
  );
  private byDeclaredName = this.indexOfNames();

  private indexOfNames(): (lowering: Lowering) => Map<string, Set<string>> {
    return memoize((lowering: Lowering) => {
      const paths = new Map<string, Set<string>>();
      for (const path of this.paths.filter((file) => this.loweringOf(file) === lowering))
        for (const [, name = ""] of this.textOf(path).matchAll(lowering.declares))
          paths.set(name, (paths.get(name) ?? new Set<string>()).add(path));
      return paths;
    });
  }

  /** Returns the same files with another text for one, which is parsed from its present tree. These stay as they are. */
  withText(path: string, text: string): Modules {
    const changed = new Modules(this.files, this);
    const earlier = this.get(path);
    changed.texts.set(path, text);
    if (earlier) changed.outdated.set(path, earlier);
    return changed;
  }

  has(path: string): boolean {
    return this.known.has(path);
  }

  filesIn(folder: string): string[] {
    return this.root.byFolder().get(folder) ?? [];
  }

  filesNamed(stem: string): string[] {
    return this.root.byStem().get(stem) ?? [];
  }

  /** Returns the files of a language that may declare a name. */
  filesDeclaring(name: string, lowering: Lowering): string[] {
    return [...(this.root.byDeclaredName(lowering).get(name) ?? [])];
  }

  loweringOf(path: string): Lowering | undefined {
    return this.files.loweringOf(path);
  }

  conventionsOf(path: string | undefined): Conventions | undefined {
    return path === undefined ? undefined : this.loweringOf(path)?.conventions;
  }

  /** Returns a file's text without keeping it, since most projects have nothing to do with MCP. */
  glanceAt(path: string): string {
    return this.texts.get(path) ?? this.files.read(path) ?? "";
  }

  textOf(path: string): string {
    let text = this.texts.get(path);
    if (text !== undefined) return text;
    if (this.base) return this.base.textOf(path);
    text = this.files.read(path)?.replace(/^\uFEFF/, "");
    if (text === undefined) this.skipped.set(path, "it cannot be read");
    this.texts.set(path, (text ??= ""));
    return text;
  }

  /** Tests a file's text, and remembers the answer, because each package of a project asks about every file. */
  matches(path: string, pattern: RegExp): boolean {
    if (this.base && !this.texts.has(path)) return this.base.matches(path, pattern);
    const answers = this.matched.get(path) ?? new Map<RegExp, boolean>();
    const answer = answers.get(pattern) ?? pattern.test(this.textOf(path));
    this.matched.set(path, answers.set(pattern, answer));
    return answer;
  }

  /** True if a file has been parsed already, and had no syntax error. */
  isKnownSound(path: string): boolean {
    return this.parsed.get(path)?.isDamaged === false;
  }

  /** A file that is not among the paths, such as a test, can be parsed too, though no import leads to it. */
  get(path: string): SourceModule | undefined {
    if (this.base && !this.texts.has(path)) return this.base.get(path);
    if (!this.parsed.has(path)) this.parsed.set(path, this.parse(path));
    return this.parsed.get(path);
  }

  forget(path: string): void {
    const old = this.parsed.get(path);
    if (old) this.outdated.set(path, old);
    this.size -= old?.text.length ?? 0;
    for (const known of [this.texts, this.parsed, this.skipped, this.matched]) known.delete(path);
    this.byDeclaredName = this.indexOfNames();
  }

  private parse(path: string): SourceModule | undefined {
    const lowering = this.loweringOf(path);
    const parser = this.files.parserFor(path);
    const text = this.textOf(path);
    if (!lowering || !parser) return this.skip(path, "its grammar is not loaded");
    if (text.length > LIMITS.fileSize) return this.skip(path, `it is larger than ${LIMITS.fileSize / 2 ** 20} MB`);
    if (this.size + text.length > LIMITS.totalSize)
      return this.skip(path, `${LIMITS.totalSize / 2 ** 20} MB of source had been read already`);
    this.size += text.length;
    const tree = parseCode(parser, lowering, text, this.outdated.get(path));
    this.outdated.delete(path);
    if (!tree) return this.skip(path, "it cannot be parsed");
    const root = lowering.lower(tree.rootNode);
    const statements = root.kind === "block" ? root.body : root.kind === "unknown" ? root.parts : [];
    const module = {
      path,
      text,
      lowering,
      statements,
      tree,
      isDamaged: errorIn(tree.rootNode, lowering) !== undefined,
    };
    trees.register(module, tree);
    return module;
  }

  private skip(path: string, reason: string): undefined {
    this.skipped.set(path, reason);
  }
}
