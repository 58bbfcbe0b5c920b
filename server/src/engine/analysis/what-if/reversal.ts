import type { Session } from "../../formats/session";
import { haveSameReaders } from "./readers";
import type { WhatIf } from "./model";
import type { Supposed } from "./what-if";

/**
 * Whether dropping a what-if has the effect of supposing its opposite. It has not if the files already say what the
 * what-if does.
 */
export function isReversible(whatIf: WhatIf, all: readonly WhatIf[], session: Session, supposed: Supposed): boolean {
  const others = all.filter((other) => other !== whatIf);
  switch (whatIf.type) {
    case "answer":
      return (session.node.at(["steps", whatIf.step - 1, "approve"]).value !== false) !== whatIf.approve;
    case "result":
      return (supposed.unlabelled?.get(whatIf.step)?.result.label.integrity === "trusted") !== whatIf.trusted;
    case "visibility":
      return haveSameReaders(session, whatIf.resource, [others, [...others, { ...whatIf, public: !whatIf.public }]]);
    case "reader":
      return haveSameReaders(session, whatIf.resource, [others, [...others, { ...whatIf, reads: !whatIf.reads }]]);
    case "skip":
    case "disbelieve":
    case "unreachable":
      return true;
  }
}
