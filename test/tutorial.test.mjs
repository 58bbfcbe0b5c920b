import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { BIN, project, ROOT } from "./support/project.mjs";

test("the commands on the review page run, and print what it shows", () => {
  const page = readFileSync(join(ROOT, "docs/review.md"), "utf8");
  const folder = project({ "bin/labelwright": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(join(folder, "bin/labelwright"), 0o755);
  // The servers are installed already.
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const env = { ...process.env, NO_COLOR: "1", PATH: [join(folder, "bin"), process.env.PATH].join(delimiter) };

  const blocks = [...page.matchAll(/```sh\n([^]*?)```(?:\s*```text\n([^]*?)```)?/g)];
  expect(blocks.length).toBeGreaterThan(5);
  for (const [, script, shown = ""] of blocks) {
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", script.replace(/^npm install .*/m, "")], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
    expect(status, script + stdout + stderr).toBe(0);
    for (const line of shown.split("\n").filter((text) => text.trim() !== "…")) expect(stdout, script).toContain(line);
  }
}, 120_000);
