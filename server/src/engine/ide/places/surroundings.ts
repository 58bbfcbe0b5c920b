import { once } from "../../base/collections";
import { AgentManifest } from "../../formats/agents/manifest";
import { agentManifestsIn } from "../../formats/agents/neighbours";
import type { Contents } from "../../formats/files/contents";
import type { Files } from "../../formats/files/files";
import { definitionsOfRef } from "../../formats/files/neighbours";
import { refOf } from "../../formats/files/step";
import { FlowPolicy } from "../../formats/flow/policy";
import { contains } from "../../formats/schema-map";
import { loadSession, type Session } from "../../formats/session";
import type { Tool } from "../../mcp/definitions/tool";
import type { Entry } from "../../monitor/policy";
import { HOST_PREFIX } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import type { StringNode } from "../../syntax/document/string-node";
import { hostToolsMatching } from "./host-tools";

/** A document with its policies and sessions loaded, for answering questions about places in it. */
export class Surroundings {
  readonly sessions: () => Session[];
  readonly policies: () => FlowPolicy[];
  readonly agents: () => AgentManifest[];

  constructor(
    readonly contents: Contents,
    readonly files: Files,
  ) {
    this.sessions = once(() => contents.sessions.map((node) => loadSession(node, files)));
    this.policies = once(() => contents.policies.map((node) => new FlowPolicy(node, files)));
    this.agents = once(() => agentManifestsIn(contents));
  }

  sessionAt(node: Node): Session | undefined {
    return this.sessions().find((session) => contains(session.node, node));
  }

  /** The policy that a place is in, or that governs the session that it is in. */
  policyAt(node: Node): FlowPolicy | undefined {
    const found = this.policies().find((policy) => contains(policy.node, node)) ?? this.sessionAt(node)?.policy;
    return found?.node.exists ? found : undefined;
  }

  agentAt(node: Node): AgentManifest | undefined {
    return this.agents().find((manifest) => contains(manifest.node, node));
  }

  entryAt(node: Node): Entry<Node> | undefined {
    const policy = this.policyAt(node);
    return policy?.node.document === node.document
      ? policy.entries.find((entry) => contains(entry.at, node))
      : undefined;
  }

  stepAt(node: Node): Node | undefined {
    return node.ancestry.find(
      ({ parent }) => parent?.name === "steps" && this.contents.sessions.some(({ id }) => id === parent.parent?.id),
    );
  }

  toolAt(node: Node): Tool | undefined {
    const list = this.contents.toolLists.find((candidate) => contains(candidate.node, node));
    return list?.tools[list.node.isList ? Number(node.path[list.node.path.length]) : 0];
  }

  /** The definitions whose arguments a place is about: those that its step calls, or its entry matches. */
  definitionsAt(node: Node): readonly Tool[] {
    const policy = this.policyAt(node);
    const entry = this.entryAt(node);
    const step = this.stepAt(node);
    const ref = (
      step
        ? refOf(step)
        : this.agentAt(node)
            ?.tools.find((tool) => contains(tool, node))
            ?.get("ref")
    )?.string;
    const globs = ref === undefined ? (entry?.match.map(({ value }) => value) ?? []) : [ref];
    const ofHost = hostToolsMatching(
      globs.filter((glob) => glob.startsWith(HOST_PREFIX)),
      this.policyAt(node),
    ).map(({ tool }) => tool);
    const ofServers =
      ref === undefined
        ? entry && policy?.targetsOf(entry).flatMap(({ definitions }) => definitions)
        : (policy?.target(ref).definitions ?? definitionsOfRef(node.document, this.files, ref));
    return [...(ofServers ?? []), ...ofHost];
  }
}

/** Finds the lines of one format that name a tool `newName`. `isAboutTool` says whether the file is about the renamed tool. */
export type LinesFor = (
  around: Surroundings,
  newName: string,
  isAboutTool: (server?: string) => boolean,
) => StringNode[];
