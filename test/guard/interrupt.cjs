const { spawnSync } = require("node:child_process");
const fs = require("node:fs");

/**
 * Loaded into a hook with --require. It interrupts the hook at one of its changes to the disk, which it counts, so a
 * test can try every moment at which an interruption matters. INTERRUPT is JSON:
 *
 * - `{ at, how: "kill" }` kills the hook just before that change.
 * - `{ at, how: "tear" }` kills it with half of that change's bytes written.
 * - `{ at, how: "overtake", lock, event }` lets another hook take the lock for stale, and handle `event` from start to end.
 */
const { at, how, lock, event } = JSON.parse(process.env.INTERRUPT ?? "{}");
delete process.env.INTERRUPT;

// The hook's time limit would make the outcome depend on how busy this machine is.
const { setTimeout } = globalThis;
globalThis.setTimeout = (work, delay) => setTimeout(work, delay < 10_000 ? delay : 2 ** 31 - 1);

function overtake() {
  if (fs.existsSync(lock)) fs.utimesSync(lock, 0, 0);
  const { stdout, stderr } = spawnSync(process.execPath, process.argv.slice(1), { input: event, encoding: "utf8" });
  fs.writeSync(2, `overtaken${stdout}${stderr}`);
}

const WRITES = ["writeFileSync", "appendFileSync"];
let changes = 0;
let isNested = false;

for (const name of [...WRITES, "mkdirSync", "rmdirSync", "renameSync", "truncateSync", "rmSync"]) {
  const change = fs[name];
  fs[name] = (path, ...rest) => {
    if (isNested) return change(path, ...rest);
    isNested = true;
    try {
      if (changes++ !== at) return change(path, ...rest);
      if (how === "tear" && WRITES.includes(name)) change(path, rest[0].slice(0, rest[0].length / 2));
      if (how === "overtake") overtake();
      else process.kill(process.pid, "SIGKILL");
      return change(path, ...rest);
    } finally {
      isNested = false;
    }
  };
}
