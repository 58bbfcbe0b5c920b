import type { Session } from "../../formats/session";
import { foldersOf, Simulation } from "../simulation/simulate";
import type { Trial } from "./allowance";

/**
 * A trial of one step of a session. The earlier steps run under the edited policy too, because the edit may change
 * their results.
 */
export function trialOfStep(session: Session, step: number): Trial {
  return {
    folders: foldersOf(session.node),
    decide(policy) {
      for (const call of new Simulation({ ...session, policy }).calls()) if (call.step === step) return call;
      throw new Error(`step ${step} is no call`);
    },
  };
}
