import { homedir } from "node:os";
import { join } from "node:path";
import { asList, type Json } from "../../engine/base/json";
import { realPath } from "../../guard/real-paths";
import { isWithin } from "../../workspace/paths";
import { checkoutOf, settingIn, switchedOff, systemFolder } from "./layers";
import type { Obstacle, Setup } from "./setup";

/** One file of hooks serves VS Code's two agents and Copilot CLI, so whatever stops one of them is an obstacle. */

const SYSTEM = systemFolder({
  linux: "/etc/github-copilot",
  darwin: "/Library/Application Support/GitHubCopilot",
  win32: "C:\\Program Files\\GitHubCopilot",
});
const MANAGED = join(SYSTEM, "managed-settings.json");
const ON: (Json | undefined)[] = [true, "on"];

const copilotFolder = (): string => process.env.COPILOT_HOME || join(homedir(), ".copilot");

/** Copilot CLI takes `disableAllHooks` from Claude Code's settings in the project too. */
function copilotLayers(root: string): string[] {
  const files = [".github/copilot", ".claude"].flatMap((folder) =>
    ["settings.local.json", "settings.json"].map((name) => join(root, folder, name)),
  );
  return [MANAGED, ...files, join(copilotFolder(), "settings.json")];
}

function editorLayers(root: string): string[] {
  const applications = systemFolder({
    linux: process.env.XDG_CONFIG_HOME || join(homedir(), ".config"),
    darwin: join(homedir(), "Library/Application Support"),
    win32: process.env.APPDATA ?? homedir(),
  });
  return [join(root, ".vscode/settings.json"), join(applications, "Code/User/settings.json")];
}

function belowCheckout(root: string): Obstacle[] {
  const checkout = checkoutOf(root) ?? root;
  if (checkout === root) return [];
  return [{ text: `Copilot reads hooks only at the top of a git checkout. Install the guard in ${checkout}.` }];
}

export const vscode: Setup = {
  teamFile: ".github/hooks/labelwright.json",
  cannotRead: ["comments or trailing commas", "a byte order mark"],
  activation: "Start a new chat in VS Code, or start Copilot CLI again.",
  groupsHooks: false,
  timeoutUnitsPerSecond: 1,
  // VS Code's older agent reads the first, and Copilot the second.
  windowsMembers: ["windows", "powershell"],
  obstaclesTo: ({ root, path }) => [
    ...switchedOff([path], ["disableAllHooks"], { when: true }),
    ...switchedOff(copilotLayers(root), ["disableAllHooks"], { when: true }),
    ...switchedOff([MANAGED], ["allowManagedHooksOnly"], { when: true }),
    ...switchedOff(editorLayers(root), ["chat.useHooks"], { when: false }),
    ...switchedOff(editorLayers(root), ["chat.hookFilesLocations", ".github/hooks"], { when: false }),
    ...belowCheckout(root),
  ],
  caveatsIn(root) {
    const trusted = asList(settingIn([join(copilotFolder(), "config.json")], ["trustedFolders"])?.value);
    if (trusted.some((folder) => typeof folder === "string" && isWithin(realPath(folder), root))) return [];
    return ["Copilot CLI runs the hook only once you trust this folder. It asks when it starts, but not under -p."];
  },
  sandboxIn(root) {
    const inEditor = ["chat.agent.sandbox.enabled", "chat.agent.sandbox", "chat.tools.terminal.sandbox.enabled"].some(
      (key) => ON.includes(settingIn(editorLayers(root), [key])?.value),
    );
    const userFile = join(copilotFolder(), "settings.json");
    const inCopilot = settingIn([MANAGED, userFile], ["sandbox", "enabled"])?.value === true;
    // If only one of VS Code's two agents has its sandbox on, the answer depends on which the user starts.
    if (inEditor !== inCopilot) return "unknown";
    return inEditor ? "on" : "off";
  },
};
