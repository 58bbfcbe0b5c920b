import { CodeAction, type Command, commands, type Disposable } from "vscode";
import { ACTION_COMMAND } from "../../server/src/lsp/action-protocol";

/**
 * How many commands stay registered. It is far more than one menu of code actions holds, so an open menu never loses
 * one.
 */
const MOST_COMMANDS = 200;

/**
 * VS Code forgets the arguments of a code action's command when it asks for newer actions, even if the old menu is still open.
 * The edit is then made, but the command fails. So each command is replaced by one of its own that needs no arguments.
 */
export class LastingCommands implements Disposable {
  private readonly registered: Disposable[] = [];
  private count = 0;

  replaceIn(actions: readonly (CodeAction | Command)[]): void {
    for (const action of actions) {
      if (!(action instanceof CodeAction) || action.command?.command !== ACTION_COMMAND) continue;
      const { title, arguments: given = [] } = action.command;
      const command = `${ACTION_COMMAND}.${this.count++}`;
      this.registered.push(commands.registerCommand(command, () => commands.executeCommand(ACTION_COMMAND, given[0])));
      if (this.registered.length > MOST_COMMANDS) this.registered.shift()?.dispose();
      action.command = { title, command };
    }
  }

  dispose(): void {
    for (const registration of this.registered) registration.dispose();
  }
}
