import { child, type Json } from "../../engine/base/json";
import { each, type Host, type MappedTool, type OwnTool } from "./host";
import { filesInPatch, PLATFORM_SHELL, wholeAndSplit } from "./values";
import { vscode } from "./vscode";

/**
 * Copilot CLI, whose runtime is also VS Code's current agent. It gives hooks Claude Code's names with its own
 * arguments.
 */

const LONGEST_NAME = 64;

const spell = (name: string): string => name.replace(/[^\w-]/g, "-");

const READ: MappedTool = { is: "read", from: ["path", "file_path"] };
const WRITE: MappedTool = { ...READ, is: "write" };
const SEARCH: MappedTool = { is: "read", from: ["paths", "path"], otherwise: ".", readAs: wholeAndSplit };

/** Every editing tool arrives as `Edit`: also the patches of OpenAI's models, and an editor that can view files too. */
function editOf(input: Json): OwnTool {
  if (typeof input === "string") return { is: "write", from: [""], readAs: filesInPatch };
  if (child(input, "input") !== undefined || child(input, "patch") !== undefined)
    return child(input, "path") === undefined
      ? { is: "write", from: ["input", "patch"], readAs: filesInPatch }
      : { is: "write", from: [] };
  // The plain edit tool ignores `command`, so a call counts as a read only if it also lacks any text to replace.
  return child(input, "command") === "view" &&
    child(input, "old_str") === undefined &&
    child(input, "new_str") === undefined
    ? READ
    : WRITE;
}

export const copilot: Host = {
  ...vscode,
  hasUnmarkedSubagents: false,
  tools: {
    Read: READ,
    Grep: { ...SEARCH, narrowedBy: "glob" },
    Glob: { ...SEARCH, narrowedBy: "pattern", listsNames: true },
    lsp: (input) => ({ is: child(input, "operation") === "rename" ? "write" : "read", from: ["file"], otherwise: "." }),
    Write: WRITE,
    Edit: editOf,
    Bash: { is: "shell", from: ["command"], ...PLATFORM_SHELL },
    // In older versions of Copilot CLI, these tools type text into a command that is running.
    ...each(["write_bash", "write_powershell"], { is: "shell", from: ["input"], ...PLATFORM_SHELL }),
    WebFetch: { is: "fetch", from: ["url"] },
    WebSearch: { is: "search", from: ["query"] },
    ...each(["Agent", "read_agent", "write_agent", "list_agents", "search_code_subagent"], "subagent"),
    manage_schedule: "scheduler",
    ...each(
      ["read_bash", "stop_bash", "list_bash", "read_powershell", "stop_powershell", "list_powershell"],
      "passed over",
    ),
    // `sql` reaches only the conversation's own list of things to do.
    ...each(["sql", "TodoWrite", "report_intent", "exit_plan_mode", "AskUserQuestion"], "passed over"),
    ...each(["skill", "tool_search_tool", "fetch_copilot_cli_documentation"], "passed over"),
  },
  naming: {
    prefix: "",
    separator: "-",
    server: spell,
    tool: spell,
    // Names that are cut alike are told apart by a number, in place of their last characters.
    isShortFor: (name, { whole }) =>
      name.length === LONGEST_NAME && whole.length > LONGEST_NAME && whole.startsWith(name.replace(/\d{1,3}$/, "")),
    // Servers tend to have hyphens in their names, and tools underscores.
    unknownServer: /^[^_]+(?=-[^-]*_)/,
  },
  errorOfCallThatRan: /^MCP server '/,
};
