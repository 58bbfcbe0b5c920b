import { HOST_PREFIX } from "../engine/monitor/tool-ref";
import type { ConversationSummary } from "../guard/history";
import { logIn } from "../guard/steps";

/**
 * Keeps an agent from loosening its own policy. It can run any command, even in a terminal, so further signs are
 * checked.
 */

/** What the hosts set for the commands that their agents run. */
const AGENT_VARIABLES = [
  "CLAUDECODE",
  "CODEX_THREAD_ID",
  "CODEX_SANDBOX",
  "CODEX_SANDBOX_NETWORK_DISABLED",
  "GEMINI_CLI",
  "COPILOT_CLI",
  "COPILOT_AGENT",
  "CURSOR_AGENT",
];
/** Some hosts never report a command that failed, so one without a result counts as running only for this long. */
const RUNNING_FOR_MS = 60_000;

/** Whether a guarded agent is running a shell command now. The agent cannot hide that, since the hook logs it first. */
function isRunningCommand({ folder, time }: ConversationSummary, since: number): boolean {
  return (
    time > since &&
    logIn(folder).steps.some(
      (step) =>
        step.type === "call" &&
        step.time > since &&
        step.call.ref === `${HOST_PREFIX}shell` &&
        step.call.runs &&
        !step.result &&
        // A call that the host asked about may have been declined, by the very user who is now here to edit the policy.
        step.call.remark !== "left to the host",
    )
  );
}

/** Why this process may not be the user's own, if there is a reason to think so. */
export function whyNotTheUser(conversations: readonly ConversationSummary[]): string | undefined {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return "it is not running in a terminal";
  const variable = AGENT_VARIABLES.find((name) => process.env[name]);
  if (variable) return `${variable} is set, as it is in an agent's shell`;
  const since = performance.timeOrigin - RUNNING_FOR_MS;
  return conversations.some((conversation) => isRunningCommand(conversation, since))
    ? "a guarded agent is running a command, which may be this one"
    : undefined;
}
