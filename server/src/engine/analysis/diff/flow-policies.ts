import { unique, uniqueBy } from "../../base/collections";
import type { FlowPolicy } from "../../formats/flow/policy";
import type { CompiledPolicy } from "../../monitor/policy";
import { HOST_PREFIX, toRef } from "../../monitor/tool-ref";
import { toolClassesOf } from "../calls/tool-classes";
import { ToolView } from "../calls/tool-view";
import type { ServerTools } from "../draft/profile";
import { compareActions, judgeAlike } from "./actions";
import { memory, question } from "./asking";
import { type Lapse, lapsesOf, saysTheSame } from "./calls";
import { compareAll, type Difference, either, type Fact } from "./difference";
import { compareServers } from "./manifests";
import { compareReaders } from "./readers";

const withPatterns = (says: string | undefined, { patterns }: Lapse): string =>
  [says, patterns?.phrase].filter(Boolean).join(" ");

function asLooser(subject: string, lapse: Lapse): Difference {
  const { aspect, sides, patterns, witness, doubt } = lapse;
  const now = sides?.lax.says;
  const was = sides?.strict.says;
  const change = now === was ? "" : `${now}; was ${withPatterns(was, lapse)}`;
  const text = witness
    ? `${aspect.name}: ${change || `still ${now}, but some calls get further`}.`
    : `${aspect.name}: ${change && `${change}. `}${change ? "It" : "it"} may be looser: ${doubt}.`;
  return {
    direction: aspect.isNote ? "changed" : "looser",
    subject,
    text,
    // A removed pattern has no line in the new policy, so the link goes to the old one.
    at: patterns?.at ?? sides?.lax.at ?? sides?.strict.at,
    witness,
    undecided: witness ? undefined : true,
  };
}

/** A demand that the old policy lacks and the new one has, reported as tighter. */
function asTighter(subject: string, lapse: Lapse): Difference[] {
  const { aspect, sides, patterns, witness } = lapse;
  if (!sides || aspect.isNote) return [];
  const { strict: now, lax: was } = sides;
  const text = `${aspect.name}: ${now.says === was.says ? `still ${now.says}, but stricter for some calls` : `${withPatterns(now.says, lapse)}; was ${was.says}`}.`;
  return [
    {
      direction: "tighter",
      subject,
      text,
      at: patterns?.phrase ? patterns.at : now.at,
      witness: witness && { ...witness, before: witness.after, after: witness.before },
    },
  ];
}

function compareCalls(before: FlowPolicy, after: FlowPolicy): Difference[] {
  const now = after.compiled();
  // The `flow` settings and `readers` are compared elsewhere. Both policies get the new ones here, or every tool would
  // repeat their changes.
  const { on_leak, on_unresolved, declassify, readers } = now;
  const was: CompiledPolicy = { ...before.compiled(), on_leak, on_unresolved, declassify, readers };
  const { classes, isComplete } = toolClassesOf([was, now]);
  const comparable = classes.filter(({ ref }) => judgeAlike(before, after) || !ref.startsWith(HOST_PREFIX));
  const changes = comparable.flatMap(({ name, ref }) => {
    const [definition] = [...after.target(ref).definitions, ...before.target(ref).definitions];
    const [old, latest] = [was, now].map((policy) => new ToolView(policy, ref, definition?.inputSchema.value)) as [
      ToolView,
      ToolView,
    ];
    const looser = lapsesOf({ strict: old, lax: latest });
    // A value that is replaced by an incomparable one, such as another resource, shows as both looser and tighter. Only
    // "looser" is reported. Privileges are always comparable, so a tighter privilege concerns other calls and is kept.
    const isTold = ({ aspect, sides, witness }: Lapse): boolean =>
      looser.some(
        (other) =>
          other.aspect.name === aspect.name &&
          (!witness ||
            (aspect.field !== "privileged" &&
              other.sides?.lax.says === sides?.strict.says &&
              other.sides?.strict.says === sides?.lax.says)),
      );
    const isLaxer = looser.some(({ aspect }) => aspect.measure === "sources" && !aspect.isNote);
    const back = lapsesOf({ strict: latest, lax: old });
    // If the question itself is added or removed, a change in what its answer covers goes without saying.
    const asksOtherwise = [...looser, ...back].some(({ aspect }) => aspect === question);
    const tighter = back.filter((lapse) => !isTold(lapse) && !(asksOtherwise && lapse.aspect === memory));
    return [
      ...looser.filter(({ aspect }) => !(aspect.isNote && isLaxer)).map((lapse) => asLooser(name, lapse)),
      ...tighter.flatMap((lapse) => asTighter(name, lapse)),
    ];
  });
  const text = "Other tools may be looser: the globs over tools overlap in too many ways.";
  return isComplete || saysTheSame(was, now)
    ? changes
    : [...changes, { direction: "looser", subject: "tools", text, undecided: true }];
}

/**
 * policy/v1 and policy/v2 look up readers differently, so a change of version matters as soon as any call has a known
 * audience.
 */
function compareDialects(before: FlowPolicy, after: FlowPolicy): Difference[] {
  const was = before.rules.dialect;
  const now = after.rules.dialect;
  if (was === now) return [];
  const hasKnownAudience = after.entries.some(({ sends }) => sends?.to === "resource" || sends?.to === "recipients");
  const hasContainer = after.entries.some(({ returns }) => returns?.confidentiality.value === "container");
  const declassifies = after.rules.declassify.value === "trusted_context";
  const change = (direction: Difference["direction"], text: string): Difference => ({
    direction,
    subject: "labelwright",
    text: `${now.name} ${text}.`,
    at: after.node.get("labelwright"),
  });
  const lookUp = now.ignoresCase
    ? 'ignores case in resources and readers, and reads "*" in a list of readers as any text'
    : "tells resources apart by case, so another entry of a table of readers may answer";
  return [
    ...(hasKnownAudience || hasContainer ? [change("looser", lookUp)] : []),
    ...(declassifies
      ? [
          now.declassifiesAll
            ? change("looser", "declassifies sources that have no known readers too")
            : change("tighter", "declassifies only sources that have known readers"),
        ]
      : []),
  ];
}

export function compareFlowPolicies(before: FlowPolicy, after: FlowPolicy): Difference[] {
  const both: [FlowPolicy, FlowPolicy] = [before, after];
  const servers = unique(both.flatMap((policy) => [...policy.servers.keys()]));
  const toolsIn = (policy: FlowPolicy, name: string): ServerTools => ({
    name,
    tools: [...(policy.servers.get(name)?.tools.values() ?? [])].flat(),
  });
  const setting = (
    policy: FlowPolicy,
    name: "on_leak" | "on_unresolved" | "declassify",
    strict: string,
    lax: string,
  ): Fact => either(policy.rules[name].value !== lax, strict, lax, policy.rules[name].at);
  const aliasesOf = (policy: FlowPolicy, name: string): string[] =>
    policy
      .compiled()
      .servers.find((server) => server.name === name)
      ?.aliases.toSorted() ?? [];

  return uniqueBy(
    [
      ...compareDialects(before, after),
      ...compareAll(["flow"], both, (policy) => ({
        on_leak: setting(policy, "on_leak", "deny", "ask"),
        on_unresolved: setting(policy, "on_unresolved", "deny", "ask"),
        declassify: setting(policy, "declassify", "never", "trusted_context"),
      })),
      ...compareAll(servers, both, (policy, name) => ({
        "Its labels": either(
          !policy.servers.get(name)?.believed,
          "not believed",
          "believed",
          policy.servers.get(name)?.node,
        ),
        // An alias moves calls from one server's entries to another's, which can go either way.
        "Its aliases": { says: aliasesOf(policy, name).join(", ") || "none", exactly: aliasesOf(policy, name) },
      })),
      ...compareReaders(before.compiled(), after.compiled()),
      ...compareActions(before, after),
      ...compareCalls(before, after),
      ...servers.flatMap((name) => compareServers(toolsIn(before, name), toolsIn(after, name), toRef(name, ""))),
    ],
    ({ direction, subject, text, texts, witness }) =>
      JSON.stringify([direction, subject, text, texts, witness?.arguments]),
  );
}
