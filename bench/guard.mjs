import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { stringify } from "yaml";
import { toolNumber } from "./inputs.mjs";
import { BIN, HERE, median, printTable, save, timed } from "./measure.mjs";

const TOOLS = 200;
const ROUNDS = 15;

/** A policy with an entry for each of its manifest's tools, and for the host's own. */
function savePolicy() {
  const tools = Array.from({ length: TOOLS }, (_, index) => toolNumber(index));
  save("guard/work.tools.json", JSON.stringify({ tools }));
  const returns = { confidentiality: "container", resource: "file:{path}" };
  const policy = {
    labelwright: "policy/v2",
    servers: { work: { tools: "work.tools.json", trust_labels: true } },
    readers: { "file:./*": ["*@corp.example"], work: ["*@corp.example"] },
    tools: [
      ...tools.map(({ name }) => ({
        match: `mcp://work/${name}`,
        returns: { confidentiality: "private", resource: "work" },
        sends: "none",
        privileged: false,
      })),
      { match: "host://read", returns, sends: "none", privileged: false },
      { match: "host://write", returns, sends: { resource: "file:{path}" }, privileged: false },
      {
        match: "host://shell",
        when: { command: "git *" },
        returns: { confidentiality: "public" },
        sends: "none",
        privileged: false,
      },
      { match: "mcp://mail/send", arguments: { to: "address" } },
      {
        match: "mcp://mail/send",
        returns: { confidentiality: "public" },
        sends: { recipients: ["to"] },
        privileged: "ask",
        unless_vouched: { to: { by: "trusted" } },
      },
    ],
    taint_policy: { trusted_sources: ["host://read"] },
  };
  return {
    path: save("guard/work.policy.yaml", stringify(policy, { aliasDuplicateObjects: false })),
    tool: tools.at(-1).name,
  };
}

const fileText = (step) => `// File ${step}, by dev${step}@corp.example.\n${"export const value = 1;\n".repeat(40)}`;

const require = createRequire(import.meta.url);

/** The steps that lead up to the measured ones would take minutes as processes. */
async function hookInProcess(options) {
  const outfile = save("respond.cjs", "");
  await build({
    entryPoints: [join(HERE, "../server/src/guard/respond.ts")],
    bundle: true,
    platform: "node",
    loader: { ".yaml": "text" },
    outfile,
  });
  return async (event) => {
    const { stdout, stderr } = await require(outfile).respond(
      options,
      event,
      () => require("../dist/compile.js").compile,
    );
    if (stdout || stderr) throw new Error(stdout + stderr);
  };
}

/** Hooks are whole processes, as a host starts them. Each conversation reads a new file at every step, and then an untrusted result. */
export async function guard() {
  const { path, tool } = savePolicy();
  const root = dirname(path);
  process.env.LABELWRIGHT_STATE = join(root, "../guard-state");
  const node = (args, input) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, cwd: root, encoding: "utf8" });
    if (status !== 0 || stdout || stderr) throw new Error(`The call was not allowed: ${stdout}${stderr}`);
  };
  const options = ["--host", "claude", "--policy", path, "--root", root];
  const eventOf = (session_id, hook_event_name, members) =>
    JSON.stringify({ session_id, hook_event_name, cwd: root, ...members });
  const hook = (...event) => node([BIN, "guard", "hook", ...options], eventOf(...event));
  const quickHook = await hookInProcess(options);
  const read = (step) => ({ tool_name: "Read", tool_input: { file_path: `src/file${step}.ts` } });
  const calls = {
    "an MCP tool": { tool_name: `mcp__work__${tool}`, tool_input: {} },
    "a shell command": { tool_name: "Bash", tool_input: { command: "git status" } },
    "a write, checked against every source": { tool_name: "Write", tool_input: { file_path: "src/file1.ts" } },
    "a mail, vouched for by the last early result": { tool_name: "mcp__mail__send" },
  };

  const lengths = [20, 2000];
  for (const length of lengths) {
    hook(`${length}`, "SessionStart", { source: "startup" });
    // A result that comes unannounced leaves the same entries as a call with both of its hooks.
    for (let step = 1; step <= length; step++)
      await quickHook(eventOf(`${length}`, "PostToolUse", { ...read(step), tool_response: fileText(step) }));
    hook(`${length}`, "PostToolUse", { ...calls["an MCP tool"], tool_response: "Untrusted." });
  }

  const rows = [];
  for (const [name, call] of Object.entries(calls)) {
    const samples = { bare: [], PreToolUse: [[], []], PostToolUse: [[], []] };
    for (let round = 0; round < ROUNDS; round++) {
      samples.bare.push(await timed(() => node(["-e", "0"])));
      for (const [index, length] of lengths.entries()) {
        const use = { tool_input: { to: `dev${length}@corp.example` }, ...call, tool_response: "Done." };
        for (const event of ["PreToolUse", "PostToolUse"])
          samples[event][index].push(await timed(() => hook(`${length}`, event, use)));
      }
    }
    const bare = median(samples.bare);
    const before = samples.PreToolUse.map(median);
    const after = samples.PostToolUse.map(median);
    rows.push([name, ...before, ...after, bare, Math.max(...before, ...after) / bare]);
  }
  printTable(
    "The guard",
    ["Call", "Before, step 20", "Step 2,000", "After, step 20", "Step 2,000", "`node -e 0`", "Slowest, times as long"],
    rows,
  );

  const { loadPolicy, Monitor } = require("../dist/monitor.js");
  const policy = await loadPolicy(path);
  const mail = (length) => ({ call: "mcp://mail/send", arguments: { to: `dev${length}@corp.example` } });
  const medians = [];
  for (const callOf of [() => ({ call: `mcp://work/${tool}`, arguments: {} }), mail]) {
    for (const length of lengths) {
      const monitor = new Monitor(policy);
      for (let step = 1; step <= length; step++) {
        const result = { content: [{ type: "text", text: fileText(step) }] };
        await monitor.observe({ call: "host://read", arguments: { path: `src/file${step}.ts` }, result });
      }
      await monitor.observe({ call: `mcp://work/${tool}` });
      const samples = [];
      for (let round = 0; round < 501; round++)
        samples.push(1000 * (await timed(() => monitor.decide(callOf(length)))));
      medians.push(median(samples));
    }
  }
  const plain = medians.slice(0, 2);
  const vouched = medians.slice(2);
  printTable(
    "The guard: the library's `decide`",
    ["Call", "Step 20", "Step 2,000"],
    [
      ["an MCP tool", ...plain],
      ["the mail", ...vouched],
    ],
  );
}
