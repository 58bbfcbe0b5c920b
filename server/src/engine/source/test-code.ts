import { groupBy } from "../base/collections";
import { anyPattern, pattern } from "../base/patterns";
import { languageOf } from "./languages";
import { folderOf, foldersAbove } from "./lowering/paths";
import { isPackageFile, Modules, type ProjectFiles } from "./program/modules";
import { showsATool } from "./unparsed";

/** Tells a project's own code from its tests, whose tools no client ever sees. */

const OF_TESTS = /tests?|testing|testdata|test[-_]?(utils?|helpers?)|e2e|evals?|benches/;
const OF_STAND_INS = /fixtures?|mocks?|stubs?|fakes?/;
const TEST_PROJECT = /[\w.-]+[.-](unit|live|integration)?tests?/;
const TEST_FOLDER = pattern("i")`(^|/)(__)?(${OF_TESTS}|${OF_STAND_INS}|${TEST_PROJECT})(__)?/`;
const TEST_NAME = /(^|\/)(conftest\.py|tests\.rs|(mock|stub|fake)s?([_.-][^/]*)?\.\w+)$/;
const TEST_ENDING = /\.(test|spec|eval|mock|stub|fixture|stories)s?\.\w+$|_test\.go$|Tests\.cs$/;
const GENERATED_ENDING = /\.(d\.[cm]?ts|min\.js)$/;
const TEST_FILE = anyPattern([TEST_NAME, TEST_ENDING, GENERATED_ENDING]);
/** A tool may well be about tests, so a file with such a name is test code only if it holds a test. */
const MAYBE_TEST_FILE = /(^|[/_-])(test|spec)s?[_.-][^/]*$/i;
const HOLDS_TEST = /\bdef test|\b(pytest|unittest|vitest|node:test)\b|^(describe|it|test)\(/m;

/** Every path that is named like a test has one of these words in it. */
const TEST_WORD = /test|spec|e2e|eval|fixture|mock|stub|fake|bench|stories|\.min\b/i;

/** The compiler itself leaves these out of a program. */
const NEVER_BUILT = /_test\.go$|\.d\.[cm]?ts$/;
const PYTHON_TESTS = /^\s*(import|from) (pytest|unittest)\b/;
const SCRIPT_TESTS = /(from|require\()\s*["'](vitest|(node|bun):test|@jest\/globals|mocha)["']|^(describe|it|test)\(/;
const GO_TESTS = /^\s*"testing"/;
const CSHARP_TESTS = /^\s*\[(Fact|Theory|Test|TestMethod)\b/;
const USES_TEST_RUNNER = anyPattern([PYTHON_TESTS, SCRIPT_TESTS, GO_TESTS, CSHARP_TESTS], "m");

export const isTestCode = (path: string): boolean => TEST_FOLDER.test(path) || TEST_FILE.test(path);

const captured = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = ""]) => name);
const firstWordsOf = (list: string): string[] => captured(list.replace(/#.*/g, ""), /(?:^|,)[\s(\\]*([\w.]+)/g);

function pythonImportsIn(text: string): string[] {
  const fromPackages = [...text.matchAll(/^[ \t]*from +([\w.]+) +import +(\([^)]*|.*)/gm)].flatMap(
    ([, from = "", names = ""]) => [
      from,
      // Any of the names may be a module of that package.
      ...firstWordsOf(names).map((name) => from.replace(/\w$/, "$&.") + name),
    ],
  );
  const whole = captured(text, /^[ \t]*import +(.*)/gm).flatMap(firstWordsOf);
  return [...fromPackages, ...whole, ...captured(text, /import_module\(["']([\w.]+)/g)];
}

/** What a file imports, by language family. It goes by the text, because most files are never parsed. */
const IMPORTS: Record<string, (text: string) => string[]> = {
  script: (text) =>
    captured(text.replace(/^\s*(\/\/|\*|import type ).*/gm, ""), /\b(?:from|import|require)[\s(]*["']([^"'\n]+)/g),
  python: pythonImportsIn,
  go: (text) => captured(text, /^(?:import)?[ \t]+(?:[\w.]+ +)?"([^"\n]+)"/gm),
  rust: (text) => captured(text.replace(/#\[cfg\(.*\btest\b.*\)\]\s*[^;{]*/g, ""), /^[ \t]*(?:pub\S* +)?mod +(\w+);/gm),
};

function importedBy(path: string, everything: Modules): string[] {
  const language = languageOf(path);
  const specifiers = language && IMPORTS[language.family]?.(everything.glanceAt(path));
  if (!specifiers) return [];
  const { lowering } = language;
  const resolved = (specifier: string): string | string[] => lowering.resolve(specifier, path, everything) ?? [];
  if (lowering.visibility !== "folder") {
    // Only imports of test-like files matter, and resolving all the others would take most of the time.
    const isTestLike = TEST_WORD.test(path);
    return specifiers.filter((specifier) => isTestLike || TEST_WORD.test(specifier)).flatMap(resolved);
  }
  const files = specifiers.flatMap(resolved);
  // A whole folder is imported, though not for the sake of the mocks in it.
  return files.flatMap((file) => everything.filesIn(folderOf(file))).filter((file) => !TEST_FILE.test(file));
}

/** C# imports no files. All that lie under a project file are built with it. */
function builtWithOwnProject(projectFiles: readonly string[], doubtful: Iterable<string>): string[] {
  const projects = new Map(projectFiles.map((path) => [folderOf(path), path]));
  return [...doubtful].filter((path) => {
    const project = foldersAbove(path)
      .map((folder) => projects.get(folder))
      .find(Boolean);
    return path.endsWith(".cs") && project !== undefined && !isTestCode(project) && !/tests?\.csproj$/i.test(project);
  });
}

/** What a file's own name and text say. One that is only named like a test is no test if the server imports it. */
type Standing = "own" | "test" | "named like a test" | "named like a test, with tools";

function standingOf(path: string, everything: Modules): Standing {
  if (NEVER_BUILT.test(path)) return "test";
  if (!isTestCode(path) && !MAYBE_TEST_FILE.test(path)) return "own";
  const text = everything.glanceAt(path);
  if (!isTestCode(path) && !HOLDS_TEST.test(text)) return "own";
  if (USES_TEST_RUNNER.test(text)) return "test";
  return showsATool(text) ? "named like a test, with tools" : "named like a test";
}

/** Sorts out one project's tests. It remembers what each file says, because it is asked again after each edit. */
export class TestCode {
  private readonly paths: string[];
  private readonly projectFiles: string[];
  private readonly everything: Modules;
  private readonly standings = new Map<string, Standing>();
  private readonly imports = new Map<string, string[]>();

  constructor(files: ProjectFiles) {
    this.paths = files.paths.filter((path) => !(isPackageFile(path) && isTestCode(path)));
    this.projectFiles = files.paths.filter((path) => path.endsWith(".csproj"));
    this.everything = new Modules({ ...files, paths: this.paths });
  }

  forget(path: string): void {
    this.standings.delete(path);
    this.imports.delete(path);
  }

  /** Returns the project's paths without its tests. */
  otherPaths(): string[] {
    const byStanding = groupBy(this.everything.paths, (path) => this.standingOf(path));
    const own = new Set(byStanding.get("own"));
    const withTools = byStanding.get("named like a test, with tools");
    if (withTools) {
      const doubtful = new Set([...withTools, ...(byStanding.get("named like a test") ?? [])]);
      for (const path of builtWithOwnProject(this.projectFiles, doubtful)) own.add(path);
      // The set grows as it is walked, so imports are followed to their end.
      for (const path of own)
        for (const imported of this.importedBy(path)) if (doubtful.has(imported)) own.add(imported);
    }
    return this.paths.filter((path) => own.has(path) || isPackageFile(path));
  }

  private standingOf(path: string): Standing {
    const standing = this.standings.get(path) ?? standingOf(path, this.everything);
    this.standings.set(path, standing);
    return standing;
  }

  private importedBy(path: string): string[] {
    const imported = this.imports.get(path) ?? importedBy(path, this.everything);
    this.imports.set(path, imported);
    return imported;
  }
}
