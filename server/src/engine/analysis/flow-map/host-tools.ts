import { unique } from "../../base/collections";
import { isWildcard } from "../../base/glob";
import { hostToolsOf } from "../../formats/flow/host-tools";
import type { FlowPolicy } from "../../formats/flow/policy";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import type { Profile, Role } from "../draft/profile";

/** A host's own tools have no definition to guess from, but the guard gives the common ones fixed meanings. */
const HOST_TOOLS: Record<string, { argument: string; evident: Role[]; answers: boolean; evidence?: string }> = {
  read: { argument: "path", evident: [], answers: true },
  write: { argument: "path", evident: [], answers: false },
  shell: { argument: "command", evident: ["sink"], answers: true, evidence: "a command can reach any host" },
  fetch: { argument: "url", evident: ["input", "sink"], answers: true, evidence: 'its "url" can name any host' },
  send: { argument: "url", evident: ["sink"], answers: false, evidence: "it gives a site data" },
  run: { argument: "program", evident: [], answers: false },
  install: {
    argument: "package",
    evident: ["sink"],
    answers: false,
    evidence: "a package's name reaches its registry",
  },
  destroy: { argument: "what", evident: [], answers: false },
  reveal: { argument: "what", evident: [], answers: false },
  search: { argument: "query", evident: ["input"], answers: true },
};

const LAST_RANK = 9;

/** A policy that mentions one of the host's tools is meant for a host, which has all of the common ones. */
export function hostRefsOf({ matchGlobs, rules }: FlowPolicy): string[] {
  const globs = matchGlobs.filter((glob) => glob.startsWith(HOST_PREFIX));
  const common = globs.length > 0 || rules.byActions ? hostToolsOf(rules).map(({ ref }) => ref) : [];
  return unique([...common, ...globs.filter((glob) => !isWildcard(glob))]);
}

/** What a host's tool does, and the schema of its arguments. Of any other than the common ones, nothing is evident. */
export function hostTool(name: string): { profile: Profile; inputSchema: { required: string[] } } {
  const known = Object.hasOwn(HOST_TOOLS, name) ? HOST_TOOLS[name] : undefined;
  const { evident = [], answers = true, evidence } = known ?? {};
  const entry = { privileged: "ask" as const, ...(evident.includes("sink") && { sends: "public" }) };
  return {
    profile: {
      entry,
      trusted: false,
      answers,
      reason: "It is one of the host's own tools.",
      evidence,
      evident,
      // A host's tools rank last as examples, because a map is about the servers.
      rank: LAST_RANK,
    },
    inputSchema: { required: known ? [known.argument] : [] },
  };
}
