import { memoize, unique, uniqueBy } from "../../base/collections";
import type { Files } from "../../formats/files/files";
import type { PolicyFile } from "../../formats/files/policy-file";
import { FlowPolicy } from "../../formats/flow/policy";
import { roleOf } from "../../formats/registry";
import { loadSession } from "../../formats/session";
import { DECISIONS } from "../../monitor/decide";
import { toRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { draftPolicy } from "../draft/draft";
import type { ServerTools } from "../draft/profile";
import { mapFlows } from "../flow-map/map";
import type { FlowMap, FlowPath, Member } from "../flow-map/model";
import { exampleOf, placesOf } from "../flow-map/phrases";
import { simulate } from "../simulation/simulate";
import type { Difference, Direction } from "./difference";
import { compareFlowPolicies } from "./flow-policies";
import { compareServers } from "./manifests";
import { compareOtherFormats } from "./registry";

const DIRECTIONS: Direction[] = ["looser", "changed", "tighter"];

function inOrder(changes: Difference[]): Difference[] {
  return changes.toSorted((a, b) => DIRECTIONS.indexOf(a.direction) - DIRECTIONS.indexOf(b.direction));
}

/** The open paths of the second map that have a tool which was on no open path in that role. */
function newlyOpen(before: FlowMap, after: FlowMap, counts: (member: Member) => boolean = () => true): Difference[] {
  const open = (map: FlowMap): FlowPath[] => map.paths.filter(({ status }) => status === "open");
  const known = new Set(
    open(before).flatMap((path) =>
      placesOf(before, path).flatMap((members, place) => members.map(({ ref }) => `${place} ${ref}`)),
    ),
  );
  const changes = open(after).flatMap((path): Difference[] => {
    const fresh = placesOf(after, path).map((members, place) =>
      members.find((member) => counts(member) && !known.has(`${place} ${member.ref}`)),
    );
    const place = fresh.findIndex(Boolean);
    const chain = exampleOf(after, path).map((member, index) => (index === place ? (fresh[index] ?? member) : member));
    return place < 0
      ? []
      : [
          {
            direction: "looser",
            subject: "paths",
            text: `New open path: ${chain.map(({ name }) => name).join(" → ")}.`,
          },
        ];
  });
  return uniqueBy(changes, ({ text }) => text);
}

/** If the new version was not read whole, a tool that it seems to lack may well be there, and does not count as removed. */
function compareWithPart(before: ServerTools, after: ServerTools): Difference[] {
  const found = new Set(after.tools.map(({ subject }) => subject));
  const lacking = before.tools.filter(({ name, subject }) => name && !found.has(subject)).map(({ subject }) => subject);
  const text = "Not found. It was removed, or is among the tools that could not be read.";
  return [
    ...compareServers({ ...before, tools: before.tools.filter(({ subject }) => found.has(subject)) }, after),
    ...unique(lacking).map((subject): Difference => ({ direction: "changed", subject, text })),
  ];
}

export function diffManifests(
  before: ServerTools,
  after: ServerTools,
  files: Files,
  { isAfterIncomplete = false } = {},
): Difference[] {
  const changes = isAfterIncomplete ? compareWithPart(before, after) : compareServers(before, after);
  // Only a new tool counts as opening a path. An old one whose labels now show a role has played it all along.
  const old = new Set(before.tools.map(({ subject }) => toRef(after.name, subject)));
  if (after.tools.every(({ subject }) => old.has(toRef(after.name, subject)))) return inOrder(changes);
  const mapOf = (server: ServerTools): FlowMap =>
    mapFlows(draftPolicy([{ ...server, name: after.name, manifest: undefined }], files), files, { title: "" });
  return inOrder([...changes, ...newlyOpen(mapOf(before), mapOf(after), ({ ref }) => !old.has(ref))]);
}

/** The steps of a session that the two versions decide differently. The session's other policies stay as they are. */
function flips(node: Node, versions: [PolicyFile, PolicyFile], files: Files): Difference[] {
  const { opened } = loadSession(node, files);
  const others = opened
    .filter((policy) => roleOf(policy) !== roleOf(versions[1]))
    .map((policy) => policy.node.document);
  if (others.includes(node.document)) return [];
  const [was, now] = versions.map(
    (version) => simulate(loadSession(node, files, [...others, version.node.document]))?.calls,
  );
  return (now ?? []).flatMap(({ step, target, verdict: { decision }, node: at }, index): Difference[] => {
    const earlier = was?.[index]?.verdict.decision ?? decision;
    const direction = DECISIONS.indexOf(decision) < DECISIONS.indexOf(earlier) ? "looser" : "tighter";
    return earlier === decision
      ? []
      : [
          {
            direction,
            subject: node.document.name,
            text: `Step ${step}, ${target.name}: ${decision}; was ${earlier}.`,
            at,
          },
        ];
  });
}

/** `guard suggest` compares one policy with many edits of it, and would otherwise map it again for each. */
const mapsUnder = memoize((files: Files) =>
  memoize((policy: FlowPolicy) => mapFlows(policy, files, { title: "", policyPath: "", advise: false })),
);

function compare(before: PolicyFile, after: PolicyFile, files: Files): Difference[] {
  const differences = compareOtherFormats(before, after);
  if (differences) return differences;
  if (!(before instanceof FlowPolicy && after instanceof FlowPolicy))
    throw new Error("the two policies are in different formats");
  const mapOf = mapsUnder(files);
  const changes = compareFlowPolicies(before, after);
  // If no call is treated more loosely, only a new tool can open a path. An old tool in a new role would be a false
  // alarm.
  const isLooser = changes.some(({ direction }) => direction === "looser");
  const added = new Set(
    after.targets.map(({ ref }) => ref).filter((ref) => before.target(ref).definitions.length === 0),
  );
  if (!isLooser && added.size === 0) return changes;
  return [...changes, ...newlyOpen(mapOf(before), mapOf(after), ({ ref }) => isLooser || added.has(ref))];
}

export function diffPolicies(
  before: PolicyFile,
  after: PolicyFile,
  sessions: readonly Node[],
  files: Files,
): Difference[] {
  return inOrder([
    ...compare(before, after, files),
    ...sessions.flatMap((session) => flips(session, [before, after], files)),
  ]);
}
