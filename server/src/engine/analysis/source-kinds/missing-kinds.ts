import { groupBy, memoize, unique, uniqueBy } from "../../base/collections";
import { escapeGlob } from "../../base/glob";
import { child, parsePointer, toPointer } from "../../base/json";
import { wordsOf } from "../../base/spelling";
import { kindOfArgument, mayHaveArgument, resolveArgument, toolsUnder } from "../../formats/flow/known-tools";
import { type Mention, mentionsIn } from "../../formats/flow/mentions";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import known from "../../knowledge/argument-kinds.json";
import { guessedKinds } from "../../mcp/behaviour/argument-kinds";
import { nameOfArgument } from "../../monitor/arguments";
import { PRESENT } from "../../monitor/condition";
import type { ArgumentKind } from "../../monitor/items/item";
import type { Entry } from "../../monitor/policy";
import type { Node } from "../../syntax/document/document";
import { insertBefore, type Operation, set } from "../../syntax/edit/operations";
import { type ArgumentGlob, argumentGlobsOf, likelyFolders, rewrite } from "./argument-globs";
import { type Misfit, misfitOf } from "./glob-form";

/** An argument that a policy relies on, that is evidently of some kind, and that has none. */
export interface MissingKind {
  target: Target;
  pointer: string;
  kind: ArgumentKind;
  /** The first place that relies on it. */
  mention: Mention;
  /** The entries that rely on it. */
  entries: Set<Entry<Node>>;
}

/** The kind that the names of an argument, its tool and its server leave little doubt about. */
function kindByName(ref: string, pointer: string): ArgumentKind | undefined {
  const singular = (word: string): string => word.replace(/(?<=ss)es$|(?<=\w\w[^s])s$/, "");
  const words = wordsOf(parsePointer(pointer).at(-1) ?? "").map(singular);
  const around = [...wordsOf(ref).map(singular), ...words];
  const hasAny = (list: readonly string[]): boolean => around.some((word) => list.includes(word));
  const last = words.findLast((word) => !known.fillers.includes(word)) ?? "";
  if (["path", "filepath", "dir", "directory", "cwd"].includes(last))
    return hasAny(known.otherPaths) && !hasAny(known.files) ? undefined : "path";
  if (last === "url") return hasAny(known.otherUrls) ? undefined : "url";
  if (last === "email" || last === "bcc") return "address";
  if (["to", "cc", "recipient"].includes(last)) return hasAny(known.mail) ? "address" : undefined;
  return known.names.command.includes(last) && hasAny(known.shells) && !hasAny(known.otherShells)
    ? "command"
    : undefined;
}

function evidentKind(policy: FlowPolicy, target: Target, pointer: string): ArgumentKind | undefined {
  const guess = target.definitions.flatMap((tool) => guessedKinds(tool)).find((each) => each.pointer === pointer);
  if (guess?.sure) return guess.kind;
  // If the schema says more than "text", the guess has weighed that and stayed unsure, so the name alone must not
  // decide.
  const saysMore = resolveArgument(policy, target, parsePointer(pointer)).some(
    (resolved) =>
      resolved.found &&
      (["description", "enum", "const", "format", "properties"].some((key) => child(resolved.schema, key)) ||
        [resolved.schema, child(resolved.schema, "items")].some((schema) =>
          /number|integer|boolean|object/.test(JSON.stringify(child(schema, "type") ?? "")),
        )),
  );
  return saysMore ? undefined : kindByName(target.ref, pointer);
}

/**
 * Whether a mention depends on the argument's value. One that gives its kind, binds it or tests its presence does not.
 */
function readsItems({ node }: Mention): boolean {
  const holder = node.parent?.name;
  if (holder === "when") return !node.strings().some(({ text }) => text === PRESENT);
  return holder !== "arguments" && holder !== "binding_params";
}

export const missingKindsOf = memoize((policy: FlowPolicy): MissingKind[] => {
  const uses = policy.entries.flatMap((entry) =>
    mentionsIn(entry)
      .filter(readsItems)
      .flatMap((mention) =>
        toolsUnder(policy, entry).map((target) => ({ entry, mention, target, pointer: toPointer(mention.path) })),
      ),
  );
  return [...groupBy(uses, ({ target, pointer }) => `${target.ref} ${pointer}`).values()].flatMap((same) => {
    const { target, pointer, mention } = same[0];
    if (kindOfArgument(policy, target.ref, pointer) || !mayHaveArgument(policy, target, pointer)) return [];
    const kind = evidentKind(policy, target, pointer);
    return kind ? { target, pointer, kind, mention, entries: new Set(same.map(({ entry }) => entry)) } : [];
  });
});

export function misfitIn(policy: FlowPolicy, glob: string, kind: ArgumentKind): Misfit | undefined {
  return likelyFolders(policy)
    .map((folders) => misfitOf(glob, kind, folders))
    .find(Boolean);
}

const globsByEntry = memoize((policy: FlowPolicy) =>
  groupBy(
    argumentGlobsOf(policy).flatMap((site) => site.uses.map((use) => ({ site, ...use }))),
    ({ entry }) => entry,
  ),
);

/** The globs that an argument is matched against. */
export function globsOver(policy: FlowPolicy, { entries, pointer }: MissingKind): ArgumentGlob[] {
  const uses = [...entries].flatMap((entry) => globsByEntry(policy).get(entry) ?? []);
  return unique(uses.filter((use) => use.pointer === pointer).map(({ site }) => site));
}

function declarations(policy: FlowPolicy, missing: readonly MissingKind[]): Operation[] {
  const written = new Set(policy.matchGlobs);
  const tools = [...groupBy(missing, ({ target }) => target.ref)].map(([ref, own]) => ({
    glob: written.has(ref) ? ref : escapeGlob(ref),
    kinds: Object.fromEntries(own.map(({ pointer, kind }) => [nameOfArgument(pointer), kind])),
  }));
  const alike = [...groupBy(tools, ({ kinds }) => JSON.stringify(kinds)).values()].map((same) => {
    const globs = same.map(({ glob }) => glob);
    const holder = policy.entries.find(
      ({ at, match }) => at.get("arguments").object && match.map(({ value }) => value).join() === globs.join(),
    );
    return { globs, kinds: same[0].kinds, holder };
  });
  const first = policy.node.at(["tools", 0]);
  // New entries are inserted last, because an insertion shifts the entries that the other operations point at.
  return [
    ...alike.flatMap(({ holder, kinds }) =>
      holder ? Object.entries(kinds).map(([name, kind]) => set(holder.at.at(["arguments", name]), kind)) : [],
    ),
    ...alike
      .filter(({ holder }) => !holder)
      .toReversed()
      .map(({ globs, kinds }) =>
        insertBefore(first, { match: globs.length === 1 ? (globs[0] ?? "") : globs, arguments: kinds }),
      ),
  ];
}

/** Gives arguments their kinds. A kind renames the items, so each glob that has an exact new form is rewritten. */
export function giveKinds(policy: FlowPolicy, missing: readonly MissingKind[]): Operation[] {
  const sites = missing.flatMap((each) => globsOver(policy, each).map((site) => ({ site, kind: each.kind })));
  const rewritten = uniqueBy(sites, ({ site }) => site.at.id).flatMap(({ site, kind }) => {
    const { meant, isExact } = (site.isWhole ? misfitIn(policy, site.glob, kind) : undefined) ?? {};
    return (isExact && meant !== undefined ? rewrite(site, meant) : undefined) ?? [];
  });
  return [...rewritten, ...declarations(policy, missing)];
}
