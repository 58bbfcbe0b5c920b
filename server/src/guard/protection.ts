import Module from "node:module";
import { dirname, join } from "node:path";
import { once, unique } from "../engine/base/collections";
import type { Protected } from "../engine/monitor/disk";
import type { Monitor } from "../engine/monitor/monitor";
import { isWithin } from "../workspace/paths";
import { diskAt } from "./disk";
import { HOSTS } from "./hosts";
import { placesOf } from "./lookup";
import { pathFollower, type Places } from "./real-paths";
import { stateFolder } from "./state-folder";

/** What enforcing a policy depends on, besides Labelwright and the hosts' settings. */
export interface Dependencies {
  policyFiles: readonly string[];
  lookup?: string;
  /** The programs that run the hook. */
  programs?: string[];
}

function protectedPaths({ policyFiles, lookup, programs = [] }: Dependencies, { root, home }: Places): Protected[] {
  const follow = pathFollower();
  const named = (what: string, paths: readonly string[]): Protected[] =>
    unique(paths.flatMap((path) => [path, follow(path)])).map((path) => ({ path, what }));
  const controls = Object.values(HOSTS).flatMap((host) => host.controls);
  return [
    ...named("the policy or one of its manifests", policyFiles),
    ...named(
      "the settings of an agent's host",
      controls.flatMap((control) => [join(root, control), join(home, control)]),
    ),
    ...named("the guard's state", [stateFolder()]),
    ...named("Labelwright", programs),
    ...named("the program that looks up readers", lookup ? placesOf(lookup) : []),
  ];
}

/** Labelwright and its Node, as a hook runs them. */
export function hookPrograms(root: string): string[] {
  // The whole package is protected, unless the project lies inside it, as the examples do. Then only its bundles are.
  const whole = dirname(__dirname);
  // NODE_COMPILE_CACHE moves the hook's compiled code out of the guard's state.
  const compiledCode = (Module as { getCompileCacheDir?: () => string | undefined }).getCompileCacheDir?.();
  return [
    isWithin(whole, root) ? __dirname : whole,
    process.argv[1] ?? __dirname,
    process.execPath,
    ...(compiledCode ? [compiledCode] : []),
  ];
}

/** Lets a monitor see this machine's files, and tells it which of them no call may change. */
export function attach(monitor: Monitor, { root, home }: Places, dependencies: Dependencies): void {
  const places = { root, home };
  monitor.folders = places;
  monitor.disk = diskAt(places);
  monitor.protects = once(() => protectedPaths(dependencies, places));
}
