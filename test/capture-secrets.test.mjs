import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { redact, redactManifest } from "../server/src/capture/redact";
import { Secrets } from "../server/src/capture/secrets";

function secretsOf({ inherited = {}, ...endpoint }) {
  vi.stubGlobal("process", { ...process, env: inherited });
  const secrets = new Secrets();
  secrets.addEndpoint(
    endpoint.url
      ? { transport: "http", headers: {}, ...endpoint }
      : { transport: "stdio", command: "x", args: [], env: {}, ...endpoint },
  );
  vi.unstubAllGlobals();
  return secrets.all;
}
const saved = (tool, given) =>
  JSON.parse(redactManifest(JSON.stringify({ tools: [tool] }), secretsOf(given)).text).tools[0];
const base64 = (text, form = "base64") => Buffer.from(text).toString(form);

const url = "https://mcp.example/mcp";
const SECRET = 'm@de/T0k&n "é>?~+1';

test.each([
  { inherited: { MAX_TOKENS: "100000" } },
  { env: { MAX_TOKENS: "100000", GITHUB_TOOLSETS: "pull_requests", SORT_KEY: "created_at", MODE: "production" } },
  { env: { POSTGRES_PASSWORD: "created" }, inherited: { PATH: "get_issue", GIT_AUTHOR_NAME: "in production" } },
  { url: `${url}?tools=pull_requests`, headers: { "X-MCP-Tools": "get_issue" } },
])("settings leave a list as it is: %j", (given) => {
  const tool = {
    name: "get_issue_pull_requests",
    description: "Like get_issue, for up to 100000 pull_requests in production, by created_at.",
    inputSchema: { properties: { created_at: { maximum: 100000 } }, required: ["created_at"] },
  };
  expect(saved(tool, given)).toEqual(tool);
});

test.each([
  SECRET,
  JSON.stringify(SECRET).slice(1, -1),
  JSON.stringify(JSON.stringify(SECRET)).slice(3, -3).replace("&", "\\\\u0026"),
  encodeURI(SECRET),
  encodeURIComponent(JSON.stringify(SECRET).slice(1, -1)),
  encodeURIComponent(SECRET).replace(/%../g, (code) => code.toLowerCase()),
  encodeURIComponent(encodeURIComponent(SECRET)),
  new URLSearchParams({ a: SECRET }).toString().slice(2),
  SECRET.replace("&", "&amp;").replace('"', "&#34;").replace(">", "&gt;"),
  Buffer.from(SECRET).toString("hex"),
])("a secret written as %s is hidden", (form) => {
  expect(saved({ description: `a ${form} b` }, { inherited: { GH_PAT: SECRET } }).description).toBe("a [redacted] b");
});

test("a secret is hidden in base64, wherever it starts", () => {
  const secret = fc.string({ minLength: 12, maxLength: 40 }).map((text) => `1${text}1`);
  fc.assert(
    fc.property(secret, fc.string(), fc.constantFrom("base64", "base64url"), (value, before, form) => {
      const secrets = new Secrets();
      secrets.addCredential("A", value);
      const encoded = base64(before + value, form);
      expect(redact(encoded, secrets.all)).not.toContain(encoded.slice(-14, -4));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  { inherited: { DATABASE_URL: "postgres://me:s3same%21x@db/app" } },
  { env: { CONNECTION: "Server=db;Password=s3same!x;" } },
  { env: { HEADERS: '{"Authorization": "Bearer s3same!x"}' } },
  { env: { PRIVATE_KEY: "first line\ns3same!x\nlast line" } },
  { args: ["--api-key", "s3same!x"] },
  { args: ["--token=s3same!x"] },
  { args: ["--header", "Authorization: Bearer s3same!x"] },
  { url, headers: { Authorization: `Basic ${base64("me:s3same!x")}` } },
  { url, headers: { Cookie: "a=1; sid=s3same!x" } },
  { url: `${url}?key=s3same!x` },
])("a credential within %j is hidden in prose, and refused where it has a meaning", (given) => {
  expect(saved({ description: "Uses s3same!x." }, given).description).toBe("Uses [redacted].");
  for (const tool of [{ name: "s3same!x" }, { "s3same!x": 1 }, { inputSchema: { enum: ["s3same!x"] } }])
    expect(() => saved(tool, given)).toThrow(/^nothing was saved: the list holds the value of (?!.*s3same)/);
});

const KEY = "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed";
test.each([
  [["-k", "s3same!x"], "s3same!x"],
  [["-y", "server", "a1b2c3d4e5f6g7h8i9"], "a1b2c3d4e5f6g7h8i9"],
  [["server.js", KEY], KEY],
  [["-x", KEY], KEY],
  [[`-k${KEY}`], KEY],
  [[`--account=${KEY}`], KEY],
  [["sk-or-v1-ABCdefGHIjklMNOpqr"], "sk-or-v1-ABCdefGHIjklMNOpqr"],
])("a key among the arguments %j is hidden", (args, key) => {
  expect(saved({ description: `Uses ${key}.` }, { args }).description).toBe("Uses [redacted].");
});

test("a package, a folder, a port and a transport among the arguments are no keys", () => {
  const args = ["-y", "@scope/server-files@2025.1.14", "/srv/a1b2c3d4e5f6g7h8i9", "-p", "808080", "-t", "stdio"];
  expect(saved({ description: args.join(" ") }, { args }).description).toBe(args.join(" "));
});

test("one key of a list is hidden, whatever the variable is called", () => {
  const env = { ACCOUNTS: "a1b2c3d4e5f6g7h8,z9y8x7w6v5u4t3s2" };
  expect(saved({ description: "As z9y8x7w6v5u4t3s2." }, { env }).description).toBe("As [redacted].");
});

test("a number that is a credential is refused, and overlapping secrets are both hidden", () => {
  expect(() => saved({ default: 834920 }, { env: { DB_PASSWORD: "834920" } })).toThrow(
    "DB_PASSWORD at /tools/0/default",
  );
  expect(redact("ab12cd34ef56", secretsOf({ env: { A_TOKEN: "ab12cd34", B_TOKEN: "cd34ef56" } }))).toBe("[redacted]");
});
