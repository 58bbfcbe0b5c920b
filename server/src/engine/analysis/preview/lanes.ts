import { unique } from "../../base/collections";
import { asList } from "../../base/json";
import { visible } from "../../base/wording";
import type { Session } from "../../formats/session";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import type { Trace } from "../simulation/simulate";
import type { Cell, Lane } from "./model";

/** One lane for each agent, in the order in which the session comes to them. A lane follows the agent's latest context. */
export function lanesOf(session: Session, trace: Trace): Lane[] {
  const agents = unique([
    ...asList(session.root),
    ...trace.calls.flatMap(({ context, callee: { delegate } }) =>
      [context.agent, delegate].filter((name) => name !== undefined),
    ),
    ...session.agents.keys(),
  ]);
  const calls = new Map(trace.calls.map((call) => [call.step, call]));
  const steps = session.node.get("steps").items();

  return agents.map((agent) => {
    let state: Cell["state"] = agent === session.root ? "trusted" : "idle";
    let own = trace.calls.find(({ context }) => context.agent === agent && agent === session.root)?.context;
    const cells = steps.map((step, index): Cell => {
      const call = calls.get(index + 1);
      const rise = call?.rises.find(({ context }) => context === own);
      let event: Cell["event"];
      if (step.get("revoke").value === AGENT_PREFIX + agent) {
        state = "revoked";
        event = "revoked";
      }
      if (call?.began && call.callee.delegate === agent) {
        own = call.began;
        event = "begins";
        if (state !== "revoked") state = call.before.integrity;
      } else if (rise?.after.integrity === "untrusted" && state === "trusted") {
        state = "untrusted";
        event = "tainted";
      }
      return { state, event: call?.context.agent === agent ? "calls" : event };
    });
    return { agent: visible(agent), cells };
  });
}
