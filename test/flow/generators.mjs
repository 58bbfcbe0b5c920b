import fc from "fast-check";

const TRUST = "io.modelcontextprotocol/trust-annotations";
const ACTION = "io.modelcontextprotocol/action-metadata";
const oneOf = fc.constantFrom;
const some = (members, required = []) => fc.record(members, { requiredKeys: required, noNullPrototype: true });

const REFS = ["mcp://a/read", "mcp://a/write", "mcp://b/read", "mcp://b/write", "mcp://c/read"];
const RESOURCES = ["box:1", "box:2", "box:1#push", "box:*", "audit://1"];
const people = fc.subarray(["ana", "bo", "cy"]);
const refGlob = oneOf(...REFS, "mcp://a/*", "mcp://b/*", "mcp://*");
const template = oneOf("box:{box}", "box:{box}", "box:2");
const when = some({ box: oneOf("1", "*") }, ["box"]);

export const annotations = some({
  readOnlyHint: fc.boolean(),
  openWorldHint: fc.boolean(),
  [ACTION]: some({
    inputMetadata: some({ destination: oneOf("local", "internal", "external") }),
    returnMetadata: some({
      source: oneOf("first-party", "open-world", "other"),
      sensitivity: oneOf("public", "personal"),
    }),
    outcome: oneOf("benign", "consequential"),
    requiresReview: fc.boolean(),
  }),
});
const server = fc.tuple(fc.boolean(), annotations, annotations).map(([trust_labels, ...hints]) => ({
  trust_labels,
  tools: ["read", "write"].map((name, index) => ({ name, inputSchema: { type: "object" }, annotations: hints[index] })),
}));

const exception = fc.oneof(
  some({ has: fc.constant({ draft: true }), when, resource: fc.constant("box:{box}#push") }, ["has"]),
  some({ when }, ["when"]),
);
const returns = fc.oneof(
  some(
    {
      confidentiality: oneOf("public", "private"),
      resource: template,
      private_when: fc.array(exception, { maxLength: 2 }),
    },
    ["confidentiality"],
  ),
  some(
    {
      confidentiality: fc.constant("container"),
      resource: template,
      private_when: fc.array(exception, { maxLength: 1 }),
    },
    ["confidentiality", "resource"],
  ),
);
const sends = oneOf("none", "public", { resource: "box:{box}" }, { recipients: ["/to", "/cc"] });
const refusal = oneOf("deny", "ask");
const sourceGlobs = fc.array(fc.oneof(refGlob, oneOf("box:1", "box:*")), { maxLength: 3 });

const policy = fc.record({
  servers: fc.record({ a: server, b: server }),
  tools: fc.array(some({ match: refGlob, when, returns, sends, privileged: fc.boolean() }, ["match"]), {
    minLength: 1,
    maxLength: 8,
    size: "max",
  }),
  taint_policy: fc.record({
    trusted_sources: sourceGlobs,
    untrusted_sources: fc.array(oneOf("mcp://a/read", "box:2"), { maxLength: 1 }),
    block_tainted_into: fc.array(refGlob, { maxLength: 1 }),
  }),
  flow: fc.record({ on_leak: refusal, on_unresolved: refusal, declassify: oneOf("never", "never", "trusted_context") }),
});

const readers = fc.dictionary(oneOf(...RESOURCES), fc.oneof(people, people, oneOf("public", "unreachable")), {
  size: "max",
  maxKeys: 5,
});
const evidenceRef = fc.constant({
  type: "sequence",
  digest: "sha512:0",
  canonicalization: "jcs/rfc8785",
  ref: "audit://1",
});
export const meta = some({
  [TRUST]: some({ sensitive: fc.boolean(), untrusted: fc.boolean(), evidenceRef }),
  ifc: fc.record({ integrity: oneOf("trusted", "untrusted"), confidentiality: oneOf("public", "private") }),
});
const block = some(
  { type: fc.constant("text"), text: oneOf('[{"draft":true}]', '[{"draft":false}]', "prose"), _meta: meta },
  ["type", "text"],
);
const call = some(
  {
    call: oneOf(...REFS),
    arguments: some({
      box: oneOf("1", "1", "2", "..", null),
      to: oneOf("ana", "bo", null),
      cc: fc.oneof(people, fc.constant([7])),
    }),
    result: some({ content: fc.array(block, { maxLength: 2 }), _meta: meta }, ["content"]),
    approve: fc.boolean(),
  },
  ["call", "arguments"],
);

export const session = fc.record({
  policy,
  readers,
  steps: fc.array(fc.oneof({ arbitrary: call, weight: 6 }, { arbitrary: fc.record({ readers }), weight: 1 }), {
    minLength: 2,
    maxLength: 7,
    size: "max",
  }),
});

export const label = fc.record({
  integrity: oneOf("trusted", "untrusted"),
  sources: fc.shuffledSubarray(["a", "b", "c", "step:1"]),
});
