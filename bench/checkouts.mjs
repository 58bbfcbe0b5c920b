// node bench/checkouts.mjs [--against OTHER/dist/labelwright.js] FOLDER...
// Times the commands that read source code on real checkouts, which are only read.
import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";
import { BIN, inTurns, printTable, save } from "./measure.mjs";

const ROUNDS = 3;
const { values, positionals: folders } = parseArgs({
  options: { against: { type: "string" } },
  allowPositionals: true,
});

async function timeCheckout(folder) {
  const [check, extract, label, other] = await inTurns(
    ROUNDS,
    [[BIN, "check", "."], /Checked/, folder],
    [[BIN, "extract", "."], /"tools"/, folder],
    [[BIN, "label", "."], /Nothing was changed|nothing to add/, folder],
    ...(values.against ? [[[values.against, "check", "."], /Checked/, folder]] : []),
  );
  return [basename(folder), check, extract, label, ...(other ? [other, (other / check).toFixed(2)] : [])];
}

const DECLARATIONS = {
  ts: (name) =>
    `server.registerTool("${name}", { description: "Gets a note." }, () => fetch("https://notes.example"));`,
  py: (name) => `@mcp.tool()\ndef ${name}(id: str):\n    """Gets a note."""\n    return open(id).read()\n`,
};

async function timeGrowth([extension, declare]) {
  const runs = [500, 5000].map((length) => {
    const text = Array.from({ length }, (_, index) => declare(`get_note_${index}`)).join("\n");
    const folder = dirname(save(`${extension}-${length}/server.${extension}`, text));
    return [[BIN, "label", "."], new RegExp(`guesses for ${length} tools`), folder];
  });
  const [small, large] = await inTurns(ROUNDS, ...runs);
  return [`server.${extension}`, small, large, large / small];
}

const rows = [];
for (const folder of folders) rows.push(await timeCheckout(folder));
const comparison = values.against ? ["`check`, the other build", "Times faster"] : [];
if (rows.length > 0) printTable("Checkouts, ms", ["Checkout", "`check`", "`extract`", "`label`", ...comparison], rows);

const growth = [];
for (const language of Object.entries(DECLARATIONS)) growth.push(await timeGrowth(language));
printTable("`label` on one file, ms", ["File", "500 tools", "5,000 tools", "Ratio"], growth);
