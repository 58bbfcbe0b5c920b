import { matchesGlob } from "../base/glob";
import { quote } from "../base/wording";
import knowledge from "../knowledge/shell.json";
import type { Invocation } from "./line";
import { withVariable } from "./scope";
import { joined, SILENCE, type Value } from "./value";

/** What it means to show a variable, and to set one. */

function isAmong(globs: readonly string[], name: string): boolean {
  const upper = name.toUpperCase();
  return globs.some((glob) => matchesGlob(glob, upper));
}

export function isSecretVariable(name: string): boolean {
  return isAmong(knowledge.variables.secret, name) && !isAmong(knowledge.variables.notSecret, name);
}

/** Bash runs a command that stands in an array's index, wherever it reads the text as a name or a number. */
export function hidesCommand({ text }: Value): boolean {
  return /\w\[[^[\]\s]{0,200}(\$\(|`)/.test(text);
}

/** Variables such as PATH change what later programs do, even in later calls, since a host may keep its shell. */
function judgeSetting(call: Invocation, name: string, value: Value): void {
  const { commands, loadsCode, redirects, unclear } = knowledge.variables;
  // Names in lower case are the line's own, apart from those that programs read in either case.
  const isReadByPrograms = name === name.toUpperCase() || /_proxy$|^npm_config_|^path$/i.test(name);
  if (hidesCommand(value)) call.notUnderstood(`sets ${name} to a text that can run a command`);
  if (!isReadByPrograms || (value.isKnown && value.text === "" && name !== "HOME")) return;
  if (isAmong(commands, name)) {
    if (value.isKnown) call.line.runText(value.text, call.scope, SILENCE);
    else call.cannotWorkOut(value, "a command");
  } else if (isAmong(loadsCode, name))
    call.add({ kind: "run", program: `the code that ${name} names`, path: call.scope.folder });
  else if (isAmong(unclear, name) && value.text !== "/dev/null")
    call.notUnderstood(`sets ${name}, which changes what other commands do`);
  else if (isAmong(redirects, name))
    call.add({
      kind: "shell",
      program: value.isKnown ? `${name}=${value.text}` : undefined,
      does: `sets ${name} to ${quote(value.text)}, which points other commands elsewhere`,
    });
}

export function assign(call: Invocation, name: string, values: readonly Value[]): void {
  judgeSetting(call, name, joined(values, " "));
  call.scope = withVariable(call.scope, name, values);
}

/** Sets a variable from a word such as `NAME=value`. Returns false for any other word. */
export function assignFrom(call: Invocation, word: Value): boolean {
  const [start, name] = /^([a-z_]\w*)=/i.exec(word.text) ?? [];
  if (start === undefined || name === undefined) return false;
  const { pattern } = word;
  const rest = {
    text: word.text.slice(start.length),
    pattern: pattern && { ...pattern, glob: pattern.glob.slice(start.length) },
  };
  assign(call, name, [{ ...word, ...rest, mayBeOption: !word.isKnown }]);
  return true;
}
