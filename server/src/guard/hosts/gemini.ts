import { asList, child, type Json, type JsonObject } from "../../engine/base/json";
import { geminiPath, geminiPathOfEdit } from "./gemini-paths";
import { each, type Host, type MappedTool } from "./host";
import { PLATFORM_SHELL, urlsInProse } from "./values";

const PASTED_FILES = "--- Content from referenced files ---";
const TRACKER = ["create_task", "update_task", "get_task", "list_tasks", "add_dependency", "visualize"];
/** The subagents that are known to run locally. Any other may be remote, and its calls would then fire no hook. */
const LOCAL_AGENTS: (Json | undefined)[] = ["generalist", "codebase_investigator", "cli_help"];

const READ_OF_FOLDER: MappedTool = { is: "read", from: ["dir_path"], otherwise: ".", readAs: geminiPath };

const spell = (name: string): string => name.replace(/[^\w.:-]/g, "_");

function typedText(prompt: string): string {
  const [typed = "", ...pasted] = prompt.split(PASTED_FILES);
  if (pasted.length === 0) return typed;
  // When Gemini CLI pastes files into a prompt, it puts a space before every `@`, which would break a mail address.
  return typed.replace(/(?<=\w) (@[\w-]+(?:\.[\w-]+)+)/g, (spaced, mention: string) =>
    prompt.includes(`Content from ${mention}`) ? spaced : mention,
  );
}

function blockOf(part: Json): JsonObject {
  const text = typeof part === "string" ? part : child(part, "text");
  return typeof text === "string"
    ? { type: "text", text: text.replace(/^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s, "$1") }
    : { type: "image", data: "", mimeType: "application/octet-stream" };
}

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  settingsFile: ".gemini/settings.json",
  controls: [
    ".gemini/settings.json",
    ".gemini/labelwright.local",
    ".gemini/.env",
    ".gemini/trustedFolders.json",
    ".gemini/extensions",
  ],
  events: { SessionStart: "start", BeforeAgent: "prompt", BeforeTool: "before", AfterTool: "after" },
  // Told to ask, Gemini CLI hangs unless it is interactive.
  canAsk: false,
  tools: {
    read_file: { is: "read", from: ["file_path"], readAs: geminiPath },
    read_many_files: { is: "read", from: ["include"] },
    list_directory: { ...READ_OF_FOLDER, listsNames: true },
    glob: { ...READ_OF_FOLDER, narrowedBy: "pattern", listsNames: true },
    grep_search: { ...READ_OF_FOLDER, narrowedBy: "include_pattern" },
    search_file_content: { ...READ_OF_FOLDER, narrowedBy: "include" },
    write_file: { is: "write", from: ["file_path"], readAs: geminiPath },
    // With an empty `old_string`, `replace` only makes a new file, so it cannot edit some other file with a similar
    // path.
    replace: (input) => ({
      is: "write",
      from: ["file_path"],
      readAs: child(input, "old_string") === "" ? geminiPath : geminiPathOfEdit,
    }),
    run_shell_command: { is: "shell", from: ["command"], runsIn: "dir_path", ...PLATFORM_SHELL },
    web_fetch: { is: "fetch", from: ["prompt", "url"], readAs: urlsInProse },
    google_web_search: { is: "search", from: ["query"] },
    invoke_agent: (input) => (LOCAL_AGENTS.includes(child(input, "agent_name")) ? "subagent" : "other"),
    ...each(
      ["activate_skill", "get_internal_docs", "list_background_processes", "read_background_output"],
      "passed over",
    ),
    ...each(["write_todos", "save_memory", "update_topic", "ask_user", "complete_task"], "passed over"),
    ...each(["enter_plan_mode", "exit_plan_mode", ...TRACKER.map((name) => `tracker_${name}`)], "passed over"),
  },
  naming: {
    prefix: "mcp_",
    separator: "_",
    server: spell,
    tool: spell,
    isShortFor: (name, { whole }) => whole.length > 63 && name === `${whole.slice(0, 30)}...${whole.slice(-30)}`,
  },
  typedText,
  resultOf: (response) => ({
    content: asList(child(response, "llmContent") ?? response).map(blockOf),
    ...(child(response, "error") ? { isError: true } : {}),
  }),
  answer: (_decision, reason) => ({ decision: "deny", reason }),
};
