import isEqual from "fast-deep-equal";
import { groupBy, unique } from "../../base/collections";
import { coversGlob, instanceOf, isWildcard, matcherOf } from "../../base/glob";
import { quote } from "../../base/wording";
import { coversCondition, type Reading } from "../../monitor/condition";
import type { Dialect } from "../../monitor/dialect";
import { lowerCase } from "../../monitor/items/lower-case";
import { type Entry, ENTRY_FIELDS, type EntryField } from "../../monitor/policy";
import { lineOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { hoist, remove } from "../../syntax/edit/operations";
import { type Fix, fix, unsafeFix, type Report, type Rule } from "../rule";

type Covers = (outer: Entry<Node>, inner: Entry<Node>, glob: string) => boolean;

function coverageIn(entries: readonly Entry<Node>[], dialect: Dialect): Covers {
  // Values are compared without case, except commands. An argument that is a command for any tool is therefore compared with
  // case.
  const kinds = entries.flatMap((entry) => entry.arguments);
  const commands = new Set([
    "/command",
    ...kinds.filter(({ kind }) => kind === "command").map(({ pointer }) => pointer),
  ]);
  const readingOf = (pointer: string): Reading => ({ dialect, kind: commands.has(pointer) ? "command" : undefined });
  return (outer, inner, glob) =>
    outer.match.some(({ value }) => coversGlob(value, glob)) && coversCondition(outer.when, inner.when, readingOf);
}

/**
 * An entry's lists of globs: its `match`, and one for each test of its `when`. Each glob is rewritten and starts with its
 * argument's pointer, so that globs over different arguments never match each other.
 */
function globListsOf({ match, when }: Entry<Node>, rewrite: (glob: string) => string): string[][] {
  return [{ pointer: "", globs: match.map(({ value }) => value) }, ...when].map(({ pointer, globs }) =>
    globs.map((glob) => lowerCase(`${pointer.replace(/[*?[]/g, "")} ${rewrite(glob)}`)),
  );
}

/**
 * Makes a function that finds the few earlier entries that may cover an entry, which spares comparing every pair. Each entry
 * is indexed by its rarest list of globs, and is a candidate only if that list matches a sample of the later entry's globs.
 */
function rivalsIn(entries: readonly Entry<Node>[]): (position: number) => Entry<Node>[] {
  // Lower-casing can drop members from a character class, so everything from the first class on is widened to `*`.
  const lists = entries.map((entry) => globListsOf(entry, (glob) => glob.replace(/[?[].*/s, "*")));
  const uses = groupBy(lists.flat(2), String);
  const popularity = (globs: string[]): number => globs.reduce((sum, glob) => sum + (uses.get(glob)?.length ?? 0), 0);
  const filed = lists.flatMap((own, position) =>
    own.reduce((a, b) => (popularity(b) < popularity(a) ? b : a)).map((glob) => ({ glob, position })),
  );
  const matching = matcherOf(filed.map(({ glob }) => glob));
  return (position) => {
    const examples = globListsOf(entries[position] as Entry<Node>, (glob) => instanceOf(glob) ?? "").flat();
    return unique(examples.flatMap(matching).map((index) => filed[index]?.position ?? position))
      .filter((other) => other < position)
      .sort((a, b) => a - b)
      .flatMap((other) => entries[other] ?? []);
  };
}

function moveAbove(entry: Entry<Node>, winner: Entry<Node>, covers: Covers): Fix | false {
  const swapsRoles = winner.match.every(({ value }) => covers(entry, winner, value));
  const onlyTightens = entry.at.get("privileged").value === true && fieldsOf(entry).length === 1;
  return (
    !swapsRoles &&
    fix("Move this entry above the one that hides it", { safe: onlyTightens }, hoist(entry.at, Number(winner.at.key)))
  );
}

function fieldsOf(entry: Entry<Node>): EntryField[] {
  return ENTRY_FIELDS.filter((field) => entry[field]);
}

function* shadowsOn(entry: Entry<Node>, name: EntryField, earlier: Entry<Node>[], covers: Covers): Iterable<Report> {
  const field = entry.at.get(name);
  const rivals = earlier.filter((other) => other[name]);
  const hidden = entry.match.flatMap((glob) => {
    const winner = rivals.find((rival) => covers(rival, entry, glob.value));
    return winner ? [{ glob, winner, same: isEqual(winner.at.get(name).value, field.value) }] : [];
  });
  const first = rivals.find((rival) => hidden.some(({ winner }) => winner === rival));
  if (!first) return;

  if (hidden.length === entry.match.length) {
    const redundant = hidden.every(({ same }) => same);
    const sole = fieldsOf(entry).length === 1;
    const cause = `This ${quote(name)} never applies: the entry on line ${lineOf(first.at)} matches first`;
    yield {
      at: field,
      part: "key",
      message: redundant
        ? `${cause} and says the same. Remove it.`
        : `${cause} and says ${quote(first.at.get(name).value)}. The first match wins, so put the narrower entry first.`,
      fixes: [
        !redundant && moveAbove(entry, first, covers),
        unsafeFix(sole ? "Remove this entry" : `Remove ${quote(name)}`, remove(sole ? entry.at : field)),
      ],
    };
    return;
  }
  // An earlier entry that names the tool is a deliberate exception to this one; an earlier wildcard is an accident.
  for (const { glob, winner } of hidden.filter(
    ({ glob, winner, same }) =>
      !same &&
      !winner.match.some(({ value }) => value === glob.value) &&
      winner.match.some(({ value }) => isWildcard(value)),
  )) {
    const message = `For ${quote(glob.value)}, this entry's ${quote(name)} never applies: the entry on line ${lineOf(winner.at)} matches first and says ${quote(winner.at.get(name).value)}. Put the narrower entry first.`;
    yield { at: glob.at, message, fixes: [moveAbove(entry, winner, covers)] };
  }
}

export const shadowedEntry: Rule = {
  id: "shadowed-entry",
  severity: "warning",
  summary: "An earlier entry always wins over this one.",
  doc: `For each of \`returns\`, \`sends\`, \`privileged\` and \`binding_params\`, the first matching entry that has it wins. So after an entry for
\`mcp://mail/*\` that sets \`sends\`, the \`sends\` of an entry for \`mcp://mail/send\` is never used. Entries that set different fields do not hide each other, and a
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
    *policy({ entries, rules }) {
      const covers = coverageIn(entries, rules.dialect);
      const rivalsOf = rivalsIn(entries);
      for (const [index, entry] of entries.entries()) {
        const rivals = rivalsOf(index);
        for (const field of fieldsOf(entry)) yield* shadowsOn(entry, field, rivals, covers);
      }
    },
  },
};
