import { escapeGlob } from "../base/glob";
import { quote } from "../base/wording";
import knowledge from "../knowledge/shell.json";
import { type Argument, onlyAsksForHelp, type ReadCommand, readCommand } from "./arguments";
import { isLanguage, judgeTask, runCode, runScript } from "./code-roles";
import type { Description, Registry } from "./description";
import {
  copyTo,
  edit,
  erase,
  guess,
  loadSettings,
  read,
  readTree,
  search,
  searched,
  valuesIn,
  write,
} from "./file-roles";
import { found, runFind, runXargs } from "./find";
import { applyPatch, checkOut, gitSetting, revision } from "./git-roles";
import type { Invocation } from "./line";
import { copyAcross, readAttachments, talk } from "./network-roles";
import { filesOf, isUnder, lastName, parentOf, tidy, withoutWildcards } from "./paths";
import {
  edited,
  isName,
  joined,
  joinOrigins,
  literal,
  type Origin,
  type Output,
  printing,
  SILENCE,
  SOME_WORD,
  type Value,
} from "./value";
import { assignFrom } from "./variables";

/** Turns one command into actions, by what the table of programs says of it. */

const VERSION = /(?<=.)(?:@|==)[\w.^~-]+$/;
/** The values of `prints` with which a program passes a line of its input on unchanged, or drops it. */
const KEEPS_LINES = ["lines", "input", "word", "nothing"];
const PACKAGES = new Map(Object.entries(knowledge.packagesOfCommands));
const TEMPORARY = ["/tmp", "/private/tmp", "/var/tmp", "/var/folders", "/private/var/folders"];

/** Judges one command whose program has a description. */
class Run {
  private readonly description: Description;
  private readonly firstAction: number;
  /** What the command that it wraps, or the code that it is given, prints. */
  private inner?: Output;
  private hasCode = false;

  constructor(
    private readonly call: Invocation,
    private readonly command: ReadCommand,
  ) {
    this.description = command.description;
    this.firstAction = call.line.actions.length;
  }

  run(): Output {
    const { call, command, description } = this;
    this.judgeWords();
    if (!KEEPS_LINES.includes(description.prints ?? "text"))
      call.noteRewriting(command.arguments.map(({ value }) => value));
    // `tar -C dir` moves where the files are taken from, but the archive's own path starts from the folder before the
    // move.
    const isArchive = ({ role }: Argument): boolean => role === "archive";
    for (const argument of command.arguments.filter(isArchive)) this.apply(argument, undefined);
    for (const folder of valuesIn(command, "folder")) call.scope = { ...call.scope, folder: plainFolder(call, folder) };
    const isDownload =
      description.fetches !== undefined ||
      description.saves === true ||
      valuesIn(command, "url").length > 0 ||
      undefined;
    for (const argument of command.arguments) if (!isArchive(argument)) this.apply(argument, isDownload);
    const hasProgram = this.hasCode || description.runs === true || valuesIn(command, "read").length > 0;
    if (description.stdin && !hasProgram && call.input !== SILENCE)
      this.inner = runCode(call, command.name, description.stdin, call.input);

    const hasAttachment = readAttachments(call, command);
    const hasCopied = !description.harmless && copyAcross(call, command, () => this.origin().files);
    const hasAnswer = !description.harmless && talk(call, command, { files: this.origin().files, hasAttachment });
    // A dry run of `npm publish` still runs the project's scripts.
    if (description.runs) call.add({ kind: "run", program: command.name.split(" ")[0] ?? "", path: call.scope.folder });
    if (!description.harmless) this.addStatedEffects();
    const origin = { ...this.origin(), ...((hasAnswer || hasCopied) && { isDownloaded: true }) };
    return this.inner ?? { values: this.printed()?.map((value) => ({ ...value, origin })), origin };
  }

  /** Where the command's data comes from: its input, its words, and the files that it has read so far. */
  private origin(): Origin {
    const { call, command } = this;
    const files = call.line.actions
      .slice(this.firstAction)
      .flatMap((action) => (action.kind === "read" && !action.isGuess ? tidy(action.files.path) : []));
    return joinOrigins([call.input, ...command.arguments.map(({ value }) => value), { origin: { files } }]);
  }

  private judgeWords(): void {
    const { call, description } = this;
    const { name, unknownOptions, doubtful, isUnknown } = this.command;
    if (isUnknown) call.add({ kind: "shell", program: name, does: `runs ${quote(name)}, whose effects are not known` });
    if (description.other_options === "harmless") return;
    for (const value of doubtful) call.cannotWorkOut(value, `an argument of ${name}`);
    for (const option of unknownOptions) {
      // A program that runs the project's code can do anything already, so one yes to its unknown option is remembered.
      const program = description.runs || isUnknown ? `${name} ${option}` : undefined;
      call.add({
        kind: "shell",
        program,
        does: `gives ${name} the option ${quote(option)}, whose effect is not known`,
      });
    }
  }

  private apply({ role, value, rest = [], isDefault }: Argument, isDownload: boolean | undefined): void {
    const { call, command, description } = this;
    const isDry = description.harmless === true;
    if (isLanguage(role)) {
      this.hasCode = true;
      return void runCode(call, command.name, role, printing(value));
    }
    switch (role) {
      case "guess":
        return guess(call, value, { mayWrite: command.isUnknown === true });
      case "arguments":
        for (const each of [value, ...rest]) guess(call, each, { mayWrite: false });
        return;
      case "read":
        return description.edits && !isDry ? edit(call, value) : read(call, value);
      case "archive":
        return description.archive === "write" ? write(call, value) : read(call, value);
      case "inline":
        this.hasCode = true;
        for (const each of description.stdin === "shell" ? [] : rest) guess(call, each, { mayWrite: false });
        // After `sh -c CODE`, the first word is the script's name.
        return void (this.inner = runCode(
          call,
          command.name,
          description.stdin ?? "code",
          printing(value),
          rest.slice(1),
        ));
      case "search":
        if (isDefault && call.input !== SILENCE && description.skips) return undefined;
        return search(call, value, command);
      case "revision":
        return revision(call, value);
      case "branch_or_file":
        return isDry ? undefined : checkOut(call, value);
      case "env_file":
        return loadSettings(call, value);
      case "source":
        return readTree(call, value, command);
      case "moved":
        read(call, value, { isTree: true });
        return isDry ? undefined : write(call, value, { isTree: true });
      case "target":
        return isDry ? undefined : copyTo(call, value, valuesIn(command, "source", "moved", "edit"));
      case "write":
        return isDry ? undefined : write(call, value, { isDownload });
      case "edit":
        return (isDry ? read : edit)(call, value);
      case "delete":
        return isDry ? undefined : (value.pattern ? erase : write)(call, value);
      case "erase":
        return isDry ? undefined : erase(call, value);
      case "key_value":
        return this.applyKeyValue(value, isDownload);
      case "package":
        return isDry ? undefined : install(call, value);
      case "git_setting":
        return gitSetting(call, value, command);
      case "setting":
        return void assignFrom(call, value);
      case "script":
        this.hasCode = true;
        return void runScript(call, `${command.name} ${value.text}`, description.stdin, value, rest);
      case "line":
        return void (this.inner = runCode(call, command.name, "shell", printing(joined([value, ...rest], " "))));
      case "command":
        return void (this.inner = this.wrap([value, ...rest]));
      case "module":
        this.hasCode = true;
        return void (this.inner = runModule(call, command.name, value, rest));
      case "npm_command":
      case "pypi_command":
        return void (this.inner = runPackage(call, role === "npm_command" ? "npm" : "pypi", value, rest));
      default:
        return undefined;
    }
  }

  /** A word such as dd's `if=FILE`, whose key is listed among the options. */
  private applyKeyValue(word: Value, isDownload: boolean | undefined): void {
    const [key = ""] = word.text.split("=", 1);
    const role = this.description.options?.[`${key}=`];
    const value = edited(word, (text) => text.slice(key.length + 1));
    if (typeof role === "string") this.apply({ role, value }, isDownload);
    else if (!word.text.includes("=")) guess(this.call, word, { mayWrite: false });
  }

  private wrap(words: Value[]): Output {
    const { call, command, description } = this;
    if (description.syntax === "xargs") return runXargs(call, words, valuesIn(command, "name").at(-1)?.text);
    while (words[0] && assignFrom(call, words[0])) words.shift();
    if (words.length > 0) return call.line.runWords(words, call.scope, call.input).output;
    // `env A=1` prints the environment, as `env` does.
    const reveals = description.by_count?.["0"]?.reveals;
    if (reveals) call.add({ kind: "reveal", what: reveals });
    return SILENCE;
  }

  private addStatedEffects(): void {
    const { call, description } = this;
    const { name } = this.command;
    const { reads = [], writes = [], destroys, reveals, changes, unclear, instead } = description;
    for (const path of reads) read(call, literal(path));
    for (const path of writes) write(call, literal(path));
    if (description.patches) applyPatch(call, this.command);
    if (description.tasks) for (const { value } of this.command.arguments) judgeTask(call, name, value.text);
    if (destroys) call.add({ kind: "destroy", what: destroys }, instead);
    if (reveals) call.add({ kind: "reveal", what: reveals }, instead);
    if (changes) call.add({ kind: "shell", program: name, does: changes }, instead);
    if (unclear) call.add({ kind: "shell", does: unclear }, instead);
  }

  private printed(): readonly Value[] | undefined {
    const { call, command } = this;
    const { prints } = this.description;
    const isFilter = valuesIn(command, "read", "search").every(
      ({ text }) => text === "-" || (text === "." && call.input !== SILENCE),
    );
    switch (prints) {
      case undefined:
      case "text":
        return undefined;
      case "tracked":
        return [found(`${escapeGlob(call.line.root)}/**/*`, ["ignored"])];
      case "nothing":
        return [];
      case "word":
        // A format such as `date +.env` can print a file's name or an option, so that output is not a harmless word.
        return command.arguments.some(({ value }) => /^\+.*[./]|^\+-/.test(value.text)) ? undefined : [SOME_WORD];
      case "root":
        return call.scope.folder !== undefined && isUnder(call.line.root, tidy(call.scope.folder))
          ? [literal(call.line.root)]
          : undefined;
      case "input":
        return isFilter ? call.input.values : this.contentsOfFile();
      case "lines":
        return isFilter && call.input.values?.every(isName) ? this.picked(call.input.values) : undefined;
      case "names":
        return this.names();
      default:
        return [literal(prints.replace(/^~/, call.line.home))];
    }
  }

  /**
   * What `cat FILE` prints: text that is not known, but is marked as the file's, so that `cat script | sh` runs the
   * script.
   */
  private contentsOfFile(): Value[] | undefined {
    const [file, ...others] = valuesIn(this.command, "read");
    return file && others.length === 0
      ? [
          {
            ...file,
            text: `$(cat ${file.text})`,
            isKnown: false,
            mayBeOption: true,
            pattern: undefined,
            contents: SILENCE,
          },
        ]
      : undefined;
  }

  /** In `ls | grep env`, the list also counts as aiming at files named `*env*`, which may be secrets. */
  private picked(values: readonly Value[]): Value[] {
    const texts = valuesIn(this.command, "name").flatMap(({ text }) => text.split(/\\?\|/));
    const globs = texts.map((text) => `*${lastName(text.replace(/\.\*|\[.*\]/g, "*").replace(/[\\^$()?[]/g, ""))}*`);
    const aimed = values.flatMap(({ pattern }) =>
      pattern ? globs.map((glob) => found(`${parentOf(pattern.glob)}/${glob}`)) : [],
    );
    return [...values, ...aimed];
  }

  private names(): Value[] | undefined {
    const { call, command } = this;
    const searches = command.description.operands?.includes("search");
    const given = valuesIn(command, searches ? "search" : "name");
    const folders = (given.length > 0 ? given : [literal(".")]).map((value) =>
      filesOf(value, call.scope.folder, call.line.home),
    );
    if (folders.includes(undefined)) return undefined;
    return folders
      .flatMap((folder) => (folder ? searched(folder, command) : []))
      .flatMap(({ path, pattern, isTree, skips }) => {
        const glob = pattern ? path : escapeGlob(path);
        if (!isTree) return found(glob, skips);
        return pattern
          ? found(glob, skips)
          : [found(glob), found(`${glob}/**/*`, skips)].slice(/\.\w+$/.test(path) ? 0 : 1);
      });
  }
}

/** The folder that a value names, to work in. Returns nothing if it cannot be worked out. */
export function plainFolder(call: Invocation, value: Value): string | undefined {
  const files = filesOf(value, call.scope.folder, call.line.home);
  return files?.pattern ? withoutWildcards(files.path) : files?.path;
}

function install(call: Invocation, value: Value): void {
  if (!value.isKnown) call.cannotWorkOut(value, "a package");
  else if (!/^[./~]|@workspace:/.test(value.text)) call.add({ kind: "install", package: value.text });
  else call.add({ kind: "run", program: value.text, path: plainFolder(call, value) });
}

function runDescribed(call: Invocation, name: string, description: Description, words: readonly Value[]): Output {
  if (description.syntax === "find") return runFind(call, words);
  return new Run(call, readCommand(name, description, words, call.line.programs)).run();
}

/** `python -m NAME` runs a known tool, or else a module of the project. */
function runModule(call: Invocation, runner: string, module: Value, words: readonly Value[]): Output {
  const description = call.line.programs.named(module.text);
  if (!module.isKnown) call.cannotWorkOut(module, "a module");
  if (description) return runDescribed(call, module.text, description, words);
  for (const word of words) guess(call, word, { mayWrite: false });
  call.add({ kind: "run", program: `${runner} ${module.text}`, path: call.scope.folder });
  return { origin: call.input.origin };
}

/** The folders in which npx and its like look for a tool: the command's own, and those above it up to the project's. */
function packageFoldersOf({ line, scope }: Invocation): string[] {
  const folders = [line.root];
  for (
    let folder = tidy(scope.folder ?? line.root);
    folder !== line.root && isUnder(line.root, folder);
    folder = parentOf(folder)
  )
    folders.push(folder);
  return scope.folder === undefined ? folders : [scope.folder, ...folders];
}

/**
 * `npx NAME` brings in a package, unless the project has it installed, or it is a well-known tool that the project
 * lists. Where the project's files cannot be seen, a well-known tool is taken to be listed.
 */
function runPackage(call: Invocation, registry: Registry, spec: Value, words: readonly Value[]): Output {
  const { line, scope } = call;
  const name = spec.text.replace(VERSION, "");
  const description = line.programs.named(name);
  const anyFolder = (test: (folder: string) => boolean | undefined): boolean =>
    name === spec.text && packageFoldersOf(call).some(test);
  const isInstalled = registry === "npm" && anyFolder((folder) => line.exists?.(`${folder}/node_modules/.bin/${name}`));
  const isListed = (): boolean =>
    !line.exists?.(line.root) ||
    anyFolder((folder) =>
      [name, PACKAGES.get(name)].some((each) => each && line.listsPackage?.(folder, registry, each)),
    );
  if (!isInstalled && !(description?.registry === registry && isListed())) install(call, spec);
  if (description) return runDescribed(call, name, description, words);
  for (const word of words) guess(call, word, { mayWrite: !isInstalled });
  call.add({ kind: "run", program: name, path: scope.folder });
  return { origin: call.input.origin };
}

function runUnknown(call: Invocation, name: string, words: readonly Value[]): Output {
  for (const word of words) {
    if (word.isKnown) guess(call, word, { mayWrite: true });
    else call.cannotWorkOut(word, `an argument of ${name}`);
  }
  call.add({ kind: "shell", program: name, does: `runs ${quote(name)}, whose effects are not known` });
  return { origin: joinOrigins([call.input, ...words]) };
}

/** Runs any command that is neither built into the shell nor a function of the line. */
export function invoke(call: Invocation, program: Value, words: readonly Value[]): Output {
  const { line } = call;
  if (!program.isKnown || program.pattern) {
    if (program.origin.isDownloaded) call.add({ kind: "run", program: program.text, isDownloaded: true });
    else call.cannotWorkOut(program, "a program");
    return runUnknown(call, program.text, words);
  }
  // On most users' disks, `CAT` starts cat.
  const name = lastName(program.text).replace(/\.exe$/i, "");
  const description =
    line.programs.named(program.text) ?? line.programs.named(name) ?? line.programs.named(name.toLowerCase());
  const path = program.text.includes("/") ? call.files(program)?.path : undefined;
  if (path !== undefined && !knowledge.systemFolders.includes(parentOf(tidy(path)))) {
    const isWithinReach = [line.root, ...TEMPORARY].some((folder) => isUnder(folder, tidy(path)));
    if (isWithinReach || description) {
      const output = runScript(call, program.text, "shell", program, description ? [] : words);
      if (!description) return output;
    }
  }
  if (description) return runDescribed(call, name, description, words);
  const onlyExplains = path === undefined && onlyAsksForHelp(words);
  return onlyExplains ? { origin: call.input.origin } : runUnknown(call, program.text, words);
}
