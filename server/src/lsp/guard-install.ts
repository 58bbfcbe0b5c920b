import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { quote } from "../engine/base/wording";
import { versionOf } from "../engine/formats/flow/compile";
import { compile } from "../guard/compile";
import { hostNamed, HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import { applyChanges } from "../installation/changes";
import { SETUPS } from "../installation/hosts";
import { type Plan as Changes, planInstall, planUninstall, type Role } from "../installation/plan";
import { guardStatus, hostStatus } from "../installation/status";
import type { HostStatus } from "../installation/model";
import { toSlashes } from "../workspace/paths";
import { toPath } from "./convert";
import type {
  ApplyParams,
  HostEntry,
  HostsParams,
  Plan,
  PlanParams,
  PolicyEntry,
  WorkspaceStatus,
} from "./installation-protocol";
import { installedGuard } from "./installed-guard";
import { lastingProgram, makeLastingCopy } from "./lasting-copy";
import type { Services } from "./services";

/** The flow policies that have a file to themselves, as the guard needs. */
export async function listPolicies({ project, editor, policies }: Services): Promise<PolicyEntry[]> {
  await project.settled();
  return (await project.withGrammars(policies))
    .filter(({ node }) => !node.parent)
    .map(({ node }) => ({
      uri: editor.uriOf(node.document.path),
      version: versionOf(node),
      line: node.get("labelwright").line - 1,
    }))
    .filter(({ uri }) => uri.startsWith("file:"));
}

export async function listHosts({ folder, policy }: HostsParams): Promise<HostEntry[]> {
  if (policy !== undefined) await compile(toPath(policy));
  const root = toPath(folder);
  return (await guardStatus(root)).hosts.map((status) => {
    const { host: name, title } = status;
    const { document, options, problem } = installedGuard(name, root);
    const installed = options && { observe: options.observe === true, record: options.record === true };
    const settingsFile = document ? toSlashes(relative(root, document.path)) : HOSTS[name].settingsFile;
    return { name, title, settingsFile, activation: SETUPS[name].activation, installed, problem, status };
  });
}

export function workspaceStatus({ project }: Services): Promise<WorkspaceStatus> {
  return Promise.all(project.workspace.roots.map((root) => guardStatus(root)));
}

function knownHost(name: string): HostName {
  const host = hostNamed(name);
  if (!host) throw new Error(`there is no host ${quote(name)}`);
  return host;
}

async function changesFor({ folder, host: name, install }: PlanParams): Promise<Changes> {
  const host = knownHost(name);
  const root = toPath(folder);
  if (!install) return planUninstall(host, root);
  const { policy, node, observe, record } = install;
  // The editor does not ask about a look-up or about sharing, so it keeps whatever was set for those on the command
  // line.
  const { options, isShared } = installedGuard(host, root);
  return planInstall(
    {
      host,
      root,
      policy: policy && toPath(policy),
      prefersDefault: true,
      observe,
      record,
      lookup: options?.lookup,
      shared: isShared,
    },
    { kind: "file", node, program: lastingProgram() },
  );
}

/** The file that the user should read comes first. */
const READING_ORDER: Role[] = ["personal command", "settings", "other settings", "policy", "ignore list"];

function asPlan(changes: Changes, { editor }: Services): Plan {
  const real = changes.filter(({ before, after }) => before !== after);
  const [main, ...others] = (real.length > 0 ? real : changes.filter(({ role }) => role === "settings"))
    .sort((a, b) => READING_ORDER.indexOf(a.role) - READING_ORDER.indexOf(b.role))
    .map(({ path, before, after }) => ({ uri: editor.uriOf(path), before, after }));
  if (!main) throw new Error("the plan names no settings");
  return { ...main, others };
}

export async function plan(params: PlanParams, services: Services): Promise<Plan> {
  return asPlan(await changesFor(params), services);
}

const textsOf = (plan: Plan): unknown => [plan, ...plan.others].map(({ uri, before, after }) => [uri, before, after]);

export async function apply({ shown, ...params }: ApplyParams, services: Services): Promise<HostStatus> {
  const changes = await changesFor(params);
  if (!isDeepStrictEqual(textsOf(asPlan(changes, services)), textsOf(shown)))
    throw new Error("a file has changed since the change was shown, so nothing was written");
  if (params.install) makeLastingCopy();
  const root = toPath(params.folder);
  applyChanges(root, changes);
  return hostStatus(knownHost(params.host), root);
}
