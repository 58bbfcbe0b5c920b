import { asList, child, isObject, type Json } from "../../engine/base/json";
import { anyPattern } from "../../engine/base/patterns";
import { answer, EVENTS, resultOf } from "./claude-protocol";
import { each, type Host, upTo } from "./host";
import { filesInPatch, PLATFORM_SHELL, unclear } from "./values";

/** The older agent of VS Code, which it calls Local. The current one is in copilot.ts. */

const LONGEST_NAME = 64;
/**
 * The members of a task that are understood. VS Code saves any other too, and it could change what runs, where or when.
 */
const TASK_MEMBERS = ["label", "type", "command", "args", "isBackground", "problemMatcher", "group"];

const spellServer = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9_.-]+/g, "_")
    .replaceAll(".", "_")
    .slice(0, 13);

/** VS Code quotes an argument that holds a space, and leaves any other to the shell. */
function lineOfTask(task: Json): Json[] {
  const words = [child(task, "command"), ...asList(child(task, "args") ?? [])];
  const isPlain = isObject(task) && Object.keys(task).every((member) => TASK_MEMBERS.includes(member));
  if (!isPlain || !words.every((word) => typeof word === "string")) return [unclear(task)];
  const [command, ...args] = words;
  if (args.some((arg) => arg.includes(" ") && /["'\\]/.test(arg))) return [unclear(task)];
  return [[command, ...args.map((arg) => (arg.includes(" ") ? `'${arg}'` : arg))].join(" ")];
}

/** How the texts start that the host adds to a prompt, or sends as one. */
const ADDED_TAG = /<system_notification|<system_reminder|<skill-context/;
const ADDED_NOTICE = /\[Scheduled prompt #|\[Terminal \S+ notification:/;

export const vscode: Host = {
  name: "vscode",
  title: "VS Code and Copilot CLI",
  settingsFile: ".github/hooks/labelwright.local.json",
  controls: [
    ...[".github/hooks", ".github/copilot", ".github/extensions", ".github/mcp.json"],
    ...[".vscode/settings.json", ".vscode/mcp.json"],
    ...[".copilot/hooks", ".copilot/config.json", ".copilot/settings.json", ".copilot/mcp-config.json"],
    ...[".copilot/extensions", ".copilot/installed-plugins"],
  ],
  events: { ...EVENTS, PostToolUseFailure: "after" },
  canAsk: true,
  hasUnmarkedSubagents: true,
  repeatsEvents: true,
  // The first prompt can arrive before the start: see github/copilot-cli#2201.
  mayStartLate: true,
  tools: {
    ...each(["read_file", "view_image", "copilot_getNotebookSummary", "read_notebook_cell_output"], {
      is: "read",
      from: ["filePath"],
    }),
    list_dir: { is: "read", from: ["path"], listsNames: true },
    ...each(["get_errors", "test_search"], { is: "read", from: ["filePaths"], otherwise: "." }),
    get_changed_files: { is: "read", from: ["repositoryPath"], otherwise: "." },
    file_search: { is: "read", from: [], otherwise: ".", narrowedBy: "query", listsNames: true },
    grep_search: { is: "read", from: [], otherwise: ".", narrowedBy: "includePattern" },
    ...each(["semantic_search", "search_workspace_symbols", "get_search_view_results", "test_failure"], {
      is: "read",
      from: [],
      otherwise: ".",
    }),
    read_project_structure: { is: "read", from: [], otherwise: ".", listsNames: true },
    ...each(["create_file", "replace_string_in_file", "insert_edit_into_file", "edit_notebook_file"], {
      is: "write",
      from: ["filePath"],
    }),
    multi_replace_string_in_file: { is: "write", from: ["replacements/*/filePath"] },
    create_directory: { is: "write", from: ["dirPath"] },
    apply_patch: { is: "write", from: ["input"], readAs: filesInPatch },
    ...each(["run_in_terminal", "send_to_terminal"], { is: "shell", from: ["command"], ...PLATFORM_SHELL }),
    create_and_run_task: {
      is: "shell",
      from: ["task"],
      runsIn: "workspaceFolder",
      readAs: lineOfTask,
      ...PLATFORM_SHELL,
    },
    fetch_webpage: { is: "fetch", from: ["urls"] },
    ...each(["runSubagent", "search_subagent", "execution_subagent"], "subagent"),
    ...each(["manage_todo_list", "memory", "vscode_askQuestions", "switch_agent", "tool_search"], "passed over"),
    ...each(["get_terminal_output", "await_terminal", "kill_terminal", "get_task_output"], "passed over"),
    ...each(["resolve_memory_file_uri", "get_vscode_api", "get_project_setup_info", "task_complete"], "passed over"),
  },
  naming: {
    prefix: "mcp_",
    separator: "_",
    server: spellServer,
    tool: (name) => name.replace(/[^\w-]/g, "_"),
    isShortFor: (name, { whole }) => name === whole.slice(0, LONGEST_NAME),
    onClash: (server, count) => Array.from({ length: count - 1 }, (_, index) => `${spellServer(server)}${index + 2}`),
  },
  // A prompt's event does not show which of VS Code's two agents sent it, so this covers the additions of both.
  typedText: upTo(anyPattern([ADDED_TAG, ADDED_NOTICE])),
  resultOf,
  answer,
};
