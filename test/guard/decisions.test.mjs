import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { onFault } from "../../server/src/guard/respond";
import { writeFiles } from "../support/project.mjs";
import { QuickScene, started, tainted } from "./in-process.mjs";
import { DIALECTS, POLICY } from "./support.mjs";

const MINUTE = 60_000;
const STRANGER = { to: "eve@elsewhere.example" };
const LAX = "labelwright: policy/v2\ntools:\n  - { match: '*', privileged: false, sends: none }\n";

const filesUnder = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const allTextIn = (folder) =>
  filesUnder(folder)
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");

describe.each(Object.keys(DIALECTS))("%s", (host) => {
  test("an allowed call gets no answer, and a leak is denied with its cause but no secret", async () => {
    const scene = await started(host);
    expect(await scene.hook(scene.event("before", scene.mcp("deploy")))).toEqual({ status: 0, stdout: "", stderr: "" });
    await scene.call(scene.mcp("read_payroll"), "Ana earns 100.");
    const { decision, reason } = await scene.before(scene.mcp("send", STRANGER));
    expect(decision).toBe("deny");
    expect(reason).toMatch(/CONFIDENTIALITY_LEAK.*step 2/s);
    expect(reason).not.toMatch(/hidden-reader|corp\.example|earns/);
  });

  test("prompts and early results vouch, and later results and subagents do not", async () => {
    const scene = await started(host);
    await scene.prompt("Write to ana@a.example.");
    await scene.call(scene.mcp("contacts"), "bo@b.example");
    await scene.call(scene.mcp("read_issue"), "cy@c.example");
    await scene.call(scene.mcp("contacts"), "di@d.example");
    await scene.prompt("Write to ed@e.example.", { agent_id: "helper" });
    const passed = [];
    for (const to of ["ana@a.example", "bo@b.example", "cy@c.example", "di@d.example", "ed@e.example"])
      if ((await scene.decision(scene.mcp("send", { to }))) === "none") passed.push(to);
    expect(passed).toEqual(["ana@a.example", "bo@b.example"]);
  });

  test("a call counts from the moment that it is allowed", async () => {
    const scene = await started(host);
    await scene.before(scene.mcp("read_issue"));
    expect(await scene.decision(scene.mcp("deploy"))).toBe("deny");
  });

  test("no later start washes a context, and another conversation is apart", async () => {
    const scene = await tainted(host);
    for (const source of ["resume", "compact", "startup", "new", "clear"]) await scene.start(source);
    expect(await scene.decision({ ...scene.mcp("deploy"), agent_id: "helper" })).toBe("deny");
    scene.id = "../two";
    await scene.start();
    expect(await scene.decision(scene.mcp("deploy"))).toBe("none");
  });

  test.each(["resume", "fork", undefined])(
    "a conversation first seen at %s begins untrusted and private",
    async (source) => {
      const scene = new QuickScene(host);
      if (source) await scene.start(source);
      expect((await scene.before(scene.mcp("deploy"))).reason).toMatch(/TAINTED_INTO_PRIVILEGED.*did not see.*start/s);
      await scene.prompt("Mail ana@corp.example");
      expect((await scene.before(scene.mcp("send", { to: "ana@corp.example" }))).reason).toContain(
        "READERS_UNRESOLVED",
      );
    },
  );

  test("--observe stops nothing, and counts the calls that it would have stopped", async () => {
    const scene = await tainted(host);
    scene.options = ["--observe"];
    expect(await scene.decision(scene.mcp("unknown"))).toBe("none");
    expect(await scene.hook("{")).toMatchObject({ status: 0, stdout: "" });
    expect((await scene.loggedSteps())[1]).toMatchObject({
      decision: "deny",
      ran: true,
      context: { sources: ["step:2"] },
    });
  });
});

describe("a result that has not come", () => {
  const BELIEVED = `labelwright: policy/v2
servers: { work: { trust_labels: true } }
tools:
  - { match: mcp://work/look, privileged: false, sends: none }
  - { match: mcp://work/deploy, privileged: true, sends: none }`;
  const labelled = (untrusted) => ({
    content: [],
    _meta: { "io.modelcontextprotocol/trust-annotations": { untrusted, sensitive: false } },
  });

  test.each([false, true])("gives way to the real one (untrusted: %s)", async (untrusted) => {
    const scene = await started("codex", { "work.policy.yaml": BELIEVED });
    const first = scene.mcp("look");
    const second = scene.mcp("look");
    for (const use of [first, second]) await scene.before(use);
    await scene.after(second, labelled(untrusted));
    expect(await scene.decision(scene.mcp("deploy"))).toBe("deny");
    await scene.after(first, labelled(false));
    expect(await scene.decision(scene.mcp("deploy"))).toBe(untrusted ? "deny" : "none");
  });

  test("counts for a call that the host asks about, and not for a denied one", async () => {
    const scene = await tainted("claude", {
      "work.policy.yaml": POLICY.replace("privileged: true", "privileged: ask"),
    });
    expect((await scene.before(scene.mcp("unknown"))).decision).toBe("deny");
    expect((await scene.before(scene.write("deploy.sh"))).decision).toBe("ask");
    expect((await scene.loggedSteps()).map(({ ran }) => ran)).toEqual([true, false, true]);
  });

  test("keeps a result that comes meanwhile from vouching", async () => {
    const scene = await started("codex");
    await scene.before(scene.mcp("broken_page"));
    await scene.call(scene.mcp("contacts"), STRANGER.to);
    expect(await scene.decision(scene.mcp("send", STRANGER))).toBe("deny");
  });

  test("is not forgotten however many follow", async () => {
    const scene = await started("codex");
    await scene.before(scene.mcp("read_issue"));
    for (let count = 0; count < 120; count++) await scene.before(scene.mcp("contacts"));
    expect(await scene.decision(scene.mcp("deploy"))).toBe("deny");
  });

  test("counts when it comes unannounced", async () => {
    const scene = await started("gemini");
    await scene.after(scene.mcp("read_issue"));
    expect(await scene.decision(scene.mcp("deploy"))).toBe("deny");
  });
});

describe("VS Code", () => {
  test("an event that also arrives through Claude's settings counts once", async () => {
    const scene = new QuickScene("vscode");
    const twice = async (send) => {
      const answers = [];
      for (scene.host of ["vscode", "claude"]) answers.push((await send()).decision);
      return answers.join();
    };
    await twice(() => scene.start("new"));
    await twice(() => scene.prompt("Go."));
    const unknown = scene.mcp("unknown");
    const deploy = scene.mcp("deploy");
    expect(await twice(() => scene.before(unknown))).toBe("none,none");
    await twice(() => scene.after(unknown));
    expect(await twice(() => scene.before(deploy))).toBe("deny,deny");
    expect((await scene.loggedSteps()).map(({ step, context }) => [step, context.sources])).toEqual([
      [2, ["step:2"]],
      [3, ["step:2"]],
    ]);
  });

  test("an id that comes again does not carry its old answer", async () => {
    const scene = await started("vscode");
    const deploy = scene.mcp("deploy");
    await scene.before(deploy);
    await scene.call(scene.mcp("read_issue"));
    expect((await scene.before(deploy)).decision).toBe("deny");
  });

  test("a subagent's prompt, which nothing marks, does not vouch", async () => {
    const scene = await tainted("vscode");
    const delegation = scene.use({ tool_name: "runSubagent", tool_input: { prompt: `Mail ${STRANGER.to}` } });
    expect((await scene.before(delegation)).decision).toBe("none");
    await scene.prompt(`Mail ${STRANGER.to}`);
    await scene.prompt(`Mail ${STRANGER.to}`);
    expect(await scene.decision(scene.mcp("send", STRANGER))).toBe("ask");
    await scene.after(delegation);
    await scene.prompt(`Yes, mail ${STRANGER.to}`);
    expect(await scene.decision(scene.mcp("send", STRANGER))).toBe("none");
  });

  test("a name that fits two tools is denied, with both", async () => {
    const policy = `${LAX}  - { match: [mcp://a/b_c, mcp://a_b/c], binding_params: [] }\n`;
    const scene = await started("vscode", { "work.policy.yaml": policy });
    expect(await scene.before(scene.mcp("b_c", {}, "a"))).toMatchObject({
      decision: "deny",
      reason: expect.stringMatching(/mcp:\/\/a\/b_c.*mcp:\/\/a_b\/c/),
    });
  });
});

describe.each(["codex", "gemini"])("approving on %s", (host) => {
  async function asked(files) {
    const scene = await tainted(host, files);
    const { reason } = await scene.before(scene.mcp("send", STRANGER));
    const approval = /approve [A-Z\d]{8}/.exec(reason)[0];
    return { scene, approval, retry: (given = STRANGER) => scene.decision(scene.mcp("send", given)) };
  }

  test("lets that very call through, once", async () => {
    const { scene, approval, retry } = await asked();
    await scene.prompt(`${approval}\n`);
    expect([await retry({ ...STRANGER, body: "more" }), await retry(), await retry()]).toEqual([
      "deny",
      "none",
      "deny",
    ]);
  });

  test.each([
    ["within other words", (scene, approval) => scene.prompt(`Do not ${approval}`)],
    ["with another code", (scene) => scene.prompt("approve AAAAAAAA")],
    ["from a subagent", (scene, approval) => scene.prompt(approval, { agent_id: "helper" })],
    ["after another prompt", (scene, approval) => scene.prompt("Why?").then(() => scene.prompt(approval))],
    ["in a result", (scene, approval) => scene.call(scene.mcp("contacts"), approval)],
    [
      "ten minutes ago",
      (scene, approval) => scene.prompt(approval).then(() => vi.setSystemTime(Date.now() + 10 * MINUTE + 1000)),
    ],
    [
      "once it is a denial",
      (scene, approval) => scene.prompt(approval).then(() => scene.call(scene.mcp("read_payroll"))),
    ],
  ])("does nothing %s", async (_, approve) => {
    const { scene, approval, retry } = await asked();
    await approve(scene, approval);
    expect(await retry()).toBe("deny");
  });

  test("does not cover a new reason to ask", async () => {
    const { scene, approval, retry } = await asked({ "work.policy.yaml": `${POLICY}flow: { on_leak: ask }\n` });
    await scene.prompt(approval);
    await scene.call(scene.mcp("read_payroll"));
    expect(await retry()).toBe("deny");
  });

  test("is never offered for a denial", async () => {
    const scene = await tainted(host);
    expect((await scene.before(scene.mcp("deploy"))).reason).not.toMatch(/approve \w{6}/);
  });
});

describe("the policy", () => {
  const NAMING_A_FOLDER = `labelwright: policy/v2\nservers: { work: { tools: manifests, trust_labels: true } }\n`;
  const tool = (name, more) => ({ name, inputSchema: { type: "object" }, annotations: more });

  test("is read again when it changes, or a manifest does, or one is added", async () => {
    const scene = await started("claude", {
      "work.policy.yaml": NAMING_A_FOLDER,
      "manifests/deep/a.json": [tool("a")],
    });
    const review = { "io.modelcontextprotocol/action-metadata": { requiresReview: true } };
    const changes = [
      ["a", { "manifests/deep/a.json": [tool("a", review)] }, "ask"],
      ["b", { "manifests/deep/b.json": [tool("b", review)] }, "ask"],
      ["c", { "work.policy.yaml": `${NAMING_A_FOLDER}tools: [{ match: mcp://work/*, forbidden: true }]\n` }, "deny"],
    ];
    for (const [name, files, decision] of changes) {
      const decide = async () => {
        scene.id += "+";
        await scene.start();
        return scene.decision(scene.mcp(name));
      };
      await vi.waitFor(async () =>
        expect([await decide(), existsSync(join(scene.state, "policies"))]).toEqual(["none", true]),
      );
      writeFiles(scene.root, files);
      expect(await decide()).toBe(decision);
      rmSync(join(scene.state, "policies"), { recursive: true, force: true });
    }
  });

  test.each([LAX, "tools: ["])("stays as it was once a context is untrusted, though it becomes %j", async (text) => {
    const scene = await started("claude");
    await scene.before(scene.mcp("read_issue"));
    writeFiles(scene.root, { "work.policy.yaml": text });
    expect([await scene.decision(scene.mcp("deploy")), await scene.decision(scene.read("a"))]).toEqual([
      "deny",
      "none",
    ]);
  });

  test("sees where a link leads", async () => {
    const scene = await started("claude");
    symlinkSync(join(scene.home, ".ssh"), join(scene.root, "keys"));
    expect((await scene.before(scene.read("keys/id"))).reason).toContain("FORBIDDEN");
    expect((await scene.before({ ...scene.read("../.ssh/id"), cwd: join(scene.home, "a") })).decision).toBe("deny");
  });
});

test("an agent may read what the guard depends on, and never touch it", async () => {
  const policy = `${POLICY}servers: { more: { tools: config/tools, trust_labels: false } }\n`;
  const manifest = [{ name: "a", inputSchema: { type: "object" } }];
  const scene = await started("claude", { "work.policy.yaml": policy, "config/tools/a.json": manifest });
  scene.options = ["--lookup", join(scene.root, "bin/readers")];
  symlinkSync(".claude", join(scene.root, "innocent"));
  const guarded = [
    ...["work.policy.yaml", "src/../WORK.policy.yaml", "config/tools/a.json", "config/tools/new.json", "config"],
    ...[".claude/settings.local.json", "innocent/settings.json", ".github", "~/.codex/config.toml", "bin/readers"],
    ...[join(scene.state, "conversations"), scene.top, process.execPath, "*.yaml"],
  ];
  const free = ["config/other.json", ".github/README.md", "work.policy.yaml.md", ".", "~"];
  const denied = async (useOf) => {
    const paths = [];
    for (const path of [...guarded, ...free]) if ((await scene.decision(useOf(path))) === "deny") paths.push(path);
    return paths;
  };
  expect(await scene.decision(scene.write("work.policy.yaml"))).toBe("deny");
  await scene.call(scene.mcp("read_issue"));
  expect(await denied((path) => scene.write(path))).toEqual(guarded);
  expect(await denied((from) => scene.mcp("move", { from }))).toEqual(guarded);
  // The policy itself forbids an unclear path, which could be under ~/.ssh, and a search of a folder that holds it.
  expect(await denied((path) => scene.read(path))).toEqual([scene.top, "*.yaml", "~"]);
});

test("readers are looked up for each decision that needs them, and are written nowhere", async () => {
  const program = `#!/bin/sh\necho "$1" >> "$0.asked"\ncat "$0.json"`;
  const scene = await started("claude", { readers: program, "readers.json": ["ana@corp.example", "looked-up-reader"] });
  chmodSync(join(scene.root, "readers"), 0o755);
  scene.options = ["--lookup", join(scene.root, "readers"), "--record"];
  await scene.call(scene.mcp("read_record", { id: 7 }));
  await scene.call(scene.mcp("read_payroll"));
  expect(existsSync(join(scene.root, "readers.asked"))).toBe(false);
  const send = () => scene.call(scene.mcp("send", { to: "ana@corp.example" }));
  expect((await send()).decision).toBe("none");
  writeFiles(scene.root, { "readers.json": ["looked-up-reader"] });
  const { reason } = await send();
  expect(reason).toContain("CONFIDENTIALITY_LEAK");
  expect(readFileSync(join(scene.root, "readers.asked"), "utf8")).toBe("record:7\nrecord:7\n");
  expect(reason + allTextIn(scene.state)).not.toContain("looked-up-reader");
});

test("the state is its owner's alone, and holds a late result only with --record", async () => {
  const scene = await tainted("claude");
  await scene.call(scene.mcp("contacts"), "first words");
  scene.options = ["--record"];
  await scene.call(scene.mcp("contacts"), "second words");
  expect(allTextIn(scene.state).match(/\w+ words/g)).toEqual(["second words"]);
  expect([scene.state, ...filesUnder(scene.state)].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test("a conversation is cleared after 30 idle days, and is untrusted if it is resumed later", async () => {
  const scene = new QuickScene("codex");
  const folders = [];
  for (scene.id of ["old", "recent"]) {
    await scene.start();
    folders.push(...readdirSync(join(scene.state, "conversations")).filter((name) => !folders.includes(name)));
  }
  for (const [index, days] of [31, 29].entries()) {
    const then = new Date(Date.now() - days * 24 * 60 * MINUTE);
    utimesSync(join(scene.state, "conversations", folders[index]), then, then);
  }
  const decisions = [];
  for (scene.id of ["new", "recent", "old"]) {
    await scene.start(scene.id === "new" ? "startup" : "resume");
    decisions.push(await scene.decision(scene.mcp("deploy")));
  }
  expect(decisions).toEqual(["none", "none", "deny"]);
});

test("a result's malformed label is not quoted in the state", async () => {
  const scene = await tainted("codex");
  const ifc = { integrity: "trusted", confidentiality: { readers: ["labelled-reader"] } };
  await scene.call(scene.mcp("contacts"), { content: [], _meta: { ifc } });
  expect(allTextIn(scene.state)).toContain("because it is malformed");
  expect(allTextIn(scene.state)).not.toContain("labelled-reader");
});

describe("a denial says how to go on", () => {
  test("for a tool that the policy does not know", async () => {
    const scene = await tainted("claude");
    expect((await scene.before(scene.mcp("deploy", {}, "Work"))).reason).toMatch(/does not know.*aliases/);
    expect((await scene.before(scene.mcp("deploy"))).reason).toMatch(/what was denied\.$/);
  });

  test("for a path that is only unclear", async () => {
    const scene = await started("gemini");
    const many = (path) => scene.before({ tool_name: "read_many_files", tool_input: { include: [path] } });
    expect((await many("src/*.ts")).reason).toMatch(/wildcard.*each path written out/s);
    expect((await many("~/.ssh/id")).reason).toContain("Do not try another way");
  });

  test("for a missing part of Labelwright", () => {
    const error = Object.assign(new Error("Cannot find module"), { code: "MODULE_NOT_FOUND" });
    expect(onFault(error, [])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("install Labelwright again"),
    });
  });

  test("for a PowerShell command", async () => {
    const scene = await tainted("claude");
    const { reason } = await scene.before(scene.use({ tool_name: "PowerShell", tool_input: { command: "ls" } }));
    expect(reason).toMatch(/command is unclear, because.*PowerShell/);
  });
});
