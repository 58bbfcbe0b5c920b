import { memoize } from "../base/collections";
import { matchesGlob } from "../base/glob";
import { asList } from "../base/json";
import { type Description, isRestRole, type Option, type Role, type Table } from "./description";
import { lookUp, merged, namesIn, type Programs } from "./programs";
import { edited, literal, type Value } from "./value";

/** Reads the words of a command by its program's description. */

export interface Argument {
  role: Role;
  value: Value;
  /** For a role that takes the rest of the command: the words after this one. */
  rest?: Value[];
  /** The command gives no such operand, and the program supplies it. */
  isDefault?: boolean;
  /** For an option's value: it is part of the option's own word, as in `--exclude=*.pem`. */
  isAttached?: boolean;
  /** For an option's value: an operand comes before it. */
  followsOperand?: boolean;
}

export interface ReadCommand {
  /** The program with its subcommands, as in `git push`. */
  name: string;
  /** The program's description, with the changes that the subcommands, options and operands make to it. */
  description: Description;
  arguments: Argument[];
  unknownOptions: string[];
  /** Words that cannot be worked out, and that stand where an option or a subcommand could. */
  doubtful: Value[];
  /** The subcommand is not in the program's description. It is then the last word of `name`. */
  isUnknown?: boolean;
}

const FLAG: Option = {};
const ASKS_FOR_HELP = ["--help", "--version"];

const flagsOf = memoize(({ flags }: Description): Table<Option> | undefined => (flags ? { [flags]: FLAG } : undefined));

function optionIn(description: Description, name: string): Option | undefined {
  const found = lookUp(description.options, name) ?? lookUp(flagsOf(description), name);
  return typeof found === "string" ? { value: found } : found;
}

/** `--help` must stand alone, because some programs ignore it after an operand and do their work. */
export function onlyAsksForHelp([first, ...others]: readonly Value[]): boolean {
  return ASKS_FOR_HELP.includes(first?.text ?? "") && others.length === 0;
}

/** `tar czf x` is `tar -c -z -f x`. */
function withDashes(words: readonly Value[], description: Description): Value[] {
  const [first, ...rest] = words;
  if (!first || !/^[a-z]+$/i.test(first.text)) return [...words];
  const options = [...first.text].flatMap((letter) => {
    const option = literal(`-${letter}`);
    return optionIn(description, option.text)?.value ? [option, ...rest.splice(0, 1)] : [option];
  });
  return [...options, ...rest];
}

class Reader {
  private readonly command: ReadCommand;
  private readonly operands: Value[] = [];
  private readonly pending: Value[];
  /** The program and its subcommands whose options still count, the innermost first. */
  private levels: Description[];
  /** The keys of the description that options have replaced so far. They hold for later subcommands too. */
  private changes: Description = {};
  private takesOptions = true;
  private wantsHelp = false;

  constructor(
    name: string,
    description: Description,
    words: readonly Value[],
    private readonly programs: Programs,
  ) {
    this.command = { name, description, arguments: [], unknownOptions: [], doubtful: [] };
    this.levels = [description];
    this.pending = (description.syntax === "dashless" ? withDashes(words, description) : [...words]).reverse();
  }

  read(): ReadCommand {
    let rest: Value[] | undefined;
    for (let word = this.pending.pop(); word; word = this.pending.pop()) {
      if (this.takesOptions && /^-./s.test(word.text)) this.option(word);
      else if (!this.subcommand(word)) rest = this.operand(word);
    }
    this.applyTables();
    const { description } = this.command;
    if (this.wantsHelp && this.operands.length === 0) return { ...this.command, description: {} };
    for (const [index, value] of this.operands.entries()) {
      const isLast = index === this.operands.length - 1;
      const role = (isLast && index > 0 ? description.last : undefined) ?? this.roleAt(index, description);
      this.command.arguments.push({ role, value, rest: isLast ? rest : undefined });
    }
    const { operands = [], default: usual } = description;
    if (usual !== undefined && this.operands.length < operands.length)
      this.command.arguments.push({ role: this.roleAt(Infinity, description), value: literal(usual), isDefault: true });
    return this.command;
  }

  private get current(): Description {
    return { ...this.levels[0], ...this.changes };
  }

  private roleAt(index: number, { operands = [] }: Description): Role {
    return operands[Math.min(index, operands.length - 1)] ?? "guess";
  }

  private find(name: string): Option | undefined {
    for (const level of this.levels) {
      const option = optionIn(level, name);
      if (option) return option;
    }
    return undefined;
  }

  /**
   * Finds a long option by its start, as many programs do. That is only a guess, so it never makes a command harmless.
   */
  private findShortened(name: string): Option | undefined {
    if (!/^--../.test(name)) return undefined;
    const whole = this.levels.flatMap(({ options }) => namesIn(options)).filter((known) => known.startsWith(name));
    const option = whole.length === 1 ? this.find(whole[0] ?? "") : undefined;
    return option?.harmless ? undefined : option;
  }

  private option(word: Value): void {
    const { text } = word;
    if (text === "--") {
      this.takesOptions = false;
      return this.take(this.find("--") ?? FLAG);
    }
    const [name = text] = text.split("=", 1);
    const after = (length: number): Value => edited({ ...word, mayBeOption: false }, (whole) => whole.slice(length));
    const known = /[$`]/.test(name) && !word.isKnown ? undefined : (this.find(name) ?? this.findShortened(name));
    if (known) return this.take(known, name === text ? undefined : after(name.length + 1));
    if (ASKS_FOR_HELP.includes(text)) return void (this.wantsHelp = true);
    if (/^-\d+$/.test(text)) return undefined;
    if (text.startsWith("--"))
      return this.unknownOption(word, name, name === text ? undefined : after(name.length + 1));

    for (let index = 1; index < text.length; index++) {
      const letter = this.find(`-${text.charAt(index)}`);
      if (letter?.value) return this.take(letter, index + 1 < text.length ? after(index + 1) : undefined);
      // In `-ni.bak`, the rest of the word belongs to `-i`.
      if (letter && letter === this.find(`-${text.slice(index)}`)) return this.take(letter);
      if (letter) this.take(letter);
      else if (!/\d/.test(text.charAt(index))) this.unknownOption(word, name);
    }
    return undefined;
  }

  private unknownOption(word: Value, name: string, value?: Value): void {
    const { unknownOptions, doubtful } = this.command;
    if (!word.isKnown && !value) doubtful.push(word);
    else if (!unknownOptions.includes(name)) unknownOptions.push(name);
    if (value && this.current.other_options !== "harmless") this.command.arguments.push({ role: "guess", value });
  }

  private take({ value: roles, ...changes }: Option, attached?: Value): void {
    // `--dry-run=false` is no dry run.
    const isRevoked = changes.harmless && attached !== undefined && !/^(true|client|server)$/.test(attached.text);
    this.changes = { ...this.changes, ...(isRevoked ? { harmless: false } : changes) };
    for (const [index, role] of asList(roles as Role | Role[] | undefined).entries()) {
      const value = (index === 0 ? attached : undefined) ?? this.pending.pop();
      if (!value) continue;
      const rest = isRestRole(role) ? this.takeRest() : undefined;
      const followsOperand = this.operands.length > 0;
      this.command.arguments.push({ role, value, rest, isAttached: value === attached, followsOperand });
    }
  }

  private takeRest(): Value[] {
    return this.pending.splice(0).reverse();
  }

  private subcommand(word: Value): boolean {
    const { commands, operands, keeps_options } = this.current;
    if (!commands || this.operands.length > 0) return false;
    const inner = word.isKnown ? this.programs.whole(lookUp(commands, word.text)) : undefined;
    if (!word.isKnown) this.command.doubtful.push(word);
    if (!inner && (operands || !word.isKnown)) return false;
    this.command.name += ` ${word.text}`;
    this.levels = [inner ?? {}, ...(keeps_options ? [] : this.levels)];
    if (inner) return true;
    const rest = this.takeRest();
    if (onlyAsksForHelp(rest)) this.wantsHelp = true;
    else {
      this.command.isUnknown = true;
      this.command.arguments.push(...rest.map((value) => ({ role: "guess" as const, value })));
    }
    return true;
  }

  /** Returns the rest of the words, if this operand takes them. */
  private operand(word: Value): Value[] | undefined {
    const role = this.roleAt(this.operands.length, this.current);
    // The sed of macOS wants an empty word after -i.
    if (role === "sed" && word.text === "") return undefined;
    this.operands.push(word);
    if (isRestRole(role)) return this.takeRest();
    if (this.takesOptions && word.mayBeOption) this.command.doubtful.push(word);
    return undefined;
  }

  private applyTables(): void {
    let description = this.current;
    const count = this.operands.length;
    for (const [counts, more] of Object.entries(description.by_count ?? {}))
      if (counts.endsWith("+") ? count >= Number.parseInt(counts) : count === Number(counts))
        description = merged(description, more);
    if (description.words) {
      const texts = [...this.operands, ...this.command.arguments.map(({ value }) => value)].map(({ text }) =>
        text.toLowerCase(),
      );
      const isMet = (globs: string): boolean =>
        globs.split(" ").some((glob) => texts.some((text) => matchesGlob(glob, text)));
      const [, more] = Object.entries(description.words).find(([globs]) => isMet(globs)) ?? [];
      if (more) description = merged(description, more);
    }
    this.command.description = description;
  }
}

export function readCommand(
  name: string,
  description: Description,
  words: readonly Value[],
  programs: Programs,
): ReadCommand {
  return new Reader(name, description, words, programs).read();
}
