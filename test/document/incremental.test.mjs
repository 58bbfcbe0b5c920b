import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { check } from "../../server/src/engine/lint/checking/check";
import { Document } from "../../server/src/engine/syntax/document/document";
import { parseJsonByItem } from "../../server/src/engine/syntax/document/json-items";
import { Lines } from "../../server/src/engine/syntax/document/lines";
import { parseJson } from "../../server/src/engine/syntax/document/parse-json";
import { parseYamlWithLibrary } from "../../server/src/engine/syntax/document/parse-yaml";
import { originalOf } from "../../server/src/engine/syntax/document/shifted";
import { parseYamlByItem } from "../../server/src/engine/syntax/document/yaml-items";
import { filesOf } from "../support/engine.mjs";
import { edits, fuzzing, shapeOf, versionsOf } from "./support.mjs";

const toolNumber = (index, padding) => ({
  name: index % 5 === 0 ? `delete_${index}` : `t${index}`,
  description: `Line one.\n- ${"word ".repeat(padding)}`,
  inputSchema: { type: "object", properties: { id: { type: "string" } }, required: [index % 4 === 0 ? "idd" : "id"] },
  annotations: { readOnlyHint: true },
  icons: [{ name: "nested", src: "https://example.com/a.png" }],
});
const manifest = (size, padding) => ({
  before: { openWorldHint: "no" },
  tools: Array.from({ length: size }, (_, index) => toolNumber(index, padding)),
  after: [{ name: "x" }, { name: "y" }],
});

/** Anchors before the list and within it, which are used by aliases and by merge keys. */
function withAnchors(size, padding) {
  const value = manifest(size, padding);
  for (const [index, tool] of value.tools.entries()) {
    if (index % 2 === 0) tool.inputSchema = value.tools[0].inputSchema;
    if (index % 3 === 1) tool.annotations = { "<<": value.before, title: "T" };
    if (index === size - 1) tool.annotations = value.tools[1].annotations;
  }
  return stringify(value).replaceAll('"<<"', "<<");
}

const asJson = (value) => JSON.stringify(value, null, 1).replace('"t3"', '/* c */ "t3"');
const asYaml = (value, style) => `# head\n${stringify(value, style)}# tail\n`;
const findingsOf = (document) => JSON.stringify(check(document, filesOf())?.findings);

/** Takes a document through the versions of its text. Returns in how many of them most tools kept their parsed values. */
function expectFreshResults(name, text, versions) {
  let document = new Document(name, text);
  let reused = 0;
  findingsOf(document);
  const toolsOf = ({ roots }) =>
    roots[0]
      ?.get("tools")
      .items()
      .map(({ value }) => value) ?? [];
  for (const version of versions) {
    const earlier = toolsOf(document);
    document = new Document(name, version, document.format, document);
    reused += Number(2 * toolsOf(document).filter((tool) => earlier.includes(tool)).length > earlier.length);
    const fresh = new Document(name, version, document.format);
    expect(shapeOf(document.parsed)).toBe(shapeOf(fresh.parsed));
    expect(findingsOf(document)).toBe(findingsOf(fresh));
    if (document.format === "json")
      expect(findingsOf(new Document(name, version, "json", "not being edited"))).toBe(findingsOf(fresh));
  }
  return reused;
}

const LONG_TEXTS = [
  ["tools.json", asJson(manifest(9, 450))],
  ["minified.json", JSON.stringify(manifest(9, 450))],
  ["tools.yaml", asYaml(manifest(9, 450))],
  ["anchors.yaml", withAnchors(9, 450)],
];

test.each(LONG_TEXTS)(
  "after any edits to %s, the parse and the findings are those of a fresh run",
  (name, text) => {
    let reused = 0;
    fc.assert(
      fc.property(edits, (script) => void (reused += expectFreshResults(name, text, versionsOf(text, script)))),
      fuzzing(80),
    );
    expect(reused).toBeGreaterThan(80);
  },
  120_000,
);

test.each([
  ["tools.json", asJson],
  ["minified.json", JSON.stringify],
  ["tools.yaml", (value) => asYaml(value, { lineWidth: 0, aliasDuplicateObjects: false })],
  ["anchors.yaml", (value) => asYaml(value, { lineWidth: 0 })],
])(
  "after tools are added to %s, copied, moved and removed, the findings are those of a fresh run",
  (name, write) => {
    const changes = [
      (tools, from, to) => tools.toSpliced(to, 0, toolNumber(20 + from, 1)),
      (tools, from, to) => tools.toSpliced(to, 0, tools[from]),
      (tools, from, to) => tools.toSpliced(from, 1).toSpliced(to, 0, tools[from]),
      (tools, from) => tools.toSpliced(from, 1),
    ];
    const script = fc.array(fc.tuple(fc.constantFrom(...changes), fc.nat(99), fc.nat(99)), {
      minLength: 1,
      maxLength: 3,
    });
    let reused = 0;
    fc.assert(
      fc.property(script, (steps) => {
        let { tools } = manifest(12, 450);
        const text = write({ tools });
        const versions = steps.map(([change, from, to]) =>
          write({ tools: (tools = change(tools, from % tools.length, to % (tools.length + 1))) }),
        );
        reused += expectFreshResults(name, text, versions);
      }),
      fuzzing(25),
    );
    expect(reused).toBeGreaterThan(25);
  },
  120_000,
);

test.each([
  ["a closing brace is removed", (text, at) => text.slice(0, at) + text.slice(at + 1)],
  ["a closing brace is added", (text, at) => `${text.slice(0, at)}}${text.slice(at)}`],
  ["an opening brace is added", (text, at) => `${text.slice(0, at)}{${text.slice(at)}`],
])("when %s in a long JSON list, the other tools are kept", (_, edit) => {
  const text = asJson(manifest(9, 450));
  const document = new Document("tools.json", text);
  const broken = document.withText(edit(text, text.indexOf("}", text.indexOf('"t2"'))));
  const [before, after] = [document, broken].map(({ roots }) => roots[0].value.tools);
  expect(broken.problems).toHaveLength(1);
  expect(after.map(({ name }) => name)).toEqual(before.map(({ name }) => name));
  expect(after[5]).toBe(before[5]);
});

test("an edit beside an anchor keeps the tools that use it, and an edit in it changes them", () => {
  const text = withAnchors(9, 450);
  const document = new Document("tools.yaml", text);
  const userIn = ({ roots }) => roots[0].value.tools[2];
  expect(userIn(document.withText(text.replace("Line one", "Line 1")))).toBe(userIn(document));
  expect(userIn(document.withText(text.replace("- idd", "- other"))).inputSchema.required).toEqual(["other"]);
});

/** The starts of the anchored values that the parse knows to be shared. */
function sharedIn({ roots, shared = new Set() }) {
  const visit = (syntax) => [
    ...(shared.has(originalOf(syntax)) ? [syntax.start] : []),
    ...(syntax.children ?? []).flatMap((child) => (child.inherited ? [] : visit(child.syntax))),
  ];
  return roots.flatMap(visit);
}

test.each([
  ["YAML", asYaml(manifest(4, 1)), parseYamlByItem, parseYamlWithLibrary],
  [
    "YAML with dashes at the margin",
    asYaml(manifest(4, 1), { indentSeq: false }),
    parseYamlByItem,
    parseYamlWithLibrary,
  ],
  ["YAML with anchors", withAnchors(5, 1), parseYamlByItem, parseYamlWithLibrary],
  ["JSON", asJson(manifest(4, 1)), parseJsonByItem, parseJson],
  ["JSON with CRLF", asJson(manifest(4, 1).tools).replaceAll("\n", "\r\n"), parseJsonByItem, parseJson],
  ["minified JSON", JSON.stringify(manifest(4, 1)), parseJsonByItem, parseJson],
])(
  "%s that is parsed by item is valid exactly when it is valid whole, and then the same",
  (_, text, parseByItem, parseWhole) => {
    let compared = 0;
    fc.assert(
      fc.property(edits, (script) => {
        for (const version of versionsOf(text, script)) {
          const byItem = parseByItem(version, undefined, undefined, 0);
          const whole = parseWhole(version);
          if (!byItem) continue;
          expect(byItem.problems.length > 0, version).toBe(whole.problems.length > 0);
          if (parseWhole === parseJson) expect(byItem.problems, version).toEqual(whole.problems);
          compared++;
          if (whole.problems.length > 0) continue;
          expect(shapeOf(byItem), version).toBe(shapeOf(whole));
          expect(sharedIn(byItem), version).toEqual(sharedIn(whole));
        }
      }),
      fuzzing(250),
    );
    expect(compared).toBeGreaterThan(250);
  },
  120_000,
);

test("lines end at each CR, LF or CRLF", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "a", "\r", "\n"), maxLength: 30 }), (text) => {
      const lines = new Lines(text);
      const all = text.split(/\r\n?|\n/);
      expect(all.map((_, line) => lines.textOf(line))).toEqual(all);
      expect(lines.positionAt(text.length).line).toBe(all.length - 1);
    }),
    fuzzing(300),
  );
});
