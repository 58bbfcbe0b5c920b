import { expect, test } from "vitest";
import { cli, project, writeFiles } from "./support/project.mjs";
import { tool } from "./support/servers.mjs";

const PUBLIC = { "io.modelcontextprotocol/trust-annotations": { sensitive: false } };
const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
const response = (id, result) => ({ jsonrpc: "2.0", id, result });
const CALLS = [
  [
    { name: "list_collaborators", arguments: { repo: "site" } },
    { content: [], _meta: PUBLIC },
  ],
  [{ name: "send_mail", arguments: { to: "bo" } }, { content: [] }],
];
const PAIRS = [
  [
    request(0, "tools/list"),
    response(0, {
      tools: [
        tool("list_collaborators", ["repo"]),
        tool("send_mail", ["to"], {
          annotations: { "io.modelcontextprotocol/action-metadata": { requiresReview: true } },
        }),
      ],
    }),
  ],
  ...CALLS.map(([params, result], index) => [request(index + 1, "tools/call", params), response(index + 1, result)]),
];
const lines = (messages) => messages.map((message) => JSON.stringify(message)).join("\n");
const FORMS = {
  "github.jsonl": lines(PAIRS.flat()),
  "overlapping.jsonl": lines([...PAIRS[0], PAIRS[1][0], PAIRS[2][0], PAIRS[2][1], PAIRS[1][1]]),
  "inspector.json": PAIRS.map(([message, answer]) => ({ id: "x", direction: "request", message, response: answer })),
  "assay.json": {
    transport_context: {},
    entries: PAIRS.flatMap(([asked, answer]) => [
      { request: asked },
      { sse: { event: "message", data: JSON.stringify(answer) } },
    ]),
  },
  "stream.txt": PAIRS.flat()
    .map((message) => `event: message\ndata: ${JSON.stringify(message)}\n\n`)
    .join(""),
  "report.json": {
    callHistory: { ToolCalls: CALLS.map(([params, result]) => ({ serverName: "github", ...params, result })) },
  },
};
const POLICY = {
  labelwright: "policy/v1",
  tools: [
    {
      match: "mcp://github/list_collaborators",
      returns: { confidentiality: "private", resource: "repo:{repo}#push" },
      sends: "none",
    },
    { match: "mcp://github/send_mail", sends: { recipients: ["/to"] }, privileged: false },
  ],
};
const outcomes = (folder, ...args) =>
  cli(folder, "simulate", ...args, "--format", "json").json.sessions[0].steps.map(({ call, reasons }) =>
    [call, ...reasons].join(" "),
  );

test.each(Object.keys(FORMS))("%s is replayed, and each result is checked against its own tool", (name) => {
  const folder = project({ [name]: FORMS[name], "p.json": POLICY, "readers.yaml": '"repo:site#push": [ana]' });
  const review = name === "report.json" ? "" : " REVIEW_REQUIRED";
  expect(outcomes(folder, name, "--policy", "p.json", "--readers", "readers.yaml")).toEqual([
    "mcp://github/list_collaborators",
    `mcp://github/send_mail CONFIDENTIALITY_LEAK${review}`,
  ]);
  expect(cli(folder, "check", name, "--format", "json").json.findings.map(({ rule }) => rule)).toContain(
    "visibility-shortcut",
  );
});

test("without a policy the draft decides, and the session that a recording becomes decides the same", () => {
  const folder = project({ "t.jsonl": FORMS["github.jsonl"], "p.json": POLICY });
  expect(outcomes(folder, "t.jsonl")[1]).toContain("TAINTED_INTO_PRIVILEGED");
  for (const policy of [[], ["--policy", "p.json"]]) {
    writeFiles(folder, { "s.yaml": cli(folder, "simulate", "t.jsonl", ...policy, "--format", "session").stdout });
    expect(outcomes(folder, "s.yaml")).toEqual(outcomes(folder, "t.jsonl", ...policy));
  }
});

test("Assay counts every request, and an explanation points at the recording's line", () => {
  const folder = project({
    "t.jsonl": FORMS["github.jsonl"],
    "assay.yaml": "limits: { max_requests_total: 2 }",
    "p.json": { ...POLICY, servers: { github: { trust_labels: false } } },
  });
  expect(outcomes(folder, "t.jsonl", "--policy", "assay.yaml")).toEqual([
    "mcp://t/list_collaborators",
    "mcp://t/send_mail E_RATE_LIMIT",
  ]);
  expect(cli(folder, "simulate", "t.jsonl", "--policy", "p.json").stdout).toContain("(t.jsonl:2)");
});
