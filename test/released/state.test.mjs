import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadPolicy, Monitor } from "../../dist/monitor.js";
import { QuickScene } from "../guard/in-process.mjs";
import { ROOT } from "../support/project.mjs";

/** The files in state/ were written by the build of 5576cc7, and must never be written again. */
const STATE = join(ROOT, "test/released/state");
const POLICY = join(STATE, "work.policy.yaml");

async function resumed(id) {
  const scene = new QuickScene("codex", { "work.policy.yaml": readFileSync(POLICY, "utf8") });
  cpSync(join(STATE, "guard"), scene.state, { recursive: true });
  scene.id = id;
  const { conversations } = JSON.parse((await scene.cli("guard", "log", "--list", "--format", "json")).stdout);
  // An approval lasts for ten minutes.
  vi.useFakeTimers({ toFake: ["Date"], now: conversations[0].time + 1000 });
  await scene.start("resume");
  return scene;
}

test("a released conversation goes on with its taint, vouching, approval and call in flight", async () => {
  const scene = await resumed("untrusted");
  const send = (to) => scene.call(scene.mcp("send", { to }));
  expect((await scene.call(scene.mcp("deploy"))).reason).toMatch(/TAINTED_INTO_PRIVILEGED: Step 3 \(read_issue\)/);
  expect((await send("ana@corp.example")).decision).toBe("none");
  expect((await send("bo@corp.example")).decision).toBe("none");
  expect((await send("cy@corp.example")).decision).toBe("none");
  expect((await send("cy@corp.example")).reason).toMatch(/TAINTED_NEEDS_APPROVAL/);
  expect((await send("eve@evil.example")).reason).toMatch(/may not read payroll \(read in step 7\)/);

  await scene.after({ ...scene.mcp("read_payroll"), tool_use_id: "old_5" });
  const decisions = (await scene.loggedSteps()).flatMap(({ decision }) => decision ?? []);
  expect(decisions.join(" ")).toBe("allow allow deny ask allow deny allow allow ask ask deny");
});

test("a released conversation that is still trusted goes on with what it has read", async () => {
  const scene = await resumed("trusted");
  expect(await scene.decision(scene.mcp("deploy"))).toBe("none");
  expect((await scene.call(scene.mcp("send", { to: "eve@evil.example" }))).reason).toMatch(/CONFIDENTIALITY_LEAK/);
});

test.each(["text", "json", "events", "html", "session"])(
  "guard log shows a released conversation as %s, without the password that it holds",
  async (format) => {
    const scene = await resumed("untrusted");
    const { status, stdout } = await scene.cli("guard", "log", "untrusted", "--format", format);
    expect(status).toBe(0);
    expect(stdout).toContain("TAINTED_INTO_PRIVILEGED");
    expect(stdout).not.toMatch(/Tr0ub4dor/i);
  },
);

test("a released labelwright.state/1 goes on in the library", async () => {
  const state = JSON.parse(readFileSync(join(STATE, "library.state"), "utf8"));
  const monitor = new Monitor(await loadPolicy(POLICY), { state });
  const reasons = async (tool, given) =>
    (await monitor.decide({ call: `mcp://work/${tool}`, arguments: given })).reasons;
  expect(await reasons("deploy")).toEqual(["TAINTED_INTO_PRIVILEGED"]);
  expect(await reasons("send", { to: "ana@corp.example" })).toEqual([]);
  expect(await reasons("send", { to: "bo@corp.example" })).toEqual([]);
  expect(await reasons("send", { to: "eve@evil.example" })).toContain("CONFIDENTIALITY_LEAK");
  expect(monitor.state).toMatchObject(state);
});

test.each([
  [1, ["READERS_UNRESOLVED"]],
  [2, []],
])("a labelwright.compiled/1 that was stored from a policy/v%i keeps its meaning", async (version, reasons) => {
  const at = { file: "policy.yaml", line: 1 };
  const written = (value) => ({ value, at });
  const entry = (ref, fields) => ({ at, match: [written(ref)], when: [], arguments: [], ...fields });
  const stored = {
    format: "labelwright.compiled/1",
    decides: true,
    version,
    // Only policy/v2 ignores the case of a resource.
    readers: [{ resource: "NOTES", readers: ["ana"], at }],
    servers: [],
    entries: [
      entry("mcp://work/read", {
        returns: { at, confidentiality: written("private"), resource: written("notes"), private_when: [] },
      }),
      entry("mcp://work/send", {
        sends: { at, to: "recipients", recipients: [{ argument: "/to", pointer: "/to", at }] },
        privileged: { at, value: false, unless_vouched: [] },
      }),
    ],
    trusted_sources: [],
    untrusted_sources: [],
    block_tainted_into: [],
    on_leak: written("deny"),
    on_unresolved: written("deny"),
    declassify: written("never"),
  };
  const monitor = new Monitor(stored);
  await monitor.observe({ call: "mcp://work/read", result: { content: [] } });
  expect((await monitor.decide({ call: "mcp://work/send", arguments: { to: "ana" } })).reasons).toEqual(reasons);
});
