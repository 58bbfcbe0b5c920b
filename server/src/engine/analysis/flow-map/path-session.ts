import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { asList, isObject, type Json, type JsonObject } from "../../base/json";
import { series } from "../../base/wording";
import { isOverTools, parseRef } from "../../monitor/tool-ref";
import type { FlowMap } from "./model";
import { type Chain, placesOf } from "./phrases";

/** The policy for a path's session. An inline policy is cut down to what concerns the path's tools. */
function policyFor(policy: Json, chain: Chain): Json {
  if (!isObject(policy)) return policy;
  const refs = chain.map(({ ref }) => ref);
  const among = (globs: Json | undefined): Json[] =>
    asList(globs).filter((glob) => refs.some((ref) => typeof glob === "string" && matchesGlob(glob, ref)));
  return {
    ...policy,
    servers: Object.fromEntries(
      Object.entries(policy.servers ?? {}).filter(([name]) => refs.some((ref) => parseRef(ref)?.server === name)),
    ),
    tools: asList(policy.tools)
      .filter(isObject)
      .map((entry) => ({ ...entry, match: among(entry.match) }))
      .filter(({ match }) => match.length > 0),
    taint_policy: Object.fromEntries(
      Object.entries(policy.taint_policy ?? {}).map(([list, globs]: [string, Json]) => [
        list,
        asList(globs).filter((glob) => typeof glob === "string" && (!isOverTools(glob) || among(glob).length > 0)),
      ]),
    ),
  };
}

/** Words for the session's title, if it has to run under another policy or other manifests than the map shows. */
function assumptionOf({ enforced }: FlowMap, chain: Chain): string {
  if (!enforced) return " (assuming a drafted policy; with no policy, this path is open)";
  const unseen = unique(chain.filter(({ besidePolicy }) => besidePolicy).map(({ name }) => name));
  return unseen.length > 0
    ? ` (assuming no definition of ${series(unseen)}, whose manifest the policy does not name)`
    : "";
}

/** A session that walks one path, and expects what the policy decides today. Nothing, if these refs are not on that path. */
export function sessionThrough(map: FlowMap, path: number, refs: readonly string[]): JsonObject | undefined {
  const found = map.paths[path];
  const chain = (found ? placesOf(map, found) : []).flatMap(
    (members, place) => members.find(({ ref }) => ref === refs[place]) ?? [],
  ) as Chain;
  if (!found || chain.length < 3) return undefined;
  const { readFirst, isCarried, decisions } = found;
  const [input, read, sink] = chain;
  const order = isCarried ? [input, sink] : readFirst ? [read, input, sink] : chain;
  const insiders = unique(order.flatMap((member) => member.insiders ?? []));
  const readers = Object.entries({ ...input.readers, ...sink.readers, ...read.readers });
  return {
    labelwright: "session/v1",
    title: order.map(({ name }) => name).join(", then ") + assumptionOf(map, chain),
    policy: policyFor(map.policy, chain),
    readers: Object.fromEntries(
      readers.map(([key, list]) => [key, Array.isArray(list) ? [...list, ...insiders] : list]),
    ),
    steps: [
      ...unique(order.flatMap(({ prompt }) => prompt ?? [])).map((prompt) => ({ prompt })),
      ...order.map(({ step }, index) => ({ ...step, ...(decisions[index] && { expect: decisions[index] }) })),
    ],
  };
}
