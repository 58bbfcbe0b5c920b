import type { Json, JsonObject } from "../../base/json";
import { wordsOf } from "../../base/spelling";
import data from "../../knowledge/github-preset.json";
import type { Tool } from "../../mcp/definitions/tool";
import { placeholdersOf } from "../../monitor/template";
import { kindsEntry } from "./arguments";
import type { Profile, ServerTools } from "./profile";

/** Which resource each tool of GitHub's server reads or writes. One without `sends` only reads. */
interface Group {
  reason: string;
  tools: string[];
  returns: JsonObject & { resource?: string; private_when?: JsonObject[] };
  sends?: Json;
  trusted?: boolean;
}

const GROUPS = data as unknown as Group[];
const BY_TOOL = new Map(GROUPS.flatMap((group) => group.tools.map((name, rank) => [name, { group, rank }] as const)));

/**
 * Whether a server is GitHub's. Other forges copy its tool names, so its name or a description must also mention
 * GitHub.
 */
export function isGitHub({ name, tools }: ServerTools): boolean {
  const known = tools.filter(({ subject }) => BY_TOOL.has(subject));
  return (
    2 * known.length >= tools.length &&
    [name, ...known.map(({ description }) => description)].some((text) => /github/i.test(text))
  );
}

/** Returns nothing for a tool that the preset lacks, or whose definition no longer fits it. */
export function presetFor(tool: Tool): Profile | undefined {
  const found = BY_TOOL.get(tool.subject);
  if (!found) return undefined;
  const {
    reason,
    returns: { private_when, ...returns },
    sends,
    trusted = false,
  } = found.group;
  const takes = (name: string): boolean => tool.traits.summary === true || Object.hasOwn(tool.parameters, name);
  const writes = sends !== undefined;
  if (!placeholdersOf(returns.resource ?? "").every(takes) || (!writes && tool.hint("readOnlyHint").value === false))
    return undefined;

  const exceptions = private_when?.filter(({ when }) => Object.keys(when ?? {}).every(takes));
  const roles = {
    input: !writes && !trusted,
    read: !writes && returns.confidentiality !== "public",
    sink: writes && sends !== "none",
  };
  return {
    entry: {
      ...kindsEntry(tool),
      returns: { ...returns, ...(exceptions && { private_when: exceptions }) },
      sends: sends ?? "none",
      privileged: writes && "ask",
    },
    trusted,
    answers: !writes,
    reason,
    evident: (["input", "read", "sink"] as const).filter((role) => roles[role]),
    rank: GROUPS.indexOf(found.group) * BY_TOOL.size + found.rank - BY_TOOL.size ** 2,
  };
}

/** Whether everything that a tool of this name returns is exactly as visible as its repository. */
export function followsRepository(name: string): boolean {
  const { returns } = BY_TOOL.get(wordsOf(name).join("_"))?.group ?? {};
  return returns?.confidentiality === "container" && !returns.private_when;
}
