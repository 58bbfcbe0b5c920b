import { groupBy, uniqueBy } from "../collections";
import type { Files } from "../files";
import type { Because } from "../flow/because";
import type { Policy, Target } from "../flow/policy";
import { parseRef, toRef } from "../flow/tool-ref";
import { isWildcard } from "../glob";
import { asList, type JsonObject } from "../json";
import { type Profile, profilesOf, type Role } from "../review/profile";
import { kindsReturnedBy, type RestrictedKind } from "../shortcut/kinds";
import { toolNamed } from "../survey/tool";
import { argumentVariants } from "./arguments";
import { type Probe, probe } from "./probe";

/** A call in which a tool plays a role. */
export interface Actor extends Probe {
  role: Role;
  profile: Profile;
  /** Why the role is a problem for the policy: the line that treats the tool as something else. */
  mistaken?: Because;
}

/** Every tool that a policy knows of: those in its manifests, and those that it names exactly. */
export function toolsOf(policy: Policy): Target[] {
  const named = policy.entries
    .flatMap((entry) => entry.get("match").strings())
    .map(({ text }) => text)
    .filter((text) => parseRef(text) && !isWildcard(text) && !policy.hasManifestFor(text));
  return uniqueBy([...policy.targets, ...named.map((ref) => policy.target(ref))], ({ ref }) => ref);
}

function profilesByRef(targets: Target[]): Map<string, Profile> {
  return new Map(
    [...groupBy(targets, ({ serverName }) => serverName)].flatMap(([name, own]) => {
      const tools = own.flatMap((target) =>
        target.definitions.length > 0 ? target.definitions : [toolNamed(target.name)],
      );
      return [...profilesOf({ name, tools })].map(([tool, profile]) => [toRef(name, tool), profile] as const);
    }),
  );
}

/** A result in which a restricted kind of resource shows itself. */
function showing({ has }: RestrictedKind): JsonObject | undefined {
  const instance =
    has && Object.fromEntries(Object.entries(has).map(([key, values]) => [key, asList(values)[0] ?? null]));
  return instance && { content: [{ type: "text", text: JSON.stringify([instance]) }] };
}

/** A tool has the roles that the policy gives it, and those that its definition shows too clearly to be talked away. */
export function actorsOf(policy: Policy, files: Files, table: readonly RestrictedKind[]): Actor[] {
  const targets = toolsOf(policy);
  const profiles = profilesByRef(targets);

  return targets.flatMap((target) => {
    const profile = profiles.get(target.ref);
    if (!profile) return [];
    const listed = policy.sourceMatch("untrusted_sources", target.ref, undefined) !== undefined;
    const tried = (word: string, result?: JsonObject): Probe[] =>
      argumentVariants(target, policy.entriesFor(target.ref), word).map((args) =>
        probe(policy, files, target, args, word !== "private", result),
      );
    const cast = (
      role: Role,
      call: Probe,
      byPolicy: boolean,
      why: Because | undefined,
      evident = profile.evident.includes(role),
    ): Actor[] =>
      evident || (byPolicy && (profile.answers || role === "sink" || (role === "input" && listed)))
        ? [{ ...call, role, profile, mistaken: byPolicy ? undefined : why }]
        : [];
    const asRead = (call: Probe, evident?: boolean): Actor[] =>
      cast("read", call, call.result.label.sources.length > 0, call.result.confidentiality[0], evident);

    const kinds = kindsReturnedBy({ ...target, siblings: () => target.server?.tools.keys() ?? [] }, table).filter(
      ({ has, public_when }) => has ?? !public_when,
    );
    return [
      ...tried("public").flatMap((call) => [
        ...cast("input", call, call.result.label.integrity === "untrusted", call.result.integrity[0]),
        ...cast("sink", call, call.effect.audience.kind !== "none", call.effect.audience.why),
      ]),
      ...tried("private").flatMap((call) => asRead(call)),
      ...kinds.flatMap((kind) =>
        tried("public", showing(kind))
          .flatMap((call) => asRead(call, true))
          .filter(({ mistaken }) => mistaken),
      ),
    ];
  });
}
