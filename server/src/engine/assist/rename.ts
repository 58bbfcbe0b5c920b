import { groupBy, uniqueBy } from "../collections";
import type { Document } from "../document/document";
import { lineOf } from "../document/locate";
import { rename as renameKey, set } from "../edit/operations";
import type { TextEdit } from "../edit/text-edit";
import { toTextEdits } from "../edit/to-text-edits";
import { parseRef, toRef } from "../flow/tool-ref";
import { matchesGlob } from "../glob";
import { quote } from "../wording";
import { keyOf, type Occurrence } from "./occurrence";
import { related, textOf } from "./occurrences";

const NAME = /^[A-Za-z0-9_.-]{1,128}$/;

export function isRenamable({ kind, isGlob }: Occurrence): boolean {
  return (kind === "tool" || kind === "server") && !isGlob;
}

export function nameIn(occurrence: Occurrence): string {
  return textOf(occurrence).slice(occurrence.within?.start, occurrence.within?.end);
}

function renamed(occurrence: Occurrence, name: string): string {
  const text = textOf(occurrence);
  const { start, end } = occurrence.within ?? { start: 0, end: text.length };
  return text.slice(0, start) + name + text.slice(end);
}

/** A rename must not change what any policy decides, as it would if a tool slipped out from under a wildcard, or into a stale entry. */
function refuseIfMeaningChanges(
  start: Occurrence,
  name: string,
  changed: Occurrence[],
  all: readonly Occurrence[],
): void {
  const keys = new Set(changed.flatMap((occurrence) => occurrence.keys));
  const old = nameIn(start);
  const patterns = all.filter(({ kind, policy }) => kind === "tool" && policy);
  for (const { node, policy } of uniqueBy(
    patterns,
    (other) => `${other.policy && keyOf(other.policy.node)} ${other.node.string}`,
  )) {
    const glob = node.string ?? "";
    const samePolicy = changed.filter(
      (other) => other.policy && policy && keyOf(other.policy.node) === keyOf(policy.node),
    );
    const defined = (policy?.targets ?? []).filter(({ serverName, definitions }) =>
      start.kind === "server"
        ? serverName === old && samePolicy.length > 0
        : definitions.some(({ written }) => keys.has(keyOf(written.get("name")))),
    );
    const own = changed.find((other) => other.node.document === node.document && other.node.id === node.id);
    for (const ref of [
      ...defined.map((target) => target.ref),
      ...samePolicy.map(textOf).filter((text) => parseRef(text)),
    ]) {
      const { server = "", tool = "" } = parseRef(ref) ?? {};
      const before = matchesGlob(glob, ref);
      if (
        before ===
        matchesGlob(own ? renamed(own, name) : glob, start.kind === "server" ? toRef(name, tool) : toRef(server, name))
      )
        continue;
      throw new Error(
        `${quote(glob)} on line ${lineOf(node)} of ${node.document.name} would ${before ? "no longer" : "then"} match ${tool}, which changes the policy. Change that pattern first.`,
      );
    }
  }
}

function refuseIfTaken({ kind }: Occurrence, name: string, changed: Occurrence[]): void {
  const taken = changed.some((occurrence) => {
    const { node, policy, isDefinition } = occurrence;
    if (kind === "server") return policy?.servers.has(name);
    return isDefinition
      ? node.parent?.parent?.items().some((tool) => tool.get("name").value === name)
      : policy?.target(renamed(occurrence, name)).definitions.length;
  });
  if (taken) throw new Error(`There is already a ${kind} named ${quote(name)}.`);
}

/** The edits that rename a tool or server wherever it is named. Throws, with the reason, if that cannot be done faithfully. */
export function rename(start: Occurrence, name: string, all: readonly Occurrence[]): Map<Document, TextEdit[]> {
  if (!NAME.test(name))
    throw new Error('A name can have only letters, digits, "_", "-" and ".", and at most 128 of them.');
  const changed = name === nameIn(start) ? [] : related(start, all).filter(({ isGlob }) => !isGlob);
  const enforced = changed.length > 0 && related(start, all).find(({ enforcedBy }) => enforcedBy)?.enforcedBy;
  if (enforced)
    throw new Error(
      `${enforced.document.name} is enforced by another system, and a new name could change what it decides. Rename this by hand, and run the sessions.`,
    );
  refuseIfTaken(start, name, changed);
  refuseIfMeaningChanges(start, name, changed, all);
  const broken = changed.find(({ node }) => node.document.problems.length > 0);
  if (broken) throw new Error(`${broken.node.document.name} has a syntax error. Mend it first.`);

  const byDocument = groupBy(changed, ({ node }) => node.document);
  return new Map(
    [...byDocument].map(([document, occurrences]) => {
      const edits = occurrences.flatMap((occurrence) => {
        const { node, part } = occurrence;
        return toTextEdits(
          document,
          node.rootIndex,
          part === "key" ? renameKey(node, name) : set(node, renamed(occurrence, name)),
        );
      });
      return [document, uniqueBy(edits, ({ start: offset }) => String(offset))];
    }),
  );
}
