import { expectationFor } from "../../analysis/simulation/expectation";
import { simulate } from "../../analysis/simulation/simulate";
import { count } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import type { Surroundings } from "../places/surroundings";
import type { Action } from "./action";

/**
 * Adds an `expect` to each step that has none. One that fails is left to its own quick fix, so that a failure is not
 * overwritten unseen.
 */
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
