import { quote } from "../base/wording";
import type { Action, Deed, FileSet } from "./action";
import type { Registry } from "./description";
import { filesOf } from "./paths";
import type { Programs } from "./programs";
import type { Scope } from "./scope";
import { joinOrigins, type Output, type Value } from "./value";

export interface Surroundings {
  root: string;
  home: string;
  programs: Programs;
  /** Absent where no disk can be seen, as in a simulation. */
  exists?: (path: string) => boolean;
  listsPackage?: (folder: string, registry: Registry, name: string) => boolean;
}

/** The states that the shell may be in after a command has passed or failed, and what the command prints. */
export interface Outcome {
  passed: readonly Scope[];
  failed: readonly Scope[];
  output: Output;
}

/** The shell line that is being judged. A program that runs other commands, such as `xargs`, hands them back to it. */
export interface Line extends Surroundings {
  readonly actions: Action[];
  /** The text of each file that the line itself has written. */
  readonly written: Map<string, string>;
  /** Some command may change text that came from files, so the line's output cannot be trusted to name them. */
  rewritesFileText: boolean;
  runText(text: string, scope: Scope, input: Output): Outcome;
  runWords(words: readonly Value[], scope: Scope, input: Output): Outcome;
}

export function ending(scope: Scope, output: Output): Outcome {
  const scopes = [scope];
  return { passed: scopes, failed: scopes, output };
}

/** One simple command, in one scope. It notes what the command does. */
export class Invocation {
  constructor(
    readonly line: Line,
    public scope: Scope,
    readonly input: Output,
    /** The command's text, with its words expanded and quoted again. */
    readonly command: string,
  ) {}

  add(deed: Deed, instead?: string): void {
    this.line.actions.push({ ...deed, command: this.command, instead });
  }

  /** Notes that the command may print its input, or these words, in a changed form. */
  noteRewriting(words: readonly Value[]): void {
    this.line.rewritesFileText ||= joinOrigins([this.input, ...words]).files.length > 0;
  }

  /** `does` completes "It …". */
  notUnderstood(does: string): void {
    this.add({ kind: "shell", does });
  }

  cannotWorkOut({ text }: Value, as: string): void {
    this.notUnderstood(`uses ${quote(text)} as ${as}, and its value cannot be worked out`);
  }

  /** The files that a value names. If that is not known, the command is not understood. */
  files(value: Value): FileSet | undefined {
    const files = filesOf(value, this.scope.folder, this.line.home);
    if (!files && value.isKnown) this.notUnderstood(`uses ${quote(value.text)} in a folder that cannot be worked out`);
    else if (!files) this.cannotWorkOut(value, "a path");
    return files;
  }
}
