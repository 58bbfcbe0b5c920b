import { expand as expandBraces } from "brace-expansion";
import {
  forEachChild,
  type ParameterExpansionPart,
  type ParameterRemoveOperation,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { matchesGlob } from "../base/glob";
import { quote } from "../base/wording";
import { ANYTHING } from "./action";
import type { Invocation } from "./line";
import { lastName } from "./paths";
import { concat, edited, joined, literal, type Output, SOME_WORD, splitWords, unknown, type Value } from "./value";
import { isSecretVariable } from "./variables";

/** Works out the values of words, as far as the line itself shows them. */

/** Separates words within a part that expands to several, such as `"$@"`. */
const BREAK = Symbol("break");
type Piece = Value | typeof BREAK;

const MOST_VARIANTS = 64;
/** Doubling a variable again and again must not fill the memory. */
const LONGEST_VALUE = 2 ** 18;
/** Working out `${name#glob}` tries every length of the value, so a longer value counts as unknown. */
const LONGEST_TRIMMED = 1024;
const NUMERIC_VARIABLES = /^([?$!#]|RANDOM|SECONDS|LINENO|PPID|E?UID|EPOCHSECONDS|PIPESTATUS|pipestatus)$/;

export function bracesOf(text: string): string[] | undefined {
  // brace-expansion drops an empty variant and a leading `{}`. A letter is put in front to prevent that, and taken off
  // again.
  const variants = expandBraces(`x${text}`, { max: MOST_VARIANTS + 1 }).map((variant) => variant.slice(1));
  if (variants.length <= MOST_VARIANTS) return variants;
  return /^\{\d+\.\.\d+\}$/.test(text) ? [ANYTHING] : undefined;
}

function withBreaks(values: readonly Value[]): Piece[] {
  return values.flatMap((value, index): Piece[] => (index === 0 ? [value] : [BREAK, value]));
}

function trimmed(text: string, operator: ParameterRemoveOperation["operator"], glob: string): string {
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  if (operator.startsWith("#")) return text.slice(lengths.find((length) => matchesGlob(glob, text.slice(0, length))));
  const cut = lengths.find((length) => matchesGlob(glob, text.slice(text.length - length)));
  return text.slice(0, text.length - (cut ?? 0));
}

export class Expander {
  constructor(
    private readonly call: Invocation,
    private readonly substitute: (script: ParsedScript | undefined) => Output,
  ) {}

  /** The words that one word becomes. */
  words(word: Word): Value[] {
    if (!word.parts) return [literal(word.value)];
    let variants: Piece[][] = [[]];
    for (const part of word.parts) {
      const choices = this.choicesOf(part);
      if (variants.length * choices.length > MOST_VARIANTS) variants = [[unknown(word.text)]];
      else if (choices.length === 1) for (const variant of variants) variant.push(...(choices[0] ?? []));
      else variants = variants.flatMap((variant) => choices.map((choice) => [...variant, ...choice]));
    }
    const isQuoted = word.parts.some(({ type }) => type.endsWith("Quoted"));
    const maySplit = word.parts.some(({ type }) => type.endsWith("Expansion"));
    return variants
      .flatMap((pieces) => this.cut(pieces))
      .filter(({ text }) => isQuoted || text !== "")
      .map((value) => (maySplit && !value.isKnown ? { ...value, mayBeOption: true } : value));
  }

  /** The values of a word that the shell does not split, as in an assignment. A list of files stays a list. */
  unsplit(parts: readonly WordPart[] | undefined, plain: string): Value[] {
    return parts ? this.cut(this.quoted(parts)) : [literal(plain)];
  }

  /** Follows the commands within something whose own value does not matter. */
  commandsIn(node: SyntaxNode): void {
    const pending = [node];
    for (const next of pending) {
      if (next.type === "Script") this.substitute(next);
      else if (next.type === "ParameterExpansion") this.parameter(next);
      else forEachChild(next, (child) => void pending.push(child));
    }
  }

  private cut(pieces: readonly Piece[]): Value[] {
    const words: Value[][] = [[]];
    for (const piece of pieces) {
      if (piece === BREAK) words.push([]);
      else words.at(-1)?.push(piece);
    }
    const isTooLong = words.flat().reduce((sum, { text }) => sum + text.length + 1, 0) > LONGEST_VALUE;
    return isTooLong ? [unknown(ANYTHING)] : words.map((parts) => concat(parts));
  }

  private quoted(parts: readonly WordPart[]): Piece[] {
    return parts.flatMap((part): Piece[] => {
      if (part.type === "DoubleQuoted" || part.type === "LocaleString") return this.quoted(part.parts);
      if (part.type === "BraceExpansion" || part.type === "ExtendedGlob")
        return part.parts
          ? [unknown(part.text, joined(this.cut(this.quoted(part.parts)), "").origin)]
          : [literal(part.text)];
      if (part.type === "Glob") this.commandsIn(part);
      return "value" in part ? [literal(part.value)] : withBreaks(this.valuesOf(part));
    });
  }

  /** The alternatives that a part of a word expands to. Only braces give more than one. */
  private choicesOf(part: WordPart): Piece[][] {
    switch (part.type) {
      case "BraceExpansion": {
        this.commandsIn(part);
        const isPlain = !/["'$`\\]/.test(part.text);
        const variants = isPlain ? bracesOf(part.text) : undefined;
        return variants?.map((text) => splitWords(literal(text))) ?? [[unknown(part.text)]];
      }
      case "ExtendedGlob":
        this.commandsIn(part);
        return [[unknown(part.text)]];
      case "Glob":
        this.commandsIn(part);
        if (/[$`]/.test(part.text)) return [[unknown(part.text)]];
        // Shells have classes of characters that the policy's globs lack, so any but the simplest is widened to `?`.
        return [
          [
            {
              ...literal(part.value),
              pattern: { glob: /^\[[\w-]+\]$|^\*+$/.test(part.value) ? part.value : "?", of: "shell" },
            },
          ],
        ];
      case "SimpleExpansion":
      case "ParameterExpansion":
      case "CommandExpansion":
        return [withBreaks(this.valuesOf(part).flatMap(splitWords))];
      default:
        return [this.quoted([part])];
    }
  }

  private valuesOf(part: WordPart): readonly Value[] {
    switch (part.type) {
      case "SimpleExpansion":
        return this.variable(part.text.slice(1));
      case "ParameterExpansion":
        return this.parameter(part);
      case "CommandExpansion": {
        const { values, origin } = this.substitute(part.script);
        if (!values) return [unknown(part.text, origin)];
        return values.some(({ pattern }) => pattern)
          ? values
          : [edited(joined(values, "\n"), (text) => text.trimEnd())];
      }
      case "ProcessSubstitution": {
        const contents = this.substitute(part.script);
        return [{ ...literal("/dev/fd/63", contents.origin), contents }];
      }
      default:
        this.commandsIn(part);
        return [SOME_WORD];
    }
  }

  private variable(name: string): readonly Value[] {
    const { scope, line } = this.call;
    const given = scope.variables.get("@");
    if (/^[1-9]\d*$/.test(name) && given?.every(({ isKnown }) => isKnown))
      return [given[Number(name) - 1] ?? literal("")];
    const assigned = scope.variables.get(name === "*" ? "@" : name);
    if (assigned) return assigned;
    if (NUMERIC_VARIABLES.test(name)) return [SOME_WORD];
    const usual = new Map([
      ["HOME", line.home],
      ["PWD", scope.folder],
      ["USER", lastName(line.home)],
      ["TMPDIR", "/tmp"],
      ["IFS", " "],
      ["CLAUDE_PROJECT_DIR", line.root],
    ]).get(name);
    if (usual !== undefined) return [literal(usual)];
    return [unknown(`$${name}`, isSecretVariable(name) ? { files: [], secret: name } : undefined)];
  }

  private parameter(part: ParameterExpansionPart): readonly Value[] {
    const { parameter, prefix, index, operation } = part;
    const values = this.variable(parameter);
    const operand = operation && "operand" in operation ? operation.operand : undefined;
    const operandValues = operand ? this.unsplit(operand.parts, operand.value) : [];
    if (index) this.commandsIn(index);
    if (operation && !operand) forEachChild(operation, (child) => this.commandsIn(child));
    if (
      prefix === "!" ||
      operation?.type === "Unknown" ||
      operation?.type === "Transform" ||
      !/^[\w@*?$!#-]+$/.test(parameter)
    )
      this.call.notUnderstood(`expands ${quote(part.text)}, which can show any variable or run a command`);
    const notKnown = [unknown(part.text, joined([...values, ...operandValues], "").origin)];
    if (prefix === "#") return [SOME_WORD];
    if (index && index.value !== "@" && index.value !== "*") return values[0] === SOME_WORD ? values : notKnown;
    if (!operation) return values;

    const isKnown = [...values, ...operandValues].every((value) => value.isKnown);
    if (operation.type === "Default") {
      // `${name:+word}` gives the word and never the variable's value, so it reveals no secret.
      if (operation.operator.endsWith("+")) return [unknown(part.text, joined(operandValues, "").origin)];
      return isKnown && values.every(({ text }) => text !== "") ? values : notKnown;
    }
    if (operation.type !== "Remove" || !isKnown || values.some(({ text }) => text.length > LONGEST_TRIMMED))
      return notKnown;
    const glob = joined(operandValues, "").text;
    return values.map((value) => edited(value, (text) => trimmed(text, operation.operator, glob)));
  }
}
