import { child } from "../../engine/base/json";
import { answer, EVENTS, resultOf } from "./claude-protocol";
import { each, type Host, type OwnTool, upTo } from "./host";
import { powerShellLine } from "./values";

const spell = (name: string): string => name.replace(/[^\w-]/g, "_");

const SHELL: OwnTool = { is: "shell", from: ["command"] };

const delegation: Host["tools"][string] = (input) =>
  // A remote subagent's calls fire no hook, so starting one must be judged like any unknown tool.
  child(input, "isolation") === "remote" ? "other" : "subagent";

export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  settingsFile: ".claude/settings.local.json",
  controls: [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/labelwright.local",
    ".claude.json",
    ".mcp.json",
  ],
  events: { ...EVENTS, PostToolUseFailure: "after" },
  canAsk: true,
  // In other modes it may run a call that it is told to ask about: see anthropics/claude-code#77212 and #89561.
  asksInModes: ["default", "acceptEdits", "plan"],
  repeatsEvents: true,
  tools: {
    Read: { is: "read", from: ["file_path"] },
    LSP: { is: "read", from: ["filePath"] },
    LS: { is: "read", from: ["path"], otherwise: ".", listsNames: true },
    Glob: { is: "read", from: ["path"], otherwise: ".", narrowedBy: "pattern", listsNames: true },
    Grep: { is: "read", from: ["path"], otherwise: ".", narrowedBy: "glob" },
    ...each(["Write", "Edit", "MultiEdit"], { is: "write", from: ["file_path"] }),
    NotebookEdit: { is: "write", from: ["notebook_path"] },
    Bash: SHELL,
    Monitor: (input) => {
      if (child(input, "ws") === undefined) return SHELL;
      return child(input, "command") === undefined ? { is: "fetch", from: ["ws/url"] } : { is: "shell", from: [] };
    },
    PowerShell: { ...SHELL, readAs: powerShellLine },
    WebFetch: { is: "fetch", from: ["url"] },
    WebSearch: { is: "search", from: ["query"] },
    Agent: delegation,
    Task: delegation,
    ScheduleWakeup: "scheduler",
    // A durable task runs in a later conversation, where the guard could not tell its prompt from the user's.
    CronCreate: (input) => (child(input, "durable") ? "other" : "scheduler"),
    ExitWorktree: (input) => (child(input, "discard_changes") ? "other" : "passed over"),
    ...each(["TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "CronList", "CronDelete"], "passed over"),
    ...each(["TaskOutput", "TaskStop", "BashOutput", "KillShell", "SubagentHandback"], "passed over"),
    ...each(
      ["Skill", "ToolSearch", "RefreshMcpTools", "EnterWorktree", "EnterPlanMode", "ExitPlanMode"],
      "passed over",
    ),
    ...each(["AskUserQuestion", "PushNotification", "ReportFindings", "StructuredOutput"], "passed over"),
  },
  naming: { prefix: "mcp__", separator: "__", server: spell, tool: spell, qualifier: /^plugin_[^_]+_/ },
  typedText: upTo(/<(?:task-notification|agent-message|teammate-message|cross-session-message|channel)[\s>]/),
  errorOfCallThatRan: /^(?:Exit code|Command exited with non-zero status code|Request failed with status code) \d/,
  resultOf,
  answer,
};
