import { randomUUID } from "node:crypto";
import { basename, dirname } from "node:path";
import { eventDataOf } from "../../engine/analysis/simulation/decision-events";
import { DECISION_EVENT } from "../../engine/formats/recognition/assay";
import type { Run } from "./run";

/** A decision log: one CloudEvent on each line. */
export function* runsAsEvents(runs: Run[]): Generator<string> {
  const now = Date.now();
  for (const { session, calls } of runs)
    for (const call of calls)
      for (const data of call.exempt === "read" ? [] : eventDataOf(call, session)) {
        const event = {
          specversion: "1.0",
          id: `evt_decision_${randomUUID()}`,
          type: DECISION_EVENT,
          source: call.enforced
            ? `labelwright://guard/${basename(dirname(session.node.document.path))}`
            : `labelwright://simulated/${encodeURIComponent(session.node.document.name)}`,
          time: new Date(call.enforced?.time ?? now).toISOString(),
          data,
        };
        yield `${JSON.stringify(event)}\n`;
      }
}
