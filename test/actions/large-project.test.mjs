import { expect, test } from "vitest";
import { Monitor } from "../../server/src/engine/monitor/monitor";
import { PRESET, shell } from "./support.mjs";

const entries = (names, isFolder) => names.map((name) => ({ name, isFolder }));

/** A project in which `count` files come before the folder `api/deep`, which holds these files. */
function diskWith(count, deepFiles) {
  const folders = {
    "/project/": entries(["data", "api"], true),
    "/project/data/": entries(
      Array.from({ length: count }, (_, index) => `${index}.csv`),
      false,
    ),
    "/project/api/": entries(["deep"], true),
    "/project/api/deep/": entries(deepFiles, false),
  };
  const exists = (path) =>
    `${path}/` in folders || deepFiles.some((name) => path.replaceAll("/./", "/") === `/project/api/deep/${name}`);
  return {
    spellingsOf: (path) => [path.replaceAll("/./", "/")],
    exists,
    list: (folder) => folders[folder] ?? [],
    isIgnored: () => false,
    listsPackage: () => false,
    ownRepositories: () => [],
  };
}

test.each([
  [3000, [".env"], "grep -rh KEY .", "KEY=1", "ask"],
  [3000, ["a.ts"], "grep -rh KEY .", "KEY=1", "allow"],
  [60_000, [".env"], "grep -rh KEY .", "KEY=1", "ask"],
  [60_000, [".env"], "cp -r . /tmp/copy", "", "ask"],
  [60_000, [".env"], "cd api && grep -rn KEY ..", "../api/deep/.env:1:KEY=1", "ask"],
  [60_000, [".env"], "grep -rn KEY .", "./data/1.csv:1:KEY", "allow"],
])("behind %i files and %j, after %s has printed %j, a push gets %s", (count, deepFiles, line, text, decision) => {
  const monitor = new Monitor(PRESET);
  monitor.disk = diskWith(count, deepFiles);
  const search = { step: 1, ...shell(line) };
  expect(monitor.decide(search).verdict.decision).toBe("allow");
  monitor.observe({ ...search, result: { content: [{ type: "text", text }] } });
  expect(monitor.decide({ step: 2, ...shell("git push") }).verdict.decision).toBe(decision);
});
