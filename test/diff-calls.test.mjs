import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diffPolicies } from "../server/src/engine/analysis/diff/diff";
import { compareFlowPolicies } from "../server/src/engine/analysis/diff/flow-policies";
import { FlowPolicy } from "../server/src/engine/formats/flow/policy";
import { Monitor } from "../server/src/engine/monitor/monitor";
import { seeded, v1, v2 } from "./flow/generators.mjs";
import { asDocument, filesOf } from "./support/engine.mjs";
import { cli, project } from "./support/project.mjs";

const files = filesOf();
const load = (policy) => new FlowPolicy(asDocument(policy).roots[0], files);
const diff = (before, after) => diffPolicies(load(before), load(after), [], files);
const looser = (before, after) => diff(before, after).filter(({ direction }) => direction === "looser");
const policyOf = (tools, more) => ({ labelwright: "policy/v2", tools, ...more });
const on = (...entries) => policyOf(entries.map((entry) => ({ match: "mcp://s/a", ...entry })));

describe("a looser policy has a witness", () => {
  const ask = (unless_vouched) => on({ privileged: "ask", unless_vouched });
  const lax = (when) => ({ when, privileged: false });
  const files = (trusted, untrusted = []) => ({
    ...on({ arguments: { p: "path" } }, { returns: { confidentiality: "container", resource: "file:{p}" } }),
    taint_policy: { trusted_sources: trusted, untrusted_sources: untrusted },
  });

  test.each([
    [
      "only a list of three values",
      on(lax({ k: ["a", "b"] }), lax({ k: ["b", "c"] }), lax({ k: ["a", "c"] })),
      on(lax({ k: ["a", "b", "c"] })),
      { arguments: { k: expect.arrayContaining(["a", "b", "c"]) }, before: "deny", after: "allow" },
    ],
    [
      "only null",
      on({ when: { k: "*" }, privileged: true }, { privileged: false }),
      on({ when: { k: "**" }, privileged: true }, { privileged: false }),
      { arguments: { k: null } },
    ],
    ["only an unclear value", on(lax({ k: "**" })), on(lax({ k: "*" })), { after: "allow" }],
    [
      "a member of a list",
      on({ when: { "/files/*/path": ["a*", "b"] }, forbidden: true }),
      on({ when: { "/files/*/path": "a*" }, forbidden: true }),
      { arguments: { files: [{ path: "b" }] }, before: "deny" },
    ],
    ["asking in place of denying", on({ privileged: true }), on({ privileged: "ask" }), { after: "ask" }],
    ["a known value", ask({ k: { known: ["a"] } }), ask({ k: { known: ["a", "b"] } }), { arguments: { k: "b" } }],
    ["a prompt", ask({ k: { known: ["a"] } }), ask({ k: { known: ["a"], by: "user" } }), { prompt: "example" }],
    ["an early result", ask({ k: { by: "user" } }), ask({ k: { by: "trusted" } }), { earlyResult: "example" }],
    ["a lost carries", on({ sends: "public", carries: "f:{k}" }), on({ sends: "public" }), { after: "allow" }],
    ["a trusted folder", files(["file:./src/*"]), files(["file:./s*"]), { after: "trusted" }],
    ["a folder no longer distrusted", files(["file:*"], ["file:~/d/*"]), files(["file:*"]), { after: "trusted" }],
    [
      "a new kind",
      on(lax({ u: "a.example" })),
      on({ arguments: { u: "url" } }, lax({ u: "a.example" })),
      { arguments: { u: "https://a.example/" } },
    ],
    [
      "one more recipient, in a call that has no other",
      on({ sends: { recipients: ["to"] } }),
      on({ sends: { recipients: ["to", "bcc"] } }),
      { arguments: { bcc: "outsider@example.com" }, before: "deny", after: "allow" },
    ],
    [
      "a command",
      policyOf([{ match: "host://shell", ...lax({ command: "git status" }) }]),
      policyOf([{ match: "host://shell", ...lax({ command: "git *" }) }]),
      { call: "host://shell", arguments: { command: "git x" } },
    ],
    [
      "the upgrade",
      { ...on(lax({ k: "a" })), labelwright: "policy/v1" },
      on(lax({ k: "a" })),
      { arguments: { k: "A" } },
    ],
  ])("%s", (_, before, after, witness) => {
    expect(looser(before, after).map((change) => change.witness)).toContainEqual(expect.objectContaining(witness));
  });

  test("in text, Markdown and JSON", () => {
    const folder = project({ "old.json": on(lax({ k: "a" })), "new.json": on(lax({ k: ["a", "b"] })) });
    const output = (format) => cli(folder, "diff", "old.json", "new.json", "--format", format);
    expect(output("text").stdout).toContain(
      'For example, mcp://s/a {"k":"b"}, in an untrusted context: allow; was deny.',
    );
    expect(output("markdown").stdout).toContain('For example, `mcp://s/a {"k":"b"}`');
    expect(output("json").json.changes[0].witness).toMatchObject({ call: "mcp://s/a", arguments: { k: "b" } });
  });
});

test("a changed list of known values is not told as new vouching, and both directions are shown", () => {
  const knowing = (known) => on({ privileged: "ask", unless_vouched: { to: { known } } });
  const still = 'From an untrusted context: still asked unless "to" is vouched for, but';
  expect(diff(knowing(["a"]), knowing(["b"])).map(({ text, witness }) => [text, witness.arguments.to])).toEqual([
    [`${still} some calls get further.`, "b"],
    [`${still} stricter for some calls.`, "a"],
  ]);
});

test("readers cut both ways", () => {
  const entries = [
    { match: "mcp://s/read", returns: { confidentiality: "private", resource: "in:{k}" } },
    { match: "mcp://s/write", sends: { resource: "out:{k}" } },
  ];
  const between = (key, was, now) =>
    diff(policyOf(entries, { readers: { [key]: was } }), policyOf(entries, { readers: { [key]: now } })).map(
      ({ direction }) => direction,
    );
  expect([
    between("in:*", ["a@c"], ["*@c"]),
    between("in:*", ["*@c"], ["a@c"]),
    between("out:*", ["a", "b"], ["a"]),
    between("out:*", ["a"], "public"),
    between("unused", ["a"], "public"),
  ]).toEqual([["looser"], ["tighter"], ["looser"], ["tighter"], []]);
});

test("globs that overlap in too many ways are undecided, unless they say the same", () => {
  const words = [..."abcdefghijklmnopqrstuv"].map((letter) => `*${letter}*`);
  const apart = (globs) => on(...globs.map((k) => ({ when: { k }, forbidden: true })));
  expect(looser(apart(words), apart(words.slice(1)))).toContainEqual(expect.objectContaining({ undecided: true }));
  expect(diff(apart(words), apart(words))).toEqual([]);
  expect(diff(apart([words.slice(1)]), apart([words])).map(({ direction }) => direction)).toEqual(["tighter"]);
});

test("a new exception is tighter, with a note on the source that it replaces", () => {
  const returns = (more) => on({ returns: { confidentiality: "container", resource: "r:{k}", ...more } });
  const changes = diff(returns(), returns({ private_when: [{ has: { draft: true }, resource: "r:{k}#push" }] }));
  expect(changes.map(({ direction }) => direction)).toEqual(["changed", "tighter"]);
});

const RANKS = { allow: 0, ask: 1, deny: 2 };

function decisionsIn({ readers, steps, root = "/project", home = "/home/user" }, policy) {
  const monitor = new Monitor(policy.compiled());
  monitor.folders = { root, home };
  return [{ readers }, ...steps].flatMap(
    ({ readers: table = {}, prompt, call: ref, arguments: args, result }, step) => {
      monitor.readers = monitor.readers.with(
        Object.entries(table).map(([resource, list]) => ({ resource, readers: list })),
      );
      if (prompt !== undefined) monitor.prompt(step, prompt);
      if (ref === undefined) return [];
      const { decision } = monitor.decide({ step, ref, args, result }).verdict;
      if (decision !== "deny") monitor.observe({ step, ref, args, result });
      return [RANKS[decision]];
    },
  );
}

/** Whether some step gets further. Once a call has run only under the old policy, the two sessions are not the same. */
function getsFurther(scenario, policies) {
  const [was, now] = policies.map((policy) => decisionsIn(scenario, policy));
  const parting = now.findIndex((rank, index) => rank < was[index] || (rank === RANKS.deny && was[index] < rank));
  return parting >= 0 && now[parting] < was[parting];
}

/** One small edit, with parts from another policy. */
function edited(policy, donor, kind, [i, j]) {
  const { tools } = policy;
  const at = i % tools.length;
  const gift = donor.tools[j % donor.tools.length];
  const change = (more) => ({
    tools: tools.with(at, tools[at].arguments || gift.arguments ? gift : { ...tools[at], ...more }),
  });
  const list = ["trusted_sources", "untrusted_sources", "block_tainted_into"][j % 3];
  const edits = [
    { tools: tools.toSpliced(at, 1) },
    { tools: tools.toSpliced(at, 0, gift) },
    { tools: tools.toSpliced(at, 1).toSpliced(j % tools.length, 0, tools[at]) },
    change({ when: gift.when }),
    change({ match: gift.match }),
    { tools: tools.with(at, gift.arguments ? gift : { ...gift, match: tools[at].match, when: tools[at].when }) },
    { taint_policy: { ...policy.taint_policy, [list]: donor.taint_policy[list] } },
    {
      readers: donor.readers && { ...policy.readers, ...Object.fromEntries(Object.entries(donor.readers).slice(0, 1)) },
    },
    { servers: { ...policy.servers, a: { ...donor.servers.a, trust_labels: policy.servers.a.trust_labels } } },
  ];
  return JSON.parse(JSON.stringify({ ...policy, ...edits[kind % edits.length] }));
}

const RUNS = Number(process.env.RUNS ?? 1);
const places = fc.tuple(fc.nat(), fc.nat());
const mutations = ({ policy }) =>
  fc.tuple(policy, policy, fc.nat(), places).map((parts) => [parts[0], edited(...parts)]);
const upgrades = v1.policy.map((policy) => [policy, { ...policy, labelwright: "policy/v2" }]);

test.each([
  ["a small edit of policy/v1", mutations(v1), v1, 80],
  ["a small edit of policy/v2", mutations(v2), v2, 40],
  ["two unrelated policies", fc.tuple(fc.oneof(v1.policy, v2.policy), v2.policy), v2, 3],
  ["the upgrade", upgrades, v1, 12],
])("whenever a session gets further after %s, it is looser", (_, pairs, { scenario }, runs) => {
  const scenarios = fc.sample(scenario, seeded(12 * Math.min(RUNS, 4)));
  let further = 0;
  for (const [before, after] of fc.sample(pairs, seeded(runs * RUNS))) {
    const policies = [load(before), load(after)];
    const session = scenarios.find((candidate) => getsFurther(candidate, policies));
    if (!session) continue;
    further++;
    const isTold = ({ direction, text }) => direction === "looser" || text.startsWith("A result that labels itself");
    expect(compareFlowPolicies(...policies).some(isTold), JSON.stringify({ before, after, session })).toBe(true);
  }
  expect(further).toBeGreaterThan(0);
});

test("a policy that is the same in another order, or only tightened, is never looser", () => {
  const tightenings = [
    (policy) => ({ tools: policy.tools.map((entry) => ({ ...entry, match: [entry.match].flat().toReversed() })) }),
    (policy) => ({ tools: [...policy.tools, ...policy.tools.toReversed()] }),
    (policy, { match, when }) => ({ tools: [{ match, when, forbidden: true }, ...policy.tools] }),
    (policy, { match, when }) => ({ tools: [{ match, when, privileged: true }, ...policy.tools] }),
    (policy) => ({ tools: policy.tools.map((entry) => ({ ...entry, unless_vouched: undefined })) }),
    (policy) => ({
      taint_policy: { ...policy.taint_policy, trusted_sources: policy.taint_policy.trusted_sources?.slice(1) },
    }),
  ];
  fc.assert(
    fc.property(v2.policy, v2.policy, fc.constantFrom(...tightenings), (policy, donor, tighten) => {
      const after = JSON.parse(JSON.stringify({ ...policy, ...tighten(policy, donor.tools.at(-1)) }));
      expect(looser(policy, after).map(({ text }) => text)).toEqual([]);
    }),
    { ...seeded(20 * RUNS), endOnFailure: true },
  );
});
