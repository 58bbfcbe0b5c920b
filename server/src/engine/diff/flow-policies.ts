import { unique, uniqueBy } from "../collections";
import type { Node, StringNode } from "../document/node";
import { canonicalText } from "../evidence/digest";
import type { Files } from "../files";
import type { Policy } from "../flow/policy";
import { parseRef, REF_PREFIX, toRef } from "../flow/tool-ref";
import { coversGlob, matchesGlob } from "../glob";
import type { Json, JsonObject } from "../json";
import { argumentVariants, instanceOf } from "../paths/arguments";
import { probe } from "../paths/probe";
import { toolsOf } from "../paths/roles";
import { audienceName } from "../preview/lattice";
import type { ServerTools } from "../review/profile";
import { instancesOf } from "../shortcut/gaps";
import { count, series } from "../wording";
import { compareAll, compareFacts, type Difference, either, type Fact, type Facts } from "./difference";
import { compareServers } from "./manifests";

const AUDIENCE_RANKS = ["none", "known", "unknown", "public"];
const globsIn = (policy: Policy): string[] =>
  [
    ...policy.entries.flatMap((entry) => entry.get("match").strings()),
    ...(["trusted_sources", "untrusted_sources", "block_tainted_into"] as const).flatMap((list) =>
      policy.taintList(list),
    ),
  ].map(({ text }) => text);
const canonical = (value: Json | undefined): string => canonicalText(value ?? null) ?? "";

/** One guard for each payload or call that an exception makes private, so that the order and grouping of alternatives do not matter. */
function exceptionGuards(returns: Node | undefined): string[] {
  const spelt = (conditions: Node): JsonObject[] => instancesOf(conditions.object ?? {});
  return (returns?.get("private_when").items() ?? []).flatMap((exception) =>
    spelt(exception.get("has")).flatMap((has) =>
      spelt(exception.get("when")).map((when) => canonical([has, when, exception.get("resource").value ?? null])),
    ),
  );
}

/** Audiences are ranked under the `flow` settings of `latest`, whose changes are told apart. */
function callFacts(policy: Policy, latest: Policy, files: Files, ref: string, args: JsonObject): Facts {
  const target = policy.target(ref);
  const { effect, result, verdicts } = probe(policy, files, target, args, false);
  const { audience } = probe(policy, files, target, args, true).effect;
  const [returns, sends, binding] = (["returns", "sends", "binding_params"] as const).map((field) =>
    policy.fieldFor(field, ref, args),
  );
  const level = returns?.get("confidentiality").string ?? (result.label.sources.length > 0 ? "private" : "public");
  const resource = level === "public" ? undefined : returns?.get("resource").string;
  const recipients =
    sends
      ?.get("recipients")
      .strings()
      .map(({ text }) => text) ?? [];
  const written = sends?.get("resource").string;
  const bound = binding?.strings().map(({ text }) => text);
  const reach = sends?.object ? "known" : audience.kind;
  const exceptions = exceptionGuards(returns);
  const blocked = verdicts[1]?.failures.find(({ reason }) => reason === "TAINTED_INTO_PRIVILEGED");
  const rank =
    ["public", "container", "private"].indexOf(level) + Number(level === "private" && resource === undefined);

  return {
    "From an untrusted context": either(blocked !== undefined, "denied", "allowed", effect.whyPrivileged.at),
    "Its results": either(result.label.integrity === "untrusted", "untrusted", "trusted", result.integrity[0]?.at),
    Confidentiality: {
      rank,
      exactly: resource,
      at: returns,
      says:
        level === "container"
          ? `as visible as ${resource}`
          : resource
            ? `private to ${resource}`
            : level === "private"
              ? "private to nobody known"
              : level,
    },
    ...((level !== "private" || resource !== undefined) && {
      Exceptions: {
        guards: exceptions,
        says: count(returns?.get("private_when").items().length ?? 0, "exception"),
        at: returns,
      },
    }),
    Audience: {
      rank:
        AUDIENCE_RANKS.indexOf(reach) +
        (reach !== "none" && latest.flow(reach === "unknown" ? "on_unresolved" : "on_leak").value !== "ask"
          ? AUDIENCE_RANKS.length
          : 0),
      guards: recipients,
      exactly: written,
      says: written
        ? `the readers of ${written}`
        : recipients.length > 0
          ? `the recipients at ${series(recipients)}`
          : audienceName(audience),
      at: audience.why.at,
    },
    "A token binds": {
      rank: Number(!bound),
      guards: bound,
      says: bound ? series(bound) : "every argument",
      at: binding,
    },
  };
}

/** A ref for each pair of globs that overlap, where the order of their entries decides. */
function overlapsOf(globs: string[]): string[] {
  const wild = globs.filter((glob) => glob.includes("*"));
  return wild.flatMap((one) =>
    wild
      .filter((other) => other !== one && !coversGlob(one, other) && !coversGlob(other, one))
      .flatMap((other) => {
        const spliced = one.replace(/\*(?=[^*]*$)/, () => other.replace(/^.*\//s, ""));
        const candidates = [spliced, toRef(parseRef(other)?.server ?? "*", parseRef(one)?.tool ?? "*")];
        return candidates
          .filter((glob) => [one, other].every((outer) => matchesGlob(outer, instanceOf(glob))))
          .slice(0, 1);
      }),
  );
}

function compareCalls(before: Policy, after: Policy, files: Files): Difference[] {
  const known = unique([before, after].flatMap((policy) => toolsOf(policy).map(({ ref }) => ref)));
  // A glob also stands for the tools that no manifest shows yet.
  const globs = unique([before, after].flatMap(globsIn)).filter((glob) => glob === "*" || glob.startsWith(REF_PREFIX));
  const unseen = unique([...globs, ...overlapsOf(globs)])
    .map((glob) => [
      glob,
      instanceOf(parseRef(glob) ? glob : `${glob.replace(/^\*$/, "mcp://*").replace(/\*$/, "*/*")}`),
    ])
    .filter(([, ref = ""]) => !known.includes(ref));
  const isOnBothSides = (ref: string): boolean =>
    before.target(ref).definitions.length > 0 === after.target(ref).definitions.length > 0;

  return [...known.filter(isOnBothSides).map((ref) => [ref, ref]), ...unseen].flatMap(([subject = "", ref = ""]) => {
    const entries = [...before.entriesFor(ref), ...after.entriesFor(ref)];
    const changes = argumentVariants(after.target(ref), entries, "example").flatMap((args) =>
      compareFacts(subject, callFacts(before, after, files, ref, args), callFacts(after, after, files, ref, args)),
    );
    return uniqueBy(changes, ({ text }) => text);
  });
}

/** Patterns are compared by what they cover, since a resource or a condition can be anything. */
function compareGlobs(subject: string, had: StringNode[], has: StringNode[], moreIsLooser: boolean): Difference[] {
  const beyond = (some: StringNode[], others: StringNode[]): StringNode[] =>
    some.filter(({ text }) => !others.some((other) => coversGlob(other.text, text)));
  return [
    ...beyond(has, had).map(({ node, text }): Difference => ({
      direction: moreIsLooser ? "looser" : "tighter",
      subject,
      text: `It now covers ${text}.`,
      at: node,
    })),
    ...beyond(had, has).map(({ text }): Difference => ({
      direction: moreIsLooser ? "tighter" : "looser",
      subject,
      text: `It no longer covers all of ${text}.`,
    })),
  ];
}

export function compareFlowPolicies(before: Policy, after: Policy, files: Files): Difference[] {
  const both: [Policy, Policy] = [before, after];
  const servers = unique(both.flatMap((policy) => [...policy.servers.keys()]));
  const toolsIn = (policy: Policy, name: string): ServerTools => ({
    name,
    tools: [...(policy.servers.get(name)?.tools.values() ?? [])].flat(),
  });
  const resources = (policy: Policy, list: "trusted_sources" | "untrusted_sources"): StringNode[] =>
    policy.taintList(list).filter(({ text }) => !text.startsWith(REF_PREFIX));
  const setting = (
    policy: Policy,
    name: "on_leak" | "on_unresolved" | "declassify",
    strict: string,
    lax: string,
  ): Fact => either(policy.flow(name).value !== lax, strict, lax, policy.flow(name));

  return [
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
    })),
    ...(["trusted_sources", "untrusted_sources"] as const).flatMap((list) =>
      compareGlobs(list, resources(before, list), resources(after, list), list === "trusted_sources"),
    ),
    ...compareCalls(before, after, files),
    ...servers.flatMap((name) => compareServers(toolsIn(before, name), toolsIn(after, name), toRef(name, ""))),
  ];
}
