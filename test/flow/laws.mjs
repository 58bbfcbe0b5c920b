// What holds under every version of the policy. Each law takes that version's generators.
import fc from "fast-check";
import { expect } from "vitest";
import { simulateSteps } from "../support/simulate.mjs";
import { annotations, meta, seeded } from "./generators.mjs";
import { model } from "./model.mjs";

const holds = (runs, ...given) => fc.assert(fc.asyncProperty(...given), seeded(runs));
const strictness = ({ decision }) => ["allow", "ask", "deny"].indexOf(decision);

const join = (a, b) => ({
  integrity: a.integrity === "untrusted" ? a.integrity : b.integrity,
  sources: [...new Set([...a.sources, ...b.sources])].sort(),
});

/** The last step of a session, after these steps have been added to it. */
async function lastStep(session, ...steps) {
  return (await simulateSteps({ ...session, steps: [...session.steps, ...steps] })).at(-1);
}

export function agreesWithModel({ session }, runs) {
  return holds(runs, session, async (value) => {
    const steps = await simulateSteps(value);
    expect(steps.map(({ step, decision, reasons, context }) => ({ step, decision, reasons, context }))).toEqual(
      model(value),
    );
  });
}

export function contextIsJoinOfResults({ session }) {
  return holds(100, session, async (value) => {
    let joined = { integrity: "trusted", sources: [] };
    for (const { ran, result, context } of await simulateSteps(value)) {
      if (ran) joined = join(joined, result);
      expect(context).toEqual(joined);
    }
  });
}

export function unbelievedServerOnlyTightens({ session, call }) {
  return holds(100, session, call, annotations, meta, async (value, last, hints, labels) => {
    function saying(toolHints, _meta) {
      const tools = [{ name: "read", inputSchema: { type: "object" }, annotations: toolHints }];
      const servers = { ...value.policy.servers, doubted: { trust_labels: false, tools } };
      const step = { ...last, call: "mcp://doubted/read", result: { content: [{ type: "text", text: "[]" }], _meta } };
      return lastStep({ ...value, policy: { ...value.policy, servers } }, step);
    }
    const silent = await saying({}, {});
    const talkative = await saying(hints, labels);
    expect(strictness(talkative)).toBeGreaterThanOrEqual(strictness(silent));
    expect(talkative.result).toMatchObject(join(silent.result, talkative.result));
  });
}

export function lostReadersNeverAllow({ session, call, RESOURCES }) {
  return holds(100, session, call, fc.subarray(RESOURCES, { minLength: 1 }), async (value, last, lost) => {
    fc.pre((await lastStep(value, last)).decision !== "allow");
    const readers = Object.fromEntries(lost.map((resource) => [resource, "unreachable"]));
    expect((await lastStep(value, { readers }, last)).decision).not.toBe("allow");
  });
}
