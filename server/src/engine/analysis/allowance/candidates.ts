import { groupBy, unique } from "../../base/collections";
import { escapeGlob, isWildcard } from "../../base/glob";
import { isObject, child, type Json, type JsonObject } from "../../base/json";
import { series } from "../../base/wording";
import type { FlowPolicy } from "../../formats/flow/policy";
import { nameOfArgument, type ReadArgument } from "../../monitor/arguments";
import { type Decided, outsidersOf } from "../../monitor/decide";
import { argumentsOf } from "../../monitor/entries";
import { type Folders, isUnclear, namesOf } from "../../monitor/items/item";
import { isAnonymous } from "../../monitor/label";
import { listedReaders, Readers } from "../../monitor/readers";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import { ALLOWED_BY_USER, type PolicyEdit } from "./edits";

/** Lists the edits that might let one action through, the narrowest first. `allowance.ts` tries each on the monitor. */

/** What the policy stops: one action of a call, or a whole call that is not split into actions. */
export interface Stopped {
  ref: string;
  args?: Json;
  /** Completes "This call …". */
  does?: string;
  decided: Decided;
}

export const AUDIENCE_REASONS: readonly string[] = ["CONFIDENTIALITY_LEAK", "READERS_UNRESOLVED"];
/** The resource that stands for the project's files. An allowed site is given the same readers as these files. */
const PROJECT = "file:./";
/** If a reader must be added to more sources than this, it is added once, to the `readers` glob that covers them. */
const MOST_SOURCES = 3;

/** The arguments that say what each action is aimed at. */
const TARGETS: Record<string, string[]> = {
  read: ["path"],
  write: ["path"],
  fetch: ["url", "remote", "repository", "forge"],
  send: ["url", "remote", "repository", "forge", "path"],
  run: ["program"],
  install: ["package"],
  destroy: ["what", "path"],
  reveal: ["what"],
  shell: ["program"],
  search: ["query"],
};

const actionOf = ({ ref }: Stopped): string => (ref.startsWith(HOST_PREFIX) ? ref.slice(HOST_PREFIX.length) : "");

function conditionOn(read: readonly ReadArgument[]): JsonObject | undefined {
  if (read.some(({ items }) => items.some(isUnclear))) return undefined;
  const tests = read.flatMap(({ pointer, items }): [string, Json][] => {
    const globs = unique(namesOf(items)).map(escapeGlob);
    return globs.length === 0 ? [] : [[nameOfArgument(pointer), globs.length === 1 ? (globs[0] ?? "") : globs]];
  });
  return Object.fromEntries(tests);
}

/**
 * Whether the new entry must name the exact command too. To name only the site of an upload would allow every upload
 * there.
 */
function isPinnedByCommand(stopped: Stopped, target: JsonObject): boolean {
  const action = actionOf(stopped);
  return (
    Object.keys(target).length === 0 ||
    ["destroy", "reveal"].includes(action) ||
    (action === "send" && "url" in target) ||
    (action === "write" && target.path === "./")
  );
}

function conditionsFor(stopped: Stopped, policy: FlowPolicy, folders: Folders): JsonObject[] {
  const { ref, args, decided } = stopped;
  const names = Object.hasOwn(TARGETS, actionOf(stopped)) ? TARGETS[actionOf(stopped)] : undefined;
  if (!names) {
    // For a tool that no entry lists, the policy reads only the path arguments, which are too little to narrow an entry
    // by.
    const condition = unlistedEntryFor(ref, policy) ? {} : conditionOn(decided.arguments);
    return condition ? [condition] : [];
  }
  const given = argumentsOf(policy.rules, ref, args, folders);
  const target = conditionOn(names.map((name) => given.read(`/${name}`)));
  // An action on downloaded code does not name the download's origin, so an entry for it would allow code from
  // anywhere.
  if (!target || child(args, "downloaded") !== undefined) return [];
  if (child(args, "edited_after") !== undefined) return [{ ...target, edited_after: "*" }];
  const command = conditionOn([given.read("/command")]);
  const exact = command?.command !== undefined && isPinnedByCommand(stopped, target) ? [{ ...target, ...command }] : [];
  // An entry with no condition would let every such action through.
  return [...exact, ...(Object.keys(target).length > 0 ? [target] : [])];
}

function unlistedEntryFor(ref: string, policy: FlowPolicy): JsonObject | undefined {
  const entries = policy.entriesFor(ref).filter(({ unlisted, when }) => unlisted && when.length === 0);
  if (entries.length === 0) return undefined;
  // In a policy, the first entry with a key wins. In this merge the last one does, so the entries are reversed.
  const written = entries.toReversed().map(({ at }) => at.object ?? {});
  const merged = (objects: JsonObject[]): JsonObject => Object.fromEntries(objects.flatMap(Object.entries<Json>));
  const kinds = written.map((entry) => entry.arguments).filter(isObject);
  return { ...merged(written), ...(kinds.length > 0 && { arguments: merged(kinds) }) };
}

/**
 * The edits that add the call's audience to the readers of its sources. Returns nothing if no list of readers could
 * admit that audience.
 */
function readerEdits({ effect, verdict }: Decided, policy: FlowPolicy): PolicyEdit[] | undefined {
  if (effect.audiences.some(({ kind }) => kind === "public" || kind === "unknown")) return undefined;
  const { members } = effect.audience;
  const lacking = verdict.checked
    .map((lookup) => ({ lookup, readers: listedReaders(lookup) ? outsidersOf(lookup, members) : [...members] }))
    .filter(({ readers }) => readers.length > 0);
  const cannotBeListed = lacking.some(
    ({ lookup: { resource, readers } }) => isAnonymous(resource) || isWildcard(resource) || readers === "public",
  );
  // A recipient's name that holds a `*` would act as a glob in a list of readers, and admit other people too.
  if (cannotBeListed || members.some((member) => member.includes("*"))) return undefined;
  const table = Readers.of(policy.rules);
  const keyOf = (resource: string): string =>
    lacking.length > MOST_SOURCES ? (table.entryFor(resource)?.resource ?? resource) : resource;
  return Array.from(
    groupBy(lacking, ({ lookup }) => keyOf(lookup.resource)),
    ([resource, [{ readers }]]) => ({
      adds: "readers",
      title: `Let ${series(readers)} read ${resource}`,
      resource,
      readers,
    }),
  );
}

function titleOf(stopped: Stopped, when: JsonObject): string {
  const action = actionOf(stopped);
  const { ref, does } = stopped;
  const shown = (value: Json | undefined): string => series([value].flat().map(String)).replace(/\[(.)\]/g, "$1");
  if (when.command !== undefined) return `Allow the command ${shown(when.command)}`;
  if (action === "fetch" && when.url !== undefined) return `Make ${shown(when.url)} a known site`;
  const program = shown(when.program ?? "");
  if (when.edited_after) return `Let ${program} run on files that were changed after reading outside text`;
  if (/^\S+$/.test(program)) return `Let the program ${program} run`;
  if (does !== undefined) return `Allow a call that ${does}`;
  const tests = Object.entries(when).map(([name, value]) => `${name} is ${shown(value)}`);
  return tests.length > 0 ? `Allow ${ref} when ${series(tests)}` : `Allow the tool ${ref}`;
}

/** The fields that an entry needs to lift these reasons. Reasons about the audience are lifted by other edits. */
function fieldsFor(reasons: readonly string[]): JsonObject {
  return {
    ...(reasons.includes("FORBIDDEN") && { forbidden: false }),
    ...(reasons.some((reason) => reason.startsWith("TAINTED_")) && { privileged: false }),
    ...(reasons.includes("NEEDS_APPROVAL") && { ask: "never" }),
  };
}

/** Each candidate is a list of edits that go together. */
export function candidatesFor(stopped: Stopped, policy: FlowPolicy, folders: Folders): PolicyEdit[][] {
  const { ref, decided } = stopped;
  const reasons = decided.verdict.failures.map(({ reason }) => reason);
  const fields = fieldsFor(reasons);
  const reachesOthers = reasons.some((reason) => AUDIENCE_REASONS.includes(reason));
  const readers = reachesOthers ? readerEdits(decided, policy) : [];
  if (readers && Object.keys(fields).length === 0 && readers.length > 0) return [readers];

  // The new entry makes the tool a listed one. It copies the defaults for unlisted tools, or the tool's paths would go
  // unchecked.
  const { arguments: kinds, privileged } = unlistedEntryFor(ref, policy) ?? {};
  const inherited = { ...(kinds && { arguments: kinds }), ...(privileged !== undefined && { privileged }) };
  const isSite = actionOf(stopped) === "fetch";
  const hasProject = listedReaders(Readers.of(policy.rules).lookUp(PROJECT)) !== undefined;
  const audiences: JsonObject[] = [...(hasProject ? [{ sends: { resource: PROJECT } }] : []), { sends: "none" }];
  return conditionsFor(stopped, policy, folders).flatMap((when) => {
    const entryWith = (audience: JsonObject): PolicyEdit => ({
      adds: "entry",
      title: titleOf(stopped, when),
      entry: {
        match: escapeGlob(ref),
        ...(Object.keys(when).length > 0 && { when }),
        reason: ALLOWED_BY_USER,
        ...inherited,
        ...fields,
        ...audience,
      },
    });
    // A site needs an audience even if nothing leaks yet. Otherwise the fetch would ask again as soon as a conversation
    // had read a file.
    const asItIs = readers && !(isSite && hasProject && readers.length === 0) ? [[...readers, entryWith({})]] : [];
    return [...asItIs, ...audiences.map((audience) => [entryWith(audience)])];
  });
}
