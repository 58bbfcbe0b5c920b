import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../server/src/guard/compile";
import { listConversations, runOf } from "../../server/src/guard/history";
import { v2 } from "../flow/generators.mjs";
import { run } from "../support/engine.mjs";
import { QuickScene } from "./in-process.mjs";

const OWN_TOOLS = { "host://read": ["Read", "file_path", "path"], "host://shell": ["Bash", "command", "command"] };

/** A generated call as Claude Code would make it, whose own tools take one text and nothing else. */
function asHostsCall(scene, { call, arguments: given = {}, result }) {
  if (!OWN_TOOLS[call]) {
    const [server, tool] = call.slice("mcp://".length).split("/");
    return { step: { call, arguments: given, result }, use: scene.mcp(tool, given, server) };
  }
  const [tool_name, member, argument] = OWN_TOOLS[call];
  const value = [given[argument]].flat().find((item) => typeof item === "string" && item.trim()) ?? "ls";
  return {
    step: { call, arguments: { [argument]: value }, result },
    use: scene.use({ tool_name, tool_input: { [member]: value } }),
  };
}

const outcomeOf = (reasons, { integrity, sources }) => ({ reasons, integrity, sources: sources.toSorted() });
const reasonsOf = ({ verdict }) => verdict.failures.map(({ reason }) => reason);

test("the guard and simulate agree on every step of random conversations", async () => {
  const scene = new QuickScene("claude");
  const path = join(scene.root, "work.policy.yaml");
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(v2.session, async ({ policy, steps: generated }) => {
      writeFileSync(path, JSON.stringify(policy));
      fc.pre(await compile(path).then(Boolean, () => false));
      scene.id = `conversation ${scene.calls++}`;
      await scene.start();
      const steps = [];
      const answers = [];
      for (const planned of generated.filter(({ readers }) => !readers)) {
        if ("prompt" in planned) {
          // Claude's hook takes the same prompt twice in a row for one event.
          if (steps.at(-1)?.prompt !== planned.prompt) steps.push(planned);
          await scene.prompt(planned.prompt);
          continue;
        }
        const { step, use } = asHostsCall(scene, planned);
        const { decision, reason } = await scene.before(use);
        if (decision !== "deny") await scene.send("after", { ...use, tool_response: step.result });
        // Only the guard protects its own files. There, simulate is asked to decide without running the call.
        const isProtected = /would touch|one of the guard's files/.test(reason);
        steps.push(isProtected ? { authorize: step.call, arguments: step.arguments, token: "t" } : step);
        answers.push({ decision: decision === "none" ? "allow" : decision, isProtected });
      }

      const simulated = run({ policy, root: scene.root, home: scene.home, steps });
      const logged = runOf(listConversations().conversations.find(({ id }) => id === scene.id)).trace.calls;
      expect(logged.map((call, index) => [answers[index].decision, outcomeOf(reasonsOf(call), call.after)])).toEqual(
        simulated.map((call, index) =>
          answers[index].isProtected
            ? ["deny", outcomeOf([...new Set(["FORBIDDEN", ...reasonsOf(call)])], call.after)]
            : [call.verdict.decision, outcomeOf(reasonsOf(call), call.after)],
        ),
      );
      for (const call of simulated) for (const word of [call.verdict.decision, ...reasonsOf(call)]) seen.add(word);
    }),
    { numRuns: Number(process.env.RUNS ?? 60), seed: 15 },
  );
  // Three decisions and seven reasons: the conversations were varied enough to mean something.
  expect(seen.size).toBe(10);
}, 120_000);
