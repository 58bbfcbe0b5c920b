import { accessSync, constants, existsSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { GITHUB, placesOf } from "../guard/lookup";
import { isFolder } from "../workspace/disk";
import type { Launcher } from "./hook-command";

/**
 * Whether the programs that a hook needs are there. Nothing is run, since a checkout's settings can name any program.
 */

function canBeRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return !isFolder(path);
  } catch {
    return false;
  }
}

/** A look-up that cannot run makes every resource unreachable, and no denial would say why. */
export function whyLookupFails(lookup: string): string | undefined {
  const program = placesOf(lookup).find(existsSync);
  if (program === undefined) {
    const hint =
      lookup !== GITHUB && existsSync(lookup) ? ` on the PATH; for the one in this folder, write ./${lookup}` : "";
    return `--lookup needs the program ${lookup === GITHUB ? "gh" : lookup}, which was not found${hint}`;
  }
  return canBeRun(program) ? undefined : `--lookup needs a program, and ${program} is not an executable file`;
}

/** The part of a launcher that is missing or empty. */
export function missingPartOf(launcher: Launcher, root: string): string | undefined {
  const first = launcher.kind === "file" ? launcher.node : "labelwright";
  if (!placesOf(first).some(canBeRun)) return isAbsolute(first) ? first : `${first} on the PATH`;
  if (launcher.kind === "path") return undefined;
  return statSync(resolve(root, launcher.program), { throwIfNoEntry: false })?.size ? undefined : launcher.program;
}
