import { pattern } from "../base/patterns";
import { quote } from "../base/wording";
import { erase, write } from "./file-roles";
import type { Invocation } from "./line";
import { lastName, narrowed } from "./paths";
import { concat, literal, NOWHERE, type Output, SILENCE, splitWords, unknown, type Value } from "./value";

/** `find` and `xargs`, which run a command on files that the line does not name. */

const NAME_TESTS = /^-i?(name|path|wholename)$/;
const TEST_OF_TIME = /[amcB](time|min)|[ac]?newer\w*/;
const TEST_OF_OWNER = /perm|user|group|[ug]id/;
const TEST_OF_FILE = /i?regex|x?type|size|links|inum|samefile|i?lname|fstype/;
const SETTING = /regextype|m(ax|in)depth|printf/;
const TESTS_WITH_VALUE = pattern()`^-(${TEST_OF_TIME}|${TEST_OF_OWNER}|${TEST_OF_FILE}|${SETTING})$`;
const OPERATOR = /[()!,]|-(o|or|a|and|not)/;
const HARMLESS_ACTION = /print0?|ls|prune|quit/;
const TEST_WITHOUT_VALUE = /empty|true|false|readable|writable|executable|no(user|group)/;
const FLAG = /depth|follow|xdev|mount|noleaf|daystart|[HLPEsx]/;
const PLAIN_WORDS = pattern()`^(${OPERATOR}|-(${HARMLESS_ACTION}|${TEST_WITHOUT_VALUE}|${FLAG}))$`;
const RUNS = /^-(exec|ok)(dir)?$/;
const WRITES = /^-(fprint[0f]?|fls)$/;

/** A value that stands for the files that a search finds. */
export function found(glob: string, skips?: NonNullable<Value["pattern"]>["skips"]): Value {
  return { ...literal(glob), pattern: { glob, of: "program", skips } };
}

/** A word with each `placeholder` in it replaced. */
function filledIn(word: Value, placeholder: string, item: Value): Value {
  if (word.text === placeholder) return item;
  const parts = word.text.split(placeholder).map((text) => ({ ...word, text, pattern: undefined }));
  return parts.length === 1 ? word : concat(parts.flatMap((part, index) => (index === 0 ? part : [item, part])));
}

export function runFind(call: Invocation, words: readonly Value[]): Output {
  const rest = words.filter(({ text }, index) => index > 2 || !/^-[HLPEsx]$/.test(text));
  const firstTest = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = rest.splice(0, firstTest < 0 ? rest.length : firstTest);
  const globs: string[] = [];
  // A test by name narrows the search only if no other branch, and no negation, lets other files through.
  let branch = { isNamed: false, isPruned: false };
  let isNarrowed = true;
  const files = (): Value[] =>
    (starts.length > 0 ? starts : [literal(".")]).flatMap((start) => {
      const folder = call.files(start);
      const picks = isNarrowed && branch.isNamed ? globs : [...globs, "*"];
      return folder ? picks.map((glob) => found(narrowed(folder, glob).path)) : [];
    });

  let printsNames = true;
  for (let word = rest.shift(), previous = ""; word; previous = word.text, word = rest.shift()) {
    const { text } = word;
    if (NAME_TESTS.test(text)) {
      const glob = rest.shift() ?? literal("*");
      const isNegated = previous === "!" || previous === "-not";
      const isPruned = rest[0]?.text === "-prune";
      if (!glob.isKnown) isNarrowed = false;
      else if (!isNegated && !isPruned) globs.push(lastName(glob.text));
      branch = { isNamed: branch.isNamed || !isNegated, isPruned };
    } else if (text === "-o" || text === "-or" || text === ",") {
      isNarrowed &&= branch.isNamed || branch.isPruned;
      branch = { isNamed: false, isPruned: false };
    } else if (RUNS.test(text)) {
      const end = rest.findIndex((each) => each.text === ";" || each.text === "+");
      const command = rest.splice(0, end < 0 ? rest.length : end + 1).slice(0, end < 0 ? undefined : -1);
      for (const file of files())
        call.line.runWords(
          command.map((each) => filledIn(each, "{}", file)),
          call.scope,
          SILENCE,
        );
      printsNames = false;
    } else if (text === "-delete") for (const file of files()) erase(call, file);
    else if (WRITES.test(text)) write(call, rest.splice(0, text === "-fprintf" ? 2 : 1)[0] ?? literal(""));
    else if (TESTS_WITH_VALUE.test(text)) {
      rest.shift();
      printsNames &&= text !== "-printf";
    } else if (text === "(" && (previous === "!" || previous === "-not")) isNarrowed = false;
    else if (!PLAIN_WORDS.test(text)) call.notUnderstood(`gives find ${quote(text)}, which is not known`);
  }
  if (starts.some(({ mayBeOption }) => mayBeOption)) files();
  const canName = printsNames && starts.every(({ isKnown }) => isKnown) && call.scope.folder !== undefined;
  return { values: canName ? files() : undefined, origin: NOWHERE };
}

/** Runs a command on the words of the standard input. With a placeholder, each line takes its place. */
export function runXargs(call: Invocation, command: readonly Value[], placeholder: string | undefined): Output {
  const { values, origin } = call.input;
  const lines = values?.flatMap((value) =>
    value.pattern || !value.isKnown ? value : value.text.split("\n").map((line) => literal(line, origin)),
  );
  // xargs has its own rules for quotes and backslashes, so input that holds any counts as unknown.
  const isPlain = lines?.every(({ text, pattern }) => pattern !== undefined || !/["'\\]/.test(text));
  const items = lines && isPlain ? lines : [unknown("the input of xargs", origin)];
  const runs =
    placeholder === undefined
      ? [[...command, ...items.flatMap(splitWords)]]
      : items.map((item) => command.map((word) => filledIn(word, placeholder, item)));
  const outputs = runs.map((words) => call.line.runWords(words, call.scope, SILENCE).output);
  return outputs.length === 1 && outputs[0] ? outputs[0] : { origin };
}
