import { unique, uniqueBy } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { wordsOf } from "../../base/spelling";
import { visible } from "../../base/wording";
import type { Files } from "../../formats/files/files";
import { settingsFor } from "../../formats/files/settings";
import { FlowPolicy } from "../../formats/flow/policy";
import tellingWords from "../../knowledge/telling-words.json";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import { parseRef } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import type { Role, ServerTools } from "../draft/profile";
import { Links } from "../preview/links";
import { describe } from "./actor";
import { changeFor } from "./advice";
import { smallestCut } from "./cut";
import type { FlowMap, Group } from "./model";
import { WORST } from "./phrases";
import { actorsOf } from "./roles";
import { type ActorGroup, openPaths, refsOn, type Routes, routesOf } from "./routes";

const TELLING: Record<Role, string[]> = tellingWords;

export interface MapOptions {
  title: string;
  /** How a session would name the policy. Absent if it is a draft, which nothing enforces. */
  policyPath?: string;
  /** Whether to look for changes that close the worst paths. Each one that is tried costs another map. */
  advise?: boolean;
}

export function manifestsOf({ targets }: FlowPolicy): string[] {
  return unique(targets.flatMap(({ definitions }) => definitions.map(({ node }) => node.document.path)));
}

/** The definitions that were given beside a policy, in manifests that it does not name. */
function serversBeside(policy: FlowPolicy, files: Files): ServerTools[] {
  const named = new Set(manifestsOf(new FlowPolicy(policy.node, files)));
  return [...policy.servers.values()].map(({ name, tools }) => ({
    name,
    tools: [...tools.values()].flat().filter(({ node }) => !named.has(node.document.path)),
  }));
}

function serversWithoutManifest({ servers, matchGlobs }: FlowPolicy): string[] | undefined {
  const matched = matchGlobs
    .flatMap((glob) => parseRef(glob)?.server ?? [])
    .filter((glob) => glob !== "*" && ![...servers.keys()].some((name) => matchesGlob(glob, name)));
  const names = unique([...servers.keys(), ...matched]).filter((name) => !servers.get(name)?.tools.size);
  return names.length > 0 ? names : undefined;
}

function groupOf({ actors }: ActorGroup, beside: ServerTools[]): Group {
  const [{ role, target }] = actors;
  const unnamed = new Set(beside.find(({ name }) => name === target.serverName)?.tools);
  return {
    role,
    server: visible(target.serverName),
    about: visible(describe(actors[0])),
    ...(role === "sink" && actors[0].isCarrier && { isCarrier: true }),
    members: uniqueBy(actors, (actor) => actor.target.ref).map(
      ({ target, step, readers, insiders, prompt, profile }) => ({
        ref: target.ref,
        name: visible(target.name),
        step,
        readers,
        insiders,
        prompt,
        telling:
          !target.ref.startsWith(HOST_PREFIX) &&
          profile.evident.includes(role) &&
          wordsOf(target.name).some((word) => TELLING[role].includes(word)),
        evidence: role === "sink" && profile.evidence ? visible(profile.evidence) : undefined,
        besidePolicy: target.definitions.some((tool) => unnamed.has(tool)) || undefined,
      }),
    ),
  };
}

export function mapFlows(policy: FlowPolicy, files: Files, { title, policyPath, advise = true }: MapOptions): FlowMap {
  const links = new Links();
  const enforced = policyPath !== undefined;
  const kinds = settingsFor(policy.node.document.path, files).restrictedKinds;
  const beside = enforced ? serversBeside(policy, files) : [];
  const actors = actorsOf(policy, kinds);
  const routes = routesOf(actors, links, { enforced });

  const remap = (node: Node): Routes | undefined => {
    const changed = new FlowPolicy(node, files, beside);
    return changed.flaw() ? undefined : routesOf(actorsOf(changed, kinds), new Links(), { enforced: true });
  };
  const paths = routes.paths.map((path, index) =>
    advise && enforced && path.status === "open" && index < WORST
      ? { ...path, change: changeFor(path, { policy, kinds, routes, remap, links }) }
      : path,
  );
  return {
    title: visible(title),
    enforced,
    runsCode: policy.rules.byActions && true,
    withoutManifest: serversWithoutManifest(policy),
    links: links.all,
    files: unique([policy.node.document.path, ...manifestsOf(policy)]).filter(Boolean),
    groups: routes.actorGroups.map((cast) => groupOf(cast, beside)),
    paths,
    cut: smallestCut(openPaths(routes).map((path) => refsOn(routes, path))),
    guesses: policy.entries.filter(({ at }) => at.get("reason").string?.startsWith("Guess")).length,
    policy: policyPath ?? policy.node.value ?? null,
  };
}
