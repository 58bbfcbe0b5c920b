import { isWildcard, matchesGlob } from "../../base/glob";
import { snapshotTools } from "../../formats/files/contents";
import { type Files, isUnreadable } from "../../formats/files/files";
import { definitionsOfRef } from "../../formats/files/neighbours";
import { refOf } from "../../formats/files/step";
import { mentionsIn } from "../../formats/flow/mentions";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { readEvidence } from "../../mcp/evidence/evidence";
import { AGENT_PREFIX, isOverTools, parseRef, REF_PREFIX } from "../../monitor/tool-ref";
import { childAt, spanOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { asStringNode, type StringNode } from "../../syntax/document/string-node";
import type { Span } from "../../syntax/document/syntax";
import { FORMAT_FEATURES, occurrenceInLog } from "../formats/registry";
import { nestedArgumentsOf } from "../places/argument-paths";
import { hostToolsUnder } from "../places/host-tools";
import { argumentsNamed, defining, keyOf, leadingTo, nameOf, type Occurrence } from "../places/occurrence";
import type { Surroundings } from "../places/surroundings";
import { resourceOccurrences } from "./resources";

type Ref = StringNode & { policy: FlowPolicy; enforcedBy?: Node };

/** Every string that is a tool ref, or a glob over them. */
export function refsIn(around: Surroundings): Ref[] {
  const inPolicies = around.policies().flatMap((policy) => {
    const { entries, trusted_sources, untrusted_sources, block_tainted_into } = policy.written;
    const sources = [...trusted_sources, ...untrusted_sources].filter(({ value }) => isOverTools(value));
    const globs = [...entries.flatMap(({ match }) => match), ...sources, ...block_tainted_into];
    return globs.map((glob) => ({ ...asStringNode(glob), policy }));
  });
  const calls = around.sessions().flatMap(({ node, policy, opened }) => {
    const enforcedBy = opened.find(({ format }) => format !== "flow")?.node;
    const refs = node
      .get("steps")
      .items()
      .flatMap((step) => refOf(step).strings());
    return refs.filter(({ text }) => !text.startsWith(AGENT_PREFIX)).map((ref) => ({ ...ref, policy, enforcedBy }));
  });
  return [...inPolicies, ...calls];
}

/** A tool that no manifest defines is known by its ref, and leads to the entries that govern it. */
function toolKeys({ definitions, ref }: Target, policy: FlowPolicy): string[] {
  return definitions.length > 0 ? definitions.map(nameOf).map(keyOf) : [`${keyOf(policy.node)}\0${ref}`];
}

function inRef({ node, text, policy, enforcedBy }: Ref, files: Files): Occurrence[] {
  const isCall = node.name === "call" || node.name === "authorize";
  const { server = "*", tool = "" } = parseRef(text) ?? {};
  const isGlob = isWildcard(text) && !isCall;
  // A session with no flow policy names no manifest, so the tool is looked for as its other policies look for it.
  const targetOf = (ref: string): Target =>
    policy.node.exists
      ? policy.target(ref)
      : { ...policy.target(ref), definitions: definitionsOfRef(node.document, files, ref) };
  const targets = isGlob
    ? [...policy.targets, ...hostToolsUnder(policy).map(({ ref }) => policy.target(ref))].filter(({ ref }) =>
        matchesGlob(text, ref),
      )
    : [targetOf(text)];
  const defined = targets.flatMap(({ definitions }) => definitions.map(nameOf));
  const toolPart: Occurrence = {
    kind: "tool",
    node,
    part: "value",
    policy,
    isGlob,
    enforcedBy,
    within: tool ? { start: text.length - tool.length, end: text.length } : undefined,
    keys: targets.flatMap((target) => toolKeys(target, policy)),
    definitions: defined.length > 0 || !isCall ? defined : policy.entriesFor(text).map(({ at }) => at.get("match")),
  };
  if (isWildcard(server)) return [toolPart];
  const listed = policy.node.at(["servers", server]);
  const within = { start: REF_PREFIX.length, end: REF_PREFIX.length + server.length };
  return [
    {
      kind: "server",
      node,
      part: "value",
      policy,
      within,
      enforcedBy,
      keys: [keyOf(listed)],
      definitions: listed.exists ? [listed] : [],
    },
    toolPart,
  ];
}

function inPolicy(policy: FlowPolicy, { files }: Surroundings): Occurrence[] {
  const servers = [...policy.servers.values()].flatMap(({ node }) => {
    const manifest = node.get("tools");
    const opened = manifest.string ? files.expand(node.document, manifest.string) : [];
    const roots = isUnreadable(opened) ? [] : opened.flatMap(({ roots: [root] }) => root ?? []);
    return [
      { ...defining("server", node, "key"), policy },
      ...(roots.length > 0 ? [leadingTo("file", manifest, "value", roots)] : []),
    ];
  });
  const mentions = policy.entries.flatMap((entry) =>
    mentionsIn(entry).map(({ node, form, text, path }): Occurrence => {
      const start = form === "template" ? (node.string ?? "").indexOf(`{${text}}`) + 1 : 0;
      const definitions = argumentsNamed(
        path,
        policy.targetsOf(entry).flatMap((target) => target.definitions),
      );
      return {
        ...leadingTo("argument", node, form === "key" ? "key" : "value", definitions),
        within: { start, end: start + text.length },
      };
    }),
  );
  return [defining("file", policy.node, "value"), ...servers, ...mentions];
}

function inSessions(around: Surroundings): Occurrence[] {
  return around.sessions().flatMap(({ node, policy, entries }) => [
    ...[...entries]
      .filter(([, path]) => path.string)
      .map(([opened, path]) => leadingTo("file", path, "value", [opened.node])),
    ...node
      .get("records")
      .members()
      .map((record) => defining("record", record, "key")),
    ...node
      .get("steps")
      .items()
      .flatMap((step) => {
        const tools = policy.target(refOf(step).string ?? "").definitions ?? [];
        return step
          .get("arguments")
          .members()
          .map((argument) => leadingTo("argument", argument, "key", argumentsNamed([argument.name], tools)));
      }),
  ]);
}

function inTools({ contents, files }: Surroundings): Occurrence[] {
  return contents.toolLists.flatMap(({ tools }) =>
    tools
      .filter(({ name }) => name !== undefined)
      .flatMap((tool) => {
        const undo = tool.actionMetadata.at(["undo", "tool"]);
        const served = !undo.string
          ? []
          : contents.document.name.endsWith(".snap")
            ? snapshotTools(contents.document, files)
            : tools;
        const undoers = served.filter(({ name }) => name === undo.string).map(nameOf);
        return [
          defining("tool", nameOf(tool), "value"),
          ...tool.inputSchema
            .get("properties")
            .members()
            .map((argument) => defining("argument", argument, "key")),
          ...nestedArgumentsOf(tool).map(({ schema }) => defining("argument", schema, "key")),
          ...(undoers.length > 0 ? [leadingTo("tool", undo, "value", undoers)] : []),
        ];
      }),
  );
}

function inEvidence({ contents, files }: Surroundings): Occurrence[] {
  return contents.labels
    .map(({ node }) => node.get("evidenceRef"))
    .flatMap((envelope) => {
      const record = envelope.object && readEvidence(envelope, files).record;
      return record
        ? [envelope.get("ref"), envelope.get("digest")]
            .filter(({ exists }) => exists)
            .map((node) => leadingTo("record", node, "value", [record]))
        : [];
    });
}

export function occurrencesIn(around: Surroundings): Occurrence[] {
  return [
    ...refsIn(around).flatMap((ref) => inRef(ref, around.files)),
    ...around.policies().flatMap((policy) => inPolicy(policy, around)),
    ...around
      .policies()
      .flatMap(({ node, preset }) => (preset ? leadingTo("file", node.get("extends"), "value", [preset]) : [])),
    ...inSessions(around),
    ...resourceOccurrences(around),
    ...inTools(around),
    ...inEvidence(around),
    ...FORMAT_FEATURES.flatMap(({ occurrences }) => occurrences(around)),
    ...around.contents.records.filter(({ parent }) => !parent).map((record) => defining("record", record, "value")),
  ];
}

export function textOf({ node, part }: Occurrence): string {
  return part === "key" ? node.name : (node.string ?? "");
}

/** The name itself, where it is written plainly enough to be found in the text. */
export function spanOfOccurrence(occurrence: Occurrence): Span {
  const { node, part } = occurrence;
  if (!node.parent) return spanOf(node);
  const { keySpan, syntax } = childAt(node);
  const whole = (part === "key" && keySpan) || syntax;
  const text = textOf(occurrence);
  const { start, end } = occurrence.within ?? { start: 0, end: text.length };
  const offset = node.document.text.slice(whole.start, whole.end).indexOf(text);
  return offset < 0 || text === "" ? whole : { start: whole.start + offset + start, end: whole.start + offset + end };
}

export function occurrenceAt(around: Surroundings, offset: number): Occurrence | undefined {
  const { node } = around.contents.document.nodeAt(offset) ?? {};
  const logged = node && occurrenceInLog(node, around);
  if (logged) return logged;
  const here = occurrencesIn(around).filter(
    (occurrence) =>
      occurrence.node.id === (occurrence.node.parent || node?.name !== "labelwright" ? node?.id : node.parent?.id),
  );
  const exact = here.find((occurrence) => {
    const { start, end } = spanOfOccurrence(occurrence);
    return start <= offset && offset <= end;
  });
  return exact ?? here.findLast(({ part, kind }) => part === "value" && kind !== "argument");
}

/**
 * The occurrences that are about the same thing as `start`. A tool's several definitions are found through the refs
 * that lead to them all.
 */
export function related(start: Occurrence, all: readonly Occurrence[]): Occurrence[] {
  const sharing = (keys: Set<string>): Occurrence[] => all.filter((other) => other.keys.some((key) => keys.has(key)));
  const direct = sharing(new Set(start.keys));
  return start.kind === "tool" && !start.isGlob
    ? sharing(new Set([start, ...direct.filter(({ isGlob }) => !isGlob)].flatMap(({ keys }) => keys)))
    : direct;
}
