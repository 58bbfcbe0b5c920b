import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { type JSONRPCMessage, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import spawn from "cross-spawn";
import type { ProcessEndpoint } from "./endpoint-types";
import type { Wire } from "./wire";

const GRACE_MS = 500;

/** Replaces the MCP client's stdio transport, which hides the raw text and leaves the children of npx running. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private child?: ChildProcess;
  private isClosing = false;

  constructor(
    private readonly endpoint: ProcessEndpoint,
    private readonly wire: Wire,
  ) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.endpoint;
    const child = (this.child = spawn(command, args, {
      cwd,
      env: { ...process.env, ...env },
      detached: process.platform !== "win32",
    }));
    const report = (): void => {
      if (this.isClosing) return;
      this.wire.fail(
        `the server ended with ${child.signalCode ? `signal ${child.signalCode}` : `exit code ${child.exitCode}`} before it ${this.wire.awaitedDeed}`,
      );
    };
    child.on("close", report);
    // A process that the server started can keep the pipes open after the server has failed.
    child.on("exit", (code) => code !== 0 && void setTimeout(GRACE_MS, undefined, { ref: false }).then(report));
    // Ignore write errors: if the server has exited, the close event reports it.
    child.stdin?.on("error", () => undefined);
    this.readLines(child.stderr, (line) => this.wire.remark(line));
    this.readLines(child.stdout, (line) => {
      const message = this.wire.hear(line);
      if (message) this.onmessage?.(message);
    });
    await once(child, "spawn");
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  async close(): Promise<void> {
    const { child } = this;
    this.isClosing = true;
    if (!child?.pid) return;
    const ended = child.exitCode === null && child.signalCode === null ? once(child, "exit") : Promise.resolve();
    child.stdin?.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.race([ended, setTimeout(GRACE_MS, undefined, { ref: false })]);
      this.signalAll(child.pid, signal);
    }
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    this.onclose?.();
  }

  private signalAll(pid: number, signal: NodeJS.Signals): void {
    try {
      if (process.platform === "win32") spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
      else process.kill(-pid, signal);
    } catch {
      // Killing fails only if the whole group of processes has ended already.
    }
  }

  /**
   * Node's readline has no limit on a line's length, and in some versions ends a line within a JSON string, at U+2028.
   */
  private readLines(stream: Readable | null, onLine: (line: string) => void): void {
    let rest = "";
    stream?.setEncoding("utf8").on("data", (text: string) => {
      if (!this.wire.admits(text)) return;
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) onLine(line);
    });
    stream?.on("end", () => onLine(rest));
  }
}
