import { runCode, runScript } from "./code-roles";
import { plainFolder } from "./invoke";
import { ending, type Invocation, type Outcome } from "./line";
import { lastName, parentOf, tidy } from "./paths";
import { withVariable } from "./scope";
import {
  concat,
  edited,
  isName,
  joined,
  joinOrigins,
  literal,
  type Output,
  printing,
  SILENCE,
  textOf,
  unknown,
  type Value,
} from "./value";
import { assign, assignFrom, hidesCommand, isSecretVariable } from "./variables";

/** The commands that change the shell itself, or whose output can be worked out. */

type Builtin = (call: Invocation, words: readonly Value[]) => Outcome;

const isOption = ({ text }: Value): boolean => /^[-+]./.test(text);
const operandsOf = (words: readonly Value[]): Value[] => words.filter((word) => !isOption(word));

function printingOnly(print: (call: Invocation, words: readonly Value[]) => Output): Builtin {
  return (call, words) => {
    const output = print(call, words);
    return ending(call.scope, output);
  };
}

function changeFolder(call: Invocation, target: Value): Outcome {
  const { scope, line } = call;
  const [previous = unknown("$OLDPWD")] = scope.variables.get("OLDPWD") ?? [];
  const folder = plainFolder(call, target.text === "-" ? previous : target);
  const moved = withVariable({ ...scope, folder: folder && tidy(folder) }, "OLDPWD", [
    scope.folder === undefined ? unknown("$OLDPWD") : literal(scope.folder),
  ]);
  const isCertain =
    folder !== undefined && ([line.root, line.home, "/tmp"].includes(tidy(folder)) || line.exists?.(folder));
  return { passed: [moved], failed: isCertain ? [moved] : [scope], output: SILENCE };
}

const cd: Builtin = (call, words) => changeFolder(call, operandsOf(words)[0] ?? literal("~"));

function showVariables(call: Invocation, names: readonly Value[]): Output {
  const secret = names.find(({ text, isKnown }) => !isKnown || isSecretVariable(text));
  if (secret ?? names.length === 0)
    call.add({ kind: "reveal", what: secret ? `the variable ${secret.text}` : "the environment" });
  return { origin: joinOrigins(names) };
}

/**
 * `export` and its like. The walker has made the assignments that the parser recognised, so only quoted ones are left.
 */
const declare = printingOnly((call, words) => {
  const options = words
    .filter(isOption)
    .map(({ text }) => text)
    .join("");
  const names = operandsOf(words);
  if (options.includes("n")) call.notUnderstood("makes one variable stand for another");
  if (/[fF]/.test(options)) return { origin: joinOrigins(words) };
  if (options.includes("p") || names.length === 0) return showVariables(call, names);
  for (const word of names) {
    if (word.mayBeOption) call.cannotWorkOut(word, "a variable's name");
    else assignFrom(call, word);
  }
  return SILENCE;
});

const echo = printingOnly((_, words) => {
  const shown = words.filter(({ text }, index) => index > 0 || !/^-[neE]+$/.test(text));
  // Shells differ in whether `echo` reads a backslash as an escape, so such output is not known.
  if (shown.some(({ text }) => text.includes("\\"))) return { origin: joinOrigins(words) };
  return shown.some(({ pattern }) => pattern) ? printing(...shown) : printing(joined(shown, " "));
});

function formatted([format = literal(""), ...given]: readonly Value[]): Output {
  const pieces = format.text.replaceAll("\\n", "\n").split("%s");
  const isPlain = format.isKnown && pieces.every((piece) => !/[%\\]/.test(piece));
  if (isPlain && /^%s(\\n)?$/.test(format.text) && (given.length === 1 || format.text !== "%s"))
    return printing(...given);
  if (!isPlain || given.length !== pieces.length - 1) return { origin: joinOrigins([format, ...given]) };
  return printing(concat(pieces.flatMap((piece, index) => [literal(piece), ...given.slice(index, index + 1)])));
}

const printf = printingOnly((call, words) => {
  const [option, name, ...rest] = words;
  if (option?.text !== "-v" || !name) return formatted(option?.text === "--" ? words.slice(1) : words);
  const { values, origin } = formatted(rest);
  assign(call, name.text, values ?? [unknown(`$${name.text}`, origin)]);
  return SILENCE;
});

/** `read` may take any line of its input, so each gives a scope of its own. */
const read: Builtin = (call, words) => {
  const { values, origin } = call.input;
  const names = operandsOf(words).filter(({ text }) => /^[a-z_]\w*$/i.test(text));
  const isList = names.length === 1 && values?.length && values.every(isName);
  const start = call.scope;
  const scopes = (isList ? values : [undefined]).map((value) => {
    call.scope = start;
    for (const { text } of names) assign(call, text, [value ?? unknown(`$${text}`, origin)]);
    return call.scope;
  });
  return { passed: scopes, failed: scopes, output: SILENCE };
};

const set = printingOnly((call, words) => {
  if (words.length === 0) return showVariables(call, []);
  const start = words.findIndex(
    (word, index) => word.text === "--" || (!isOption(word) && !words[index - 1]?.text.endsWith("o")),
  );
  if (start >= 0)
    assign(
      call,
      "@",
      words.slice(start).filter(({ text }, index) => index > 0 || text !== "--"),
    );
  return SILENCE;
});

const evaluate: Builtin = (call, words) => {
  const code = printing(joined(words, " "));
  const text = textOf(code);
  if (text !== undefined) return call.line.runText(text, call.scope, call.input);
  return ending(call.scope, runCode(call, "eval", "shell", code));
};

const source = printingOnly((call, [script, ...given]) =>
  script ? runScript(call, `source ${script.text}`, "shell", script, given) : SILENCE,
);

const trap = printingOnly((call, words) => {
  const [code, signal] = operandsOf(words);
  if (code && signal && code.text !== "-") evaluate(call, [code]);
  return SILENCE;
});

const command: Builtin = (call, words) => {
  const first = words.findIndex((word) => !isOption(word));
  if (first < 0 || words.slice(0, first).some(({ text }) => /v/i.test(text)))
    return ending(call.scope, { origin: joinOrigins(words) });
  const outcome = call.line.runWords(words.slice(first), { ...call.scope, functions: new Map() }, call.input);
  const restored = (scopes: Outcome["passed"]): Outcome["passed"] =>
    scopes.map((scope) => ({ ...scope, functions: call.scope.functions }));
  return { ...outcome, passed: restored(outcome.passed), failed: restored(outcome.failed) };
};

const unset = printingOnly((call, words) => {
  for (const { text } of operandsOf(words)) {
    // After `unset`, the function's name would start a real program, while the walker would still follow the function.
    if (call.scope.functions.has(text)) call.notUnderstood(`removes the function ${text}`);
    call.scope = withVariable(call.scope, text, [literal("")]);
  }
  return SILENCE;
});

const test = printingOnly((call, words) => {
  if (words.some(hidesCommand)) call.notUnderstood("tests a text that can run a command");
  return SILENCE;
});

function namePart(change: (path: string) => string): Builtin {
  return printingOnly((_, words) => {
    const [path, suffix] = operandsOf(words);
    if (!path?.isKnown) return { origin: joinOrigins(words) };
    const part = edited(path, change);
    return printing(
      suffix && part.text.endsWith(suffix.text) ? edited(part, (text) => text.slice(0, -suffix.text.length)) : part,
    );
  });
}

const BUILTINS: Record<string, Builtin> = {
  cd,
  pushd: cd,
  popd: (call) => changeFolder(call, unknown("the folder of popd")),
  pwd: printingOnly(({ scope }) => printing(scope.folder === undefined ? unknown("$PWD") : literal(scope.folder))),
  ...Object.fromEntries(["export", "declare", "typeset", "local", "readonly"].map((name) => [name, declare])),
  printenv: printingOnly((call, words) => showVariables(call, operandsOf(words))),
  set,
  unset,
  shift: (call) => ending(withVariable(call.scope, "@", [unknown("$@")]), SILENCE),
  read,
  mapfile: read,
  readarray: read,
  echo,
  printf,
  eval: evaluate,
  source,
  ".": source,
  trap,
  command,
  builtin: command,
  test,
  "[": test,
  exit: () => ({ passed: [], failed: [], output: SILENCE }),
  dirname: namePart(parentOf),
  basename: namePart(lastName),
  realpath: namePart((path) => path),
};

/** The built-ins that never print their arguments, so that giving them a secret variable reveals nothing. */
export const KEEPS_SECRETS = new Set<Builtin | undefined>([test, declare]);

export function builtinNamed(name: string): Builtin | undefined {
  return Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined;
}
