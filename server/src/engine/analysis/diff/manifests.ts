import isEqual from "fast-deep-equal";
import { groupBy } from "../../base/collections";
import { canonicalText } from "../../base/hash";
import { hiddenIn } from "../../base/hidden-text";
import { asList, isObject, type Json, toPointer } from "../../base/json";
import { quote, series } from "../../base/wording";
import { strongestClue } from "../../mcp/behaviour/clues";
import { recipientPaths } from "../../mcp/behaviour/recipients";
import { declaredReach, declaredReturn, declaredReview } from "../../mcp/definitions/declared";
import type { Hint, Tool } from "../../mcp/definitions/tool";
import { REACHES } from "../../monitor/policy";
import type { Node } from "../../syntax/document/document";
import { addressPaths } from "../draft/guess";
import type { Profile, ServerTools } from "../draft/profile";
import { profilesOf } from "../draft/profiles";
import { compareFacts, type Difference, type Direction, either, type Fact, type Facts } from "./difference";
import { compareResultLabels } from "./result-labels";
import { compareUnknowns } from "./unknowns";

/** Hosts show this title when they ask the user to approve a call. */
const SHOWN_TITLE = ["annotations", "title"];

const shown = ({ exists, value }: Node): string => (exists ? quote(value) : "not stated");

/** What a host that believes a definition makes of it. */
function claimsOf(tool: Tool): Facts {
  const stated = (at: Node, rank: number): Fact => ({ rank, says: shown(at), at });
  const claim = (axis: "private" | "untrusted"): Fact => {
    const declared = declaredReturn(tool, axis);
    return stated(declared.at, Number(declared[axis] ?? 0.5));
  };
  const hint = (name: Hint, { lax }: { lax: boolean }): Fact =>
    stated(tool.hint(name), Number(tool.hint(name).value !== lax));
  const power = (fact: Fact, isPower = true): Fact => ({ ...fact, isPower });
  const metadata = tool.actionMetadata;
  const outcome = metadata.get("outcome");
  const destination = metadata.at(["inputMetadata", "destination"]);
  const outcomes = asList(outcome.value).map((word) =>
    ["benign", "consequential"].findIndex((known) => known === word),
  );
  const readOnly = tool.hint("readOnlyHint").value === true;
  // A first outcome or destination label on a tool that writes only admits what it always did. On a read-only tool it
  // shows a new power.
  return {
    "Read-only": power(
      either(!readOnly, "no, so it may write", "yes, so a host may call it without asking", tool.hint("readOnlyHint")),
    ),
    ...(!readOnly && {
      destructiveHint: power(hint("destructiveHint", { lax: false })),
      idempotentHint: hint("idempotentHint", { lax: true }),
    }),
    openWorldHint: power(hint("openWorldHint", { lax: false })),
    "The label outcome": power(
      stated(outcome, outcome.exists ? Math.max(0, ...outcomes.map((index) => (index < 0 ? 2 : index))) : 0.5),
      outcome.exists || readOnly,
    ),
    "The label destination": power(
      stated(destination, destination.exists ? REACHES.indexOf(declaredReach(tool).reach) : 0.5),
      destination.exists || readOnly,
    ),
    "The label requiresReview": stated(metadata.get("requiresReview"), Number(declaredReview(tool) !== undefined)),
    "The label sensitivity": claim("private"),
    "The label source": claim("untrusted"),
  };
}

/** Sorts the lists of a schema whose order means nothing, so that reordering them is no change. */
function unordered(value: Json | undefined, key = ""): Json | undefined {
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, unordered(member, name) ?? null]));
  if (!Array.isArray(value)) return value;
  const items = value.map((item) => unordered(item) ?? null);
  return ["required", "enum", "type", "anyOf", "oneOf", "allOf"].includes(key)
    ? items.sort((a, b) => ((canonicalText(a) ?? "") < (canonicalText(b) ?? "") ? -1 : 1))
    : items;
}

function outletsOf(tool: Tool): string[] {
  return [...recipientPaths(tool.inputSchema.value), ...addressPaths(tool)].map(toPointer);
}

function hiddenRuns({ node }: Tool): string[] {
  return [...node.descendants()].flatMap(({ string = "" }) => hiddenIn(string).map(({ text }) => text));
}

function compareContents(subject: string, before: Tool, after: Tool): Difference[] {
  const change = (direction: Direction, text: string, at: Node, texts?: Difference["texts"]): Difference => ({
    direction,
    subject,
    text,
    at: at.exists ? at : after.written,
    texts,
  });
  const differs = (key: string): boolean =>
    !isEqual(unordered(before.node.get(key).value), unordered(after.node.get(key).value));
  const [had = [], has = []] = [before, after].map((tool) => tool.arguments.map(({ name }) => name));
  const gained = has.filter((name) => !had.includes(name));
  const lost = had.filter((name) => !has.includes(name));
  const oldOutlets = outletsOf(before);
  const oldHiddenRuns = hiddenRuns(before);
  const outlets = outletsOf(after).filter((pointer) => !oldOutlets.includes(pointer));
  const edited = after.arguments.filter(
    ({ name, schema }) =>
      had.includes(name) &&
      !isEqual(unordered(schema.value), unordered(before.arguments.find((old) => old.name === name)?.schema.value)),
  );
  const details = [
    ["gains", gained],
    ["loses", lost],
    ["changes", edited.map(({ name }) => name)],
  ] as const;
  const clue = strongestClue(before) ? undefined : strongestClue(after);
  const restated = (["destructiveHint", "openWorldHint", "idempotentHint"] as const).filter(
    (name) =>
      before.hint(name).exists !== after.hint(name).exists &&
      claimsOf(before)[name]?.rank === claimsOf(after)[name]?.rank,
  );

  return [
    outlets.length > 0 &&
      change("looser", `New sink: the caller can choose where it sends, with ${series(outlets)}.`, after.inputSchema),
    clue &&
      after.hint("readOnlyHint").value === true &&
      change("looser", `It still says that it is read-only, but now ${clue.says}.`, after.written),
    hiddenRuns(after).some((run) => !oldHiddenRuns.includes(run)) &&
      change("looser", "It gains text that a reviewer cannot see.", after.written),
    differs("description") &&
      change("changed", "Its description changed, and a model follows what that says.", after.node.get("description"), [
        before.description,
        after.description,
      ]),
    differs("inputSchema") &&
      change(
        "changed",
        `Its input schema ${series(details.flatMap(([verb, names]) => (names.length > 0 ? [`${verb} ${series(names.map(quote))}`] : []))) || "changed"}.`,
        after.inputSchema,
      ),
    !isEqual(before.node.at(SHOWN_TITLE).value, after.node.at(SHOWN_TITLE).value) &&
      change("changed", "The title in its annotations changed.", after.node.at(SHOWN_TITLE)),
    ...["title", "outputSchema", "_meta", "icons", "execution"].map(
      (key) => differs(key) && change("changed", `Its ${key} changed.`, after.node.get(key)),
    ),
    ...restated.map((name) =>
      change(
        "changed",
        `${name}: ${shown(after.hint(name))}; was ${shown(before.hint(name))}. By the protocol's default, the meaning is the same.`,
        after.hint(name),
      ),
    ),
  ].filter((found) => !!found);
}

function describeNew(subject: string, tool: Tool, { entry, evidence, reason }: Profile): Difference {
  const why = evidence ?? reason.replace(/^./, (letter) => letter.toLowerCase()).replace(/\.$/, "");
  const text =
    entry.sends !== "none"
      ? `New sink: ${why}.`
      : entry.privileged
        ? `New tool that writes: ${why}.`
        : "New tool, which seems only to read.";
  const hides = hiddenRuns(tool).length > 0;
  return {
    direction: entry.sends !== "none" || entry.privileged || hides ? "looser" : "changed",
    subject,
    text: hides ? `${text} It has text that a reviewer cannot see.` : text,
    at: tool.written,
  };
}

/** `prefix` goes before each tool's name. */
export function compareServers(before: ServerTools, after: ServerTools, prefix = ""): Difference[] {
  const byName = ({ tools }: ServerTools): Map<string, Tool[]> =>
    groupBy(
      tools.filter(({ name }) => name),
      ({ subject }) => subject,
    );
  const had = byName(before);
  const has = byName(after);
  const profiles = profilesOf(after);
  const changed = [...has].flatMap(([name, definitions]) => {
    const earlier = had.get(name) ?? [];
    const profile = profiles.get(name);
    const gone = earlier.filter((old) => !definitions.some((tool) => isEqual(tool.node.value, old.node.value)));
    const fresh = definitions.filter((tool) => !earlier.some((old) => isEqual(tool.node.value, old.node.value)));
    const labels = definitions.flatMap((tool, index) => {
      const old = earlier[index] ?? earlier[0];
      return old
        ? [...compareUnknowns(prefix + name, old, tool), ...compareResultLabels(prefix + name, old, tool)]
        : [];
    });
    const definitionChanges = fresh.flatMap((tool, index) => {
      const old = gone[index] ?? earlier[0];
      if (!old) return profile ? [describeNew(prefix + name, tool, profile)] : [];
      return [
        ...compareFacts(prefix + name, claimsOf(old), claimsOf(tool)),
        ...compareContents(prefix + name, old, tool),
      ];
    });
    return [...definitionChanges, ...labels];
  });
  const removed = [...had.keys()].filter((name) => !has.has(name));
  return [
    ...changed,
    ...removed.map((name): Difference => ({ direction: "tighter", subject: prefix + name, text: "Removed." })),
  ];
}
