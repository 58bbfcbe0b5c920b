import { groupBy, unique, uniqueBy } from "../../base/collections";
import { coversGlob, isWildcard } from "../../base/glob";
import { asList, type JsonObject, parsePointer, toPointer } from "../../base/json";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { recipientPaths } from "../../mcp/behaviour/recipients";
import { kindsReturnedBy, type RestrictedKind } from "../../mcp/definitions/restricted-kinds";
import { toolNamed } from "../../mcp/definitions/tool";
import { type Because, because } from "../../monitor/because";
import { inCaseOf } from "../../monitor/dialect";
import { sourceMatch } from "../../monitor/entries";
import type { Sends } from "../../monitor/policy";
import { pointersIn } from "../../monitor/template";
import { HOST_PREFIX, isOverTools, parseRef, toRef } from "../../monitor/tool-ref";
import { nodeAt } from "../../syntax/document/string-node";
import { globOf, isUnresolvedStrictest, naming } from "../calls/resources";
import { type Filler, FILLERS, withValue } from "../calls/sample";
import type { Example } from "../calls/space";
import { ToolView } from "../calls/tool-view";
import type { Profile, Role } from "../draft/profile";
import { profilesOf } from "../draft/profiles";
import { type Actor, describe } from "./actor";
import { type Found, FurthestCalls, namesDestinations } from "./calls";
import { hostRefsOf, hostTool } from "./host-tools";
import { getsAsFar, type Probe, probe, type Surroundings, UNTRUSTED } from "./probe";
import { uncheckedFilesOf } from "./unchecked-files";

/** What the policy and the tool's definition each say of one role. */
interface Grounds {
  byPolicy: boolean;
  /** What in the policy is mistaken, if only the definition shows the role. */
  why: Because | undefined;
  /** By default, whether the tool's profile shows the role. */
  evident?: boolean;
}

/** Every tool that a policy knows of: those in its manifests, and those that it names exactly. */
function toolsOf(policy: FlowPolicy): Target[] {
  const named = policy.matchGlobs.filter((text) => parseRef(text) && !isWildcard(text) && !policy.hasManifestFor(text));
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

/** A made-up result that holds one resource of a restricted kind, such as a draft release. */
function showing({ has }: RestrictedKind): JsonObject | undefined {
  const instance =
    has && Object.fromEntries(Object.entries(has).map(([key, values]) => [key, asList(values)[0] ?? null]));
  return instance && { content: [{ type: "text", text: JSON.stringify([instance]) }] };
}

/** The arguments in which a definition takes recipients. */
function outletsOf({ definitions }: Target): string[] {
  return unique(definitions.flatMap(({ inputSchema }) => recipientPaths(inputSchema.value).map(toPointer)));
}

function isChecked(outlet: string, { recipients }: Sends): boolean {
  const path = parsePointer(outlet);
  return recipients.some(({ pointer }) =>
    parsePointer(pointer).every((key, depth) => key === path[depth] || (key === "*" && path[depth] === "0")),
  );
}

/** Whether a result is trusted because the policy vouches for its resource in particular, and not for all that the tool returns. */
function isVouchedFor({ result }: Probe, { policy }: ToolView, template: string | undefined): boolean {
  const glob = policy.trusted_sources.find(({ at }) => at === result.integrity[0]?.at)?.value;
  if (glob === undefined || template === undefined || isOverTools(glob)) return false;
  return !coversGlob(inCaseOf(policy.dialect, glob), globOf(template, policy.dialect, "?"));
}

/** Of the calls that play a role in the same way, drops each that the policy hinders at least as much as another. */
function withoutWeaker(actors: Actor[]): Actor[] {
  const kindOf = (actor: Actor): string =>
    JSON.stringify([
      actor.role,
      describe(actor),
      actor.role === "sink" || actor.brings,
      actor.fixedResource,
      nodeAt(actor.mistaken?.at)?.id,
      actor.isCarrier,
      actor.uncheckedFile !== undefined,
    ]);
  return [...groupBy(actors, kindOf).values()].flatMap((alike) =>
    alike.reduce<Actor[]>(
      (kept, actor) =>
        kept.some((other) => getsAsFar(other, actor))
          ? kept
          : [...kept.filter((other) => !getsAsFar(actor, other)), actor],
      [],
    ),
  );
}

function actorsFor(
  policy: FlowPolicy,
  target: Target,
  view: ToolView,
  profile: Profile,
  table: readonly RestrictedKind[],
): Actor[] {
  const { dialect } = view.policy;
  const outlets = outletsOf(target);
  const calls = new FurthestCalls(view, outlets);
  const carried = view.entries.flatMap(({ carries }) => pointersIn(carries?.value ?? ""));
  const listed = sourceMatch(policy.rules, "untrusted_sources", target.ref) !== undefined;
  const cast = (
    role: Role,
    call: Probe,
    { byPolicy, why, evident = profile.evident.includes(role) }: Grounds,
  ): Actor[] =>
    evident || (byPolicy && (profile.answers || role === "sink" || (role === "input" && listed)))
      ? [{ ...call, role, profile, mistaken: byPolicy ? undefined : why }]
      : [];
  // Several searches often end at the same call, and to decide it is most of a map's cost.
  const probes = new Map<string, Probe>();
  function tried({ isForMany }: Found, example: Example, around: Surroundings): Probe {
    const key = JSON.stringify([example, around]);
    const probed = probes.get(key) ?? probe(policy, target, example, around);
    probes.set(key, probed);
    return isForMany ? { ...probed, fixedResource: {} } : probed;
  }

  /** Tries the call, and tries it again with another resource if that gives its result the other integrity. */
  function resultsOf(
    found: Found,
    filler: Filler,
    around: Omit<Surroundings, "audience">,
  ): (Probe & Pick<Actor, "doubt">)[] {
    const example = calls.space.exampleOf(found.choice, { filler, recipient: FILLERS.colleague });
    const attempt = (args: JsonObject): Probe => tried(found, { ...example, args }, { ...around, audience: "inside" });
    const plain = attempt(example.args);
    const template = found.entry?.returns?.resource?.value ?? "";
    const isTrusted = ({ brings }: Probe): boolean => (brings & UNTRUSTED) === 0;
    const others = [...calls.trustOf(found.entry)].flatMap(([trusted, resource]) => {
      if (trusted === isTrusted(plain) || pointersIn(template).length === 0) return [];
      const unfilled = pointersIn(template).reduce(
        (args, pointer) => withValue(args, pointer, undefined, dialect),
        example.args,
      );
      const other = attempt(resource === undefined ? unfilled : naming(resource, template, example.args, dialect));
      if (isTrusted(other) === trusted && getsAsFar(other, plain)) return [other];
      const integrity = trusted ? "trusted" : "untrusted";
      const doubt = `it cannot be decided whether such a call to ${target.name} can have a result that is ${integrity}`;
      const { label } = plain.result;
      return [
        {
          ...plain,
          result: { ...other.result, label: { ...label, integrity } } as const,
          brings: plain.brings ^ UNTRUSTED,
          doubt,
        },
      ];
    });
    return [plain, ...others];
  }

  const asRead = (call: Probe, { evident }: Pick<Grounds, "evident"> = {}): Actor[] =>
    cast("read", call, {
      byPolicy: call.result.label.sources.length > 0,
      why: call.result.confidentiality[0],
      evident,
    });
  const kinds = kindsReturnedBy({ ...target, siblings: () => target.server?.tools.keys() ?? [] }, table).filter(
    ({ has, public_when }) => has ?? !public_when,
  );
  const sources = calls.forResults().flatMap((found) => {
    const { returns } = found.entry ?? {};
    // A `private_when` with `has` counts as met when the result is absent, so an empty result is tried too.
    const results = [
      undefined,
      ...(returns?.private_when.some(({ has }) => has) ? [{ content: [], structuredContent: {} }] : []),
    ];
    const inputs = results.flatMap((result) => resultsOf(found, FILLERS.public, { inPublic: true, result }));
    // If a call writes to the resource that it reads, a public resource makes it a leak itself. So it is also tried on
    // a private one.
    const quiet = inputs.some(({ effect }) => effect.audience.resource && effect.audience.kind === "public")
      ? resultsOf(found, FILLERS.internal, { inPublic: false })
      : [];
    return [
      ...[...inputs, ...quiet]
        .filter((call) => call.brings & UNTRUSTED || !isVouchedFor(call, view, returns?.resource?.value))
        .flatMap((call) =>
          cast("input", call, { byPolicy: (call.brings & UNTRUSTED) !== 0, why: call.result.integrity[0] }),
        ),
      ...resultsOf(found, FILLERS.private, { inPublic: false }).flatMap((call) => asRead(call)),
      ...kinds.flatMap((kind) =>
        resultsOf(found, FILLERS.public, { inPublic: true, result: showing(kind) })
          .flatMap((call) => asRead(call, { evident: true }))
          .filter(({ mistaken }) => mistaken),
      ),
    ];
  });

  function asSinks(
    found: Found,
    { carriesPrivate = false } = {},
    example = calls.space.exampleOf(found.choice, carriesPrivate ? { carried } : { filler: FILLERS.public }),
  ): Actor[] {
    const mayAsk = found.entry?.sends?.to === "resource" && !isUnresolvedStrictest(view.policy);
    const evident = profile.evident.includes("sink") && !namesDestinations(found.entry, view);
    return (mayAsk ? (["outside", "unknown"] as const) : (["outside"] as const)).flatMap((audience) => {
      const call = tried(found, example, { inPublic: true, audience, carriesPrivate });
      return cast("sink", call, {
        byPolicy: call.effect.audience.kind !== "none",
        why: call.effect.audience.why,
        evident,
      });
    });
  }

  /**
   * A sink for a call that names an allowed reader in the arguments that the policy checks, and an outsider in one that
   * it does not.
   */
  function pastTheCheck(outlet: string, found: Found, { carriesPrivate = false } = {}): Actor[] {
    const { sends } = found.entry ?? {};
    if (sends?.to !== "recipients" || isChecked(outlet, sends)) return [];
    const example = calls.space.exampleOf(found.choice, {
      filler: FILLERS.public,
      recipient: FILLERS.colleague,
      outlet,
    });
    const call = tried(found, example, { inPublic: true, audience: "inside", carriesPrivate });
    const why = because("policy", "", nodeAt(sends.at)?.get("recipients"));
    return cast("sink", call, { byPolicy: false, why, evident: true });
  }

  const unchecked = outlets.filter((outlet) =>
    view.entries.some(({ sends }) => sends?.to === "recipients" && !isChecked(outlet, sends)),
  );
  const sinks = [
    ...calls.forAudiences().flatMap((found) => asSinks(found)),
    ...unchecked.flatMap((outlet) => calls.forAudiences([outlet]).flatMap((found) => pastTheCheck(outlet, found))),
  ];
  const carriers = [
    ...calls.forCarrying().flatMap((found) => asSinks(found, { carriesPrivate: true })),
    ...unchecked.flatMap((outlet) =>
      calls.forCarrying([outlet]).flatMap((found) => pastTheCheck(outlet, found, { carriesPrivate: true })),
    ),
  ].flatMap((sink) => (sink.effect.carried.length > 0 ? [{ ...sink, isCarrier: true }] : []));
  // The policy checks some other resource than the private file that these calls send, so that resource is taken to be
  // public.
  const uncheckedCarriers = uncheckedFilesOf(policy, target).flatMap((uncheckedFile) =>
    asSinks(uncheckedFile.found, { carriesPrivate: false }, uncheckedFile.example).map((sink) => ({
      ...sink,
      isCarrier: true,
      uncheckedFile,
    })),
  );

  const actors = withoutWeaker([...sources, ...sinks, ...carriers, ...uncheckedCarriers]);
  const reads = actors
    .filter(({ isCarrier }) => isCarrier)
    .map((sink): Actor => ({ ...sink, role: "read", mistaken: undefined }));
  return [
    ...actors,
    ...reads,
    ...(calls.isComplete
      ? []
      : atWorst(probe(policy, target, { args: {} }, { inPublic: false, audience: "inside" }), profile)),
  ];
}

/**
 * Stands in for the calls that a search gave up on: the tool is assumed to play every role, and never to be stopped.
 */
function atWorst(call: Probe, profile: Profile): Actor[] {
  const doubt = `the conditions on ${call.target.name} combine in too many ways to decide`;
  const verdicts = call.verdicts.map((verdict) => () => ({ ...verdict(), decision: "allow" as const, failures: [] }));
  return (["input", "read", "sink"] as const).map((role) => ({
    ...call,
    role,
    profile,
    verdicts,
    brings: 0,
    fixedResource: {},
    doubt,
  }));
}

/**
 * A tool has the roles that the policy gives it, and those that its definition clearly shows, even if the policy says
 * otherwise.
 */
export function actorsOf(policy: FlowPolicy, table: readonly RestrictedKind[]): Actor[] {
  const targets = toolsOf(policy);
  const profiles = profilesByRef(targets);
  const defined = targets.flatMap((target) => {
    const profile = profiles.get(target.ref);
    return profile ? [{ target, profile, inputSchema: target.definitions[0]?.inputSchema.value }] : [];
  });
  const hosts = hostRefsOf(policy).map((ref) => {
    const name = ref.slice(HOST_PREFIX.length);
    return { target: { ref, name, serverName: "host", definitions: [] }, ...hostTool(name) };
  });
  return [...defined, ...hosts].flatMap(({ target, profile, inputSchema }) =>
    actorsFor(policy, target, new ToolView(policy.compiled(), target.ref, inputSchema), profile, table),
  );
}
