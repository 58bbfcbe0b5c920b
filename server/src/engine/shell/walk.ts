import {
  type Assignment,
  type Command,
  type CompoundList,
  type For,
  type Function as Definition,
  parse,
  type ParsedScript,
  type Pipeline,
  type Select,
  type Statement,
} from "unbash";
import { uniqueBy } from "../base/collections";
import type { Action } from "./action";
import { builtinNamed, KEEPS_SECRETS } from "./builtins";
import { Expander } from "./expand";
import { invoke } from "./invoke";
import { ending, Invocation, type Line, type Outcome, type Surroundings } from "./line";
import type { Programs } from "./programs";
import { finishStreams, openStreams } from "./redirections";
import { anyOf, keyOf, type Scope, widened, withVariable } from "./scope";
import { concat, joinOrigins, joinOutputs, literal, type Output, SILENCE, unknown, type Value } from "./value";
import { assign, hidesCommand } from "./variables";

/** Follows a shell line through its lists, pipes, branches and loops, down to its simple commands. */

export const LONGEST_LINE = 2 ** 18;
/** How deeply substitutions, wrappers, functions and compound commands may be nested. */
export const MOST_DEPTH = 24;
const MOST_COMMANDS = 2000;
const MOST_ACTIONS = 5000;
/** A loop over more values than this is followed once, for a value that is not known. */
const MOST_ROUNDS = 64;

type Node = Statement["command"] | CompoundList;

class TooMuch extends Error {}

export interface LoweredLine {
  actions: Action[];
  /** Every simple command, with the name of its program. */
  commands: { program: string; command: string }[];
}

const after = ({ passed, failed }: Outcome): Scope[] => anyOf(passed, failed);

function either(outcomes: readonly Outcome[]): Outcome {
  if (outcomes.length === 1 && outcomes[0]) return outcomes[0];
  const outputs = uniqueBy(
    outcomes.map(({ output }) => output),
    (output) => JSON.stringify(output.values ?? null),
  );
  return {
    passed: anyOf(...outcomes.map(({ passed }) => passed)),
    failed: anyOf(...outcomes.map(({ failed }) => failed)),
    output: outputs.length > 1 ? { origin: joinOrigins(outputs) } : (outputs[0] ?? SILENCE),
  };
}

/** The output of several branches, of which any may run. It is unknown, unless they all print nothing. */
function uncertain(outputs: readonly Output[]): Output {
  const output = joinOutputs(outputs);
  return output.values?.length === 0 ? output : { origin: output.origin };
}

function quoted({ text, isKnown, pattern }: Value): string {
  if (!isKnown) return text.includes("$") ? text : "$_";
  return pattern || /^[\w./:@%+,=~\u2026-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

class Walker implements Line {
  readonly actions: Action[] = [];
  readonly commands: LoweredLine["commands"] = [];
  readonly written = new Map<string, string>();
  readonly root: string;
  readonly home: string;
  readonly programs: Programs;
  readonly exists: Surroundings["exists"];
  readonly listsPackage: Surroundings["listsPackage"];
  rewritesFileText = false;
  private readonly uncalled = new Map<Definition, Scope>();
  private depth = 0;
  private steps = 0;
  private length = 0;

  constructor({ root, home, programs, exists, listsPackage }: Surroundings) {
    this.root = root;
    this.home = home;
    this.programs = programs;
    this.exists = exists;
    this.listsPackage = listsPackage;
  }

  runLine(text: string, folder: string | undefined): void {
    this.runText(text, { folder, variables: new Map(), functions: new Map() }, SILENCE);
    // A function that the line defines but never calls is judged too, since a later call to the same shell could run
    // it.
    for (const [definition, scope] of this.uncalled) this.callFunction(definition, [unknown("$@")], scope, SILENCE);
  }

  runText(text: string, scope: Scope, input: Output): Outcome {
    this.length += text.length;
    if (text.length > LONGEST_LINE || this.length > 4 * LONGEST_LINE) throw new TooMuch("is too long to be read");
    if (text.includes("\0")) this.actions.push({ kind: "shell", does: "holds a null character" });
    return this.script(parse(text), scope, input);
  }

  runWords(words: readonly Value[], scope: Scope, input: Output): Outcome {
    const [program, ...given] = words;
    if (!program) return ending(scope, SILENCE);
    return this.nested(() => {
      const call = new Invocation(this, scope, input, words.map(quoted).join(" "));
      const definition = scope.functions.get(program.text);
      if (definition) return this.callFunction(definition, given, scope, input);
      this.commands.push({ program: program.text, command: call.command });
      const builtin = program.isKnown
        ? builtinNamed(program.text.replace(/^(\/usr)?\/bin\/(?=echo|print)/, ""))
        : undefined;
      const { secret } = joinOrigins([...words, input]);
      if (secret !== undefined && !KEEPS_SECRETS.has(builtin))
        call.add({ kind: "reveal", what: `the variable ${secret}` });
      if (builtin) call.noteRewriting(given);
      return builtin ? builtin(call, given) : ending(scope, invoke(call, program, given));
    });
  }

  private nested(work: () => Outcome): Outcome {
    if (++this.depth > MOST_DEPTH) throw new TooMuch("is nested too deeply to be read");
    if (++this.steps > MOST_COMMANDS || this.actions.length > MOST_ACTIONS)
      throw new TooMuch("has too many commands to be read");
    const outcome = work();
    this.depth--;
    return outcome;
  }

  private script(script: ParsedScript | undefined, scope: Scope, input: Output): Outcome {
    if (!script || script.errors?.length)
      this.actions.push({ kind: "shell", does: "does not parse as a POSIX shell line" });
    return this.list(script?.commands ?? [], [scope], input);
  }

  private list(statements: readonly Statement[], start: readonly Scope[], input: Output): Outcome {
    let outcome: Outcome = { passed: start, failed: start, output: SILENCE };
    let scopes = start;
    const outputs: Output[] = [];
    for (const { command, background } of statements) {
      const result = this.node(command, scopes, input);
      outcome = background ? { ...result, passed: scopes, failed: scopes } : result;
      outputs.push(result.output);
      // `exit` leaves no scope. The commands after it are still judged, in the scopes from before it.
      if (outcome.passed.length + outcome.failed.length > 0) scopes = after(outcome);
    }
    return { ...outcome, output: outputs.length === 1 ? outcome.output : joinOutputs(outputs) };
  }

  private node(node: Node, scopes: readonly Scope[], input: Output): Outcome {
    switch (node.type) {
      case "Command":
        return either(scopes.map((scope) => this.simpleCommand(node, scope, input)));
      case "CompoundList":
        return this.list(node.commands, scopes, input);
      case "Pipeline":
        return this.pipeline(node, scopes, input);
      case "AndOr":
        return node.operators.reduce(
          (left, operator, index) => {
            const entering = operator === "&&" ? left.passed : left.failed;
            const right = this.node(node.commands[index + 1] as Node, entering.length > 0 ? entering : scopes, input);
            const isSilent = left.output.values?.length === 0;
            const output = isSilent && operator === "&&" ? right.output : uncertain([left.output, right.output]);
            return operator === "&&"
              ? { passed: right.passed, failed: anyOf(left.failed, right.failed), output }
              : { passed: anyOf(left.passed, right.passed), failed: right.failed, output };
          },
          this.node(node.commands[0] as Node, scopes, input),
        );
      default:
        return this.nested(() => this.compound(node, scopes, input));
    }
  }

  private pipeline({ commands, prefixes }: Pipeline, scopes: readonly Scope[], input: Output): Outcome {
    let outcome: Outcome = { passed: scopes, failed: scopes, output: input };
    for (const [index, command] of commands.entries()) {
      // The output is copied so that it is never `SILENCE` itself, which stands for having no standard input at all.
      outcome = this.node(command, scopes, index === 0 ? input : { ...outcome.output });
    }
    if (commands.length === 1 && prefixes.every(({ type }) => type === "Time")) return outcome;
    // A `cd` or assignment at the end of a pipeline lasts in zsh and not in bash, so both states are kept.
    const all = anyOf(scopes, outcome.passed, outcome.failed);
    return { passed: all, failed: all, output: outcome.output };
  }

  private compound(
    node: Exclude<Node, { type: "Command" | "CompoundList" | "Pipeline" | "AndOr" }>,
    scopes: readonly Scope[],
    input: Output,
  ): Outcome {
    const unchanged = { passed: scopes, failed: scopes, output: SILENCE };
    switch (node.type) {
      case "BraceGroup":
        return this.node(node.body, scopes, input);
      case "Subshell":
      case "Coproc":
        return { ...unchanged, output: this.node(node.body, scopes, input).output };
      case "Redirected":
        return either(
          scopes.map((scope) => {
            const call = new Invocation(this, scope, input, "");
            const streams = openStreams(call, this.expanderFor(call), node.redirects);
            const outcome = this.node(node.command, [scope], streams.input);
            return { ...outcome, output: finishStreams(call, streams, outcome.output) };
          }),
        );
      case "Function": {
        for (const scope of scopes) this.uncalled.set(node, scope);
        const defined = scopes.map((scope) => ({
          ...scope,
          functions: new Map(scope.functions).set(node.name.value, node),
        }));
        return { passed: defined, failed: defined, output: SILENCE };
      }
      case "If": {
        let remaining = scopes;
        const branches = [node, ...node.elif].flatMap(({ clause, then }) => {
          const test = this.node(clause, remaining, input);
          const branch = this.node(then, test.passed.length > 0 ? test.passed : remaining, input);
          if (test.failed.length > 0) remaining = test.failed;
          return [{ passed: [], failed: [], output: test.output }, branch];
        });
        const otherwise = node.else
          ? this.node(node.else, remaining, input)
          : { passed: remaining, failed: [], output: SILENCE };
        return this.anyBranch([...branches, otherwise]);
      }
      case "Case": {
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) this.lookAt(word, scopes);
        let entering = scopes;
        const branches = node.items.map(({ body, terminator }) => {
          const branch = this.node(body, entering, input);
          if (terminator?.endsWith("&")) entering = anyOf(entering, after(branch));
          return branch;
        });
        return this.anyBranch([...branches, unchanged]);
      }
      case "For":
      case "Select":
        return either(scopes.map((scope) => this.forLoop(node, scope, input)));
      case "While":
        return this.loop(scopes, (entering) =>
          this.list([...node.clause.commands, ...node.body.commands], entering, input),
        );
      case "ArithmeticFor": {
        for (const part of [node.initialize, node.test, node.update]) if (part) this.lookAt(part, scopes);
        return this.loop(scopes, (entering) => this.node(node.body, entering, input));
      }
      case "TestCommand":
      case "ArithmeticCommand":
        this.lookAt(node, scopes);
        return unchanged;
    }
  }

  private anyBranch(branches: readonly Outcome[]): Outcome {
    return { ...either(branches), output: uncertain(branches.map(({ output }) => output)) };
  }

  /** Follows a body until another round would change nothing. What keeps changing is then not known. */
  private loop(start: readonly Scope[], round: (scopes: readonly Scope[]) => Outcome): Outcome {
    const outputs: Output[] = [];
    for (let scopes = start, rounds = 1; ; rounds++) {
      const outcome = round(scopes);
      outputs.push(outcome.output);
      const all = anyOf(scopes, after(outcome));
      const next = rounds < 3 ? all : [widened(all)];
      if (next.map(keyOf).join() === scopes.map(keyOf).join())
        return { passed: next, failed: next, output: uncertain(outputs) };
      scopes = next;
    }
  }

  private forLoop({ name, wordlist, body }: For | Select, scope: Scope, input: Output): Outcome {
    const call = new Invocation(this, scope, input, "");
    const expander = this.expanderFor(call);
    const listed = wordlist?.flatMap((word) => expander.words(word)) ?? scope.variables.get("@");
    const isFollowed = listed && listed.length > 0 && listed.length <= MOST_ROUNDS;
    const values = isFollowed ? listed : [unknown(`$${name.value}`, joinOrigins(listed ?? []))];
    const withValue = (entering: Scope, value: Value): Scope => {
      call.scope = entering;
      assign(call, name.value, [value]);
      return call.scope;
    };
    // The variable is forgotten after each round, or else every value would leave a scope of its own.
    const forget = (left: Scope): Scope =>
      withVariable(left, name.value, [unknown(`$${name.value}`, joinOrigins(values))]);
    return this.loop([forget(scope)], (entering) => {
      const rounds = values.map((value) =>
        this.node(
          body,
          entering.map((each) => withValue(each, value)),
          input,
        ),
      );
      const scopes = anyOf(rounds.flatMap(after).map(forget));
      return { passed: scopes, failed: scopes, output: uncertain(rounds.map(({ output }) => output)) };
    });
  }

  private callFunction(definition: Definition, given: readonly Value[], scope: Scope, input: Output): Outcome {
    this.uncalled.delete(definition);
    const outcome = this.node(definition.body, [withVariable(scope, "@", given)], input);
    // With `return` or `local`, any of the function's changes may not reach the caller, so the scope before it is kept
    // too.
    const returned = after(outcome).map((left) => withVariable(left, "@", scope.variables.get("@") ?? [unknown("$@")]));
    const scopes = anyOf([scope], returned);
    return { passed: scopes, failed: scopes, output: outcome.output };
  }

  private expanderFor(call: Invocation): Expander {
    return new Expander(call, (script) => this.nested(() => this.script(script, call.scope, call.input)).output);
  }

  /** Judges the command substitutions in a part that is only evaluated, such as a test or the word of a `case`. */
  private lookAt(node: Parameters<Expander["commandsIn"]>[0], scopes: readonly Scope[]): void {
    for (const scope of scopes) this.expanderFor(new Invocation(this, scope, SILENCE, "")).commandsIn(node);
  }

  /** Expands an assignment, and returns the step that makes it. */
  private assignment(
    call: Invocation,
    expander: Expander,
    { name, value, append, index, text }: Assignment,
  ): () => void {
    const values =
      value.type === "Word"
        ? expander.unsplit(value.parts, value.value)
        : value.elements.flatMap((word) => expander.words(word));
    if (index) expander.commandsIn(index);
    if (index && hidesCommand(unknown(text))) call.notUnderstood(`sets ${name} at an index that can run a command`);
    const earlier = append ? (call.scope.variables.get(name) ?? [unknown(`$${name}`)]) : [];
    const all = value.type === "Word" && append ? [concat([...earlier, ...values])] : [...earlier, ...values];
    return () => assign(call, name, index ? [unknown(`$${name}`, joinOrigins(values))] : all);
  }

  private simpleCommand(node: Command, scope: Scope, input: Output): Outcome {
    const { name, prefix, args, redirects } = node;
    const call = new Invocation(this, scope, input, name?.text ?? "");
    const expander = this.expanderFor(call);
    const declarations: (() => void)[] = [];
    const words = [...(name ? [name] : []), ...args].flatMap((word): Value[] => {
      if (word.type === "Word") return expander.words(word);
      declarations.push(this.assignment(call, expander, word));
      return [literal(word.name)];
    });
    // `declare A=1 B=$A` expands all of its words before it sets any.
    for (const make of declarations) make();
    const streams = openStreams(call, expander, redirects);
    const declared = call.scope;
    const settings = prefix.filter((part) => part.type === "Assignment");
    // `IFS= read` changes nothing but how that command splits its line.
    for (const setting of settings)
      if (setting.name !== "IFS" || name?.value !== "read") this.assignment(call, expander, setting)();

    // `$(< file)` prints the file.
    const outcome =
      words.length > 0
        ? this.runWords(words, call.scope, streams.input)
        : ending(call.scope, redirects.length > 0 ? streams.input : SILENCE);
    const output = finishStreams(call, streams, outcome.output);
    if (words.length === 0 || settings.length === 0) return { ...outcome, output };
    // An assignment before a command holds for that command alone.
    const restore = (left: Scope): Scope => {
      const variables = new Map(left.variables);
      for (const setting of settings) {
        const earlier = declared.variables.get(setting.name);
        if (earlier) variables.set(setting.name, earlier);
        else variables.delete(setting.name);
      }
      return { ...left, variables };
    };
    return { passed: outcome.passed.map(restore), failed: outcome.failed.map(restore), output };
  }
}

/** What a POSIX shell line does, in order, when it starts in `folder`. Nothing is run. */
export function lowerLine(text: string, folder: string | undefined, surroundings: Surroundings): LoweredLine {
  const walker = new Walker(surroundings);
  try {
    walker.runLine(text, folder);
  } catch (error) {
    // Thousands of nested definitions overflow the parser's stack.
    if (!(error instanceof TooMuch || error instanceof RangeError)) throw error;
    walker.actions.push({
      kind: "shell",
      does: error instanceof TooMuch ? error.message : "is nested too deeply to be read",
    });
  }
  if (walker.rewritesFileText)
    for (const action of walker.actions) if (action.kind === "read") action.showsMatches = false;
  return { actions: walker.actions, commands: walker.commands };
}
