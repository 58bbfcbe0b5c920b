import { groupBy, unique, uniqueBy } from "../../base/collections";
import { escapeGlob } from "../../base/glob";
import { asList, child, type Json, toPointer } from "../../base/json";
import { series, visible } from "../../base/wording";
import type { FlowPolicy } from "../../formats/flow/policy";
import { recipientPaths } from "../../mcp/behaviour/recipients";
import type { RestrictedKind } from "../../mcp/definitions/restricted-kinds";
import type { Node } from "../../syntax/document/document";
import { asStringNode } from "../../syntax/document/string-node";
import { append, insertBefore, type Operation, remove, set } from "../../syntax/edit/operations";
import { closeGaps } from "../visibility-gaps/close-gaps";
import { findGaps } from "../visibility-gaps/gaps";
import type { Actor } from "./actor";

/** A way to tighten a policy. Whether it closes a path is not known until the changed policy is mapped. */
export interface Remedy {
  /** In the imperative, without a capital or a full stop, so that several titles can be joined. */
  title: string;
  operations: Operation[];
}

const namesOf = (actors: Actor[]): string => series(unique(actors.map(({ target }) => visible(target.name))), "and", 3);
const globsOf = (actors: Actor[]): string[] => unique(actors.map(({ target }) => escapeGlob(target.ref)));

/** Gives these tools a new value for a field. An entry that also covers other tools is left as it is for them. */
function override(
  policy: FlowPolicy,
  field: "sends" | "returns" | "carries",
  actors: Actor[],
  valueFor: (actor: Actor, current: Node | undefined) => Json,
): Operation[] {
  const wanted = actors.map((actor) => {
    const current = policy.entryFor(field, actor.target.ref, actor.step.arguments)?.[field]?.at;
    return { actor, entry: current?.parent, value: valueFor(actor, current) };
  });
  return [...groupBy(wanted, ({ entry, value }) => JSON.stringify([entry?.id, value])).values()].flatMap((alike) => {
    const [{ entry, value }] = alike;
    const globs = globsOf(alike.map(({ actor }) => actor));
    const when = entry?.get("when").object;
    const own = { match: globs.length === 1 ? (globs[0] ?? "") : globs, ...(when && { when }), [field]: value };
    if (!entry) return append(policy.node.get("tools"), [own]);
    const coversOthers = entry
      .get("match")
      .strings()
      .some(({ text }) => !globs.includes(text));
    return coversOthers ? [insertBefore(entry, own)] : replace(entry.get(field), value);
  });
}

/** Where an object keeps its keys, only the members that differ are written, so that the edit stays small. */
function replace(node: Node, value: Json): Operation[] {
  if (!node.object || node.keys.some((key) => child(value, key) === undefined)) return [set(node, value)];
  return Object.entries(value ?? {}).flatMap(([key, member]) =>
    JSON.stringify(member) === JSON.stringify(node.get(key).value) ? [] : [set(node.get(key), member as Json)],
  );
}

function checkSinks(policy: FlowPolicy, sinks: Actor[]): Remedy {
  const operations = override(policy, "sends", sinks, ({ target, profile }, current) => {
    const listed = current?.get("recipients");
    if (!listed?.isList) return profile.entry.sends ?? "public";
    const all = target.definitions.flatMap(({ inputSchema }) => recipientPaths(inputSchema.value).map(toPointer));
    return { recipients: unique([...asList(listed.value), ...all]) };
  });
  return { title: `check who sees the arguments of ${namesOf(sinks)}`, operations };
}

function checkFiles(policy: FlowPolicy, sinks: Actor[]): Remedy[] {
  const carriers = uniqueBy(
    sinks.filter(({ uncheckedFile }) => uncheckedFile),
    ({ target, uncheckedFile }) => uncheckedFile?.place?.id ?? target.ref,
  );
  const inPlace = carriers.flatMap(({ uncheckedFile: file }) => (file?.place ? [set(file.place, file.template)] : []));
  const others = carriers.filter(({ uncheckedFile }) => !uncheckedFile?.place);
  const operations = [
    ...inPlace,
    ...override(policy, "carries", others, ({ uncheckedFile }) => uncheckedFile?.template ?? ""),
  ];
  return carriers.length > 0
    ? [{ title: `give ${namesOf(carriers)} a "carries" that covers each file`, operations }]
    : [];
}

/** The same edit as the quick fix of `visibility-shortcut`, which leaves the tool's other results public. */
function protectRestricted(policy: FlowPolicy, reads: Actor[], kinds: readonly RestrictedKind[]): Remedy {
  const refs = new Set(reads.map(({ target }) => target.ref));
  const found = [...findGaps(policy, kinds)].filter(([, gaps]) => gaps.some(({ target }) => refs.has(target.ref)));
  const names = unique(found.flatMap(([, gaps]) => gaps.map(({ kind }) => visible(kind.name))));
  return {
    title: `treat ${series(names, "and", 3)} as private`,
    operations: found.flatMap(([entry, gaps]) => closeGaps(policy, entry, gaps)),
  };
}

function protectReads(policy: FlowPolicy, reads: Actor[]): Remedy {
  return {
    title: `treat the results of ${namesOf(reads)} as private`,
    operations: override(policy, "returns", reads, (_, current) => ({
      ...current?.object,
      confidentiality: "private",
    })),
  };
}

function distrustInputs(policy: FlowPolicy, inputs: Actor[]): Remedy {
  const globs = globsOf(inputs);
  const lines = policy.written.trusted_sources.map(asStringNode).filter(({ text }) => globs.includes(text));
  const others = globs.filter((glob) => !lines.some(({ text }) => text === glob));
  return {
    title: `stop trusting ${namesOf(inputs)}`,
    operations: [
      ...lines.toReversed().map(({ node }) => remove(node)),
      ...(others.length > 0 ? append(policy.node.at(["taint_policy", "untrusted_sources"]), others) : []),
    ],
  };
}

function blockSinks(policy: FlowPolicy, sinks: Actor[]): Remedy {
  return {
    title: `block ${namesOf(sinks)} after untrusted input`,
    operations: append(policy.node.at(["taint_policy", "block_tainted_into"]), globsOf(sinks)),
  };
}

/** Entries are inserted last, and from the bottom up, so that no operation moves what a later one points at. */
function together(remedies: Remedy[]): Remedy {
  const position = ({ type, path }: Operation): number =>
    type === "insert" && path.at(-2) === "tools" ? Number(path.at(-1)) : Number.MAX_SAFE_INTEGER;
  return {
    title: series(remedies.map(({ title }) => title)),
    operations: remedies.flatMap(({ operations }) => operations).sort((a, b) => position(b) - position(a)),
  };
}

/** What may close the paths through these calls, best first: mend one mistake, mend several, or block the sinks. */
export function remediesFor(policy: FlowPolicy, actors: Actor[], kinds: readonly RestrictedKind[]): Remedy[] {
  const ofRole = (wanted: Actor["role"]): Actor[] => actors.filter(({ role }) => role === wanted);
  const mend = (role: Actor["role"], remedy: (policy: FlowPolicy, mistaken: Actor[]) => Remedy): Remedy[] => {
    const mistaken = ofRole(role).filter((actor) => actor.mistaken);
    return (mistaken.length > 0 ? [remedy(policy, mistaken)] : []).filter(({ operations }) => operations.length > 0);
  };
  const input = mend("input", distrustInputs);
  const sink = mend("sink", checkSinks);
  const reads = [
    ...mend("read", (_, mistaken) => protectRestricted(policy, mistaken, kinds)),
    ...mend("read", protectReads),
  ];
  const singles = [...checkFiles(policy, ofRole("sink")), ...sink, ...reads, ...input].map((remedy) => [remedy]);
  const several = (reads.length > 0 ? reads.map((read) => [read]) : [[]]).flatMap((read) => [
    [...read, ...sink],
    ...(input.length > 0 ? [[...input, ...read, ...sink]] : []),
  ]);
  const declassify = policy.rules.declassify;
  const neverDeclassify = { title: "let no context declassify", operations: [set(declassify.at, "never")] };
  return [
    ...singles,
    ...several.filter(({ length }) => length > 1),
    ...(declassify.value === "trusted_context" ? [[neverDeclassify]] : []),
    [...input, blockSinks(policy, ofRole("sink"))],
  ].map(together);
}
