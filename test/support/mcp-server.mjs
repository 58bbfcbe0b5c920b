import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** Written as text, so that a test can see whether each character arrives. */
export const PAGES = [
  `{"tools":[{"name":"a","2":1,"1":2,"inputSchema":{"type":"object","maximum":9223372036854775807},"annotations":{"io.modelcontextprotocol/action-metadata":{"outcome":"benign"}}}],"nextCursor":"next","ttlMs":5}`,
  `{"tools":[{"name":"broken","inputSchema":null,"description":"ECHO"}]}`,
];

/** The text of the answer to one message, if it needs one. */
export function answer({ id, method, params }, echo = "") {
  const initialized = {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "mock", version: "1" },
  };
  const result =
    method === "initialize" ? JSON.stringify(initialized) : PAGES[params?.cursor ? 1 : 0].replace("ECHO", echo);
  return id === undefined ? undefined : `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
}

export const SERVER = fileURLToPath(import.meta.url);

if (process.argv[1] === SERVER) {
  const [mode, pidFile] = process.argv.slice(2);
  if (mode === "hang") {
    const child = spawn(process.execPath, ["-e", "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"]);
    writeFileSync(pidFile, String(child.pid));
    console.error(`starting with ${process.env.MOCK_SETTING}`);
  } else {
    console.log("a banner that is not JSON");
    for await (const line of createInterface({ input: process.stdin })) {
      const message = JSON.parse(line);
      const text = answer(mode === "loop" ? { ...message, params: {} } : message, process.env.MOCK_SETTING);
      if (text) console.log(text);
    }
  }
}
