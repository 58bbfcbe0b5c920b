import { groupBy, unique, uniqueBy } from "../../base/collections";
import { count, series, visible } from "../../base/wording";
import { HOST_PREFIX, parseRef, REF_PREFIX } from "../../monitor/tool-ref";
import type { Sentence } from "../preview/model";
import type { Change, FlowMap, FlowPath, Group, Member, Tally } from "./model";

/** What the terminal and the map share. It imports little, because it is bundled into both. */

export const ROLE_NAMES = { input: "Untrusted inputs", read: "Private reads", sink: "Sinks" };
/** How many paths are told in full before the rest. */
export const WORST = 3;

export type Chain = [input: Member, read: Member, sink: Member];

/** The tools that can stand at each of a path's three places. */
export function placesOf({ groups }: FlowMap, { inputs, reads, sinks }: FlowPath): Member[][] {
  return [inputs, reads, sinks].map((indexes) =>
    uniqueBy(
      indexes.flatMap((index) => groups[index]?.members ?? []),
      ({ ref }) => ref,
    ),
  );
}

/** Three different tools, where there is a choice, and those with telling names first. */
export function exampleOf(map: FlowMap, path: FlowPath): Chain {
  return placesOf(map, path).reduce<Member[]>((chosen, members) => {
    const unused = members.filter(({ ref }) => chosen.every((other) => other.ref !== ref));
    return [...chosen, unused.find(({ telling }) => telling) ?? unused[0] ?? (members[0] as Member)];
  }, []) as Chain;
}

export function shortRef(ref: string): string {
  return visible(ref.startsWith(REF_PREFIX) ? ref.slice(REF_PREFIX.length) : ref);
}

export function tallyOf(paths: readonly FlowPath[]): Tally {
  const tally = { open: 0, asked: 0, stopped: 0 };
  for (const { status } of paths) tally[status]++;
  return tally;
}

function describeTally({ open, asked, stopped }: Tally): string {
  const first = open === 0 ? "No path is open." : `${count(open, "path is", "paths are")} open.`;
  const others = [
    ...(asked > 0 ? [`${count(asked, "asks", "ask")} the user`] : []),
    ...(stopped > 0 ? [`${count(stopped, "is", "are")} stopped`] : []),
  ];
  return others.length > 0 ? `${first} ${series(others)}.` : first;
}

export function headlineOf({ paths, groups, withoutManifest, isIncomplete }: FlowMap): string {
  if (groups.length === 0 && withoutManifest) return "No tool could be mapped.";
  if (isIncomplete)
    return `The map is incomplete. ${paths.length > 0 ? describeTally(tallyOf(paths)) : "No path was found so far."}`;
  return paths.length > 0 ? describeTally(tallyOf(paths)) : "There is no path.";
}

/** What a path is, and what the map rests on. */
export function preambleOf({ enforced, runsCode }: FlowMap): string {
  const path = "A path is a way to leak: an untrusted input, a private read, and a sink that someone else can see.";
  const limit = runsCode
    ? " What the project's own code does when it is run is not mapped: only a sandbox limits that."
    : "";
  return enforced
    ? `${path} The policy's word on a tool is taken, unless its definition clearly says otherwise.${limit}`
    : `${path} No policy is among these files, so nothing is enforced, and each tool's role is a guess from its definition.`;
}

/**
 * Says what the map leaves out. Returns nothing if it covers every manifest that was given, and every server of the
 * policy.
 */
export function describeLeftOut({ leftOut, withoutManifest, caveat }: FlowMap): string | undefined {
  const listed = (names: string[]): string => series(names.map(visible), "and", 4);
  const sentences = [
    caveat,
    leftOut &&
      `Not mapped: ${listed(leftOut)}. The policy does not name ${leftOut.length === 1 ? "it" : "them"} under "servers".`,
    withoutManifest &&
      `There is no manifest for ${listed(withoutManifest)}, so paths may be missing: only tools that an entry names exactly are mapped. Add "tools" under "servers".`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** The path as one sentence, in which the pieces at odd indexes are tools. */
export function storyOf(map: FlowMap, path: FlowPath, chain = exampleOf(map, path)): string[] {
  const [input, read, sink] = chain.map(({ ref }) => shortRef(ref)) as [string, string, string];
  const outlet = path.sinks
    .map((index) => map.groups[index] as Group)
    .find(({ members }) => members.includes(chain[2]));
  // Any of the three calls can be the one that is stopped.
  const [reads, meets, uses] = path.status === "stopped" ? ["would read", "meet", "use"] : ["reads", "meets", "uses"];
  if (path.isCarried)
    return [
      "An attacker's text comes in through ",
      input,
      `. After that, the agent ${path.status === "stopped" ? "would use" : "uses"} `,
      sink,
      ` to carry private data, without reading it, ${outlet?.about}.`,
    ];
  const start = path.readFirst
    ? [`The agent ${reads} private data with `, read, `, ${meets} an attacker's text in `, input]
    : ["An attacker's text comes in through ", input, `. After that, the agent ${reads} private data with `, read];
  return [...start, `, and ${uses} `, sink, ` to send the data ${outlet?.about}.`];
}

/** Why a path has its status. */
export function reasonsFor(map: FlowMap, path: FlowPath, [, , sink] = exampleOf(map, path)): Sentence[] {
  if (path.why.length > 0) return path.why;
  if (map.enforced) return [{ text: "No rule of the policy refuses any of the three calls." }];
  const guess = sink.evidence ? ` The last tool counts as a sink because ${sink.evidence}.` : "";
  return [{ text: `No policy checks the three calls.${guess}` }];
}

/** Says how many other combinations of tools the path has. Returns nothing if the example is the only one. */
export function describeWidth(map: FlowMap, path: FlowPath): string | undefined {
  const places = placesOf(map, path);
  if (places.every(({ length }) => length === 1)) return undefined;
  const sizes = places.map(({ length }, place) => count(length, ["input", "read", "sink"][place] ?? ""));
  return `The same holds for any combination of ${series(sizes)}.`;
}

export function describeOutcome({ after: { open, asked } }: Change): string {
  const left = open === 0 ? "no path would be left open" : `${count(open, "path")} would still be open`;
  const asking = asked > 0 ? ` ${count(asked, "path")} would ask the user.` : "";
  return `This change would close the path, and ${left}.${asking}`;
}

/** The one thing for the user to do next. Returns nothing if there is no path. */
export function nextStepOf({ paths, underDraft, draftCoversHost, guesses }: FlowMap): string | undefined {
  if (paths.length === 0) return undefined;
  if (underDraft)
    return underDraft.open + underDraft.asked === 0
      ? "Draft a policy, and review its guesses. The draft stops every path."
      : `Draft a policy, and review its guesses. Under the draft${draftCoversHost ? ", which also covers the agent's own tools" : ""}: ${describeTally(underDraft)}`;
  const mendable = paths.findIndex(({ change }) => change);
  if (mendable >= 0) return `${paths[mendable]?.change?.title}, which closes path ${mendable + 1}.`;
  if (paths[0]?.status === "open") return "Make a session of path 1, to see what lets each of its calls through.";
  const review = `Review the policy's ${count(guesses, "entry", "entries")} whose reason starts with "Guess". Then make`;
  return `${guesses > 0 ? review : "Make"} a session of a path: it is a test that fails if the path opens.`;
}

export function describeCut({ cut: { tools, least } }: FlowMap): string {
  return `Removing ${count(tools.length, "tool")} would also close every open path${least && tools.length > 1 ? ", and no fewer would" : ""}`;
}

/** The tools to remove, with those that make the clearest paths first. */
export function cutByServer({ cut, groups }: FlowMap): [server: string, names: string[]][] {
  const removed = new Set(cut.tools);
  const refs = unique(groups.flatMap(({ members }) => members.map(({ ref }) => ref))).filter((ref) => removed.has(ref));
  return [
    ...groupBy(
      refs.map((ref) => parseRef(ref) ?? { server: "host", tool: ref.slice(HOST_PREFIX.length) }),
      ({ server }) => server,
    ),
  ].map(([server, tools]) => [visible(server), tools.map(({ tool }) => visible(tool))]);
}
