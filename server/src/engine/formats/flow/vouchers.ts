import type { Entry, Voucher } from "../../monitor/policy";
import type { Node } from "../../syntax/document/document";
import { type Fix, fix, remove } from "../../syntax/edit/operations";
import type { FlowPolicy } from "./policy";

/** Each argument under an `unless_vouched`. */
export function vouchersOf(policy: FlowPolicy): { entry: Entry<Node>; voucher: Voucher<Node> }[] {
  return policy.entries.flatMap((entry) =>
    (entry.privileged?.unless_vouched ?? []).map((voucher) => ({ entry, voucher })),
  );
}

/**
 * Takes away one way to vouch for an argument. If that is its only one, the whole `unless_vouched` goes: removing just
 * the argument would let it have any value.
 */
export function withdraw({ at }: Voucher<Node>, way: "by" | "known", { safe }: { safe: boolean }): Fix {
  return at.has("by") && at.has("known")
    ? fix(`Remove "${way}"`, { safe }, remove(at.get(way)))
    : fix('Remove "unless_vouched", so that nothing lifts the privilege', { safe }, remove(at.parent ?? at));
}
