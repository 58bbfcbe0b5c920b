import { groupBy, unique } from "../../base/collections";
import { asList } from "../../base/json";
import { quote } from "../../base/wording";
import { type Because, because } from "../../monitor/because";
import { type Decision, DECISIONS, type Verdict } from "../../monitor/decide";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import { nodeAt } from "../../syntax/document/string-node";
import type { Role } from "../draft/profile";
import type { Links } from "../preview/links";
import { type Actor, describe } from "./actor";
import type { FlowPath, Status } from "./model";

const STATUSES: Record<Decision, Status> = { allow: "open", ask: "asked", deny: "stopped" };
const FAILURES: Record<string, string> = {
  FORBIDDEN: "is forbidden",
  TAINTED_NEEDS_APPROVAL: "needs approval, because the context is untrusted",
  TAINTED_INTO_PRIVILEGED: "is privileged or blocked, and the context is untrusted",
  CONFIDENTIALITY_LEAK: "reaches someone who may not read the data",
  READERS_UNRESOLVED: "has an audience that is not known",
  REVIEW_REQUIRED: "asks for review",
  NEEDS_APPROVAL: "needs approval, whatever the context holds",
};
const MISTAKES = {
  input: "The input holds what outsiders wrote, and counts as trusted.",
  read: "The read returns private data, and counts as public.",
  sink: "The sink can reach people whom the policy does not check.",
};

/** A group, with the one call that stands for all of its members. */
export interface ActorGroup {
  index: number;
  actors: [Actor, ...Actor[]];
}

const behaviourOf = ({ brings, verdicts, doubt }: Actor): string =>
  `${brings} ${verdicts.map((verdict) => verdict().decision).join()} ${doubt}`;
const exampleRank = ({ role, profile }: Actor): number => profile.rank + (profile.evident.includes(role) ? 0 : 0.5);
const strictness = (decisions: Decision[]): number =>
  Math.max(...decisions.map((decision) => DECISIONS.indexOf(decision)));

/** The verdicts on three calls in turn. A denied call ends it. */
function walk(chain: Actor[]): { actor: Actor; verdict: Verdict }[] {
  const taken = [];
  let context = 0;
  for (const actor of chain) {
    const verdict = actor.verdicts[context]?.() as Verdict;
    taken.push({ actor, verdict });
    if (verdict.decision === "deny") break;
    context |= actor.brings;
  }
  return taken;
}

function vouchingIn({ role, prompt, effect: { privileged, vouching, whyPrivileged } }: Actor): Because[] {
  if (privileged || vouching.length === 0) return [];
  const by = prompt === undefined ? "known values" : "values that the user typed, for whatever purpose";
  return [because("policy", `The ${role} is not privileged with ${by}.`, whyPrivileged.at)];
}

function judge(
  input: Actor,
  read: Actor,
  sink: Actor,
): Pick<FlowPath, "status" | "readFirst" | "decisions" | "isCarried" | "undecided"> & { why: Because[] } {
  const usual = walk(sink.isCarrier ? [input, sink] : [input, read, sink]);
  const reversed = sink.isCarrier ? usual : walk([read, input, sink]);
  const decisionsOf = (taken: typeof usual): Decision[] => taken.map(({ verdict }) => verdict.decision);
  const readFirst = strictness(decisionsOf(reversed)) < strictness(decisionsOf(usual));
  const taken = readFirst ? reversed : usual;
  const decisions = decisionsOf(taken);
  const decision = DECISIONS[strictness(decisions)] ?? "allow";
  const { actor, verdict } = taken.findLast((step) => step.verdict.decision === decision) ?? {};
  const failure = verdict?.failures.find((candidate) => candidate.decision === decision);
  const why = failure
    ? [because("policy", `The ${actor?.role} ${FAILURES[failure.reason]}: ${failure.reason}.`, failure.at)]
    : [
        ...[input, read, sink].flatMap(({ role, mistaken }) =>
          mistaken ? [because("policy", MISTAKES[role], mistaken.at)] : [],
        ),
        ...asList(sink.uncheckedFile).map(({ argument, at }) =>
          because("policy", `Nothing checks who may read the file that ${quote(argument)} names.`, at),
        ),
        ...asList(verdict?.declassifiedBy).map((at) => because("policy", "A trusted context may declassify.", at)),
        ...taken.flatMap(({ actor }) => vouchingIn(actor)),
      ];
  const doubts = unique(taken.flatMap(({ actor }) => actor.doubt ?? []));
  if (decision === "allow" && doubts.length > 0) {
    const reasons = doubts.map((doubt) => because("default", `It counts as open, because ${doubt}.`));
    return {
      status: "open",
      readFirst,
      decisions: [],
      isCarried: sink.isCarrier,
      undecided: true,
      why: [...reasons, ...why],
    };
  }
  return { status: STATUSES[decision], readFirst, decisions, isCarried: sink.isCarrier, why };
}

function pathsOf(actorGroups: ActorGroup[], enforced: boolean, links: Links): FlowPath[] {
  const kindsOf = (role: Role): ActorGroup[][] => [
    ...groupBy(
      actorGroups.filter(({ actors }) => actors[0].role === role),
      ({ actors: [actor] }) => `${behaviourOf(actor)} ${nodeAt(actor.mistaken?.at)?.id}`,
    ).values(),
  ];
  const inputKinds = kindsOf("input");
  const readKinds = kindsOf("read");
  const found = actorGroups
    .filter(({ actors }) => actors[0].role === "sink")
    .flatMap(({ index, actors: [sink] }) =>
      readKinds.flatMap((kind) => {
        // Data that is written back to the resource that it was read from reaches nobody new, so such a pair is no
        // path.
        const reads = kind.filter(({ actors: [read] }) =>
          read.isCarrier || sink.isCarrier
            ? read.step === sink.step
            : !sink.fixedResource.sends || read.fixedResource.returns !== sink.fixedResource.sends,
        );
        return inputKinds.flatMap((inputs): FlowPath[] => {
          if (!inputs[0] || !reads[0]) return [];
          const { why, undecided, ...judged } = judge(inputs[0].actors[0], reads[0].actors[0], sink);
          const outcome = enforced
            ? { undecided, why: why.map((sentence) => links.sentence(sentence)) }
            : { status: "open" as const, why: [], readFirst: false, decisions: [] };
          return [
            {
              ...judged,
              ...outcome,
              inputs: inputs.map((cast) => cast.index),
              reads: reads.map((cast) => cast.index),
              sinks: [index],
            },
          ];
        });
      }),
    );
  const merged = (["reads", "inputs", "sinks"] as const).reduce(
    (paths, side) =>
      [...groupBy(paths, (path) => JSON.stringify({ ...path, [side]: [] })).values()].map((same) => ({
        ...same[0],
        [side]: same.flatMap((path) => path[side]).sort((a, b) => a - b),
      })),
    found,
  );
  const order = Object.values(STATUSES);
  // A path that rests on roles which the definitions show clearly is worse than one that rests on defaults.
  const isEvident = (index: number): boolean =>
    actorGroups[index]?.actors.some(({ role, profile }) => profile.evident.includes(role)) ?? false;
  const clarity = ({ inputs, sinks }: FlowPath): number =>
    2 * Number(sinks.some(isEvident)) + Number(inputs.some(isEvident));
  const leavesByHost = ({ sinks }: FlowPath): number =>
    Number(sinks.every((index) => actorGroups[index]?.actors[0].target.ref.startsWith(HOST_PREFIX)));
  return merged.sort(
    (a, b) =>
      order.indexOf(a.status) - order.indexOf(b.status) || leavesByHost(a) - leavesByHost(b) || clarity(b) - clarity(a),
  );
}

/** The groups of tools, and the paths through them. */
export interface Routes {
  actorGroups: ActorGroup[];
  paths: FlowPath[];
}

/** Tools that fare alike are grouped, so the cost is linear in tools. Unless the policy is `enforced`, every path is open. */
export function routesOf(actors: readonly Actor[], links: Links, { enforced }: { enforced: boolean }): Routes {
  const lineOf = ({ role, verdicts, mistaken, isCarrier, step, fixedResource }: Actor): unknown => [
    // A sink that carries its own read is paired with that read by its step, so it cannot share a group.
    isCarrier && step,
    mistaken && fixedResource[role === "sink" ? "sends" : "returns"],
    nodeAt(mistaken?.at)?.id,
    role === "sink" && enforced && verdicts.map((verdict) => nodeAt(verdict().failures[0]?.at)?.id),
  ];
  const alike = groupBy(
    actors.toSorted((a, b) => exampleRank(a) - exampleRank(b)),
    (actor) =>
      JSON.stringify([
        actor.role,
        actor.target.serverName,
        describe(actor),
        enforced && behaviourOf(actor),
        lineOf(actor),
      ]),
  );
  const actorGroups = [...alike.values()].map((group, index) => ({ index, actors: group }));
  return { actorGroups, paths: pathsOf(actorGroups, enforced, links) };
}

/** The calls that can stand at each of a path's three places. */
export function actorsOn({ actorGroups }: Routes, { inputs, reads, sinks }: FlowPath): Actor[][] {
  return [inputs, reads, sinks].map((indexes) => indexes.flatMap((index) => actorGroups[index]?.actors ?? []));
}

export function refsOn(routes: Routes, path: FlowPath): string[][] {
  return actorsOn(routes, path).map((actors) => unique(actors.map(({ target }) => target.ref)));
}

export function openPaths({ paths }: Routes): FlowPath[] {
  return paths.filter(({ status }) => status === "open");
}
