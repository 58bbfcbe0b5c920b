import { dirname } from "node:path";
import { groupBy, unique } from "../engine/base/collections";
import { isWildcard } from "../engine/base/glob";
import { count } from "../engine/base/wording";
import type { Snapshot } from "../engine/formats/files/policy-file";
import type { FlowPolicy } from "../engine/formats/flow/policy";
import type { CompiledPolicy } from "../engine/monitor/policy";
import { parseRef } from "../engine/monitor/tool-ref";
import { isFolder } from "../workspace/disk";
import { filesOfPolicy, loadPolicyFile, manifestPatternsOf, PolicyError } from "../workspace/load-policy";
import { Workspace } from "../workspace/workspace";
import { foldersUnder } from "./stamps";
import { hashOf } from "./state-folder";
import type { KnownServer } from "./tool-names";

/** All that a hook needs of a policy file and its manifests, as plain data. */
export interface GuardPolicy {
  path: string;
  compiled: CompiledPolicy;
  snapshot?: Snapshot;
  /** The hash of the file's text. Unlike the snapshot, it changes when a new comment moves the lines. */
  textHash: string;
  /**
   * The file's text, so that an edit that the user agrees to can be made to a conversation's copy too. Copies in
   * released state lack it.
   */
  text?: string;
  servers: KnownServer[];
  /** The policy, its manifests, and the folders that it names for them. */
  files: string[];
}

export function knownServers(policy: FlowPolicy): KnownServer[] {
  const { servers } = policy.compiled();
  const named = groupBy(
    policy.matchGlobs.flatMap((glob) => parseRef(glob) ?? []).filter(({ server }) => !isWildcard(server)),
    ({ server }) => server,
  );
  return unique([...servers.map(({ name }) => name), ...named.keys()]).map((name) => {
    const { aliases = [], tools = [] } = servers.find((server) => server.name === name) ?? {};
    const matched = (named.get(name) ?? []).map(({ tool }) => tool).filter((tool) => !isWildcard(tool));
    return { name, aliases, tools: unique([...tools.map((tool) => tool.name), ...matched]) };
  });
}

function loaded(path: string, workspace: Workspace): FlowPolicy {
  try {
    return loadPolicyFile(path, workspace);
  } catch (error) {
    const [first, ...others] = error instanceof PolicyError ? error.findings : [];
    if (!first) throw error;
    const rest = others.length > 0 ? ` \`labelwright check\` lists ${count(others.length, "more error")}.` : "";
    throw new Error(`the policy must be mended: ${first.file}:${first.line}: ${first.message}${rest}`, {
      cause: error,
    });
  }
}

function checkedPolicy(workspace: Workspace, path: string): FlowPolicy {
  const policy = loaded(path, workspace);
  if (!policy.rules.dialect.knowsHost)
    throw new Error(
      `${path} is a ${policy.rules.dialect.name}. To upgrade it to policy/v2, run \`labelwright upgrade FILE --write\`, and add entries for the host's own tools, such as host://read`,
    );
  return policy;
}

/**
 * Compiles a `policy/v2`, or throws why it cannot be enforced. `read` is every path whose change could change the
 * answer.
 */
export async function compile(path: string): Promise<{ policy: GuardPolicy; read: string[] }> {
  const workspace = new Workspace([dirname(path)]);
  await workspace.loadGrammarsFor([path]);
  const policy = checkedPolicy(workspace, path);
  const files = filesOfPolicy(policy, workspace);
  const searched = manifestPatternsOf(policy).flatMap((pattern) => {
    if (isFolder(pattern)) return foldersUnder(pattern);
    if (files.includes(pattern)) return [];
    const [, base = pattern, glob] = /^(.*?)[^\\/]*([*?[{(].*)$/s.exec(pattern) ?? [];
    return glob !== undefined && !/[\\/]/.test(glob) ? [base] : foldersUnder(base);
  });
  return {
    policy: {
      path,
      compiled: policy.compiled(),
      snapshot: policy.snapshot(),
      textHash: hashOf(policy.node.document.text),
      text: policy.node.document.text,
      servers: knownServers(policy),
      files,
    },
    read: unique([...files, ...searched]),
  };
}
