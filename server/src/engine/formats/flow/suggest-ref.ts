import { isWildcard, matchesGlob } from "../../base/glob";
import { misspellingOf, suggestionFor } from "../../base/spelling";
import { series } from "../../base/wording";
import { HOST_PREFIX, parseRef, REF_PREFIX, toRef } from "../../monitor/tool-ref";
import { hostToolsOf, intendedHostTool, isActionOnly } from "./host-tools";
import type { FlowPolicy } from "./policy";

/** Why a ref or glob can mean no tool of the policy, and what it may have been meant as. */
export interface Miss {
  /** A clause. */
  why: string;
  meant?: string;
  /** True if the glob may be right after all, as when it names a server that the policy does not list. */
  unlisted?: boolean;
}

function malformed(glob: string, { targets, servers, rules }: FlowPolicy): Miss {
  const hostTool = intendedHostTool(/^hosts?[:/]+(.+)/i.exec(glob)?.[1] ?? "", rules);
  if (hostTool) return { why: "a host's tool is written host://TOOL", meant: hostTool };
  const tail = glob.replace(/^mcp:?\/*/i, "");
  const candidates = [
    REF_PREFIX + tail,
    `${REF_PREFIX}${tail}/*`,
    ...[...servers.keys()].map((server) => toRef(server, tail)),
  ];
  const meant =
    candidates.find((candidate) => targets.some(({ ref }) => matchesGlob(candidate, ref))) ??
    candidates.find((candidate) => servers.has(parseRef(candidate)?.server ?? ""));
  return { why: "a tool is written mcp://SERVER/TOOL", meant };
}

/** A host may have any tool of its own, so only a near miss of those that all hosts share is a mistake. */
function hostMiss(glob: string, { rules }: FlowPolicy): Miss | undefined {
  if (/\{.*,.*\}/.test(glob)) return { why: "a glob has no braces; list the alternatives instead" };
  if (isActionOnly(glob) && !rules.byActions)
    return { why: 'only a policy that has "extends" or "judge: actions" is asked about this action', unlisted: true };
  const meant = isWildcard(glob) ? undefined : intendedHostTool(glob.slice(HOST_PREFIX.length), rules);
  const names = series(
    hostToolsOf(rules).map(({ name }) => name),
    "and",
    10,
  );
  return meant && meant !== glob
    ? { why: `every host's tools go by the names ${names}`, meant, unlisted: true }
    : undefined;
}

/** Why a glob can match no tool. Returns nothing if it matches one, or may match one that no manifest shows. */
export function missOf(glob: string, policy: FlowPolicy): Miss | undefined {
  const { targets, servers } = policy;
  if (glob.startsWith(HOST_PREFIX)) return hostMiss(glob, policy);
  if (targets.some(({ ref }) => matchesGlob(glob, ref))) return undefined;
  if (/\{.*,.*\}/.test(glob)) return { why: "a glob has no braces; list the alternatives instead" };
  const head = /^[^*?[]*/.exec(glob)?.[0] ?? "";
  const parsed = parseRef(glob);
  if (
    isWildcard(glob)
      ? !head.startsWith(REF_PREFIX) && ![REF_PREFIX, HOST_PREFIX].some((prefix) => prefix.startsWith(head))
      : !parsed
  )
    return malformed(glob, policy);
  if (!parsed || isWildcard(parsed.server)) {
    return servers.size > 0 && policy.hasManifestFor(glob) ? { why: "no manifest has such a tool" } : undefined;
  }

  const server = servers.get(parsed.server);
  if (!server) {
    const owner = [...servers.values()].find(
      ({ name, tools }) =>
        misspellingOf(parsed.server, [name]) ?? (tools.has(parsed.tool) && suggestionFor(parsed.server, [name])),
    );
    return (
      owner && {
        why: `the policy has no server ${parsed.server}`,
        meant: toRef(owner.name, parsed.tool),
        unlisted: true,
      }
    );
  }
  if (!server.complete) return undefined;
  const tool = isWildcard(parsed.tool) ? undefined : suggestionFor(parsed.tool, server.tools.keys());
  return { why: `the manifest of ${server.name} has no such tool`, meant: tool && toRef(server.name, tool) };
}
