import { matchesGlob } from "../base/glob";
import { quote } from "../base/wording";
import knowledge from "../knowledge/shell.json";
import { readAwk, readJq, readPerl, readSed } from "./code/filters";
import { readJavaScript } from "./code/javascript";
import { readPython } from "./code/python";
import { type Reading, risky } from "./code/reading";
import type { Language } from "./description";
import { guess, read, write } from "./file-roles";
import type { Invocation } from "./line";
import { lastName, tidy } from "./paths";
import { type Scope, withVariable } from "./scope";
import { literal, type Output, SILENCE, textOf, type Value } from "./value";

/** Code that a command is given: in a word, on its standard input, or in a file. */

/** Longer inline code is not understood, because the regular expressions that read it are made for short scripts. */
const LONGEST_CODE = 32_000;
const FILTERS: Language[] = ["sed", "awk", "jq", "perl"];

const READERS: Record<Exclude<Language, "shell">, (code: string) => Reading> = {
  python: readPython,
  javascript: readJavaScript,
  perl: readPerl,
  sed: readSed,
  awk: readAwk,
  jq: readJq,
  code: (code) => risky(code.slice(0, 40)),
};

export function isLanguage(role: string): role is Language {
  return role === "shell" || Object.hasOwn(READERS, role);
}

/** The scope of a nested shell. It inherits only exported variables, which are not tracked, so all count as unknown. */
function inNewShell({ folder }: Scope, given: readonly Value[]): Scope {
  return withVariable({ folder, variables: new Map(), functions: new Map() }, "@", given);
}

function runText(
  call: Invocation,
  name: string,
  language: Language,
  code: string,
  given: readonly Value[],
  input: Output,
): Output {
  if (language === "shell") return call.line.runText(code, inNewShell(call.scope, given), input).output;
  const { reads, writes, libraries, texts, risk } =
    code.length > LONGEST_CODE ? risky("more code than can be read") : READERS[language](code);
  for (const path of reads) read(call, literal(path));
  for (const path of writes) write(call, literal(path));
  // A library may open any path or address that it is given.
  if (libraries.length > 0) for (const text of texts) guess(call, literal(text), { mayWrite: true });
  if (risk !== undefined)
    call.notUnderstood(`gives ${name} code that uses ${quote(risk.trim())}, which is not understood`);
  else
    for (const library of libraries)
      call.add({
        kind: "shell",
        program: `${name} with ${library}`,
        does: `gives ${name} code that uses the library ${library}, whose effects are not known`,
      });
  if (!FILTERS.includes(language)) call.add({ kind: "run", program: name, path: call.scope.folder });
  return { origin: input.origin };
}

/** `given` are the arguments of the code itself. */
export function runCode(
  call: Invocation,
  name: string,
  language: Language,
  code: Output,
  given: readonly Value[] = [],
): Output {
  const text = textOf(code);
  const [file, ...otherFiles] = code.origin.files;
  if (text !== undefined) return runText(call, name, language, text, given, code === call.input ? SILENCE : call.input);
  if (code.origin.isDownloaded) call.add({ kind: "run", program: name, isDownloaded: true });
  else if (code.values?.[0]?.contents && file !== undefined && otherFiles.length === 0)
    runScript(call, name, language, literal(file), given);
  else call.notUnderstood(`gives ${name} code that cannot be worked out`);
  return { origin: code.origin };
}

export function runScript(
  call: Invocation,
  name: string,
  language: Language | undefined,
  script: Value,
  given: readonly Value[],
): Output {
  const stream = script.contents ?? (["-", "/dev/stdin", "/dev/fd/0"].includes(script.text) ? call.input : undefined);
  for (const value of given) guess(call, value, { mayWrite: false });
  if (stream) return runCode(call, name, language ?? "code", stream, given);
  if (/^[a-z]+:\/\//i.test(script.text)) call.add({ kind: "run", program: script.text, isDownloaded: true });
  const files = call.files(script);
  if (!files) return { origin: script.origin };
  const path = tidy(files.path);
  const text = call.line.written.get(path);
  call.add({ kind: "read", files, isGuess: true });
  // A script that this line has just written is known, so its commands are judged like the line's own.
  if (text !== undefined && language === "shell") runText(call, name, language, text, given, call.input);
  call.add({ kind: "run", program: name, path });
  judgeTask(call, name, lastName(path).replace(/\.\w+$/, ""));
  return { origin: call.input.origin };
}

/** The body of a task or script is not read, but a name such as `deploy` shows that it may publish something. */
export function judgeTask(call: Invocation, runner: string, task: string): void {
  const name = task.toLowerCase();
  if (name.startsWith("test") || !knowledge.publishingTasks.some((glob) => matchesGlob(glob, name))) return;
  call.add({
    kind: "shell",
    program: `${runner} ${task}`,
    does: `runs ${quote(task)}, which is named for deploying or publishing`,
  });
}
