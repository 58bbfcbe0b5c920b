import { matchesGlob } from "../base/glob";
import { quote } from "../base/wording";
import knowledge from "../knowledge/shell.json";
import type { ReadCommand } from "./arguments";
import { guess, valuesIn, write } from "./file-roles";
import type { Invocation } from "./line";
import { filesOf } from "./paths";
import { edited, literal, SILENCE, textOf, type Value } from "./value";

/** The words that mean something of their own to git. */

const FILE_EXTENSION = /\.[a-z]{1,4}$/i;
const NAME_IN_PATCH = /^(?:---|\+\+\+|\*\*\*|Index:|(?:rename|copy) (?:from|to)|diff --git) +(.+)/gm;

/** A word of git's, which is a commit, a path, or both as in `HEAD:.env`. */
export function revision(call: Invocation, value: Value): void {
  const path = edited(value, (text) => text.replace(/^[^:]*:(?:\d:|\(\w+\))?/, ""));
  if (!/^:[!^]|^:\(exclude/.test(value.text)) guess(call, path, { mayWrite: false });
}

/** `git checkout X` goes to a branch, unless X is a file. Without a disk, only its name can tell. */
export function checkOut(call: Invocation, value: Value): void {
  const files = filesOf(value, call.scope.folder, call.line.home);
  if (!files || !(call.line.exists?.(files.path) ?? FILE_EXTENSION.test(value.text))) return;
  write(call, value);
  call.add({ kind: "destroy", what: "uncommitted changes" }, "git stash sets changes aside, and keeps them.");
}

/**
 * A patch that is written in the line is judged by the files that it names. Any other could change the whole folder.
 */
export function applyPatch(call: Invocation, command: ReadCommand): void {
  const isInLine = valuesIn(command, "read").every(({ text }) => text === "-");
  const patch = (isInLine && textOf(call.input)) || "";
  const names = Array.from(patch.matchAll(NAME_IN_PATCH), ([, rest = ""]) => rest.split("\t", 1)[0] ?? "")
    .flatMap((text) => text.trim().split(" "))
    .filter((name) => name !== "/dev/null");
  if (names.length === 0 || names.some((name) => name.includes('"'))) return write(call, literal("."));
  // `-p` strips any number of folders from the front of a name, so each shorter form may be the file that is written.
  for (const parts of names.map((name) => name.split("/")))
    for (const start of parts.keys()) write(call, literal(parts.slice(start).join("/")));
  return undefined;
}

/** Most of git's settings can name a program to run, or another place to push to. */
export function gitSetting(call: Invocation, { text, isKnown }: Value, { name }: ReadCommand): void {
  const [key = "", ...value] = text.split("=");
  const isAmong = (globs: string[]): boolean => globs.some((glob) => matchesGlob(glob, key.toLowerCase()));
  if (isAmong(knowledge.harmlessGitSettings)) return;
  if (isKnown && value.length > 0 && isAmong(knowledge.gitCommandSettings))
    call.line.runText(value.join("="), call.scope, SILENCE);
  else
    call.notUnderstood(
      `gives ${name} the setting ${quote(key)}, which can make git run a command or talk to another place`,
    );
}
