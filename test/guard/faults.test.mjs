import { spawn, spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tryLock } from "../../server/src/guard/lock";
import { BIN, ROOT, writeFiles } from "../support/project.mjs";
import { started, tainted } from "./in-process.mjs";
import { DIALECTS, finished, POLICY, Scene, verdictOf } from "./support.mjs";

/** A host runs a call unless its hook says no. These tests break things, and look for the no. */

const denial = (cause) => ({ decision: "deny", reason: expect.stringMatching(cause) });

function stateFile(scene, name) {
  const conversations = join(scene.state, "conversations");
  return join(conversations, readdirSync(conversations)[0], name);
}

/** Makes what a dead hook has left look as if it had lain there for long, so that no test has to wait. */
function abandon(scene) {
  const left = ["lock", "journal.jsonl"].map((name) => stateFile(scene, name));
  for (const path of left.filter(existsSync)) utimesSync(path, 0, 0);
}

async function sourcesOf(scene) {
  await scene.call(scene.mcp("contacts"));
  return (await scene.loggedSteps()).at(-1).context.sources;
}

describe("bad input", () => {
  test.each(["", "{", "[]", "null", '{"hook_event_name":"PreToolUse"}', '{"session_id":"one","tool_name":"Read"}'])(
    "the event %j is denied",
    async (input) => {
      const scene = await started("claude");
      expect(verdictOf(await scene.hook(input))).toMatchObject(denial(/standard input|the event has no/));
    },
  );

  test.each([
    ["does not parse", "labelwright: policy/v2\ntools: [", /work\.policy\.yaml/],
    ["has an error", `${POLICY}taint_polcy: {}\n`, /taint_polcy/],
    ["is empty", "", /work\.policy\.yaml/],
    ["is a v1", "labelwright: policy/v1\n", /policy\/v2/],
    ["lacks a manifest", `${POLICY}servers: { a: { tools: gone.json, trust_labels: true } }\n`, /gone\.json/],
    ["is gone", undefined, /does not exist/],
  ])("a policy that %s denies until it is mended", async (_, text, cause) => {
    const scene = await started("gemini");
    await scene.call(scene.mcp("contacts"));
    if (text === undefined) rmSync(join(scene.root, "work.policy.yaml"));
    else writeFiles(scene.root, { "work.policy.yaml": text });
    expect(await scene.before(scene.mcp("contacts"))).toMatchObject(denial(cause));
    writeFiles(scene.root, { "work.policy.yaml": `\uFEFF${POLICY.replaceAll("\n", "\r\n")}` });
    expect(await scene.decision(scene.mcp("deploy"))).toBe("none");
  });

  test("a wrong option is denied", async () => {
    const scene = new Scene("claude");
    scene.options = ["--obsrve"];
    expect(await scene.before(scene.mcp("contacts"))).toMatchObject(denial(/--obsrve/));
  });
});

describe("a damaged state", () => {
  const DAMAGE = {
    emptied: () => "",
    halved: (text) => text.slice(0, text.length / 2),
    replaced: () => "{}\n",
    relabelled: (text) => text.replaceAll("untrusted", "trusted").replaceAll('"privileged":true', '"privileged":false'),
  };
  const cases = ["checkpoint", "journal.jsonl", "policy"].flatMap((name) =>
    Object.keys(DAMAGE).map((how) => [name, how]),
  );

  test.each(cases)("denies every call when its %s is %s, and says what to do", async (name, how) => {
    const scene = await tainted("codex");
    const path = stateFile(scene, name);
    writeFileSync(path, DAMAGE[how](readFileSync(path, "utf8")));
    await scene.start();
    expect(await scene.before(scene.mcp("contacts"))).toMatchObject(denial(/damaged.*new conversation/));
  });

  test.each(["checkpoint", "journal.jsonl", "policy", "."])(
    "does not forget the taint when its %s is deleted",
    async (name) => {
      const scene = await tainted("codex");
      rmSync(stateFile(scene, name), { recursive: true });
      expect(await scene.decision(scene.mcp("deploy"))).toBe("deny");
    },
  );

  test("counts half an entry as a result that was lost", async () => {
    const scene = await started("codex");
    appendFileSync(stateFile(scene, "journal.jsonl"), '{"type":"result","ste');
    abandon(scene);
    expect(await scene.before(scene.mcp("deploy"))).toMatchObject(denial(/TAINTED_INTO_PRIVILEGED.*could not record/s));
    expect(await scene.decision(scene.mcp("contacts"))).toBe("none");
  });

  test("of another format is never guessed at", async () => {
    const scene = await started("codex");
    const path = stateFile(scene, "checkpoint");
    writeFileSync(path, readFileSync(path, "utf8").replace('"version":1', '"version":2'));
    expect(await scene.before(scene.mcp("contacts"))).toMatchObject(denial(/format 2.*new conversation/));
  });

  test("is made again if it is only the cached policy", async () => {
    const scene = await started("codex");
    // A policy is not cached until its files are older than a step of the clock.
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 1000 });
    await scene.call(scene.mcp("contacts"));
    const [cached] = readdirSync(join(scene.state, "policies"));
    writeFileSync(join(scene.state, "policies", cached), "{}");
    expect(await scene.decision(scene.mcp("deploy"))).toBe("none");
  });

  test("denies when its folder cannot be made", async () => {
    const scene = new Scene("claude");
    scene.env.LABELWRIGHT_STATE = join(scene.home, ".profile/state");
    expect(await scene.before(scene.mcp("contacts"))).toMatchObject(denial(/LABELWRIGHT_STATE/));
  });
});

describe("hooks that meet or die", () => {
  const SILENCE = { status: 0, stdout: "", stderr: "" };
  const recordsUpTo = (count) => Array.from({ length: count }, (_, id) => `record:${id}`).sort();

  /** A conversation whose hooks are processes, which interrupt.cjs can stop. */
  async function underWay(host) {
    const scene = new Scene(host);
    scene.env.NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, "test/guard/interrupt.cjs"))}`;
    await scene.start();
    await scene.call(scene.mcp("contacts"));
    return scene;
  }

  function interrupted(scene, event, interruption) {
    const env = { ...scene.env, INTERRUPT: JSON.stringify(interruption) };
    return finished(spawn(process.execPath, [BIN, "guard", "hook", ...scene.hookArguments], { env }), event);
  }

  test("50 at once lose no label, though they all find a dead hook's lock", { timeout: 300_000 }, async () => {
    const scene = await underWay("gemini");
    mkdirSync(stateFile(scene, "lock"));
    abandon(scene);
    const uses = Array.from({ length: 50 }, (_, id) => scene.mcp("read_record", { id }));
    const verdicts = await Promise.all(uses.map((use, id) => (id % 2 ? scene.before(use) : scene.after(use))));
    expect(verdicts.filter(({ decision, reason }) => decision !== "none" || reason)).toEqual([]);
    expect(await sourcesOf(scene)).toEqual(recordsUpTo(50));
    expect(new Set((await scene.loggedSteps()).map(({ step }) => step)).size).toBe(52);
  });

  test.each(["before", "after"])("one that is overtaken at any moment %s a call loses no label", async (moment) => {
    const scene = await underWay("gemini");
    const eventFor = (id) => scene.event(moment, scene.mcp("read_record", { id }));
    const lock = stateFile(scene, "lock");
    let at = 0;
    for (; ; at++) {
      const rival = { at, how: "overtake", lock, event: eventFor(2 * at + 1) };
      const outcome = await interrupted(scene, eventFor(2 * at), rival);
      if (outcome.stderr === "") break;
      expect(outcome).toEqual({ ...SILENCE, stderr: "overtaken" });
    }
    expect(at).toBeGreaterThan(4);
    expect(await sourcesOf(scene)).toEqual(recordsUpTo(2 * at + 1));
  });

  test.each([
    ["kill", "before"],
    ["kill", "after"],
    ["tear", "before"],
    ["tear", "after"],
  ])("a %s at any moment %s a call loses no label, and blocks no later hook", async (how, victim) => {
    const scene = await underWay("claude");
    let calls = 0;
    for (let isKilled = true; isKilled; calls++) {
      const use = scene.mcp("read_record", { id: calls });
      // A host goes on as if nothing had happened, so one of a call's two hooks must be enough.
      for (const moment of ["before", "after"]) {
        const outcome = await interrupted(scene, scene.event(moment, use), moment === victim ? { at: calls, how } : {});
        if (moment === victim) isKilled = outcome.status === null;
        if (moment === victim && isKilled) abandon(scene);
        else expect(outcome).toEqual(SILENCE);
      }
    }
    expect(calls).toBeGreaterThan(5);
    expect(await sourcesOf(scene)).toEqual(expect.arrayContaining(recordsUpTo(calls)));
  });

  test("a lock holds up other hooks for two seconds, and no longer", async () => {
    const scene = await started("claude");
    const lock = stateFile(scene, "lock");
    mkdirSync(lock);
    utimesSync(lock, 100, 100);
    vi.useFakeTimers({ toFake: ["Date"], now: 102_000 });
    expect(tryLock(lock)).toBe(false);
    vi.setSystemTime(102_001);
    expect(tryLock(lock)).toBe(true);
  });
});

const MOUNTING = ["--map-root-user", "--mount"];

test.skipIf(spawnSync("unshare", [...MOUNTING, "true"]).status !== 0)(
  "a full disk denies, and a result that it lost still counts afterwards",
  async () => {
    const scene = new Scene("codex");
    // The small disk exists only for this process, and is reached through its view of the file system.
    const holder = spawn("unshare", [
      ...MOUNTING,
      "sh",
      "-c",
      'mount -t tmpfs -o size=8m none "$0" && echo && exec cat',
      scene.home,
    ]);
    onTestFinished(() => holder.kill());
    await new Promise((resolve) => holder.stdout.once("data", resolve));
    const disk = `/proc/${holder.pid}/root${scene.home}`;
    scene.env.LABELWRIGHT_STATE = join(disk, "state");
    await scene.start();
    const use = scene.mcp("contacts");
    await scene.before(use);

    expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(2 ** 24))).toThrow("ENOSPC");
    expect(await scene.before(scene.mcp("deploy"))).toMatchObject(denial(/disk is full/));
    await scene.after(use, {
      content: [],
      _meta: { "io.modelcontextprotocol/trust-annotations": { untrusted: true } },
    });
    rmSync(join(disk, "filler"));
    expect(await scene.before(scene.mcp("deploy"))).toMatchObject(denial(/TAINTED_INTO_PRIVILEGED/));
    expect(await scene.decision(scene.mcp("contacts"))).toBe("none");
  },
);

describe("the installed command", () => {
  /** Installs from a copy of the package, in a folder with an awkward name. */
  async function installed(host, ...options) {
    const scene = new Scene(host);
    const dist = join(scene.top, "it's $(a) copy/dist");
    cpSync(join(ROOT, "dist"), dist, { recursive: true, filter: (path) => !path.includes("grammars") });
    const install = [join(dist, "labelwright.js"), "guard", "install", "--host", host, "--policy", "work.policy.yaml"];
    const { stdout } = await finished(
      spawn(process.execPath, [...install, ...options], { cwd: scene.root, env: scene.env }),
    );
    const { hooks } = JSON.parse(readFileSync(join(scene.root, /\S+\.json/.exec(stdout)[0]), "utf8"));
    const [entry] = hooks[scene.dialect.events.before];
    scene.command = entry.command ?? entry.hooks[0].command;
    scene.hook = (input) => finished(spawn(scene.command, { shell: true, cwd: scene.top, env: scene.env }), input);
    return { scene, dist };
  }

  test.each(Object.keys(DIALECTS))("guards %s from any folder, with no PATH", async (host) => {
    const { scene } = await installed(host);
    scene.env.PATH = "/nowhere";
    await scene.start();
    expect(await scene.decision(scene.write("deploy.sh"))).toBe("none");
    await scene.call(scene.mcp("read_issue"));
    expect([await scene.decision(scene.write("deploy.sh")), await scene.decision(scene.write("a"))]).toEqual([
      "deny",
      "none",
    ]);
  });

  test("denies when Node or any part of Labelwright cannot start", async () => {
    const { scene, dist } = await installed("codex");
    await scene.start();
    const expectDenial = async () =>
      expect(await scene.before(scene.mcp("contacts"))).toMatchObject(denial(/guard install/));
    for (const file of ["labelwright.js", "hook.js"].map((name) => join(dist, name))) {
      const text = readFileSync(file, "utf8");
      for (const broken of ["", text.slice(0, text.length / 2), undefined]) {
        if (broken === undefined) rmSync(file);
        else writeFileSync(file, broken);
        await expectDenial();
      }
      writeFileSync(file, text);
    }
    expect(await scene.decision(scene.mcp("contacts"))).toBe("none");
    scene.env.NODE_OPTIONS = "--no-such-option";
    await expectDenial();
    scene.command = scene.command.replace(process.execPath, join(scene.top, "node"));
    await expectDenial();
  });

  test.skipIf(!Module.enableCompileCache)("keeps its compiled code where no call may change it", async () => {
    const { scene } = await installed("claude");
    scene.env.TMPDIR = join(scene.top, "tmp");
    mkdirSync(scene.env.TMPDIR);
    await scene.start();
    await scene.call(scene.mcp("contacts"));
    const [version] = readdirSync(join(scene.state, "compiled-code"));
    expect(readdirSync(scene.env.TMPDIR)).toEqual([]);
    expect(await scene.decision(scene.write(join(scene.state, "compiled-code", version, "a")))).toBe("deny");

    scene.env.NODE_COMPILE_CACHE = join(scene.root, "cache");
    expect(await scene.decision(scene.write(join("cache", version, "a")))).toBe("deny");
  });

  test("stops nothing under --observe, even then", async () => {
    const { scene, dist } = await installed("codex", "--observe");
    rmSync(dist, { recursive: true });
    expect((await scene.before(scene.mcp("contacts"))).status).toBe(0);
  });
});
