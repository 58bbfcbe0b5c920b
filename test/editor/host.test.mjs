import { join } from "node:path";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/project.mjs";
import { hasCodeServer, scratch, startEditor } from "./code-server.mjs";

const SUITE = join(ROOT, ".cache/host-suite.cjs");

async function inCodeServer(log) {
  const editor = await startEditor();
  onTestFinished(() => editor.stop());
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  await editor.page.exposeFunction("codeAutomationLog", (_, args) => log.push(args.join(" ")));
  await editor.page.exposeFunction("codeAutomationExit", finish);
  await editor.visit([
    ["extensionDevelopmentPath", editor.remote(ROOT)],
    ["extensionTestsPath", editor.remote(SUITE)],
  ]);
  return finished;
}

function inDesktopVsCode() {
  const { workspace, remove } = scratch();
  onTestFinished(remove);
  return runTests({
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: SUITE,
    cachePath: join(ROOT, ".cache/vscode"),
    launchArgs: [workspace, "--disable-extensions"],
  });
}

test(`the extension-host suite passes in ${hasCodeServer ? "code-server" : "VS Code"}`, async () => {
  await build({
    entryPoints: [join(ROOT, "test/editor/host-suite.mjs")],
    outfile: SUITE,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  const log = [];
  const status = await (hasCodeServer ? inCodeServer(log) : inDesktopVsCode());
  expect(status, log.filter((line) => /suite|Error/.test(line)).join("\n")).toBe(0);
});
