import { dirname, join, resolve } from "node:path";
import { visible } from "../engine/base/wording";
import { isUnreadable } from "../engine/formats/files/files";
import { HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import { applyChanges } from "../installation/changes";
import { SETUPS } from "../installation/hosts";
import { installationsIn } from "../installation/installed";
import { type InstallOptions, type Plan, planInstall, planUninstall } from "../installation/plan";
import { guardStatus, hostStatus } from "../installation/status";
import type { GuardState, GuardStatus, HostStatus } from "../installation/model";
import { unreadBehind } from "../review/policies";
import { upwardsFrom } from "../workspace/paths";
import { Workspace } from "../workspace/workspace";
import { nameMissingTools } from "./output/coverage";
import { colors, Exit, print, shown, wrapped } from "./output/terminal";

const PAINTS: Record<GuardState, (text: string) => string> = {
  enforcing: colors.green,
  observing: colors.yellow,
  "denying everything": colors.red,
  "not running": colors.red,
  "not installed": colors.dim,
};

function describe(status: HostStatus): string {
  const headline = `${colors.bold(status.title)}: ${PAINTS[status.state](status.summary)}`;
  return [headline, ...status.details.map((detail) => wrapped(detail, 2))].join("\n");
}

function hasGuard(root: string, host: HostName): boolean {
  try {
    return installationsIn(host, root).length > 0;
  } catch {
    // Damaged settings in another folder must not stop the installation in this one.
    return false;
  }
}

function whatToDo({ root, hosts }: GuardStatus): string {
  if (hosts.some(({ state }) => state !== "not installed")) return "No host enforces a policy in this folder.";
  const above = [...upwardsFrom(root)].find((folder) => hosts.some(({ host }) => hasGuard(folder, host)));
  return above === undefined
    ? "Nothing is guarded in this folder. To begin, run `labelwright guard install --host HOST`."
    : `The guard is installed in ${visible(above)}. Ask there, and start the agent there: not every host looks above its folder.`;
}

function statusText(status: GuardStatus): string {
  return [...status.hosts.map(describe), ...(status.isGuarded ? [] : ["", whatToDo(status)])].join("\n");
}

export const STATUS_FORMATS = {
  text: statusText,
  json: (status: GuardStatus): string => JSON.stringify(status, null, 2),
};

export async function runGuardStatus(options: { host?: HostName; format: keyof typeof STATUS_FORMATS }): Promise<Exit> {
  const status = await guardStatus(process.cwd(), options.host && [options.host]);
  print(STATUS_FORMATS[options.format](status));
  return status.isGuarded ? Exit.Passed : Exit.Failed;
}

/** A line for each file that matters to the user. The settings come first. */
function installedFiles(plan: Plan, { shared }: Pick<InstallOptions, "shared">): string[] {
  const isRelayed = plan.some(({ role, after }) => role === "personal command" && after !== undefined);
  const settingsAre = shared
    ? "Commit it with the policy: it guards every checkout."
    : isRelayed
      ? "It is safe to commit: it does nothing for those who have not installed the guard."
      : "It is yours alone, and git ignores it.";
  const inOrder = [...plan].sort((a, b) => Number(b.role === "settings") - Number(a.role === "settings"));
  return inOrder.flatMap(({ role, path, before, after }) => {
    const file = visible(shown(path));
    const verb = after === before ? "Kept" : "Wrote";
    if (role === "settings") return `${verb} ${file}. ${settingsAre}`;
    if (role === "policy") return `Wrote ${file}, a short policy that extends the preset for coding agents.`;
    if (role === "personal command" && after !== undefined) return `${verb} ${file}, your own part, which git ignores.`;
    return role === "other settings" && after !== before ? `Moved the hook out of ${file}.` : [];
  });
}

async function nameToolsMissingFrom(policy: string): Promise<void> {
  const workspace = new Workspace([dirname(policy)]);
  const document = workspace.store.get(policy);
  if (!isUnreadable(document))
    nameMissingTools(await workspace.withGrammars(() => unreadBehind(workspace, document.roots)));
}

export async function runGuardInstall(options: Omit<InstallOptions, "root">): Promise<Exit> {
  const root = process.cwd();
  const launcher = { kind: "file", node: process.execPath, program: join(__dirname, "labelwright.js") } as const;
  const plan = await planInstall({ ...options, root }, launcher);
  applyChanges(root, plan);
  const status = await hostStatus(options.host, root);
  const next = status.obstacles.length === 0 ? [SETUPS[options.host].activation] : [];
  print([...installedFiles(plan, options), "", describe(status), ...next].join("\n"));
  if (status.policy !== undefined) await nameToolsMissingFrom(resolve(root, status.policy));
  return status.obstacles.every(({ isPending }) => isPending) ? Exit.Passed : Exit.Unable;
}

export function runGuardUninstall({ host }: { host: HostName }): Exit {
  const root = process.cwd();
  const plan = planUninstall(host, root);
  applyChanges(root, plan);
  const lines = plan
    .filter(({ role, before, after }) => role !== "ignore list" && before !== after)
    .map(
      ({ role, path }) =>
        `${role === "personal command" ? "Removed" : "Took the guard out of"} ${visible(shown(path))}.`,
    );
  const above = lines.length === 0 && [...upwardsFrom(root)].find((folder) => hasGuard(folder, host));
  const wayOut = above ? ` It is installed in ${visible(above)}. Uninstall it there.` : "";
  print(lines.join("\n") || `The guard is not installed for ${HOSTS[host].title} in this folder.${wayOut}`);
  return Exit.Passed;
}
