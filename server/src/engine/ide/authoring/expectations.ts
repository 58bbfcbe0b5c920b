import { expectationFor } from "../../analysis/simulation/expectation";
import { simulate } from "../../analysis/simulation/simulate";
import { count } from "../../base/wording";
import type { Node } from "../../syntax/document/node";
import { set } from "../../syntax/edit/operations";
import type { Surroundings } from "../places/surroundings";
import type { Action } from "./action";

/** Only where there is no `expect`: replacing one that fails is a decision of its own, and has its own quick fix. */
export function pinDecisions(node: Node, around: Surroundings): Action[] {
  const session = around.sessionAt(node);
  const unpinned = (session && simulate(session)?.calls.filter(({ expectation }) => !expectation)) ?? [];
  const changes = unpinned.map(({ node: step, verdict }) => ({
    rootIndex: step.rootIndex,
    operations: [set(step.get("expect"), expectationFor(verdict))],
  }));
  return changes.length > 0
    ? [
        {
          type: "edit",
          title: `Pin ${count(changes.length, "current decision")} with "expect"`,
          document: node.document,
          changes,
        },
      ]
    : [];
}
