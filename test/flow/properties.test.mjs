import fc from "fast-check";
import { expect, test } from "vitest";
import { decide, DECISIONS } from "../../server/src/engine/flow/decide";
import { effectOf } from "../../server/src/engine/flow/effect";
import { BOTTOM, flowsTo, join } from "../../server/src/engine/flow/label";
import { Readers } from "../../server/src/engine/flow/readers";
import { labelResult } from "../../server/src/engine/flow/result-label";
import { run, sessionOf } from "../support/engine.mjs";
import { annotations, label, meta, session } from "./generators.mjs";
import { model } from "./model.mjs";

const holds = (...given) => fc.assert(fc.property(...given), { seed: 1913, numRuns: 600 });
const plain = ({ integrity, sources }) => ({ integrity, sources: sources.toSorted() });
const strictness = ({ decision }) => DECISIONS.indexOf(decision);

/** The first call of a session, to be decided on any context. */
function firstCall(value) {
  const { node, policy, files } = sessionOf(value);
  const step = node
    .get("steps")
    .items()
    .find((item) => item.has("call"));
  fc.pre(step !== undefined);
  const readers = new Readers().with(node.get("readers"));
  return {
    step: 1,
    target: policy.target(step.get("call").value),
    args: step.get("arguments").value,
    result: step.get("result"),
    policy,
    readers,
    files,
  };
}
const decideOn = (call, context) => decide(call, context, effectOf(call));
const context = fc.record({
  integrity: fc.constantFrom("trusted", "untrusted"),
  sources: fc.subarray(["box:1", "box:2", "box:1#push", "step:1"]),
});

test("the join is commutative, associative, idempotent, and the least upper bound", () => {
  holds(label, label, label, (a, b, c) => {
    expect(plain(join(a, b))).toEqual(plain(join(b, a)));
    expect(plain(join(join(a, b), c))).toEqual(plain(join(a, join(b, c))));
    expect([plain(join(a, a)), plain(join(BOTTOM, a))]).toEqual([plain(a), plain(a)]);
    expect(flowsTo(join(a, b), c)).toBe(flowsTo(a, c) && flowsTo(b, c));
  });
});

test("the context never falls, and a call that does not run leaves it alone", () => {
  holds(session, (value) => {
    let previous = BOTTOM;
    for (const { before, after, ran } of run(value)) {
      expect(before).toEqual(previous);
      expect(after.sources).toEqual(expect.arrayContaining([...before.sources]));
      expect([before.integrity, after.integrity]).not.toEqual(["untrusted", "trusted"]);
      if (!ran) expect(after).toEqual(before);
      previous = after;
    }
  });
});

test("the hints and labels of a server that is not believed never loosen a decision or a label", () => {
  holds(session, annotations, meta, context, (generated, hints, labels, before) => {
    const saying = (toolHints, _meta) => {
      const tools = ["read", "write"].map((name) => ({
        name,
        inputSchema: { type: "object" },
        annotations: toolHints,
      }));
      const step = {
        arguments: {},
        ...generated.steps.find(({ call }) => call),
        call: "mcp://a/read",
        result: { content: [{ type: "text", text: "[]" }], _meta },
      };
      return firstCall({
        ...generated,
        policy: { ...generated.policy, servers: { a: { trust_labels: false, tools } } },
        steps: [step],
      });
    };
    const [silent, talkative] = [saying({}, {}), saying(hints, labels)];
    expect(strictness(decideOn(talkative, before))).toBeGreaterThanOrEqual(strictness(decideOn(silent, before)));
    expect(flowsTo(labelResult(silent).label, labelResult(talkative).label)).toBe(true);
  });
});

test("on the same context, losing a reader set never turns a refusal into an allow", () => {
  holds(session, context, fc.constantFrom("box:1", "box:2", "box:1#push", "box:*"), (value, before, lost) => {
    const known = decideOn(firstCall(value), before);
    const unreachable = decideOn(firstCall({ ...value, readers: { ...value.readers, [lost]: "unreachable" } }), before);
    expect([known.decision !== "allow", unreachable.decision]).not.toEqual([true, "allow"]);
  });
});

test("the engine agrees with a separately written model", () => {
  const seen = new Set();
  holds(session, (value) => {
    const calls = run(value).map(({ verdict, after }) => ({
      decision: verdict.decision,
      reasons: verdict.failures.map(({ reason }) => reason),
      ...plain(after),
    }));
    expect(calls).toEqual(model(value));
    for (const { decision, reasons } of calls) [decision, ...reasons].forEach((word) => seen.add(word));
  });
  // Three decisions and four reasons: otherwise the generators are too tame to prove anything.
  expect(seen.size).toBe(7);
});
