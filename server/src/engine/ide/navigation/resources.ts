import { templatesIn } from "../../formats/flow/mentions";
import type { FlowPolicy } from "../../formats/flow/policy";
import { inCaseOf } from "../../monitor/dialect";
import { Readers } from "../../monitor/readers";
import type { Node } from "../../syntax/document/document";
import { nodeAt } from "../../syntax/document/string-node";
import { defining, leadingTo, type Occurrence } from "../places/occurrence";
import type { Surroundings } from "../places/surroundings";

/** A policy's `readers` defines resources. Its templates and the tables of its sessions lead there. */

/** Finds the entries of `readers` that can answer for what a template gives. */
function entryFinder({ rules }: FlowPolicy): (template: string) => Node[] {
  const readers = Readers.of(rules);
  return (written) => {
    const template = inCaseOf(rules.dialect, written);
    const [prefix = ""] = template.split("{");
    if (prefix !== template)
      return rules.readers
        .filter(({ resource }) => inCaseOf(rules.dialect, resource).startsWith(prefix))
        .map(({ at }) => at)
        .filter((at) => at !== undefined);
    const at = readers.entryFor(template)?.at;
    return [at && nodeAt(at)].filter((node) => node !== undefined);
  };
}

export function resourceOccurrences(around: Surroundings): Occurrence[] {
  const inPolicies = around.policies().flatMap((policy) => {
    const entriesFor = entryFinder(policy);
    return [
      ...policy.node
        .get("readers")
        .members()
        .map((entry) => defining("resource", entry, "key")),
      ...policy.entries
        .flatMap(templatesIn)
        .map(({ at, value }) => leadingTo("resource", at, "value", entriesFor(value))),
    ];
  });
  const inSessions = around.sessions().flatMap(({ node, policy }) => {
    const entriesFor = entryFinder(policy);
    return [node, ...node.get("steps").items()]
      .flatMap((holder) => holder.get("readers").members())
      .map((entry) => leadingTo("resource", entry, "key", entriesFor(entry.name)));
  });
  return [...inPolicies, ...inSessions].filter(({ definitions }) => definitions.length > 0);
}
