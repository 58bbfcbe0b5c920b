import isEqual from "fast-deep-equal";
import { unique } from "../collections";
import type { Document } from "../document/document";
import { inPlaceOf } from "../document/graft";
import type { Node } from "../document/node";
import { applyChanges } from "../edit/apply";
import { applyToValue, type Operation, set } from "../edit/operations";
import type { Json } from "../json";
import { asYaml } from "../yaml-text";
import { refOf } from "./call";
import { expectationFor } from "./expectation";
import { Policy } from "./policy";
import { listedReaders, Readers } from "./readers";
import type { Session } from "./session";
import { simulate } from "./simulate";

/** One supposition about a session. Steps count from 1. */
export type WhatIf =
  | { type: "skip"; step: number }
  | { type: "answer"; step: number; approve: boolean }
  | { type: "disbelieve"; server: string }
  | { type: "unreachable"; resource: string }
  | { type: "reader"; resource: string; reader: string; reads: boolean };

/** The node as it would be. Its paths still lead to the text as it is. */
function changed(node: Node, operations: readonly Operation[]): Node {
  const depth = node.path.length;
  const value = operations.reduce(
    (current, operation) => applyToValue(current, { ...operation, path: operation.path.slice(depth) }),
    node.value,
  );
  return inPlaceOf(node, value);
}

function supposedReaders(resource: string, readers: Readers, whatIfs: readonly WhatIf[]): Json {
  const lookup = readers.lookUp(resource);
  const own = whatIfs.filter((whatIf) => "resource" in whatIf && whatIf.resource === resource);
  const listed = listedReaders(lookup);
  if (own.some(({ type }) => type === "unreachable")) return "unreachable";
  if (!listed) return lookup.readers === "public" ? "public" : "unreachable";
  return own.reduce(
    (list, whatIf) =>
      whatIf.type !== "reader"
        ? list
        : whatIf.reads
          ? unique([...list, whatIf.reader])
          : list.filter((name) => name !== whatIf.reader),
    [...listed],
  );
}

/** A supposition about readers holds all through the session, so it is written wherever they are set. */
function readerChanges(session: Node, whatIfs: readonly WhatIf[]): Operation[] {
  const resources = unique(whatIfs.flatMap((whatIf) => ("resource" in whatIf ? [whatIf.resource] : [])));
  const written = new Map<string, Json>();
  let readers = new Readers();
  return [
    session,
    ...session
      .get("steps")
      .items()
      .filter((step) => step.has("readers")),
  ].flatMap((holder) => {
    const table = holder.get("readers");
    readers = readers.with(table);
    return resources.flatMap((resource) => {
      const value = supposedReaders(resource, readers, whatIfs);
      const needed = table.has(resource) || !isEqual(written.get(resource), value);
      written.set(resource, value);
      return needed ? [set(table.get(resource), value)] : [];
    });
  });
}

function sessionChanges(session: Node, whatIfs: readonly WhatIf[]): Operation[] {
  const skipped = (number: number): boolean =>
    whatIfs.some((whatIf) => whatIf.type === "skip" && whatIf.step === number);
  const steps = whatIfs.flatMap((whatIf) => {
    const step = "step" in whatIf ? session.at(["steps", whatIf.step - 1]) : undefined;
    if (!step || !refOf(step).exists) return [];
    if (whatIf.type === "answer") return skipped(whatIf.step) ? [] : [set(step.get("approve"), whatIf.approve)];
    // A note stays in its place, so that the other steps keep their numbers.
    const kept = Object.entries(step.object ?? {}).filter(([key]) =>
      ["readers", "wait", "revoke", "request"].includes(key),
    );
    return [set(step, { note: `Skipped: ${refOf(step).string}`, ...Object.fromEntries(kept) })];
  });
  return [...steps, ...readerChanges(session, whatIfs)];
}

function policyChanges({ servers }: Policy, whatIfs: readonly WhatIf[]): Operation[] {
  return whatIfs.flatMap((whatIf) => {
    const server = whatIf.type === "disbelieve" ? servers.get(whatIf.server) : undefined;
    return server?.believed ? [set(server.node.get("trust_labels"), false)] : [];
  });
}

/** The session as it would be. No file changes. */
export function suppose(session: Session, whatIfs: readonly WhatIf[]): Session {
  const { node, policy, files, blockers } = session;
  if (blockers.length > 0 || whatIfs.length === 0) return session;
  return {
    ...session,
    node: changed(node, sessionChanges(node, whatIfs)),
    policy: new Policy(changed(policy.node, policyChanges(policy, whatIfs)), files),
  };
}

/** A policy from another file is copied in, with its manifests' paths made relative to the session. */
function inlinePolicy(entry: Node, supposed: Policy): Operation {
  const folder = entry.string?.replace(/[^\\/]*$/, "") ?? "";
  const paths = [...supposed.servers.values()].flatMap(({ node }) =>
    node.get("tools").isList ? [] : node.get("tools").strings(),
  );
  const rebased = paths
    .filter(({ text }) => !/^([\\/]|\w:)/.test(text))
    .map(({ node, text }) => set(node, folder + text));
  return set(entry, changed(supposed.node, rebased).value ?? null);
}

function withoutAliases(document: Document): Document {
  return document.withText(document.roots.map(({ value }) => asYaml(value)).join("---\n"));
}

/** The text of a session, for the same folder, in which the suppositions are facts and each `expect` holds. */
export function writeSupposed(session: Session, whatIfs: readonly WhatIf[]): Document | undefined {
  const { node, policy } = session;
  const supposed = suppose(session, whatIfs);
  const trace = simulate(supposed);
  const entry = session.entries.get(policy);
  if (!trace) return undefined;
  const failing = trace.calls.filter(({ expectation }) => expectation?.holds === false);
  const operations = [
    ...node
      .get("title")
      .strings()
      .map((title) => set(title.node, `What if: ${title.text}`)),
    ...sessionChanges(node, whatIfs),
    ...(entry && policyChanges(policy, whatIfs).length > 0 ? [inlinePolicy(entry, supposed.policy)] : []),
  ];
  const changes = [{ rootIndex: node.rootIndex, operations }];
  // A changed step may hold an anchor that others use.
  const rewritten = applyChanges(node.document, changes) ?? applyChanges(withoutAliases(node.document), changes);
  return (
    rewritten &&
    applyChanges(
      rewritten,
      failing.map((call) => ({
        rootIndex: node.rootIndex,
        operations: [set(call.node.get("expect"), expectationFor(call.verdict))],
      })),
    )
  );
}
