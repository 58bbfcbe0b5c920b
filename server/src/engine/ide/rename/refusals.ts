import { groupBy, unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { quote } from "../../base/wording";
import { definitionsAround } from "../../formats/files/neighbours";
import { flawIn } from "../../formats/files/policy-file";
import { isBrokenConfig } from "../../formats/files/settings";
import type { FlowPolicy } from "../../formats/flow/policy";
import { policiesIn } from "../../formats/registry";
import { parseRef, toRef } from "../../monitor/tool-ref";
import { lineOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { FORMAT_FEATURES } from "../formats/registry";
import { textOf } from "../navigation/occurrences";
import { keyOf, nameOf, type Occurrence } from "../places/occurrence";
import type { Surroundings } from "../places/surroundings";
import { leftInCode, serversRenamedInCode } from "./in-code";
import { nameIn, type Renaming } from "./renaming";

const SEPARATOR = /[\s"',:{}/]+/;

function flawOf({ contents, files, sessions }: Surroundings): string | undefined {
  const { document, kind } = contents;
  const [problem] = document.problems;
  if (problem)
    return `${document.name} has a syntax error on line ${document.lines.positionAt(problem.start).line + 1}`;
  if (contents.damage) return `${document.name} ${contents.damage}`;
  if (kind === "config" && isBrokenConfig(document)) return `${document.name} has an error`;
  const nameless = contents.toolLists.flatMap(({ tools }) => tools).find(({ name }) => name === undefined);
  if (nameless) return `The tool on line ${lineOf(nameless.written)} of ${document.name} has no name`;
  const flaws = [
    ...document.roots.map((root) => flawIn(root, [])),
    ...policiesIn(contents, files).map((policy) => policy.flaw()),
    ...sessions().flatMap(({ blockers }) => blockers.filter(({ lacksPolicy }) => !lacksPolicy)),
  ];
  const flaw = flaws.find(Boolean);
  return (
    flaw &&
    (/ on line \d/.test(flaw.text) ? flaw.text : `${flaw.text} (line ${lineOf(flaw.at)} of ${flaw.at.document.name})`)
  );
}

/** A broken file cannot be trusted to parse as it was meant, so each of its words is tried as a name and as a glob. */
function mayDependOnName({ contents: { document } }: Surroundings, { oldName, newName }: Renaming): boolean {
  if (document.problems[0]?.limit || (SEPARATOR.test(oldName) && document.text.includes(oldName))) return true;
  return unique(document.text.split(SEPARATOR))
    .flatMap((word) => [word, word.replace(/^\[+|\]+$/g, "")])
    .some((word) => matchesGlob(word, oldName) !== matchesGlob(word, newName));
}

function brokenFile(renaming: Renaming): string | undefined {
  const changed = new Set(renaming.changed.map(({ node }) => node.document.path));
  const matters = (around: Surroundings): boolean => {
    const { document, traffic } = around.contents;
    const isLog = traffic.requests.length > 0 || around.contents.nodesOf("decisions").length > 0;
    return changed.has(document.path) || (!isLog && mayDependOnName(around, renaming));
  };
  const flaw = renaming.scope.unreadable[0] ?? renaming.surroundings.filter(matters).map(flawOf).find(Boolean);
  return flaw && `${flaw}, so the rename could miss something. Mend that first.`;
}

/** Refuses if a manifest lacks the tool. It may be half renamed or half typed, and the rename would leave it behind. */
function missingDefinition(renaming: Renaming): string | undefined {
  const { start, oldName, changed } = renaming;
  const ahead = serversRenamedInCode(renaming);
  const target = changed
    .flatMap(({ policy, node }) => policy?.target(node.string ?? "") ?? [])
    .filter(({ server }) => !server || !ahead.includes(server))
    .find(({ server, definitions }) => start.kind === "tool" && server?.complete && definitions.length === 0);
  return (
    target &&
    `The manifest of ${quote(target.serverName)} has no tool named ${quote(oldName)}. Make the two agree first.`
  );
}

/** The lines of other programs' policies that do not match the tool, but would under its new name. */
function newlyEnforced(renaming: Renaming): Node[] {
  const { oldName, newName, start, surroundings } = renaming;
  return surroundings.flatMap((around) => {
    const { contents, files } = around;
    const isAbout = (server?: string): boolean =>
      start.kind === "tool" &&
      renaming.concerns({ keys: definitionsAround(contents.document, files, oldName, server).map(nameOf).map(keyOf) });
    return FORMAT_FEATURES.flatMap(({ linesFor }) => linesFor(around, newName, isAbout)).map(({ node }) => node);
  });
}

function enforcedElsewhere(renaming: Renaming): string | undefined {
  const line =
    renaming.all.find((other) => other.enforcedBy && renaming.concerns(other))?.enforcedBy ??
    newlyEnforced(renaming)[0];
  return (
    line &&
    `${line.document.name} is enforced by another system, and a new name could change what it decides. Rename this by hand, and run the sessions.`
  );
}

function takenName(renaming: Renaming): string | undefined {
  const { start, newName, siblings, changed, all } = renaming;
  const ahead = serversRenamedInCode(renaming);
  const served = changed
    .flatMap(({ policy, node }) => policy?.target(node.string ?? "").server ?? [])
    .filter((server) => !ahead.includes(server))
    .flatMap(({ tools }) => tools.get(newName) ?? []);
  const policy = start.policy && keyOf(start.policy.node);
  const holder =
    start.kind === "tool"
      ? [...siblings, ...served].filter(({ name }) => name === newName).map(nameOf)[0]
      : all.find(
          (other) =>
            other.kind === "server" && other.policy && keyOf(other.policy.node) === policy && nameIn(other) === newName,
        )?.node;
  return (
    holder &&
    `There is already a ${start.kind} named ${quote(newName)}, on line ${lineOf(holder)} of ${holder.document.name}.`
  );
}

/**
 * Refuses a server's new name if it is another server's alias, because the guard could no longer tell the two apart.
 */
function takenAlias({ start, oldName, newName }: Renaming): string | undefined {
  const others = start.kind === "server" ? [...(start.policy?.servers.values() ?? [])] : [];
  const owner = others.find(
    ({ name, node }) =>
      name !== oldName &&
      node
        .get("aliases")
        .strings()
        .some(({ text }) => text === newName),
  );
  return owner && `${quote(newName)} is already an alias of the server ${quote(owner.name)}.`;
}

/** The refs under one policy that the rename replaces. `occurrences` are all that are read under that policy. */
function replacedRefs(policy: FlowPolicy, occurrences: Occurrence[], renaming: Renaming): string[] {
  const own = occurrences.filter((other) => !other.isGlob && renaming.concerns(other));
  if (renaming.start.kind === "tool") {
    const defined = policy.targets.filter(({ definitions }) =>
      renaming.concerns({ keys: definitions.map(nameOf).map(keyOf) }),
    );
    return [...defined.map(({ ref }) => ref), ...own.map(textOf)];
  }
  if (own.length === 0) return [];
  // A server may have tools that no manifest shows. The tool part of each glob stands in for those, so that their
  // decisions are compared too.
  const supposed = occurrences.filter(({ isGlob }) => isGlob).map((glob) => parseRef(textOf(glob))?.tool ?? "*");
  const defined = policy.servers.get(renaming.oldName)?.tools.keys() ?? [];
  return [
    ...[...defined, ...supposed].map((tool) => toRef(renaming.oldName, tool)),
    ...own.map(textOf).filter((text) => parseRef(text)),
  ];
}

export function patternChange(pattern: Node, matched: boolean, name: string, what: string): string {
  return `${quote(pattern.string)} on line ${lineOf(pattern)} of ${pattern.document.name} would ${matched ? "no longer" : "then"} match ${name}, which changes ${what}. Change that pattern first.`;
}

/**
 * Refuses if the new name matches other entries than the old one did, such as a wildcard, or a leftover entry for that
 * name.
 */
function changedDecision(renaming: Renaming): string | undefined {
  const { start, newName, all, changed } = renaming;
  const rewritten = new Map(changed.map((occurrence) => [keyOf(occurrence.node), renaming.textAfter(occurrence)]));
  for (const occurrences of groupBy(all, ({ policy }) => policy && keyOf(policy.node)).values()) {
    const [{ policy }] = occurrences;
    const patterns = occurrences.filter(({ kind }) => kind === "tool");
    for (const ref of policy ? unique(replacedRefs(policy, occurrences, renaming)) : []) {
      const { server = "", tool = "" } = parseRef(ref) ?? {};
      const after = start.kind === "server" ? toRef(newName, tool) : toRef(server, newName);
      for (const { node } of patterns) {
        const glob = node.string ?? "";
        const matched = matchesGlob(glob, ref);
        if (matched !== matchesGlob(rewritten.get(keyOf(node)) ?? glob, after))
          return patternChange(node, matched, tool, "the policy");
      }
    }
  }
  return undefined;
}

/** Why a rename would miss a place, or would change what some policy decides. */
export function whyRefused(renaming: Renaming): string | undefined {
  return (
    brokenFile(renaming) ??
    leftInCode(renaming) ??
    missingDefinition(renaming) ??
    enforcedElsewhere(renaming) ??
    takenName(renaming) ??
    takenAlias(renaming) ??
    changedDecision(renaming)
  );
}
