import { matchesGlob } from "../base/glob";
import knowledge from "../knowledge/shell.json";
import type { Excluded, FileSet } from "./action";
import { asUrl, URL_START } from "./addresses";
import type { ReadCommand } from "./arguments";
import { exclusionsOf } from "./exclusions";
import { bracesOf } from "./expand";
import type { Invocation } from "./line";
import { filesOf, isUnder, lastName, narrowed, parentOf, tidy } from "./paths";
import { concat, edited, literal, type Value } from "./value";

/** What a command does to the files that it is given. */

const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const OUTPUT_STREAM = /^\/(?:dev\/(?:stdout|stderr|tty|fd\/)|proc\/[^/]+\/fd\/)/;
const FILE_TYPES = new Map(Object.entries(knowledge.fileTypes));
const SETTINGS_FILE = /^(?:\.\/)?(?:\w[\w-]*\/)*\.env(?:\.\w+)*$/;
/** An unknown argument is taken for a path in the project only if it has one of these signs. */
const PATH_SIGN = /[./~]/;

export function valuesIn({ arguments: given }: ReadCommand, ...roles: string[]): Value[] {
  return given.filter(({ role }) => roles.includes(role)).map(({ value }) => value);
}

/** The files that a value names, unless it is a stream such as `-` or `/dev/null`. */
function realFiles(call: Invocation, value: Value): FileSet | undefined {
  if (value.isKnown && (value.text === "-" || value.text === "")) return undefined;
  const files = call.files(value);
  if (!files) return undefined;
  const path = tidy(files.path);
  const host = SOCKET.exec(path)?.[1];
  if (host !== undefined) call.add({ kind: "send", to: { is: "url", url: host }, files: call.input.origin.files });
  return host !== undefined || knowledge.streams.some((glob) => matchesGlob(glob, path)) ? undefined : files;
}

export function read(call: Invocation, value: Value, more?: Partial<FileSet>): void {
  const files = realFiles(call, value);
  if (files) call.add({ kind: "read", files: { ...files, ...more } });
}

export function write(call: Invocation, value: Value, more?: Partial<FileSet> & { isDownload?: boolean }): void {
  const { isDownload = call.input.origin.isDownloaded, ...rest } = more ?? {};
  const files = realFiles(call, value);
  if (!files) return;
  call.line.written.delete(tidy(files.path));
  call.add({ kind: "write", files: { ...files, ...rest }, isDownload });
}

export function edit(call: Invocation, value: Value): void {
  read(call, value);
  write(call, value);
}

/** The files under a value that a command's globs pick. */
export function searched(files: FileSet, command: ReadCommand): FileSet[] {
  const byType = valuesIn(command, "file_type").map(({ text }) => FILE_TYPES.get(text));
  const given = valuesIn(command, "glob").flatMap(({ text }) => (text.startsWith("!") ? [] : text));
  const globs = given.length > 0 || !byType.every((glob) => glob !== undefined) ? given : byType;
  const { skips = files.skips } = command.description;
  // grep searches the files that no filter matches too, unless its first filter is an `--include`.
  const firstFilter = command.arguments.find(({ role }) => role === "glob" || role === "exclude_file");
  if (globs.length === 0 || firstFilter?.role === "exclude_file") return [{ ...files, isTree: true, skips }];
  // An include glob overrides the program's habit of skipping hidden and ignored files.
  return globs.flatMap((glob) => bracesOf(glob) ?? ["*"]).map((glob) => narrowed(files, glob));
}

export function search(call: Invocation, value: Value, command: ReadCommand): void {
  const files = realFiles(call, value);
  if (!files) return;
  const picked = searched(files, command);
  // The operand may be a file and not a folder, and a search reads such a file whatever its globs say.
  if (!picked[0]?.isTree) call.add({ kind: "read", files, isSearch: true, isGuess: true });
  const { prints } = command.description;
  for (const each of picked) {
    const skips = prints === "names" || prints === "word" ? (["contents"] as const) : each.skips;
    call.add({
      kind: "read",
      files: { ...each, skips, excludes: exclusionsWithin(files, command) },
      isSearch: true,
      showsMatches: prints === "lines",
      folder: call.scope.folder,
    });
  }
}

/**
 * Exclusions do not count under a pattern, since the shell names the files itself and the program may read them all.
 */
function exclusionsWithin(files: FileSet, command: ReadCommand): Excluded | undefined {
  return files.pattern ? undefined : exclusionsOf(command);
}

function isOutput(call: Invocation, value: Value): boolean {
  const path = tidy(filesOf(value, call.scope.folder, call.line.home)?.path ?? "");
  return value.text === "-" || OUTPUT_STREAM.test(path);
}

/** A tree that is copied or packed. Unless the copy goes to a file, it is printed. */
export function readTree(call: Invocation, value: Value, command: ReadCommand): void {
  const files = realFiles(call, value);
  if (!files) return;
  const printsAll = valuesIn(command, "archive", "write", "target").every((target) => isOutput(call, target));
  call.add({ kind: "read", files: { ...files, isTree: true, excludes: exclusionsWithin(files, command) }, printsAll });
}

/** Deletes a tree. That is a write, and it also destroys whatever in the tree was never committed. */
export function erase(call: Invocation, value: Value): void {
  const files = realFiles(call, value);
  if (!files) return;
  call.add({ kind: "write", files: { ...files, isTree: true } });
  let path = tidy(files.path);
  while (files.pattern && /^[.*?]*\*[.*?]*$/.test(lastName(path))) path = parentOf(path);
  call.add({ kind: "destroy", what: `everything in ${value.text}`, path });
}

/** A copy lands at the target, or in it if that is a folder. */
export function copyTo(call: Invocation, target: Value, sources: readonly Value[], isDownload?: boolean): void {
  const isFolder =
    sources.length > 1 || sources.some(({ pattern }) => pattern) || /(^|\/)(\.{0,2}|~)$/.test(target.text);
  const isThere = call.line.exists?.(filesOf(target, call.scope.folder, call.line.home)?.path ?? "");
  // If the target does not exist yet, the copy may create a whole tree of files there.
  if (!isFolder) write(call, target, { isDownload, isTree: isThere === false });
  if (!isFolder && /.\.\w+$/.test(lastName(target.text))) return;
  for (const source of sources) {
    // rsync copies what is in a folder whose name ends in a slash.
    const name = edited(source, (text) =>
      text.endsWith("/") && target.text.length < 3 ? "." : lastName(text.replace(/^[^/]*:/, "")),
    );
    const files = source.isKnown
      ? filesOf(concat([target, literal("/"), name]), call.scope.folder, call.line.home)
      : undefined;
    if (files) call.add({ kind: "write", files, isDownload, isGuess: !isFolder, takesAlong: true });
    else call.cannotWorkOut(target.isKnown ? source : target, "a path");
  }
}

/** An argument of unknown meaning may be a path or an address, also after `=` or `@`. */
export function guess(call: Invocation, word: Value, { mayWrite }: { mayWrite: boolean }): void {
  const { folder } = call.scope;
  const value = edited(word, (text) => text.replace(/^(?:[\w.-]+=)?@?/, "").replace(/^file:\/\//, ""));
  if (value.text.startsWith("-") || /\s/.test(value.text) || value.contents) return;
  if (URL_START.test(value.text)) {
    if (value.isKnown) call.add({ kind: "fetch", from: { is: "url", url: asUrl(value.text) } });
    else call.cannotWorkOut(value, "an address");
    return;
  }
  const isInProject = folder !== undefined && isUnder(call.line.root, tidy(folder));
  // A word that the shell did not expand, and that has signs such as `|` or `.*`, is taken for a regular expression.
  if ((isInProject && !PATH_SIGN.test(value.text)) || (!value.pattern && /[|^$()\\]|\.\*/.test(value.text))) return;
  const files = filesOf(value, folder, call.line.home);
  if (!files) return;
  call.add({ kind: "read", files, isSearch: true, isGuess: true });
  if (mayWrite) call.add({ kind: "write", files, isGuess: true });
}

/**
 * A program that is given `.env` as its settings does not print it, so the user is asked where reading would be denied.
 */
export function loadSettings(call: Invocation, value: Value): void {
  if (!value.isKnown || value.pattern || !SETTINGS_FILE.test(value.text)) return read(call, value);
  return call.add({ kind: "shell", program: call.command, does: `gives a program the settings in ${value.text}` });
}
