import isEqual from "fast-deep-equal";
import { lineOf } from "../document/locate";
import type { Node, StringNode } from "../document/node";
import { hoist, remove } from "../edit/operations";
import { globsOf } from "../flow/arguments";
import { ENTRY_FIELDS, type EntryField } from "../flow/policy";
import { coversGlob, isWildcard } from "../glob";
import { type Fix, fix, type Report, type Rule } from "../lint/rule";
import { quote } from "../wording";

interface Entry {
  node: Node;
  globs: StringNode[];
}

/** Whether `outer`'s `when` holds for every call for which `inner`'s does. */
function appliesWhenever(outer: Node, inner: Node): boolean {
  return outer
    .get("when")
    .members()
    .every(({ name, value }) => {
      const globs = globsOf(inner.at(["when", name]).value);
      return globs.length > 0 && globs.every((glob) => globsOf(value).some((wider) => coversGlob(wider, glob)));
    });
}

function covers(outer: Entry, inner: Entry, glob: string): boolean {
  return outer.globs.some(({ text }) => coversGlob(text, glob)) && appliesWhenever(outer.node, inner.node);
}

function moveAbove(entry: Entry, winner: Entry): Fix | false {
  const swapsRoles = winner.globs.every(({ text }) => covers(entry, winner, text));
  const onlyTightens = entry.node.get("privileged").value === true && fieldsOf(entry.node).length === 1;
  return (
    !swapsRoles &&
    fix("Move this entry above the one that hides it", onlyTightens, hoist(entry.node, Number(winner.node.key)))
  );
}

function fieldsOf(entry: Node): EntryField[] {
  return ENTRY_FIELDS.filter((field) => entry.has(field));
}

function* shadowsOn(entry: Entry, name: EntryField, earlier: Entry[]): Iterable<Report> {
  const field = entry.node.get(name);
  const rivals = earlier.filter(({ node }) => node.has(name));
  const hidden = entry.globs.flatMap((glob) => {
    const winner = rivals.find((rival) => covers(rival, entry, glob.text));
    return winner ? [{ glob, winner, same: isEqual(winner.node.get(name).value, field.value) }] : [];
  });
  const first = rivals.find((rival) => hidden.some(({ winner }) => winner === rival));
  if (!first) return;

  if (hidden.length === entry.globs.length) {
    const redundant = hidden.every(({ same }) => same);
    const sole = fieldsOf(entry.node).length === 1;
    const cause = `This ${quote(name)} never applies: the entry on line ${lineOf(first.node)} matches first`;
    yield {
      at: field,
      part: "key",
      message: redundant
        ? `${cause} and says the same. Remove it.`
        : `${cause} and says ${quote(first.node.get(name).value)}. The first match wins, so put the narrower entry first.`,
      fixes: [
        !redundant && moveAbove(entry, first),
        fix(sole ? "Remove this entry" : `Remove ${quote(name)}`, false, remove(sole ? entry.node : field)),
      ],
    };
    return;
  }
  // An earlier entry that names the tool is a deliberate exception to this one; an earlier wildcard is an accident.
  for (const { glob, winner } of hidden.filter(
    ({ glob, winner, same }) =>
      !same &&
      !winner.globs.some(({ text }) => text === glob.text) &&
      winner.globs.some(({ text }) => isWildcard(text)),
  )) {
    const message = `For ${quote(glob.text)}, this entry's ${quote(name)} never applies: the entry on line ${lineOf(winner.node)} matches first and says ${quote(winner.node.get(name).value)}. Put the narrower entry first.`;
    yield { at: glob.node, message, fixes: [moveAbove(entry, winner)] };
  }
}

export const shadowedEntry: Rule = {
  id: "shadowed-entry",
  severity: "warning",
  summary: "An earlier entry always wins over this one.",
  doc: `For each of \`returns\`, \`sends\`, \`privileged\` and \`binding_params\`, the first matching entry that has it wins. An entry
after a wider one is dead for the fields that they share. Entries that set different fields do not hide each other, and a
wide fallback after narrow entries is the intended order.`,
  example: {
    bad: `
labelwright: policy/v1
tools:
  - { match: "mcp://notes/*", privileged: false }
  - { match: mcp://notes/wipe, privileged: true }`,
    good: `
labelwright: policy/v1
tools:
  - { match: mcp://notes/wipe, privileged: true }
  - { match: "mcp://notes/*", privileged: false }`,
  },
  checks: {
    *policy(policy) {
      const entries = policy.entries.map((node) => ({ node, globs: node.get("match").strings() }));
      for (const [index, entry] of entries.entries()) {
        for (const field of fieldsOf(entry.node)) yield* shadowsOn(entry, field, entries.slice(0, index));
      }
    },
  },
};
