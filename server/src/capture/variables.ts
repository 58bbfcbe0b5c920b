import { homedir } from "node:os";
import { basename, sep } from "node:path";
import type { Node } from "../engine/syntax/document/document";
import type { Secrets } from "./secrets";
import type { Question, User } from "./user";

const VARIABLE = /\$\{([^}]+)\}/g;

function questionFor(variable: string, inputs: Node[]): Question {
  const input = inputs.find((candidate) => `input:${candidate.get("id").string}` === variable);
  if (!input) return { variable };
  const command = input.get("command").string;
  const options = input
    .get("options")
    .items()
    .map((option) => {
      const value = option.string ?? option.get("value").string ?? "";
      return { value, label: option.get("label").string ?? value };
    });
  return {
    variable,
    description: input.get("description").string,
    default: input.get("default").string,
    password: input.get("password").value === true,
    options: options.length > 0 ? options : undefined,
    command: command === undefined ? undefined : { id: command, args: input.get("args").value },
  };
}

/** Fills in the variables that VS Code, Cursor and Claude Code expand. The user is asked for each one once at most. */
export class Variables {
  private readonly known: Map<string, string>;

  constructor(
    folder: string,
    private readonly inputs: Node[],
    private readonly user: User,
    private readonly secrets: Secrets,
  ) {
    this.known = new Map([
      ["workspaceFolder", folder],
      ["workspaceRoot", folder],
      ["cwd", folder],
      [`workspaceFolder:${basename(folder)}`, folder],
      ["workspaceFolderBasename", basename(folder)],
      ["workspaceRootFolderName", basename(folder)],
      ["userHome", homedir()],
      ["pathSeparator", sep],
      ["/", sep],
    ]);
  }

  async expand(text: string): Promise<string> {
    for (const [, variable = ""] of text.matchAll(VARIABLE))
      if (!this.known.has(variable)) this.known.set(variable, await this.valueOf(variable));
    return text.replace(VARIABLE, (_, variable: string) => this.known.get(variable) ?? "");
  }

  private async valueOf(variable: string): Promise<string> {
    const [, name, otherwise] = /^(?:env:)?(\w+)(?::-(.*))?$/s.exec(variable) ?? [];
    const question = questionFor(variable, this.inputs);
    const inherited = name === undefined ? undefined : process.env[name];
    const value = (inherited || otherwise) ?? inherited ?? (await this.user.ask(question));
    if (question.password) this.secrets.addCredential(variable, value);
    this.secrets.addConfigured(name ?? variable, value);
    return value;
  }
}
