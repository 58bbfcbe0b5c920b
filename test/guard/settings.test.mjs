import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { HOSTS } from "../../server/src/guard/hosts";
import { applyChanges } from "../../server/src/installation/changes";
import { SETUPS } from "../../server/src/installation/hosts";
import { planPersonal, planUninstall } from "../../server/src/installation/plan";
import { project } from "../support/project.mjs";

const LAUNCHER = { kind: "file", node: "/usr/bin/node", program: "/opt/it's here/labelwright.js" };

function settingsOf(host, text) {
  const { settingsFile } = HOSTS[host];
  const root = project(text === undefined ? {} : { [settingsFile]: text });
  const plan = (options) => planPersonal({ host, root, policy: join(root, "p.yaml"), ...options }, LAUNCHER);
  return {
    root,
    path: join(root, settingsFile),
    plan,
    install: (options) => applyChanges(root, plan(options)),
    uninstall: () => applyChanges(root, planUninstall(host, root)),
    text: () => readFileSync(join(root, settingsFile), "utf8"),
  };
}

describe.each(Object.values(HOSTS))("$title", ({ name, events }) => {
  const { groupsHooks } = SETUPS[name];
  const [before] = Object.entries(events).find(([, moment]) => moment === "before");
  const theirs = '{ "type": "command", "command": "./lint.sh" }';
  const commented = `// Ours.\n{\n  "model": "x", // Keep.\n  "hooks": {\n    /* Lint. */\n    "${before}": [\n      ${groupsHooks ? `{ "matcher": "a", "hooks": [${theirs}] }` : theirs}\n    ]\n  }\n}\n`;

  test.each([
    ["comments and another hook", commented],
    ["a byte order mark, CRLF and tabs", `\uFEFF${commented.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`],
    ["no hooks, on one line", '{"model":"x"}'],
  ])("settings with %s come back as they were", (_, text) => {
    const settings = settingsOf(name, text);
    settings.install();
    const once = settings.text();
    const { hooks, model } = parse(once.replace("\uFEFF", ""));
    expect(model).toBe("x");
    for (const event of Object.keys(events)) expect(JSON.stringify(hooks[event].at(-1))).toContain("guard hook");
    expect(once.match(/\/[/*] \w+\./g)).toEqual(text.match(/\/[/*] \w+\./g));
    expect(/(?<!\r)\n/.test(once)).toBe(/(?<!\r)\n/.test(text));

    settings.install();
    expect(settings.text()).toBe(once);
    settings.install({ observe: true });
    expect(settings.text().match(/"command": ?"[^\n]*?guard hook/g)).toHaveLength(Object.keys(events).length);
    expect(settings.text()).toContain("--observe");
    settings.uninstall();
    expect(settings.text()).toBe(text);
  });

  test("a plan writes nothing, and a file that was made for the guard goes with it", () => {
    const settings = settingsOf(name);
    expect(settings.plan()).toContainEqual(expect.objectContaining({ path: settings.path, before: undefined }));
    expect(existsSync(settings.path)).toBe(false);
    settings.install();
    settings.uninstall();
    expect(readdirSync(settings.root)).toEqual([]);
  });
});

test.each([
  ['{"hooks": ', /settings\.local\.json:1: /],
  ["[]", "does not hold one JSON object"],
  ['{"hooks": []}', "other than an object at /hooks"],
  ['{"hooks": {"PreToolUse": {}}}', "other than a list at /hooks/PreToolUse"],
  ['{"hooks": {}, "hooks": {}}', "has a key twice"],
])("%s is refused, and left alone", (text, cause) => {
  const settings = settingsOf("claude", text);
  expect(settings.install).toThrow(cause);
  expect(settings.text()).toBe(text);
});

test("a hook that the user put into the guard's group stays", () => {
  const settings = settingsOf("codex");
  settings.install();
  const data = JSON.parse(settings.text());
  data.hooks.PreToolUse[0].hooks.push({ type: "command", command: "mine" });
  writeFileSync(settings.path, JSON.stringify(data));
  settings.uninstall();
  expect(JSON.parse(settings.text())).toEqual({
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "mine" }] }] },
  });
});

test("a file that changed after the plan, or is read-only, is not written", () => {
  const settings = settingsOf("gemini", "{}");
  const plan = settings.plan();
  writeFileSync(settings.path, '{"a":1}');
  expect(() => applyChanges(settings.root, plan)).toThrow("has changed meanwhile");
  chmodSync(settings.path, 0o444);
  expect(settings.install).toThrow("is read-only");
});

describe("uninstall keeps a symbolic link", () => {
  test("to the settings file, and takes the hook out of that file", () => {
    const settings = settingsOf("codex");
    const shared = join(project({ "hooks.json": "{}" }), "hooks.json");
    mkdirSync(join(settings.root, ".codex"));
    symlinkSync(shared, settings.path);
    settings.install();
    expect(readFileSync(shared, "utf8")).toContain("guard hook");
    settings.uninstall();
    expect([readFileSync(shared, "utf8"), settings.text()]).toEqual(["{}", "{}"]);
  });

  test("to the settings' folder", () => {
    const settings = settingsOf("codex");
    symlinkSync(project({}), join(settings.root, ".codex"));
    settings.install();
    settings.uninstall();
    expect(readdirSync(join(settings.root, ".codex"))).toEqual([]);
  });
});
