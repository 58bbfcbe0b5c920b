import { accessSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { uniqueBy } from "../engine/base/collections";
import { messageOf, series, visible } from "../engine/base/wording";
import type { Node } from "../engine/syntax/document/document";
import { compile } from "../guard/compile";
import { HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import { realPath } from "../guard/real-paths";
import { areCurrent, type Stamps, stampsOf } from "../guard/stamps";
import { stateFolder } from "../guard/state-folder";
import { isFolder } from "../workspace/disk";
import { isWithin, toSlashes, upwardsFrom } from "../workspace/paths";
import { SETUPS } from "./hosts";
import type { Obstacle, PlacedHook, Sandbox } from "./hosts/setup";
import { type Installation, installationsIn } from "./installed";
import { missingPartOf, whyLookupFails } from "./programs";
import { narrowingGroupOf } from "./settings-file";
import type { GuardState, GuardStatus, HostStatus } from "./model";

/** Works out from the files alone whether the guard guards. It runs nothing and writes nothing. */

const INSTALL_AGAIN = "Install the guard again.";
/** With one of these members, a host runs a hook only sometimes, or does not wait for its answer. */
const WEAKENING_MEMBERS = ["if", "once", "async", "asyncRewake"];

const SANDBOX_WORDS: Record<Sandbox, string> = {
  on: "Its sandbox is on.",
  off: "Its sandbox is off, so code that the agent runs can do anything.",
  unknown: "Its settings do not settle whether its sandbox is on.",
};

const asSentence = (cause: string): string => cause.replace(/^the /, "The ").replace(/[^.?]$/, "$&.");

function isPlainJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function flawsOfFile({ document: { path, source, text }, options: { host } }: Installation): Obstacle[] {
  const has = { "comments or trailing commas": !isPlainJson(text), "a byte order mark": source !== text };
  const flaws = SETUPS[host].cannotRead.filter((flaw) => has[flaw]).join(", and ");
  return flaws ? [{ text: `${path} has ${flaws}, so the host ignores it. Make it plain JSON.`, path }] : [];
}

function missingEvents({ document: { path }, hooks, options: { host } }: Installation): Obstacle[] {
  const whole = hooks.filter(
    (hook) => !narrowingGroupOf(hook) && !WEAKENING_MEMBERS.some((key) => hook.get(key).value),
  );
  // One event for each moment is enough. Without the event for a failure, a failed call counts as one whose result is
  // lost.
  const needed = uniqueBy(Object.entries(HOSTS[host].events), ([, moment]) => moment).map(([event]) => event);
  const missing = needed.filter((event) => !whole.some((hook) => hook.path[1] === event));
  if (missing.length === 0) return [];
  return [{ text: `${path} does not run the hook for every ${series(missing)}. ${INSTALL_AGAIN}`, path }];
}

function placed({ path: [, event, group, , index], object = {} }: Node): PlacedHook {
  return { event: String(event), group: Number(group), index: Number(index ?? 0), value: object };
}

/** Why the host would not run the hook. */
function hostObstacles(installation: Installation, root: string): Obstacle[] {
  const { document, hooks, options } = installation;
  return [
    ...flawsOfFile(installation),
    ...missingEvents(installation),
    ...SETUPS[options.host].obstaclesTo({ root, path: document.path, hooks: hooks.map(placed) }),
  ];
}

/** The policies that loaded, for as long as their files stay the same. An editor asks every few seconds. */
const soundPolicies = new Map<string, Stamps>();

async function policyObstacles(path: string): Promise<Obstacle[]> {
  const known = soundPolicies.get(path);
  if (known && areCurrent(known)) return [];
  if (!existsSync(path)) return [{ text: `The policy ${path} is gone. Bring it back, or install the guard again.` }];
  try {
    const readAt = Date.now();
    const stamps = stampsOf((await compile(path)).read, readAt);
    if (stamps) soundPolicies.set(path, stamps);
    return [];
  } catch (error) {
    return [{ text: asSentence(messageOf(error)), path }];
  }
}

function canWriteState(): boolean {
  const nearest = [...upwardsFrom(join(stateFolder(), "conversations"))].find(existsSync) ?? sep;
  try {
    accessSync(nearest, constants.W_OK);
    return isFolder(nearest);
  } catch {
    return false;
  }
}

/** Why the hook, once it is run, would reach no decision. */
async function hookObstacles({ launcher, options, isShared }: Installation, root: string): Promise<Obstacle[]> {
  const missing = missingPartOf(launcher, root);
  const remedy = isShared ? "Install it." : INSTALL_AGAIN;
  return [
    ...(missing === undefined ? [] : [{ text: `The hook needs ${missing}, which is not there. ${remedy}` }]),
    ...(await policyObstacles(options.policy)),
    ...(canWriteState() ? [] : [{ text: `${stateFolder()} cannot be written. Mend that, or set LABELWRIGHT_STATE.` }]),
  ];
}

function caveatsOf({ document, options, isShared }: Installation, root: string): string[] {
  const { teamFile } = SETUPS[options.host];
  const lookupProblem = options.lookup === undefined ? undefined : whyLookupFails(options.lookup);
  const isInTeamFile = !isShared && teamFile !== undefined && document.path === join(root, teamFile);
  return [
    ...(isInTeamFile ? [`${teamFile} is for the team, and holds one machine's paths. ${INSTALL_AGAIN}`] : []),
    ...(lookupProblem === undefined ? [] : [asSentence(lookupProblem)]),
    ...(SETUPS[options.host].caveatsIn?.(root) ?? []),
  ];
}

type Finding = Omit<HostStatus, "host" | "title" | "sandbox" | "summary" | "details">;

async function examine(installation: Installation, root: string): Promise<Finding> {
  const { document, options, isShared } = installation;
  const unrun = hostObstacles(installation, root);
  const undecided = await hookObstacles(installation, root);
  // A hook that was installed for another folder would match none of this one's paths, and not protect its settings.
  const misplaced =
    realPath(options.root) === root ? [] : [{ text: `The hook was installed for ${options.root}. ${INSTALL_AGAIN}` }];
  const stateOf = (): GuardState => {
    if (unrun.length > 0) return "not running";
    if (undecided.length > 0) return options.observe ? "not running" : "denying everything";
    if (misplaced.length > 0) return "not running";
    return options.observe ? "observing" : "enforcing";
  };
  return {
    state: stateOf(),
    settings: document.path,
    policy: options.policy,
    isShared,
    obstacles: [...unrun, ...misplaced, ...undecided],
    caveats: caveatsOf(installation, root),
  };
}

/** A host runs all of its hooks, and the strictest answer wins. */
const STRICTEST_FIRST: GuardState[] = ["denying everything", "enforcing", "observing", "not running"];

async function findingFor(host: HostName, root: string): Promise<Finding> {
  try {
    const findings = await Promise.all(installationsIn(host, root).map((found) => examine(found, root)));
    findings.sort((a, b) => STRICTEST_FIRST.indexOf(a.state) - STRICTEST_FIRST.indexOf(b.state));
    return findings[0] ?? { state: "not installed", obstacles: [], caveats: [] };
  } catch (error) {
    return { state: "not running", obstacles: [{ text: asSentence(messageOf(error)) }], caveats: [] };
  }
}

function sandboxOf(host: HostName, root: string): Sandbox {
  try {
    return SETUPS[host].sandboxIn(root);
  } catch {
    return "unknown";
  }
}

function summaryOf({ state, policy = "", obstacles }: Finding, root: string): string {
  const name = isWithin(root, policy) ? toSlashes(relative(root, policy)) : policy;
  switch (state) {
    case "enforcing":
      return `enforcing ${name}`;
    case "observing":
      return `only observing with ${name}, so nothing is stopped`;
    case "denying everything":
      return "denying every call";
    case "not running":
      return obstacles.every(({ isPending }) => isPending) ? "not guarded yet" : "not guarded";
    case "not installed":
      return state;
  }
}

/** A path in a sentence is named from the project, or else from the home folder. */
function withShortPaths(text: string, root: string): string {
  const spaced = ` ${text}`.replaceAll(` ${root}${sep}`, " ").replaceAll(` ${homedir()}${sep}`, ` ~${sep}`);
  return visible(spaced.slice(1));
}

export async function hostStatus(host: HostName, folder: string): Promise<HostStatus> {
  const root = realPath(folder);
  const finding = await findingFor(host, root);
  const readable = (text: string): string => withShortPaths(text, root);
  const obstacles = finding.obstacles.map((obstacle) => ({ ...obstacle, text: readable(obstacle.text) }));
  const caveats = finding.caveats.map(readable);
  const sandbox = sandboxOf(host, root);
  const aboutSandbox = finding.state === "not installed" ? [] : [SANDBOX_WORDS[sandbox]];
  const details = [...obstacles.map(({ text }) => text), ...caveats, ...aboutSandbox];
  const summary = visible(summaryOf(finding, root));
  return { host, title: HOSTS[host].title, ...finding, summary, details, obstacles, caveats, sandbox };
}

export async function guardStatus(
  folder: string,
  names = Object.values(HOSTS).map(({ name }) => name),
): Promise<GuardStatus> {
  const hosts: HostStatus[] = [];
  // One after the other, so that a policy which several hosts share is loaded once.
  for (const name of names) hosts.push(await hostStatus(name, folder));
  return { root: realPath(folder), isGuarded: hosts.some(({ state }) => state === "enforcing"), hosts };
}
