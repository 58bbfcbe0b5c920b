import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { answer, SERVER } from "./support/mcp-server.mjs";
import { BIN, cli, project, ROOT } from "./support/project.mjs";

const SENT = `{"tools":[{"name":"a","2":1,"1":2,"inputSchema":{"type":"object","maximum":9223372036854775807},"annotations":{"io.modelcontextprotocol/action-metadata":{"outcome":"benign"}}},{"name":"broken","inputSchema":null,"description":""}],"ttlMs":5}`;
const squeezed = (text) => text.replace(/\s/g, "");
const capture = (...args) =>
  new Promise((resolve) =>
    execFile(process.execPath, [BIN, "capture", ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

async function listening(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const speaking = (stream) => async (request, response) => {
  if (request.url === "/old") return response.writeHead(307, { location: "/mcp" }).end();
  if (request.headers.authorization !== "Bearer open-sesame")
    return response.writeHead(401).end(`${request.headers.authorization} is wrong`);
  if (request.method !== "POST") return response.writeHead(405).end();
  const text = answer(await json(request));
  if (!text) return response.writeHead(202).end();
  response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
  // A stream may stay open after its answer.
  return stream ? response.write(`event: message\ndata: ${text}\n\n`) : response.end(text);
};

test("the real memory server is captured, and its list is a clean manifest", () => {
  const folder = project();
  const server = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
  expect(cli(folder, "capture", "--out", "memory.json", "--", process.execPath, server)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("listed 9 tools"),
  });
  expect(cli(folder, "check", "--format", "json").json.files).toEqual([
    { path: "memory.json", kind: "tools", tools: 9 },
  ]);
});

test("every page arrives over stdio as it was sent, with its labels, digits, order and bad tool", async () => {
  expect(squeezed((await capture("--", process.execPath, SERVER)).stdout)).toBe(SENT);
});

test.each([true, false])("and over HTTP, with streaming %s, through a redirect within the origin", async (stream) => {
  const { stdout } = await capture(
    "--url",
    `${await listening(speaking(stream))}/old`,
    "--header",
    "Authorization: Bearer open-sesame",
  );
  expect(squeezed(stdout)).toBe(SENT);
});

test("a header is not repeated in an error, nor sent to another origin", async () => {
  const url = await listening(speaking(false));
  const refused = await capture("--url", url, "--header", "Authorization: Bearer wrong-secret");
  expect([refused.status, refused.stderr.includes("wrong-secret")]).toEqual([2, false]);

  const other = vi.fn(speaking(false));
  const location = await listening(other);
  const moved = await capture(
    "--url",
    await listening((_, response) => response.writeHead(307, { location }).end()),
    "--header",
    "X-Key: open-sesame",
  );
  expect([moved.status, moved.stderr.includes("redirects"), other.mock.calls.length]).toEqual([2, true, 0]);
});

test("a server is taken by name from a client's configuration, and its environment stays out of the output", () => {
  const mock = { command: process.execPath, args: [SERVER], env: { MOCK_SETTING: "hush-hush-value" } };
  const folder = project({ ".vscode/mcp.json": { servers: { mock, asks: { command: "x", args: ["${input:key}"] } } } });
  const { stdout, stderr } = cli(folder, "capture", "--config", ".vscode/mcp.json", "--server", "mock");
  expect([stdout.includes('"[redacted]"'), (stdout + stderr).includes("hush-hush")]).toEqual([true, false]);
  expect(cli(folder, "capture", "--config", ".vscode/mcp.json").stderr).toContain('"mock" or "asks"');
  expect(cli(folder, "capture", "--config", ".vscode/mcp.json", "--server", "asks").stderr).toContain(
    "only the client can fill in ${input:key}",
  );
});

test("a server that never answers is ended, with what it started, and an earlier capture is kept", async () => {
  const hang = { command: process.execPath, args: [SERVER, "hang", "pid"], env: { MOCK_SETTING: "hush-hush-value" } };
  const folder = project({ "mcp.json": { mcpServers: { hang } }, "out.json": "earlier" });
  const { status, stderr } = cli(folder, "capture", "--config", "mcp.json", "--timeout", "3", "--out", "out.json");
  expect([status, readFileSync(join(folder, "out.json"), "utf8")]).toEqual([2, "earlier"]);
  expect(stderr).toMatch(/starting with \[redacted\][^]*within 3 seconds/);
  const pid = Number(readFileSync(join(folder, "pid"), "utf8"));
  const isRunning = () => {
    try {
      // Where nothing reaps orphans, an ended process stays as a zombie.
      return (
        process.kill(pid, 0) && !(process.platform === "linux" && / Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")))
      );
    } catch {
      return false;
    }
  };
  await expect.poll(isRunning).toBe(false);
});

test.each([
  [["--", process.execPath, SERVER, "loop"], "repeats a cursor"],
  [["--", "no-such-program"], '"no-such-program" was not found'],
  [["--url", "file:///x"], "must start with http"],
  [[], "name one server"],
])("%j fails with its cause", async (args, cause) => {
  expect(await capture(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
});
