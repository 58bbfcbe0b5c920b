import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { canonicalText } from "../../engine/base/hash";
import { child, isObject, type Json, valueAt } from "../../engine/base/json";
import { quote } from "../../engine/base/wording";
import { isFolder } from "../../workspace/disk";
import { checkoutOf, dataAt, settingIn, switchedOff, systemFolder, textAt } from "./layers";
import type { Obstacle, PlacedHook, Placement, Setup } from "./setup";

const SYSTEM = systemFolder({ linux: "/etc/codex", darwin: "/etc/codex", win32: "C:\\ProgramData\\OpenAI\\Codex" });
const DEFAULT_TIMEOUT_SECONDS = 600;
const KNOWN_MEMBERS = ["description", "hooks"];
const WITHOUT_SANDBOX: (Json | undefined)[] = ["danger-full-access", ":danger-full-access"];

const userFile = (): string => join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml");

const layersOf = (root: string): string[] => [
  join(root, ".codex/config.toml"),
  userFile(),
  join(SYSTEM, "config.toml"),
];

/** The checkout that a linked worktree belongs to. */
function mainCheckoutOf(checkout: string): string | undefined {
  const link = join(checkout, ".git");
  const main = isFolder(link) ? undefined : /^gitdir: (.*)\.git[\\/]worktrees[\\/]/.exec(textAt(link) ?? "")?.[1];
  return main === undefined ? undefined : resolve(checkout, main);
}

/**
 * Codex's trust level for a project. Trust in a folder further up counts only if that folder is the project's checkout.
 */
function trustIn(root: string): Json | undefined {
  const projects = child(dataAt(userFile()), "projects");
  const checkout = checkoutOf(root);
  return [root, checkout, checkout && mainCheckoutOf(checkout)]
    .flatMap((folder) => (folder ? [folder, ...(process.platform === "win32" ? [folder.toLowerCase()] : [])] : []))
    .map((folder) => valueAt(projects, [folder, "trust_level"]))
    .find((level) => level !== undefined);
}

const inSnakeCase = (event: string): string => event.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/** What Codex keeps of a hook that the user has reviewed, so that a changed one is reviewed again. */
function hashOf({ event, value }: PlacedHook): string {
  const command = (process.platform === "win32" ? value.commandWindows : undefined) ?? value.command ?? "";
  const hook = {
    type: "command",
    command,
    timeout: value.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    async: false,
    ...(value.statusMessage !== undefined && { statusMessage: value.statusMessage }),
  };
  const identity = canonicalText({ event_name: inSnakeCase(event), hooks: [hook] }) ?? "";
  return `sha256:${createHash("sha256").update(identity).digest("hex")}`;
}

function reviewObstacles({ path, hooks }: Placement): Obstacle[] {
  const states = valueAt(dataAt(userFile()), ["hooks", "state"]);
  const stateOf = ({ event, group, index }: PlacedHook): Json | undefined =>
    child(states, [path, inSnakeCase(event), group, index].join(":"));
  if (hooks.some((hook) => child(stateOf(hook), "enabled") === false))
    return [{ text: "You have switched the hook off in Codex. Start it, and type /hooks.", path: userFile() }];
  if (hooks.every((hook) => child(stateOf(hook), "trusted_hash") === hashOf(hook))) return [];
  return [{ text: "Codex runs the hook only once you have reviewed it. Start it, and type /hooks.", isPending: true }];
}

function unknownMembersIn(path: string): Obstacle[] {
  const settings = dataAt(path);
  return Object.keys(isObject(settings) ? settings : {})
    .filter((member) => !KNOWN_MEMBERS.includes(member))
    .map((member) => ({
      text: `Codex ignores ${path}, because it has the member ${quote(member)}. Remove that.`,
      path,
    }));
}

/**
 * In a linked worktree Codex reads the main checkout's hooks, so the guard runs only if that file has the same text.
 */
function obstaclesInFileRead(placement: Placement): Obstacle[] {
  const checkout = checkoutOf(placement.root);
  const main = checkout && mainCheckoutOf(checkout);
  const path = checkout && main ? join(main, relative(checkout, placement.path)) : placement.path;
  if (textAt(path) === textAt(placement.path)) return reviewObstacles({ ...placement, path });
  return [{ text: `In a linked worktree, Codex reads ${path} instead. Install the guard there, with --shared.` }];
}

function trustObstacles(root: string): Obstacle[] {
  const trust = trustIn(root);
  if (trust === "trusted") return [];
  if (trust === undefined)
    return [{ text: "Codex runs the hook only once you trust this folder. It asks when it starts.", isPending: true }];
  return [
    { text: `${userFile()} says that this folder is not trusted, so Codex runs no hook here.`, path: userFile() },
  ];
}

export const codex: Setup = {
  cannotRead: ["comments or trailing commas", "a byte order mark"],
  activation: "Start a new conversation in Codex.",
  groupsHooks: true,
  timeoutUnitsPerSecond: 1,
  windowsMembers: ["commandWindows"],
  usesLoginShell: true,
  obstaclesTo(placement) {
    const requirements = [join(SYSTEM, "requirements.toml")];
    const layers = [...requirements, ...layersOf(placement.root)];
    return [
      ...["hooks", "codex_hooks"].flatMap((feature) => switchedOff(layers, ["features", feature], { when: false })),
      ...switchedOff(requirements, ["allow_managed_hooks_only"], { when: true }),
      ...unknownMembersIn(placement.path),
      ...trustObstacles(placement.root),
      ...obstaclesInFileRead(placement),
    ];
  },
  sandboxIn(root) {
    const modes = ["sandbox_mode", "default_permissions"].map((key) => settingIn(layersOf(root), [key])?.value);
    if (modes.some((mode) => WITHOUT_SANDBOX.includes(mode))) return "off";
    // A profile may choose another mode, and on Windows the sandbox has to be set up first.
    return process.platform === "win32" || settingIn(layersOf(root), ["profile"]) ? "unknown" : "on";
  },
};
