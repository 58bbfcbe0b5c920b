import type { JsonObject } from "../../engine/base/json";

/** Something that keeps a hook from guarding, as a sentence that says how to mend it. */
export interface Obstacle {
  text: string;
  /** The file to open. */
  path?: string;
  /** The obstacle is only the usual next step after installing, which the host itself will ask the user to take. */
  isPending?: boolean;
}

/** One of the guard's hooks, and where it stands in its file. */
export interface PlacedHook {
  event: string;
  group: number;
  index: number;
  value: JsonObject;
}

/** The guard's hooks in a project. */
export interface Placement {
  root: string;
  path: string;
  hooks: PlacedHook[];
}

export type Sandbox = "on" | "off" | "unknown";

/** How the guard is installed in one host, and how to tell from the host's settings whether it would run. */
export interface Setup {
  /** The file that teams commit, if that is not the one that `install` edits for one person. */
  teamFile?: string;
  /** What makes the host discard its whole settings file, and so run no hook. */
  cannotRead: ("comments or trailing commas" | "a byte order mark")[];
  /** What the user has to do before a new hook runs. */
  activation: string;
  /** Whether an event lists groups of hooks, and not the hooks themselves. */
  groupsHooks: boolean;
  timeoutUnitsPerSecond: number;
  /** The members of a hook that hold its command for PowerShell. Without any, one command has to serve every shell. */
  windowsMembers: string[];
  /** It runs a hook in the user's own shell, which may not be a POSIX one. */
  usesLoginShell?: boolean;
  /** The variable that names the project's folder, if a hook's working directory follows the agent's. */
  folderVariable?: string;
  /** The members of a hook that make the host deny a call when the hook fails. */
  failClosed?: JsonObject;
  obstaclesTo(placement: Placement): Obstacle[];
  /** What limits a hook that does run. */
  caveatsIn?(root: string): string[];
  sandboxIn(root: string): Sandbox;
}
