import { memoize, once, unique } from "../../base/collections";
import { quote } from "../../base/wording";
import { digestOf, JCS } from "../../mcp/evidence/digest";
import { type Document, Node } from "../../syntax/document/document";
import { childAt, lineOf, type Part } from "../../syntax/document/locate";
import type { StringNode } from "../../syntax/document/string-node";
import type { FormatProblem } from "../../syntax/validation/validate";
import type { Files } from "../files/files";
import { type Blocker, flawIn, type PolicyFile, type Snapshot } from "../files/policy-file";
import { type AssayVersion, isBrokenConfig, readConfig } from "../files/settings";
import { byCodePoint, type Constraint, constraintsOf, normalize } from "./normalize";
import {
  danglingTriggers,
  formatProblemsOf,
  malformedHashes,
  type NewRefusal,
  type Refusal,
  refusalsOfText,
  refusalsOfVersion6,
} from "./refusals";
import { toolSchemasOf } from "./schemas";
import { isUnderSharedKey } from "./shared-keys";
import { readAsAssay, type Reading } from "./yaml";

export const ASSAY_CANONICALIZATION = "jcs:mcp_policy";
export const ASSAY_SNAPSHOT_SCHEMA = "assay.mcp.policy.snapshot.v1";
export const OBLIGATIONS = ["approval_required", "restrict_scope", "redact_args"] as const;
export const TOOL_LISTS = ["allow", "deny", ...OBLIGATIONS] as const;
export type ToolListName = (typeof TOOL_LISTS)[number];

/** How one of the five lists applies to a tool. */
export interface Listing {
  byName?: StringNode;
  byClass: StringNode[];
}

/** A pattern without the stars at its ends. */
export function coreOf(pattern: string): string {
  return pattern.replace(/^\*+/, "").replace(/(?<!\*)\*+$/, "");
}

/** Whether a name matches an Assay pattern. A star is a wildcard only at either end, and a literal star anywhere else. */
export function matchesName(pattern: string, name: string): boolean {
  const core = coreOf(pattern);
  if (pattern.startsWith("*")) return pattern.endsWith("*") ? name.includes(core) : name.endsWith(core);
  return pattern.endsWith("*") ? name.startsWith(core) : name === pattern;
}

/** An Assay MCP policy. It reads whatever is there, so that rules can work on one that is half typed. */
export class AssayPolicy implements PolicyFile {
  readonly format = "assay";
  /** The policy's root, with each value as Assay's YAML parser reads it. */
  readonly node: Node;
  readonly merges: Reading["merges"];
  readonly refusals: Refusal[];
  readonly formatProblems: FormatProblem[];
  readonly newRefusals: NewRefusal[];
  readonly constraints: Constraint[];
  /** The Assay that is simulated. */
  readonly version: AssayVersion;

  constructor(
    { document, rootIndex }: Node,
    private readonly config?: Document,
  ) {
    this.version = (config && readConfig(config)?.settingsFor(document.path).assayVersion) ?? 5;
    const { value, quirks, merges, anchored } = readAsAssay(document, rootIndex);
    this.node = new Node(document, rootIndex, value);
    this.merges = merges;
    this.refusals = refusalsOfText(this.node, quirks);
    this.constraints = constraintsOf(this.node);
    const isDeliberate = ({ kind, node }: FormatProblem): boolean => {
      if (kind !== "unknown") return false;
      const { start, end } = childAt(node).syntax;
      return (
        /^(<<$|x-|\$schema$)/.test(node.name) ||
        (node.path.length === 1 && anchored.some((span) => start <= span.start && span.end <= end))
      );
    };
    const problems = formatProblemsOf(this.node);
    this.formatProblems = problems.filter((problem) => !isDeliberate(problem) && !isUnderSharedKey(problem.node));
    this.newRefusals = refusalsOfVersion6(this.node, problems);
  }

  private versionFlaw(): Blocker | undefined {
    const { config, node, version } = this;
    if (config?.text.includes("assay_version") && isBrokenConfig(config))
      return {
        text: `${config.name} has an error, so it is not known which Assay runs ${node.document.name}`,
        at: node,
      };
    const [refusal] = version === 6 ? this.newRefusals : [];
    return (
      refusal && {
        text: `Assay 6 refuses line ${lineOf(refusal.at)} of ${node.document.name}. ${refusal.why}`,
        at: refusal.at,
      }
    );
  }

  readonly flaw = once((): Blocker | undefined => {
    const { node } = this;
    const { name, lines } = node.document;
    const [refusal] = this.refusals;
    const [invalid] = [...malformedHashes(node), ...(node.get("runtime_monitor").object ? danglingTriggers(node) : [])];
    return (
      flawIn(
        node,
        this.formatProblems.filter(({ kind }) => kind !== "unknown"),
      ) ??
      (refusal && {
        text: `Assay refuses line ${lines.positionAt(refusal.span.start).line + 1} of ${name}. ${refusal.why}`,
        at: refusal.at,
      }) ??
      (invalid && {
        text: `Assay refuses the ${quote(invalid.name)} on line ${lineOf(invalid)} of ${name}`,
        at: invalid,
      }) ??
      this.versionFlaw()
    );
  });

  readonly snapshot = once((): Snapshot | undefined =>
    this.flaw()
      ? undefined
      : {
          digest: digestOf(normalize(this.node), JCS),
          canonicalization: ASSAY_CANONICALIZATION,
          schema: ASSAY_SNAPSHOT_SCHEMA,
        },
  );

  /** The places where a list of names can stand: under `tools` and, for two of them, at the root. */
  nameLists(list: ToolListName): Node[] {
    return [this.node.at(["tools", list]), ...(list === "allow" || list === "deny" ? [this.node.get(list)] : [])];
  }

  classList(list: ToolListName): Node {
    return this.node.at(["tools", `${list}_classes`]);
  }

  patterns(list: ToolListName): StringNode[] {
    return this.nameLists(list).flatMap((names) => (names.isList ? names.strings() : []));
  }

  /** The allow lists that the policy has. If there is any, even an empty one, a tool is denied unless it is on one. */
  get allowLists(): Node[] {
    return [...this.nameLists("allow"), this.classList("allow")].filter(({ isList }) => isList);
  }

  /** The places that name one tool, and are never read as a pattern. */
  get exactNames(): (StringNode & { part: Part })[] {
    const keys = ["schemas", "tool_pins", "tool_classes", "constraints"]
      .flatMap((key) => this.node.get(key).members())
      .filter(({ name }) => name !== "$defs" && name !== "<<");
    const values = this.node
      .get("constraints")
      .items()
      .flatMap((constraint) => constraint.get("tool").strings());
    return [
      ...keys.map((node) => ({ node, text: node.name, part: "key" as const })),
      ...values.map((name) => ({ ...name, part: "value" as const })),
    ];
  }

  /** Every place that names a tool, or a pattern of them. */
  get toolMentions(): (StringNode & { part: Part })[] {
    return [
      ...TOOL_LISTS.flatMap((list) => this.patterns(list)).map((pattern) => ({ ...pattern, part: "value" as const })),
      ...this.exactNames,
    ];
  }

  /** Each place where a tool is given a class. */
  get classes(): StringNode[] {
    return this.node
      .get("tool_classes")
      .members()
      .flatMap((tool) => tool.strings());
  }

  classesOf(tool: string): string[] {
    return unique(
      this.node
        .at(["tool_classes", tool])
        .strings()
        .map(({ text }) => text),
    ).sort(byCodePoint);
  }

  /** Whether some call to a tool could get past the lists and `unconstrained_tools`. */
  admits(tool: string): boolean {
    if (this.listing("deny", tool) || (this.allowLists.length > 0 && !this.listing("allow", tool))) return false;
    return this.node.at(["enforcement", "unconstrained_tools"]).value !== "deny" || toolSchemasOf(this).has(tool);
  }

  listing(list: ToolListName, tool: string): Listing | undefined {
    const classes = this.classesOf(tool);
    const byName = this.patterns(list).find(({ text }) => matchesName(text, tool));
    const byClass = this.classList(list)
      .strings()
      .filter(({ text }) => classes.includes(text));
    return byName || byClass.length > 0 ? { byName, byClass } : undefined;
  }
}

/** The policy as Assay 5 reads it. The cache is keyed by the node, so pass one of `document.roots` and not a new node. */
export const assayPolicyAt = memoize((root: Node) => new AssayPolicy(root));

const policiesUnder = memoize((config: Document) => memoize((root: Node) => new AssayPolicy(root, config)));

/** The policy as the Assay that its configuration names reads it. */
export function configuredAssayPolicy(root: Node, files: Files): AssayPolicy {
  const config = files.configFor(root.document.path);
  return config ? policiesUnder(config)(root) : assayPolicyAt(root);
}
