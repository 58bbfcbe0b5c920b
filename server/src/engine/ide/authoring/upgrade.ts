import { isUpgradable, UPGRADE_TITLE, upgradeOf } from "../../analysis/upgrade/upgrade";
import type { Node } from "../../syntax/document/document";
import type { Surroundings } from "../places/surroundings";
import { type Action, edit } from "./action";

/** Offered on the marker of a policy/v1, or on the key of an inline policy, which needs no marker. */
export function offerUpgrade(node: Node, around: Surroundings): Action[] {
  const policy = around.policyAt(node);
  if (!policy || !isUpgradable(policy) || policy.node.document !== node.document) return [];
  return node.id === policy.node.get("labelwright").id || (node.parent && node.id === policy.node.id)
    ? [edit(UPGRADE_TITLE, policy.node, ...upgradeOf(policy).operations)]
    : [];
}
