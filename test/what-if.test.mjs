import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { SuppositionHistory } from "../client/src/supposition-history";
import { previewSupposing } from "../server/src/engine/analysis/preview/what-if";
import { simulate } from "../server/src/engine/analysis/simulation/simulate";
import { writeSupposed } from "../server/src/engine/analysis/what-if/as-text";
import { contentsOf } from "../server/src/engine/formats/files/contents";
import { loadSession } from "../server/src/engine/formats/session";
import { Document } from "../server/src/engine/syntax/document/document";
import { asYaml } from "../server/src/engine/syntax/edit/yaml-text";
import { filesOf, sessionOf } from "./support/engine.mjs";

const TRUST = "io.modelcontextprotocol/trust-annotations";
const tools = [
  { match: "*/read", returns: { confidentiality: "container", resource: "r:{id}" }, sends: "none", privileged: false },
  { match: "*/write", returns: { confidentiality: "public" }, sends: { resource: "r:{id}" }, privileged: false },
];
const read = (id, more) => ({ call: "mcp://s/read", arguments: { id }, ...more });
const write = (id) => ({ call: "mcp://s/write", arguments: { id } });
const open = (document, files) => loadSession(contentsOf(document).sessions[0], files);

describe("a what-if follows its step", () => {
  const a = read("a");
  const b = read("b");
  const c = write("c");
  function skippedAfter(before, step, after) {
    const { outline } = previewSupposing(sessionOf({ policy: {}, steps: before }), {});
    const session = sessionOf({ policy: {}, steps: after });
    const { steps, setAside } = previewSupposing(session, { whatIf: [{ type: "skip", step }], outline });
    return steps.find(({ kind }) => kind === "skipped")?.step ?? setAside[0];
  }
  const GONE = "The step of one what-if is gone.";

  test.each([
    ["a call of the same tool is inserted above", [a, read("new"), b, c], 3],
    ["a step above is removed", [b, c], 1],
    ["it moves", [c, a, b], 3],
    ["its arguments are edited", [a, read("b2"), c], 2],
    ["it is edited while a step is inserted", [write("new"), a, read("b2"), c], 3],
    ["it is removed", [a, c], GONE],
    ["it is removed, and its tool is called elsewhere", [a, c, read("new")], GONE],
    ["it calls another tool", [a, write("b"), c], GONE],
    ["two steps could be it", [a, read("b1"), read("b2"), c], GONE],
  ])("when %s", (_, after, expected) => expect(skippedAfter([a, b, c], 2, after)).toBe(expected));

  test("among identical steps", () => expect(skippedAfter([a, b, a, b], 3, [c, a, b, a, b, c])).toBe(4));

  test("through any reordering, insertion and removal, and never lands on another", () => {
    const ids = fc.shuffledSubarray([1, 2, 3, 4, 5, 6], { minLength: 1 });
    const stepsOf = (list) => list.map((id) => ({ call: `mcp://s/t${id}` }));
    fc.assert(
      fc.property(ids, ids, (before, after) => {
        expect(skippedAfter(stepsOf(before), 1, stepsOf(after))).toBe(after.indexOf(before[0]) + 1 || GONE);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe("a result is supposed trusted or untrusted", () => {
  const believed = { servers: { s: { trust_labels: true } } };
  const labelled = (_meta) => ({ result: { _meta } });
  test.each([
    ["of a server that is not believed", {}, undefined, true],
    ["of a server that is believed", believed, undefined, true],
    ["that untrusted_sources lists", { taint_policy: { untrusted_sources: ["mcp://s/*"] } }, undefined, true],
    ["whose resource is distrusted", { ...believed, taint_policy: { untrusted_sources: ["r:*"] } }, undefined, true],
    ["that says it is untrusted", {}, labelled({ [TRUST]: { untrusted: true, sensitive: true } }), true],
    ["with an ifc label", believed, labelled({ ifc: { integrity: "untrusted", confidentiality: "private" } }), true],
    ["that the policy trusts", { taint_policy: { trusted_sources: ["mcp://s/*"] } }, undefined, false],
    ["that says it is trusted", believed, labelled({ [TRUST]: { untrusted: false } }), false],
  ])("%s: only its integrity changes, and the saved session agrees", (_, policy, more, trusted) => {
    const files = filesOf({ "p.yaml": asYaml({ labelwright: "policy/v1", tools, ...policy }) });
    const steps = [read("a", more), read("b", more)];
    const session = open(new Document("s.yaml", asYaml({ labelwright: "session/v1", policy: "p.yaml", steps })), files);
    const whatIf = [{ type: "result", step: 1, trusted }];
    const [actual, supposed] = [[], whatIf].map((list) => previewSupposing(session, { whatIf: list }).steps);
    expect(actual[0].offers).toContainEqual(whatIf[0]);

    const integrity = trusted ? "trusted" : "untrusted";
    expect(supposed[0].result.label).toEqual({ ...actual[0].result.label, integrity });
    expect(supposed[0].result.integrity.map(({ text }) => text)).toEqual([
      `In this what-if, the result is ${integrity}.`,
    ]);
    const said = ({ result }) => [result.label, result.integrity.map(({ text }) => text)];
    expect(said(supposed[1])).toEqual(said(actual[1]));

    const { calls } = simulate(open(writeSupposed(session, whatIf), files));
    expect(calls.map(({ result }) => result.label.integrity)).toEqual(
      supposed.map(({ result }) => result.label.integrity),
    );
  });

  test("one that cannot be made trusted is set aside, with the reason, and changes nothing", () => {
    const session = sessionOf({ policy: { tools }, steps: [read("a", labelled({ [TRUST]: { untrusted: "yes" } }))] });
    const asked = [{ type: "result", step: 1, trusted: true }];
    const { whatIf, setAside } = previewSupposing(session, { whatIf: asked });
    expect([whatIf, setAside]).toEqual([[], [expect.stringMatching(/step 1 trusted.*untrusted is "yes"/)]]);
    expect(writeSupposed(session, asked).text).toBe(session.node.document.text);
  });
});

describe("a resource is supposed public or private", () => {
  const readers = { "r:secret": ["ana"], "r:site": "public" };
  const decide = (steps, resource, isPublic) =>
    previewSupposing(sessionOf({ policy: { tools }, readers, steps }), {
      whatIf: [{ type: "visibility", resource, public: isPublic }],
    }).steps.at(-1);

  test("a public source may be published", () =>
    expect(decide([read("secret"), write("site")], "r:secret", true)).toMatchObject({
      decision: "allow",
      was: "deny",
    }));

  test("a private sink still has readers, who may not read other secrets", () =>
    expect(decide([read("secret"), write("site")], "r:site", false).summary).toMatch(/reaches a member of r:site/));

  test("a private source may be written back to itself, and nowhere wider", () => {
    expect(decide([read("site"), write("site")], "r:site", false).decision).toBe("allow");
    expect(decide([read("site"), write("secret")], "r:site", false)).toMatchObject({ decision: "deny", was: "allow" });
  });

  test("a leak offers its source as well as its sink", () => {
    const steps = [read("secret"), write("site")];
    const { offers } = previewSupposing(sessionOf({ policy: { tools }, readers, steps }), {}).steps[1];
    expect(offers.filter(({ type }) => type === "visibility")).toMatchObject([
      { resource: "r:secret", public: true },
      { resource: "r:site", public: false },
    ]);
  });

  test("each call offers the opposite of what its resource is at that step", () => {
    const steps = [read("site"), { readers: { "r:site": ["ana"] } }, write("site")];
    const views = previewSupposing(sessionOf({ policy: { tools }, readers, steps }), {}).steps;
    const offered = views.map(({ offers }) => offers?.find(({ type }) => type === "visibility").public);
    expect(offered).toEqual([false, undefined, true]);
  });
});

describe("a saved policy can be read", () => {
  const policy = { servers: { s: { trust_labels: true } }, tools };
  const files = filesOf({ "p.yaml": asYaml({ labelwright: "policy/v1", ...policy }) });
  const steps = [read("a")];
  const yaml = (named) => `labelwright: session/v1\n${asYaml({ policy: named })}# Kept.\n${asYaml({ steps })}`;
  const json = (named) => JSON.stringify({ labelwright: "session/v1", policy: named, steps }, null, 2);
  test.each([
    ["s.yaml", "named", yaml("p.yaml")],
    ["s.yaml", "in a list", yaml(["p.yaml"])],
    ["s.yaml", "inline", yaml(policy)],
    ["s.yaml", "named, with a BOM and CRLF", `\ufeff${yaml("p.yaml").replaceAll("\n", "\r\n")}`],
    ["s.json", "named", json("p.yaml")],
    ["s.json", "in a list", json(["p.yaml"])],
  ])("in %s, %s", (name, _, text) => {
    const saved = writeSupposed(open(new Document(name, text), files), [{ type: "disbelieve", server: "s" }]);
    expect(open(saved, files).policy.servers.get("s").believed).toBe(false);
    expect(saved.text.split("\n").filter((line) => line.length > 80)).toEqual([]);
    expect(saved.text.includes("# Kept.")).toBe(name === "s.yaml");
    expect(/(?<!\r)\n/.test(saved.text)).toBe(!text.includes("\r"));
  });
});

describe("a saved what-if", () => {
  const policy = { labelwright: "policy/v2", servers: { s: { trust_labels: true } }, tools, flow: { on_leak: "ask" } };
  const files = filesOf({ "p.yaml": asYaml(policy) });
  const HEAD = "labelwright: session/v1\npolicy: p.yaml\n";
  const shown = ({ steps }) => steps.map(({ decision, reasons, result }) => [decision, reasons, result?.label]);
  const skip = (step) => ({ type: "skip", step });

  test("changes an anchored list of readers, and not its aliases", () => {
    const readers = "readers:\n  r:pay: &staff [ana, bo]\n  r:legal: *staff # Kept.\n  r:site: public\n";
    const session = open(
      new Document("s.yaml", HEAD + readers + asYaml({ steps: [read("legal"), write("site")] })),
      files,
    );
    const saved = writeSupposed(session, [{ type: "visibility", resource: "r:pay", public: true }]);
    expect(saved.roots[0].value.readers).toEqual({ "r:pay": "public", "r:legal": ["ana", "bo"], "r:site": "public" });
    expect(saved.text).toContain("# Kept.");
  });

  test.each([
    ["", "What if step 1 is skipped and s is not believed"],
    ["title: A leak\n", "What if step 1 is skipped and s is not believed: A leak"],
  ])("says in its title what was supposed, given %j", (title, expected) => {
    const session = open(new Document("s.yaml", HEAD + title + asYaml({ steps: [read("a")] })), files);
    const [root] = writeSupposed(session, [skip(1), { type: "disbelieve", server: "s" }]).roots;
    expect([root.value.title, root.keys.at(-1)]).toEqual([expected, "steps"]);
  });

  test.each([
    ["s.yaml", (sessions) => sessions.map(asYaml).join("---\n")],
    ["s.jsonl", (sessions) => sessions.map((one) => JSON.stringify(one)).join("\n")],
  ])("leaves out the other sessions of %s", (name, join) => {
    const sessions = ["a", "b", "c"].map((id) => ({ labelwright: "session/v1", policy: "p.yaml", steps: [read(id)] }));
    const session = loadSession(contentsOf(new Document(name, join(sessions))).sessions[1], files);
    const { roots } = writeSupposed(session, [{ type: "unreachable", resource: "r:b" }]);
    expect(roots.map(({ value }) => value.steps)).toEqual([[read("b")]]);
  });

  test("decides as its preview does, whatever the session shares through anchors", () => {
    const id = fc.constantFrom("a", "b", "c");
    const list = fc.constantFrom("public", ["ana"], ["ana", "bo"]);
    const result = fc.constantFrom({ content: [] }, { _meta: { [TRUST]: { untrusted: true } } });
    const call = fc.record(
      {
        call: fc.constantFrom("mcp://s/read", "mcp://s/write"),
        arguments: fc.constantFrom({ id: "a" }, { id: "b" }, { id: "c" }),
        result,
        expect: fc.constantFrom(["allow"], ["deny"]),
      },
      { requiredKeys: ["call", "arguments"], noNullPrototype: true },
    );
    const readers = fc.record({ "r:a": list, "r:b": list, "r:c": list }, { noNullPrototype: true });
    const steps = fc
      .array(
        fc.oneof(
          call,
          call,
          call,
          readers.map((table) => ({ readers: table })),
        ),
        { minLength: 2, maxLength: 4 },
      )
      .map((some) => [...some, some[0]]);
    const step = fc.integer({ min: 1, max: 3 });
    const resource = id.map((name) => `r:${name}`);
    const whatIf = fc.oneof(
      step.map(skip),
      fc.record({ type: fc.constant("answer"), step, approve: fc.boolean() }),
      fc.record({ type: fc.constant("result"), step, trusted: fc.boolean() }),
      fc.record({ type: fc.constant("visibility"), resource, public: fc.boolean() }),
      fc.record({ type: fc.constant("unreachable"), resource }),
      fc.record({ type: fc.constant("reader"), resource, reader: fc.constant("bo"), reads: fc.boolean() }),
      fc.constant({ type: "disbelieve", server: "s" }),
    );
    const sessions = fc.record({ readers, steps }, { noNullPrototype: true });
    fc.assert(
      fc.property(sessions, fc.array(whatIf, { minLength: 1, maxLength: 3 }), (data, whatIfs) => {
        // The library writes an object that occurs twice as an anchor and an alias.
        const text = HEAD + stringify(data);
        expect(text).toContain("*a");
        const session = open(new Document("s.yaml", text), files);
        const saved = previewSupposing(open(writeSupposed(session, whatIfs), files), {});
        expect(shown(saved)).toEqual(shown(previewSupposing(session, { whatIf: whatIfs })));
        expect([saved.blockers, saved.tally.failedExpectations]).toEqual([[], 0]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe("once the files have changed", () => {
  const previewOf = (whatIf, readers, steps = [read("a"), write("b")]) =>
    previewSupposing(sessionOf({ policy: { tools }, readers, steps }), { whatIf: [whatIf] });
  const madePublic = { type: "visibility", resource: "r:a", public: true };
  const dropped = { type: "reader", resource: "r:a", reader: "ana", reads: false };
  const declined = { type: "answer", step: 1, approve: false };
  const distrusted = { type: "result", step: 1, trusted: false };

  test.each([
    [madePublic, { "r:a": ["ana"] }, undefined, false],
    [madePublic, { "r:a": "public" }, undefined, true],
    [madePublic, { "r:a": ["ana"] }, [read("a"), { readers: { "r:a": "public" } }], true],
    [dropped, { "r:a": ["ana", "bo"] }, undefined, false],
    [dropped, { "r:a": ["bo"] }, undefined, true],
    [declined, {}, [read("a")], false],
    [declined, {}, [read("a", { approve: false })], true],
    [distrusted, {}, undefined, true],
    [{ ...distrusted, trusted: true }, {}, undefined, false],
  ])("dropping %j, with readers %j, may not suppose its opposite (%#)", (whatIf, readers, steps, isIrreversible) =>
    expect(previewOf(whatIf, readers, steps).irreversible).toEqual(isIrreversible ? [whatIf] : []),
  );

  test.each([
    [dropped, "public", "ana may read r:a, because it is public."],
    [{ ...dropped, reads: true }, "unreachable", expect.stringContaining("cannot be looked up")],
  ])("%j is set aside if its resource is %s", (whatIf, readers, why) =>
    expect(previewOf(whatIf, { "r:a": readers })).toMatchObject({ whatIf: [], setAside: [why] }),
  );

  test("an undo restores a what-if whose step a cut had merged with the next", () => {
    const history = new SuppositionHistory({ whatIf: [{ type: "skip", step: 1 }] });
    function skippedIn(steps) {
      const simulated = () => previewSupposing(sessionOf({ policy: {}, steps }), history.current);
      if (history.follow(simulated()) === "outdated") expect(history.follow(simulated())).toBe("current");
      return simulated().whatIf.map(({ step }) => step);
    }
    const whole = [read("a"), read("b"), write("c")];
    // After the undo, either read could be the merged step.
    const cuts = [[read("ab"), read("b"), write("c")], [read("ab"), write("c")], [write("c")]];
    expect([whole, ...cuts, whole].map(skippedIn)).toEqual([[1], [1], [1], [], [1]]);
  });
});
