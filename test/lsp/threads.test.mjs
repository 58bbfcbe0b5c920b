import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startServer } from "../support/lsp.mjs";
import { project } from "../support/project.mjs";
import { TEXTS } from "./history-files.mjs";

const SESSION = "sessions/report.session.yaml";
const CLEAN = "tools:\n  - { name: add, inputSchema: { type: object } }\n";

test("a file's findings pass from one thread to the other as it is opened and closed", async () => {
  const server = await startServer(project({ "a.yaml": CLEAN.replace("add", "a d"), "b.yaml": "not: ours\n" }));
  expect(await server.codes("a.yaml")).toEqual(["invalid-name"]);
  await server.open("a.yaml", "not: ours\n");
  await server.open("b.yaml", CLEAN.replace("add", "a d"));
  expect([await server.codes("a.yaml"), await server.codes("b.yaml")]).toEqual([[], ["invalid-name"]]);
  await server.close("a.yaml");
  await server.close("b.yaml");
  expect([await server.codes("a.yaml"), await server.codes("b.yaml")]).toEqual([["invalid-name"], []]);
});

test("requests are answered about files that only the scan thread has checked", async () => {
  const server = await startServer(
    project({
      "src/server.ts": TEXTS["src/server.ts"][0],
      "notes.policy.yaml": TEXTS["notes.policy.yaml"][0],
      [SESSION]: `${TEXTS[SESSION][0]}# ${"A large file. ".repeat(5000)}\n`,
    }),
  );
  const [{ uri }] = await server.settled();
  expect(await server.request("labelwright/preview", { uri })).toMatchObject({
    blockers: [],
    steps: [{ decision: "deny" }],
  });
  expect(await server.request("labelwright/labels")).toMatchObject([{ tools: [{ name: "get_report" }] }]);
});

test("an open policy is checked and answered for as it starts and stops naming source code", async () => {
  const policy = (tools) =>
    `labelwright: policy/v2\nservers:\n  notes: { tools: ${tools}, trust_labels: true }\ntools:\n  - { match: mcp://notes/get_report, forbidden: true }\n`;
  const server = await startServer(
    project({ "src/server.ts": TEXTS["src/server.ts"][0], "a.yaml": CLEAN, "p.policy.yaml": policy("a.yaml") }),
  );
  const definitions = () => server.about("definition", "p.policy.yaml", { position: { line: 4, character: 30 } });
  await server.open("p.policy.yaml");
  expect(await server.codes("p.policy.yaml")).toContain("unmatched-pattern");

  await server.replace("p.policy.yaml", "a.yaml", "src/server.ts");
  expect(await definitions()).toMatchObject([{ uri: server.uriOf("src/server.ts") }]);
  expect(await server.codes("p.policy.yaml")).not.toContain("unmatched-pattern");

  await server.replace("p.policy.yaml", "src/server.ts", "a.yaml");
  expect(await definitions()).toEqual([]);
  expect(await server.codes("p.policy.yaml")).toContain("unmatched-pattern");

  await server.replace("p.policy.yaml", "a.yaml", "src/server.ts");
  await server.close("p.policy.yaml");
  expect(await server.codes("p.policy.yaml")).toContain("unmatched-pattern");
});

test.each(["open", "closed"])(
  "a file that is %s loses its findings, though the watcher never names it",
  async (state) => {
    const folder = project();
    const server = await startServer(folder);
    await server.settled();
    writeFileSync(join(folder, "a.yaml"), CLEAN.replace("add", "a d"));
    await server.open("a.yaml");
    if (state === "closed") await server.close("a.yaml");
    expect(await server.codes("a.yaml")).toEqual(["invalid-name"]);
    renameSync(join(folder, "a.yaml"), join(folder, "b.yaml"));
    await server.touched("b.yaml");
    expect([await server.codes("a.yaml"), await server.codes("b.yaml")]).toEqual([[], ["invalid-name"]]);
  },
);
