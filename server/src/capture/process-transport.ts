import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import spawn from "cross-spawn";
import type { Endpoint } from "./endpoint";

const GRACE_MS = 500;
const KEPT_STDERR = 20_000;

/** The client's own stdio transport shows no raw text, and ends only the first process of a launcher such as npx. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what the server wrote to its standard error. */
  complaints = "";
  private child?: ChildProcess;

  constructor(
    private readonly endpoint: Extract<Endpoint, { command: string }>,
    private readonly onText: (message: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.endpoint;
    const child = (this.child = spawn(command, args, {
      cwd,
      env: { ...process.env, ...env },
      detached: process.platform !== "win32",
    }));
    child.on("close", () => this.onclose?.());
    // A server that has gone is reported by its closing.
    child.stdin?.on("error", () => undefined);
    child.stderr
      ?.setEncoding("utf8")
      .on("data", (text: string) => (this.complaints = (this.complaints + text).slice(-KEPT_STDERR)));
    if (child.stdout) createInterface({ input: child.stdout }).on("line", (line) => this.receive(line));
    await once(child, "spawn");
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child?.pid) return;
    const ended = child.exitCode === null && child.signalCode === null ? once(child, "exit") : Promise.resolve();
    child.stdin?.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.race([ended, setTimeout(GRACE_MS, undefined, { ref: false })]);
      this.signalAll(child.pid, signal);
    }
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  }

  private signalAll(pid: number, signal: NodeJS.Signals): void {
    try {
      if (process.platform === "win32") spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
      else process.kill(-pid, signal);
    } catch {
      // The whole group has ended.
    }
  }

  private receive(line: string): void {
    let message;
    try {
      message = deserializeMessage(line);
    } catch {
      // Many servers log to their standard output.
      return;
    }
    this.onText(line);
    this.onmessage?.(message);
  }
}
