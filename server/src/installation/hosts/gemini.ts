import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { asList, isObject, type Json } from "../../engine/base/json";
import { realPath } from "../../guard/real-paths";
import { isWithin } from "../../workspace/paths";
import { dataAt, settingIn, switchedOff, systemFolder } from "./layers";
import type { Obstacle, Placement, Setup } from "./setup";

const SYSTEM = systemFolder({
  linux: "/etc/gemini-cli",
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
});

const userFolder = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

/**
 * Gemini CLI's settings files, the strongest first. Without `root`, they are those that count in an untrusted folder.
 */
function layersOf(root?: string): string[] {
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM, "settings.json");
  return [
    system,
    ...(root === undefined ? [] : [join(root, ".gemini/settings.json")]),
    join(userFolder(), "settings.json"),
    process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json"),
  ];
}

/** Of the rules that cover a folder, the one with the longest path holds. */
function trustIn(root: string, file: string): Json | undefined {
  const rules = dataAt(file);
  return Object.entries(isObject(rules) ? rules : {})
    .filter(([path, level]) => isWithin(realPath(level === "TRUST_PARENT" ? dirname(path) : path), root))
    .sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

function trustObstacles(root: string): Obstacle[] {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_RESTRICTED_MODE: restricted } = process.env;
  if (forced === "false" || restricted === "true")
    return [{ text: "GEMINI_CLI_TRUST_WORKSPACE or GEMINI_RESTRICTED_MODE keeps Gemini CLI from running hooks." }];
  if (forced === "true" || settingIn(layersOf(), ["security", "folderTrust", "enabled"])?.value === false) return [];
  const path = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(), "trustedFolders.json");
  const trust = trustIn(root, path);
  if (trust === "TRUST_FOLDER" || trust === "TRUST_PARENT") return [];
  if (trust === undefined)
    return [
      { text: "Gemini CLI runs the hook only once you trust this folder. It asks when it starts.", isPending: true },
    ];
  return [{ text: `${path} says that this folder is not trusted, so Gemini CLI runs no hook here.`, path }];
}

/** Every layer's list of disabled hooks counts. */
function disabledIn({ root, hooks }: Placement): Obstacle[] {
  const names = hooks.map(({ value }) => value.name ?? value.command);
  return layersOf(root)
    .filter((path) =>
      asList(settingIn([path], ["hooksConfig", "disabled"])?.value).some((name) => names.includes(name)),
    )
    .map((path) => ({ text: `${path} lists the hook under hooksConfig.disabled. Remove it there.`, path }));
}

export const gemini: Setup = {
  cannotRead: [],
  activation: "Start Gemini CLI again.",
  groupsHooks: true,
  timeoutUnitsPerSecond: 1000,
  windowsMembers: [],
  obstaclesTo: (placement) => [
    ...switchedOff(layersOf(placement.root), ["hooksConfig", "enabled"], { when: false }),
    ...disabledIn(placement),
    ...trustObstacles(placement.root),
  ],
  sandboxIn(root) {
    const isOn = (...key: string[]): boolean => {
      const value = settingIn(layersOf(root), key)?.value;
      return Boolean(isObject(value) ? value.enabled : value);
    };
    const chosen = process.env.GEMINI_SANDBOX;
    const isWhole = chosen ? !["0", "false"].includes(chosen) : isOn("tools", "sandbox");
    return isWhole || isOn("security", "toolSandboxing") ? "on" : "off";
  },
};
