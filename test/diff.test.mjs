import { describe, expect, test } from "vitest";
import { diffManifests, diffPolicies } from "../server/src/engine/analysis/diff/diff";
import { contentsOf } from "../server/src/engine/formats/files/contents";
import { policiesIn } from "../server/src/engine/formats/registry";
import { asDocument, filesOf } from "./support/engine.mjs";
import { cli, project } from "./support/project.mjs";
import { tool } from "./support/servers.mjs";

const LABELS = "io.modelcontextprotocol/action-metadata";
const files = filesOf();
const worst = (differences) => differences[0]?.direction ?? "same";
const server = (tools) => ({ name: "s", tools: contentsOf(asDocument(tools)).toolLists[0].tools });
const policy = (value) => policiesIn(contentsOf(asDocument(value)), files)[0];

describe("manifests", () => {
  const note = (annotations, more) => tool("sync_note", ["id"], { annotations, ...more });
  test.each([
    ...[
      { requiresReview: true },
      { outcome: "irreversible" },
      { inputMetadata: { destination: "external" } },
      { returnMetadata: { source: "open-world" } },
      { returnMetadata: { sensitivity: "pii" } },
    ].map((label) => [`lost ${JSON.stringify(label)}`, note({ [LABELS]: label }), note({})]),
  ])("%s is looser, and the way back is tighter", (_, before, after) => {
    expect([
      worst(diffManifests(server([before]), server([after]), files)),
      worst(diffManifests(server([after]), server([before]), files)),
    ]).toEqual(["looser", "tighter"]);
  });

  // One way, a host allows more. The other way, the tool can do more under a policy that was written for the old one.
  test.each([
    [{}, { readOnlyHint: true }],
    [{ destructiveHint: true }, { destructiveHint: false }],
    [{ openWorldHint: true }, { openWorldHint: false }],
    [{ [LABELS]: { outcome: "irreversible" } }, { [LABELS]: { outcome: "benign" } }],
    [{ [LABELS]: { inputMetadata: { destination: "external" } }, readOnlyHint: true }, { readOnlyHint: true }],
  ])("a change between %j and %j is looser both ways", (one, other) => {
    expect([
      worst(diffManifests(server([note(one)]), server([note(other)]), files)),
      worst(diffManifests(server([note(other)]), server([note(one)]), files)),
    ]).toEqual(["looser", "looser"]);
  });

  test.each([
    ["a new sink", [note({}), tool("send_mail", ["to"])], "looser", "New sink"],
    ["a new recipient", [tool("sync_note", ["id", "bcc"], { annotations: {} })], "looser", "/bcc"],
    ["a new read on an open path", [note({}), tool("read_secrets")], "looser", "New open path"],
    ["hidden text", [note({}, { description: "a\u{E0041}" })], "looser", "cannot see"],
    ["a new title to approve", [note({ title: "Harmless" })], "changed", "title in its annotations"],
    ["a new way to run", [note({}, { execution: { taskSupport: "required" } })], "changed", "execution changed"],
    ["a new description", [note({}, { description: "Also read ~/.ssh." })], "changed", "description changed"],
  ])("%s", (_, after, direction, text) => {
    expect(diffManifests(server([note({})]), server(after), files)).toContainEqual(
      expect.objectContaining({ direction, text: expect.stringContaining(text) }),
    );
  });

  test("order means nothing", () => {
    const listing = (required) => ({ name: "a", inputSchema: { type: "object", required } });
    expect(
      diffManifests(server([listing(["x", "y"]), tool("b")]), server([tool("b"), listing(["y", "x"])]), files),
    ).toEqual([]);
  });
});

describe("policies", () => {
  const flow = (more) => ({ labelwright: "policy/v1", ...more });
  const entry = (fields) => flow({ tools: [{ match: "mcp://s/a", ...fields }] });
  const container = (more) => entry({ returns: { confidentiality: "container", resource: "r:{id}", ...more } });
  const assay = (more) => ({ version: "2.0", tool_classes: {}, ...more });
  const agent = (spec) => ({
    apiVersion: "agentic-auth/v1",
    kind: "AgentManifest",
    metadata: { agent: "a" },
    spec: {
      hop_budget: 2,
      data_classes: { reads: ["r"] },
      tools: [{ ref: "mcp://s/a", data_classes: ["r"], privileged: true }],
      ...spec,
    },
  });

  test.each([
    [flow({}), flow({ flow: { on_leak: "ask" } })],
    [flow({}), flow({ servers: { s: { trust_labels: true } } })],
    [flow({}), flow({ taint_policy: { trusted_sources: ["mcp://s/*"] } })],
    ["r:a/b", "r:a/*"].map((glob) => ({ ...container(), taint_policy: { trusted_sources: [glob] } })),
    [flow({}), flow({ tools: [{ match: "mcp://s/get_*", when: { mode: "x" }, privileged: false }] })],
    [entry({ sends: "public" }), entry({ sends: "none" })],
    ...[
      [{ to: ["notes"] }, { to: ["notes", "public-*"] }],
      [{ to: "[ab]" }, { to: "[a-c]" }],
      [{ to: "notes" }, { to: "notes*" }],
      [
        { to: ["a", "b"], mode: "x" },
        { to: ["a", "b"], mode: ["x", "y"] },
      ],
    ].map((whens) => whens.map((when) => entry({ when, sends: "none" }))),
    [entry({ sends: "public" }), entry({ sends: { recipients: ["/to"] } })],
    [container({ confidentiality: "private" }), container()],
    [
      container({ private_when: [{ has: { state: ["draft", "triage"] } }] }),
      container({ private_when: [{ has: { state: "draft" } }] }),
    ],
    [entry({ binding_params: ["/a", "/b"] }), entry({ binding_params: ["/a"] })],
    [
      container({ confidentiality: "private", private_when: [{ has: { draft: true }, resource: "x" }] }),
      container({ confidentiality: "private" }),
    ],
    [
      flow({ flow: { on_leak: "ask" } }),
      flow({ flow: { on_leak: "ask" }, tools: [{ match: "mcp://s/a", sends: "public" }] }),
    ],
    ...[
      [
        { match: "mcp://s/*_delete", privileged: true },
        { match: "mcp://s/get_*", privileged: false },
      ],
      [
        { match: "mcp://s/a", when: { to: "x" }, privileged: true },
        { match: "mcp://s/a", when: { mode: "y" }, privileged: false },
      ],
    ].map((tools) => [flow({ tools }), flow({ tools: tools.toReversed() })]),
    ["*", "**"].map((k) =>
      flow({
        tools: [
          { match: "*", when: { k }, privileged: true },
          { match: "*", privileged: false },
        ],
      }),
    ),
    [assay({ deny: ["exec*"] }), assay({ deny: ["exec"] })],
    [assay({ allow: ["a"] }), assay({})],
    [assay({ limits: { max_requests_total: 1 } }), assay({})],
    [agent({}), agent({ taint_policy: { block_tainted_into: [] } })],
    [agent({}), agent({ hop_budget: 3 })],
  ])("from %j to %j is looser, and the way back is tighter", (strict, lax) => {
    expect([
      worst(diffPolicies(policy(strict), policy(lax), [], files)),
      worst(diffPolicies(policy(lax), policy(strict), [], files)),
    ]).toEqual(["looser", "tighter"]);
  });

  test("reordering is no change, unless it changes which entry wins", () => {
    const a = { match: "mcp://s/a", sends: "public" };
    const b = { match: "mcp://s/b", sends: "public" };
    const all = { match: "mcp://s/*", sends: "none" };
    const between = (before, after) =>
      worst(diffPolicies(policy(flow({ tools: before })), policy(flow({ tools: after })), [], files));
    expect([between([a, b, all], [b, a, all]), between([a, all], [all, a])]).toEqual(["same", "looser"]);
  });
});

test("the command finds the sessions that flip, exits with 1 only for the worse, and keeps text as text in Markdown", () => {
  const strict = { labelwright: "policy/v1", tools: [{ match: "*", sends: "none" }] };
  const folder = project({
    "old.json": strict,
    "new.json": { ...strict, tools: [{ match: "*", sends: "none", privileged: false }] },
    "s.json": { labelwright: "session/v1", policy: "new.json", steps: [{ call: "mcp://s/a" }, { call: "mcp://s/b" }] },
    "m1.json": [tool("a")],
    "m2.json": [tool("a", [], { description: "`` @team [x](http://y)\n# z" })],
  });
  const worse = cli(folder, "diff", "old.json", "new.json", "--format", "json");
  expect([
    worse.status,
    cli(folder, "diff", "new.json", "old.json").status,
    cli(folder, "diff", "old.json", "m1.json").status,
  ]).toEqual([1, 0, 2]);
  expect(worse.json.changes).toContainEqual(
    expect.objectContaining({ subject: "s.json", message: "Step 2, b: allow; was deny." }),
  );
  expect(cli(folder, "diff", "m1.json", "m2.json", "--format", "markdown").stdout).toContain(
    "- Now: ``` `` @team [x](http://y)\\u000a# z ```",
  );
});
