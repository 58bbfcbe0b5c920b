import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "../document/support.mjs";
import { startServer } from "../support/lsp.mjs";
import { project, writeFiles } from "../support/project.mjs";
import { MOVES, TEXTS } from "./history-files.mjs";
import { startUser } from "./history-user.mjs";

const NAMES = Object.keys(TEXTS);
/** These are chosen more often, because most other files depend on them. */
const CENTRAL = NAMES.filter((name) => /^(src|shared)\/.*\.ts$|^notes\.|^\.labelwright/.test(name));
const ROUNDS = 12;
/** Each round starts a `check`, which can take seconds on a busy machine. */
const HISTORY_TIMEOUT_MS = 600_000;

const usual = (...names) => Object.fromEntries(names.map((name) => [name, TEXTS[name][0]]));
const among = (items, number) => items[number % items.length];

async function expectAgreement(user, history) {
  const [inEditor, ofCheck] = await Promise.all([user.findingsInEditor(), user.findingsOfCheck()]);
  expect(inEditor, history).toEqual(ofCheck);
  return ofCheck.join("\n");
}

const ACTIONS = {
  type: (user, { name, text }) => user.type(name, text),
  async typeAndSave(user, { name, text }) {
    await user.type(name, text);
    await user.save(name);
  },
  async createInEditor(user, { name, text }) {
    if (!user.exists(name)) await user.write(name, "");
    await user.type(name, text);
  },
  write: (user, { name, text }) => user.write(name, text),
  open: (user, { name }) => user.open(name),
  save: (user, { open }) => user.save(open),
  close: (user, { open }) => user.close(open),
  remove: (user, { name }) => user.remove(name),
  removeOpen: (user, { open }) => user.remove(open),
  move: (user, { move: [one, other] }) => (user.exists(one) ? user.move(one, other) : user.move(other, one)),
  async replaceFolder(user, { name, text }) {
    user.remove(name.split("/")[0]);
    await user.write(name, text);
  },
};

const number = fc.noBias(fc.nat(9999));
const step = fc.record({
  action: fc.noBias(fc.constantFrom(...Object.keys(ACTIONS))),
  name: fc.noBias(fc.constantFrom(...NAMES, ...CENTRAL, ...CENTRAL)),
  variant: number,
  // A watcher may report a change before or after the server has read the file.
  then: fc.noBias(fc.constantFrom("nothing", "nothing", "watch", "wait")),
});
const histories = fc.record({
  absent: fc.subarray(NAMES, { maxLength: 8 }),
  rounds: fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: ROUNDS, maxLength: ROUNDS }),
});

test.each(fc.sample(histories, fuzzing(4)).map((history, index) => [index + 1, history]))(
  "the editor's findings equal check's throughout random history %i",
  { timeout: HISTORY_TIMEOUT_MS },
  async (_, { absent, rounds }) => {
    const user = await startUser(usual(...NAMES.filter((name) => name !== ".gitignore" && !absent.includes(name))));
    const history = [`without ${absent.join(", ")}`];
    expect(await expectAgreement(user, history[0])).not.toBe("");
    for (const steps of rounds) {
      for (const { action, name, variant, then } of steps) {
        const open = among(user.openFiles(), variant) ?? name;
        const move = among(MOVES, variant);
        history.push(`${action}: ${name} #${variant % TEXTS[name].length}, open ${open}, move ${move}; then ${then}`);
        await ACTIONS[action](user, { name, text: among(TEXTS[name], variant), open, move });
        if (then === "watch") await user.watch();
        if (then === "wait") await user.server.settled();
      }
      history.push("compare");
      await expectAgreement(user, history.join("\n"));
    }
  },
);

test("a source file that is made in the editor joins its project", async () => {
  const user = await startUser(usual("package.json", "src/server.ts"));
  expect(await expectAgreement(user)).not.toContain("contradicted-hint");
  await user.write("src/reports.ts", "");
  await user.type("src/reports.ts", TEXTS["src/reports.ts"][0]);
  expect(await expectAgreement(user)).toContain("contradicted-hint");
});

test("a client that watches no files has a new source file joined when it is saved", async () => {
  const folder = project(usual("package.json", "src/server.ts"));
  const server = await startServer(folder, { capabilities: {} });
  await server.open("src/reports.ts", TEXTS["src/reports.ts"][0]);
  expect(await server.codes("src/server.ts")).toEqual([]);
  writeFiles(folder, usual("src/reports.ts"));
  await server.notify("textDocument/didSave", { textDocument: { uri: server.uriOf("src/reports.ts") } });
  expect(await server.codes("src/server.ts")).toEqual(["contradicted-hint"]);
});

test("a deleted file that the editor still holds counts as gone, until it is typed in", async () => {
  const POLICY = "notes.policy.yaml";
  const SESSION = "sessions/report.session.yaml";
  const user = await startUser({ ...usual("notes.tools.json", SESSION), [POLICY]: TEXTS[POLICY][1] });
  await user.open(POLICY);
  expect(await expectAgreement(user)).not.toContain("does not exist");
  user.remove(POLICY);
  expect(await expectAgreement(user)).toContain("does not exist");
  await user.server.change(POLICY, [{ text: `${TEXTS[POLICY][1]}\n` }]);
  expect(await user.server.codes(SESSION)).toEqual([]);
});
