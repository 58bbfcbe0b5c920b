import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { draftText } from "../engine/analysis/draft/draft";
import type { JsonObject } from "../engine/base/json";
import { compile } from "../guard/compile";
import { HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import { type GuardOptions, withAbsolutePaths } from "../guard/options";
import { isWithin, toSlashes, upwardsFrom } from "../workspace/paths";
import { type FileChange, isLink } from "./changes";
import { committedText, ignoreFileOf, ignoring, isIgnored, mayBeTracked, notIgnoring } from "./git";
import {
  hookOf,
  inEitherShell,
  type Launcher,
  personalCommand,
  relayCommand,
  relayedFileOf,
  sharedCommand,
  teamFileOf,
} from "./hook-command";
import { SETUPS } from "./hosts";
import { checkoutOf, textAt } from "./hosts/layers";
import { type Installation, installationsIn, mayHoldGuard, settingsFilesOf } from "./installed";
import { whyLookupFails } from "./programs";
import { isEmptyObject, withHook, withoutHooks } from "./settings-file";
import { DEFAULT_POLICY } from "./model";

/** Works out what installing or removing the guard changes, and writes nothing. */

const PROJECT_PROGRAM = "node_modules/labelwright/dist/labelwright.js";

export interface InstallOptions extends Omit<GuardOptions, "policy"> {
  /** The policy to enforce. If it is absent, the installed one stays, or else the default one is used. */
  policy?: string;
  /** The default policy is used even if another one is installed. */
  prefersDefault?: boolean;
  /** The hook is for the whole team, and not for one person. */
  shared?: boolean;
}

/** What a file is to the guard. */
export type Role = "policy" | "ignore list" | "personal command" | "settings" | "other settings";

/** The changes are in an order in which the project is guarded at every moment. */
export type Plan = (FileChange & { role: Role })[];

function changing(role: Role, path: string, change: (text: string | undefined) => string | undefined): Plan[number] {
  const before = textAt(path);
  return { role, path, before, after: change(before) };
}

function adding(path: string, hook: JsonObject, host: HostName): Plan[number] {
  return changing("settings", path, (text) => withHook(path, text, hook, host));
}

/** Takes the guard's hooks out of a settings file, and deletes the file if nothing else is left in it. */
function removing(role: Role, path: string, host: HostName): Plan[number] {
  return changing(role, path, (text) => {
    if (!mayHoldGuard(text)) return text;
    const rest = withoutHooks(path, text, host);
    // Removing a link would leave the hook in the file that it leads to.
    return rest !== text && isEmptyObject(rest) && !isLink(path) ? undefined : rest;
  });
}

function removingElsewhere(kept: string, host: HostName, root: string): Plan {
  return settingsFilesOf(host, root)
    .filter((path) => path !== kept)
    .map((path) => removing("other settings", path, host));
}

const removingRelayed = (host: HostName, root: string): Plan[number] =>
  changing("personal command", join(root, relayedFileOf(host)), () => undefined);

/** Makes git ignore `personal`, and stop ignoring the guard's other files. */
function ignoringOnly(personal: string | undefined, host: HostName, root: string): Plan[number] {
  const files = [HOSTS[host].settingsFile, relayedFileOf(host)];
  return changing("ignore list", join(root, ignoreFileOf(relayedFileOf(host))), (text) => {
    const rest = files.filter((file) => file !== personal).reduce(notIgnoring, text);
    return personal === undefined || isIgnored(root, personal) ? rest : ignoring(rest, personal);
  });
}

/**
 * Takes the guard's lines out of `.gitignore`. The host's personal settings stay ignored if anything is left in them.
 */
function tidyingIgnoreList(plan: Plan, host: HostName, root: string): Plan[number] {
  const { settingsFile } = HOSTS[host];
  const remains = plan.some(({ path, after }) => path === join(root, settingsFile) && after !== undefined);
  const stays = remains && SETUPS[host].teamFile !== undefined;
  return changing("ignore list", join(root, ignoreFileOf(settingsFile)), (text) =>
    [relayedFileOf(host), ...(stays ? [] : [settingsFile])].reduce(notIgnoring, text),
  );
}

/** Whether the file that `install` edits is committed, or holds settings that are yet to be. */
function belongsToTeam(host: HostName, root: string): boolean {
  const { settingsFile } = HOSTS[host];
  const path = join(root, settingsFile);
  const text = textAt(path);
  if (text === undefined || checkoutOf(root) === undefined) return false;
  if (mayBeTracked(root, settingsFile)) return true;
  if (SETUPS[host].teamFile !== undefined || isIgnored(root, settingsFile)) return false;
  return !isEmptyObject(withoutHooks(path, text, host));
}

/** The paths in `options` are absolute. */
export function planPersonal(options: GuardOptions, launcher: Launcher): Plan {
  const { host, root } = options;
  const { settingsFile } = HOSTS[host];
  const path = join(root, settingsFile);
  const command = personalCommand(options, launcher);
  if (!belongsToTeam(host, root))
    return [
      ignoringOnly(settingsFile, host, root),
      adding(path, hookOf(options, command, "here"), host),
      removingRelayed(host, root),
      ...removingElsewhere(path, host, root),
    ];
  const line = process.platform === "win32" ? inEitherShell(command) : command.posix;
  return [
    ignoringOnly(relayedFileOf(host), host, root),
    changing("personal command", join(root, relayedFileOf(host)), () => `${line}\n`),
    // A relay is committed, so it must not vary with one person's options. `observe` leaves out the members that would.
    adding(path, hookOf({ ...options, observe: true }, relayCommand(host), "anywhere"), host),
    ...removingElsewhere(path, host, root),
  ];
}

/**
 * Chooses the launcher at installation. A hook that looked in `node_modules` each time would run what the agent put
 * there.
 */
function sharedLauncherIn(root: string): Launcher {
  const top = checkoutOf(root) ?? root;
  const program = [...upwardsFrom(root)]
    .filter((folder) => isWithin(top, folder))
    .map((folder) => join(folder, PROJECT_PROGRAM))
    .find(existsSync);
  return program ? { kind: "file", node: "node", program: toSlashes(relative(root, program)) } : { kind: "path" };
}

function planShared(options: GuardOptions): Plan {
  const { host, root, policy, lookup } = options;
  const fromRoot = (path: string): string => {
    if (!isWithin(checkoutOf(root) ?? root, path))
      throw new Error(`a shared hook cannot use ${path}, which other checkouts do not have`);
    return `./${toSlashes(relative(root, path))}`;
  };
  const portable = {
    ...options,
    root: ".",
    policy: fromRoot(policy),
    lookup: lookup !== undefined && isAbsolute(lookup) ? fromRoot(lookup) : lookup,
  };
  const path = join(root, teamFileOf(host));
  const hook = hookOf(options, sharedCommand(portable, sharedLauncherIn(root)), "anywhere");
  const plan = [adding(path, hook, host), removingRelayed(host, root), ...removingElsewhere(path, host, root)];
  return [...plan, tidyingIgnoreList(plan, host, root)];
}

/** Ignores settings that cannot be read, since installing again must be able to mend them. */
function readableInstallations(host: HostName, root: string): Installation[] {
  try {
    return installationsIn(host, root);
  } catch {
    return [];
  }
}

/** Throws if the policy cannot be enforced, or the settings cannot be edited. */
export async function planInstall(
  { shared, prefersDefault, ...given }: InstallOptions,
  launcher: Launcher,
): Promise<Plan> {
  const { host } = given;
  const root = resolve(given.root);
  const earlier = readableInstallations(host, root);
  const team = earlier.find(({ isShared }) => isShared);
  if (team && !shared)
    throw new Error(
      `the team's hook in ${team.document.path} is there already. To change it, add --shared; to see whether it works for you, run \`labelwright guard status\``,
    );

  // The installed policy is kept only if the hook was installed for this very folder, and not copied from another.
  const own = prefersDefault ? undefined : earlier.find(({ options }) => options.root === root)?.options.policy;
  if (given.policy === undefined && own !== undefined && !existsSync(own) && own !== join(root, DEFAULT_POLICY))
    throw new Error(`the installed policy ${own} is gone; name one with --policy`);
  const options = withAbsolutePaths({ ...given, policy: given.policy ?? own ?? join(root, DEFAULT_POLICY) });
  const isNew = given.policy === undefined && textAt(options.policy) === undefined;
  if (!isNew) await compile(options.policy);
  const lookupProblem = options.lookup === undefined ? undefined : whyLookupFails(options.lookup);
  if (lookupProblem) throw new Error(lookupProblem);

  return [
    ...(isNew ? [changing("policy", options.policy, () => draftText([], { hostTools: true }))] : []),
    ...(shared ? planShared(options) : planPersonal(options, launcher)),
  ];
}

export function planUninstall(host: HostName, root: string): Plan {
  const { settingsFile } = HOSTS[host];
  const path = join(root, settingsFile);
  const relayed = relayedFileOf(host);
  // Others in the team may be guarded through a relay that has been committed.
  const isTeamsRelay = [textAt(path), committedText(root, settingsFile)].every((text) => text?.includes(relayed));
  const plan = [
    isTeamsRelay ? changing("settings", path, (text) => text) : removing("settings", path, host),
    removingRelayed(host, root),
    ...removingElsewhere(path, host, root),
  ];
  return [...plan, tidyingIgnoreList(plan, host, root)];
}
