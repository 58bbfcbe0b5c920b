import { escapeGlob } from "../../base/glob";
import { count } from "../../base/wording";
import { refOf } from "../../formats/files/step";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { contains } from "../../formats/schema-map";
import { parseRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import { append } from "../../syntax/edit/operations";
import type { Surroundings } from "../places/surroundings";
import { usesOf } from "../places/uses";
import { type Action, edit } from "./action";

/** The entries start as strict as can be. Loosening them is the author's choice. */
function cover(policy: FlowPolicy, targets: readonly Target[]): Action[] {
  const uncovered = targets.filter(({ ref }) => policy.entriesFor(ref).every(({ unlisted }) => unlisted));
  const list = policy.node.get("tools");
  if (uncovered.length === 0 || (list.exists && !list.isList)) return [];
  const entries = uncovered.map(({ ref }) => ({
    match: escapeGlob(ref),
    returns: { confidentiality: "private" },
    sends: "public",
    privileged: true,
  }));
  const what =
    uncovered.length === 1
      ? `an entry for ${uncovered[0]?.name}`
      : `entries for ${count(uncovered.length, "uncovered tool")}`;
  return [edit(`Add ${what} to ${policy.node.document.name}`, policy.node, ...append(list, entries))];
}

export function addEntries(node: Node, around: Surroundings, policies: () => readonly FlowPolicy[]): Action[] {
  const tool = around.toolAt(node);
  if (tool) return usesOf(tool, policies()).flatMap(({ policy, target }) => cover(policy, [target]));
  const policy = around.policyAt(node);
  const step = around.stepAt(node);
  const ref = step && refOf(step).string;
  if (!policy) return [];
  if (ref !== undefined) return parseRef(ref) ? cover(policy, [policy.target(ref)]) : [];
  const server = [...policy.servers.values()].find(
    (candidate) => candidate.node.document === node.document && contains(candidate.node, node),
  );
  return server
    ? cover(
        policy,
        policy.targets.filter(({ serverName }) => serverName === server.name),
      )
    : [];
}
