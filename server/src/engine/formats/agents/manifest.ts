import { once } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { quote } from "../../base/wording";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import { lineOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { StringNode } from "../../syntax/document/string-node";
import { type FormatProblem, validate } from "../../syntax/validation/validate";
import { type Blocker, flawIn, type PolicyFile } from "../files/policy-file";

export const PRIVILEGED = "privileged";

export interface Edge {
  node: Node;
  delegate: string;
  depth: number;
}

const numberAt = ({ value }: Node): number => (typeof value === "number" ? value : Infinity);

/** An agentic-auth manifest. It reads whatever is there, so that rules can work on one that is half typed. */
export class AgentManifest implements PolicyFile {
  readonly format = "agents";
  readonly name: string;
  readonly spec: Node;
  readonly tools: Node[];
  readonly edges: Edge[];
  readonly budget: number;
  /** The data classes that the agent reads, then those that it writes. */
  readonly classes: StringNode[];

  constructor(readonly node: Node) {
    this.name = node.at(["metadata", "agent"]).string ?? "";
    this.spec = node.get("spec");
    this.tools = this.spec.get("tools").items();
    this.budget = numberAt(this.spec.get("hop_budget"));
    this.classes = ["reads", "writes"].flatMap((key) => this.spec.at(["data_classes", key]).strings());
    this.edges = this.spec
      .get("downstream_agents")
      .items()
      .filter((edge) => edge.get("ref").string?.startsWith(AGENT_PREFIX))
      .map((edge) => ({
        node: edge,
        delegate: edge.get("ref").string?.slice(AGENT_PREFIX.length) ?? "",
        depth: numberAt(edge.get("max_hop_depth")),
      }));
  }

  get formatProblems(): FormatProblem[] {
    return validate(this.node, "agentManifest");
  }

  /** Everything that it may call: its tools, then its downstream agents. */
  get refs(): string[] {
    return [...this.tools, ...this.edges.map(({ node }) => node)].flatMap((entry) => entry.get("ref").string ?? []);
  }

  get undeclaredClasses(): StringNode[] {
    return this.tools.flatMap((tool) => tool.get("data_classes").strings()).filter(({ text }) => !this.declares(text));
  }

  get unprivilegedBindings(): Node[] {
    return this.tools
      .filter((tool) => tool.get("binding_params").isList && !tool.get("privileged").value)
      .map((tool) => tool.get("binding_params"));
  }

  get tooDeepEdges(): Edge[] {
    return this.edges.filter(({ depth }) => depth > this.budget && depth !== Infinity);
  }

  readonly flaw = once((): Blocker | undefined => {
    const [at] = [
      ...this.undeclaredClasses.map(({ node }) => node),
      ...this.unprivilegedBindings,
      ...this.tooDeepEdges.map(({ node }) => node.get("max_hop_depth")),
    ];
    return (
      flawIn(this.node, this.formatProblems) ??
      (at && {
        text: `${quote(at.value)} on line ${lineOf(at)} of ${at.document.name} contradicts the rest of its manifest`,
        at,
      })
    );
  });

  /** agentic-auth gives a manifest no digest. */
  snapshot(): undefined {
    return undefined;
  }

  declares(dataClass: string): boolean {
    return this.classes.some(({ text }) => text === dataClass);
  }

  entriesFor(ref: string): Node[] {
    return this.tools.filter((tool) => tool.get("ref").value === ref);
  }

  /** The entry that makes a tool privileged. If the tool is listed several times, one such entry is enough. */
  privilegedEntry(ref: string): Node | undefined {
    return this.entriesFor(ref).find((tool) => tool.get("privileged").value === true);
  }

  taintList(name: "trusted_sources" | "block_tainted_into"): Node {
    return this.spec.at(["taint_policy", name]);
  }

  /** The line that makes this agent trust a tool or another agent, if there is one. */
  trustOf(ref: string): Node | undefined {
    const written = this.taintList("trusted_sources");
    return written.isList
      ? written.strings().find(({ text }) => matchesGlob(text, ref))?.node
      : this.edges.find(({ delegate }) => AGENT_PREFIX + delegate === ref)?.node.get("ref");
  }

  /** The line that forbids a call once the context is tainted, if there is one. */
  protectionOf(ref: string, dataClass: string | undefined): Node | undefined {
    const written = this.taintList("block_tainted_into");
    const flag = this.privilegedEntry(ref)?.get("privileged");
    const globs = written.strings().filter(({ text }) => text !== PRIVILEGED);
    if (flag && (!written.isList || globs.length < written.items().length)) return flag;
    return globs.find(({ text }) => matchesGlob(text, ref) || (dataClass !== undefined && matchesGlob(text, dataClass)))
      ?.node;
  }
}
