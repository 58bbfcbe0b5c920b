import { unique } from "../../base/collections";
import { escapeGlob, isWildcard } from "../../base/glob";
import { covers, regionsOf } from "../../base/glob-regions";
import { series } from "../../base/wording";
import { lowerCase } from "../../monitor/items/lower-case";
import type { CompiledPolicy } from "../../monitor/policy";
import { type Lookup, Readers } from "../../monitor/readers";
import { globOf, isUnresolvedStrictest } from "../calls/resources";
import { saysTheSame } from "./calls";
import type { Difference } from "./difference";

/**
 * Compares the `readers` of two policies. A change cuts both ways: more readers of a source may see its data, and a
 * resource with fewer readers may be sent more.
 */

type Answer = Lookup["readers"];
const ROLES = ["source", "private", "audience"] as const;
type Role = (typeof ROLES)[number];

/**
 * For each role, globs over the resources that the policy uses in it. A private source is one whose results stay
 * private even if the resource is public.
 */
function rolesOf({ entries, dialect }: CompiledPolicy): Record<Role, string[]> {
  const globs = (templates: ({ value: string } | undefined)[]): string[] =>
    unique(templates.flatMap((template) => (template ? globOf(template.value, dialect) : [])));
  const returns = entries.flatMap((entry) => entry.returns ?? []);
  const exceptions = returns.flatMap(({ private_when }) => private_when.map(({ resource }) => resource));
  const privately = returns.filter(({ confidentiality }) => confidentiality.value === "private");
  return {
    source: globs([
      ...returns.map(({ resource }) => resource),
      ...exceptions,
      ...entries.map(({ carries }) => carries),
    ]),
    private: globs([...privately.map(({ resource }) => resource), ...exceptions]),
    audience: globs(entries.map(({ sends }) => sends?.resource)),
  };
}

/** Whether the second answer can let through something that the first does not. */
function isLaxer(was: Answer, now: Answer, role: Role, policy: CompiledPolicy): boolean {
  if (was === now) return false;
  if (now === "unreachable") return !isUnresolvedStrictest(policy) && (role === "audience" || was !== "public");
  if (role === "audience") {
    if (now === "public") return policy.on_leak.value === "ask" && policy.on_unresolved.value === "deny";
    return typeof was === "string" || was.some((member) => !now.includes(member));
  }
  if (now === "public") return true;
  if (typeof was === "string") return was === "unreachable" || role === "private";
  const asGlobs = (list: readonly string[]): string[] => list.map((reader) => reader.replace(/[?[]/g, "[$&]"));
  return covers(asGlobs(was), asGlobs(now)).answer !== "yes";
}

const describe = (answer: Answer): string =>
  typeof answer === "string" ? answer : series([...answer], "and", 8) || "nobody";

export function compareReaders(before: CompiledPolicy, after: CompiledPolicy): Difference[] {
  if (saysTheSame(before.readers, after.readers)) return [];
  const roles = rolesOf(after);
  const keys = unique([...before.readers, ...after.readers].map(({ resource }) => lowerCase(resource)));
  // A key with a `[` matches as a glob and also as the exact name of a resource, so both readings are compared.
  const globs = [...keys, ...keys.filter((key) => key.includes("[")).map(escapeGlob), ...Object.values(roles).flat()];
  const regions = regionsOf(globs, { alphabet: "[!A-Z]" });
  if (regions === "undecided")
    return [
      {
        direction: "looser",
        subject: "readers",
        text: "It may be looser: its keys overlap in too many ways.",
        undecided: true,
      },
    ];

  const had = Readers.of(before);
  const has = Readers.of(after);
  // A believed server's result can name any resource as its source, so every resource then counts as one.
  const isAnySource = after.servers.some(({ believed }) => believed);
  return regions.flatMap(({ globs: matched, witness }): Difference[] => {
    const was = had.entryFor(witness);
    const now = has.entryFor(witness);
    const from = was?.readers ?? "unreachable";
    const to = now?.readers ?? "unreachable";
    const played = ROLES.filter(
      (role) => (role === "source" && isAnySource) || roles[role].some((glob) => matched.includes(glob)),
    );
    const laxer = played.find((role) => isLaxer(from, to, role, after));
    // A session overrides `readers` entries by key. Once another key answers for a resource, an override may miss it,
    // so this counts as looser.
    const isRekeyed = was?.resource !== now?.resource && played.length > 0;
    const key = [now, was]
      .flatMap((entry) => entry?.resource ?? [])
      .sort((a, b) => Number(isWildcard(a)) - Number(isWildcard(b)) || b.length - a.length)[0];
    const direction =
      laxer || isRekeyed ? "looser" : played.some((role) => isLaxer(to, from, role, after)) ? "tighter" : undefined;
    const why = laxer
      ? laxer === "audience"
        ? " More may be sent there."
        : " Its data may go further."
      : isRekeyed
        ? " Another key now answers for it, so a session's readers or a look-up may allow more."
        : "";
    return direction
      ? [{ direction, subject: "readers", text: `${key}: ${describe(to)}; was ${describe(from)}.${why}`, at: now?.at }]
      : [];
  });
}
