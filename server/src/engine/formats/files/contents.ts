import { groupBy, memoize, once } from "../../base/collections";
import { type Path, toPointer } from "../../base/json";
import { pattern } from "../../base/patterns";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import { labelAt, labelsIn, type LabelSite, NOT_DATA } from "../../mcp/definitions/labels";
import { blocksOf, looksLikeFragment, looksLikeResult, resultAt, type ResultSite } from "../../mcp/definitions/results";
import type { Tool } from "../../mcp/definitions/tool";
import {
  looksLikeTool,
  presumedToolLists,
  type ToolList,
  toolListAt,
  toolListsIn,
} from "../../mcp/definitions/tool-lists";
import { type Recorded, revisionNamedIn, Traffic } from "../../mcp/definitions/traffic";
import { parseRef } from "../../monitor/tool-ref";
import { sourceFileOf } from "../../source/reading/source-file";
import { inPlaceOf } from "../../syntax/document/composed-node";
import type { Document, Node } from "../../syntax/document/document";
import { parseJson } from "../../syntax/document/parse-json";
import type { SourceInfo } from "../../syntax/document/syntax";
import { OTHER_FORMATS, type OtherKind } from "../recognition/registry";
import { damageIn } from "./damage";
import { kindByName } from "./file-name";
import type { Kind } from "./kind";
import { type OwnFormat, ownFormatOf } from "./marker";
import { refOf } from "./step";

export type { Kind };

/** A syntax error can hide the key that identifies a file, so its text is searched for these. */
const MARKER_TEXT = /^[ \t{]*"?labelwright"?\s*:\s*["']?(policy|session|config)\/v/m;
const MCP_LABEL_KEY = /io\.modelcontextprotocol\\?\/(trust-annotations|action-metadata|ifc-fides)/;
const GITHUB_LABEL_KEY = /com\.github\.ifc\\?\/labels/;
const LABEL_TEXT = pattern()`(${MCP_LABEL_KEY}|${GITHUB_LABEL_KEY})["']?\s*:`;

const SURE_SIGNS: [RegExp, Kind][] = [
  [LABEL_TEXT, "labels"],
  [/\b(readOnly|destructive|idempotent|openWorld)Hint["']?\s*:\s*(true|false)/, "tools"],
  ...OTHER_FORMATS.flatMap(({ sign, kind }): [RegExp, Kind][] => (sign ? [[sign, kind]] : [])),
];

/** A file that is too large or too deep is not parsed, so its text is searched for these. */
const LIMIT_KINDS: [RegExp, Kind][] = [
  [/"tools\/call"/, "result"],
  [/\binputSchema["']?\s*:/, "tools"],
  ...SURE_SIGNS,
  ...OTHER_FORMATS.flatMap(({ weakSign, kind }): [RegExp, Kind][] => (weakSign ? [[weakSign, kind]] : [])),
];

/** The plain search comes first, because it is several times quicker than the pattern. */
function markedFormatOf(text: string): OwnFormat | undefined {
  return text.includes("labelwright") ? (MARKER_TEXT.exec(text)?.[1] as OwnFormat | undefined) : undefined;
}

function isDataClassRecord(node: Node): boolean {
  return node.has("class") && (node.has("resource_kind") || node.has("container_visibility"));
}

/** Everything in a document that is ours to check, found by content. Labels inside tools are left to the tool's check. */
export class Contents {
  readonly toolLists: ToolList[] = [];
  readonly results: ResultSite[] = [];
  readonly labels: LabelSite[] = [];
  readonly records: Node[] = [];
  readonly policies: Node[] = [];
  readonly sessions: Node[] = [];
  readonly configs: Node[] = [];
  private readonly others = new Map<Kind, Node[]>(OTHER_FORMATS.map(({ kind }) => [kind, []]));
  private toolsByName?: Map<string | undefined, Tool[]>;
  private namesByPlace?: Map<string, string | undefined>;
  readonly traffic = new Traffic();
  /** The name that the recorded server gave itself in its latest answer to `initialize`. */
  private serverName?: string;

  /** `presumed` is what the file is known to be, whatever it looks like. */
  constructor(
    readonly document: Document,
    private readonly presumed?: Kind,
  ) {
    for (const root of document.roots) this.addRoot(root);
  }

  /** Absent if the file is not ours. */
  get kind(): Kind | undefined {
    return this.kindByContent() ?? (this.damage === undefined ? undefined : this.expected);
  }

  /** Why a file that is named or known to be ours holds nothing that can be checked, as the end of a sentence. */
  get damage(): string | undefined {
    const { document, expected } = this;
    if (!expected || document.lifted) return undefined;
    // An empty configuration is a sound one.
    const isSound = document.problems.length === 0 && (expected === "config" || this.kindByContent() !== undefined);
    return isSound ? undefined : damageIn(document, expected);
  }

  /** What the file should be, according to the file or setting that names it, or else to its own name. */
  get expected(): Kind | undefined {
    return this.presumed ?? kindByName(this.document.path);
  }

  /** It is worked out once, because it searches the whole text of a broken file. */
  private readonly kindByContent = once(() => this.findKind());

  private findKind(): Kind | undefined {
    const { problems, lifted } = this.document;
    if (lifted) return lifted.roles.length > 0 || sourceFileOf(this.document)?.leftOut.length ? "source" : undefined;
    const marked = problems.length > 0 ? markedFormatOf(this.document.text) : undefined;
    if (marked) return marked;
    if (problems[0]?.limit && !this.document.roots[0])
      return this.presumed ?? LIMIT_KINDS.find(([sign]) => sign.test(this.document.text))?.[1];
    if (this.sessions.length > 0) return "session";
    if (this.policies.length > 0) return "policy";
    if (this.configs.length > 0) return "config";
    for (const [kind, nodes] of this.others) if (nodes.length > 0) return kind;
    if (this.toolLists.length > 0) return "tools";
    if (this.results.some(({ fragment }) => !fragment)) return "result";
    if (this.labels.length > 0) return "labels";
    if (this.records.length > 0) return "record";
    return problems.length > 0
      ? (this.presumed ?? SURE_SIGNS.find(([sign]) => sign.test(this.document.text))?.[1])
      : undefined;
  }

  /** What the document holds in another program's format. */
  nodesOf(kind: OtherKind): readonly Node[] {
    return this.others.get(kind) ?? [];
  }

  get toolCount(): number {
    return this.toolLists.reduce((sum, { tools, container }) => sum + (container === "hints" ? 0 : tools.length), 0);
  }

  toolsNamed(name: string): readonly Tool[] {
    this.toolsByName ??= groupBy(
      this.toolLists.flatMap(({ tools }) => tools),
      (tool) => tool.name,
    );
    return this.toolsByName.get(name) ?? [];
  }

  /** The name of the tool whose definition or result holds a place. */
  toolNameAt(rootIndex: number, path: Path): string | undefined {
    const names = (this.namesByPlace ??= new Map([
      ...this.toolLists.flatMap(({ tools }) => tools.map(({ node, name }) => [node.id, name] as const)),
      ...this.results.map(({ node, call }) => [node.id, call?.tool] as const),
    ]));
    for (let depth = 0; depth <= path.length; depth++) {
      const name = names.get(rootIndex + toPointer(path.slice(0, depth)));
      if (name !== undefined) return name;
    }
    return undefined;
  }

  private addRoot(root: Node): void {
    const role = this.document.lifted?.roles[root.rootIndex];
    if (role) return this.addLifted(root, role);
    if (root.value === null) return;
    const kind = ownFormatOf(root) ?? this.presumed;
    if (kind === "policy") this.addPolicy(root);
    else if (kind === "session") this.addSession(root);
    else if (kind === "config") this.configs.push(root);
    else if (kind === "result" && root.object) this.addResult(resultAt(root));
    else if (kind === "record" || isDataClassRecord(root)) this.records.push(root);
    else {
      const other = OTHER_FORMATS.find(
        (format) => !format.nests && (kind ? format.kind === kind : format.recognises(root)),
      );
      if (other) this.others.get(other.kind)?.push(root);
      else this.walk(root);
    }
  }

  private addLifted(root: Node, role: SourceInfo["roles"][number]): void {
    if (role === "result" || (role === "labels" && root.has("_meta") && !root.get("_meta").has(ACTION_METADATA)))
      this.addResult(resultAt(root, { fragment: true }));
    else if (role === "labels")
      this.labels.push(
        ...root
          .members()
          .flatMap((carrier) => carrier.members())
          .flatMap((member) => labelAt(member) ?? []),
      );
    else this.toolLists.push(toolListAt(root, role, {}));
  }

  private addPolicy(policy: Node): void {
    this.policies.push(policy);
    for (const server of policy.get("servers").members()) {
      if (server.get("tools").isList) this.toolLists.push(toolListAt(server.get("tools"), "policy", {}));
    }
  }

  private addSession(session: Node): void {
    this.sessions.push(session);
    for (const policy of session.get("policy").oneOrMany()) if (policy.object) this.addPolicy(policy);
    this.records.push(...session.get("records").members().filter(isDataClassRecord));
    for (const step of session.get("steps").items()) {
      const ref = parseRef(refOf(step).string ?? "");
      const result = step.get("result");
      // A session's result may be cut down to what matters, such as its label.
      if (result.object)
        this.addResult(resultAt(result, { fragment: true, call: ref && { ...ref, arguments: step.get("arguments") } }));
    }
  }

  private addResult(result: ResultSite): void {
    this.results.push(result);
    this.labels.push(...labelsIn({ kind: "result", node: result.node }));
    for (const node of blocksOf(result.node)) this.labels.push(...labelsIn({ kind: "block", node }));
  }

  private listsIn(node: Node): ToolList[] {
    if (!node.parent || node.has("jsonrpc")) {
      const lists = toolListsIn(node, this.traffic.revision ?? revisionNamedIn(node));
      return lists.length === 0 && this.presumed === "tools" && !node.parent ? presumedToolLists(node) : lists;
    }
    // Below the root, many things have a name and a schema, so only one with a label counts as an MCP tool.
    const labelled = node.has("name") && looksLikeTool(node.value) && labelsIn({ kind: "tool", node }).length > 0;
    return labelled ? [toolListAt(node, "excerpt", { summary: true })] : [];
  }

  private walk(node: Node, claimed: ReadonlySet<unknown> = new Set()): void {
    if (typeof node.value !== "object" || node.value === null || claimed.has(node.value)) return;
    if (node.has("jsonrpc")) this.serverName = node.at(["result", "serverInfo", "name"]).string ?? this.serverName;
    if (node.has("jsonrpc") && this.addAnswer(this.traffic.next(node))) return;
    if (node.parent?.name === "ToolCalls" && node.has("serverName") && this.addAnswer(this.traffic.reported(node)))
      return;
    if (node.name === "sse" && node.get("data").string) return this.walkText(node.get("data"));
    const other = OTHER_FORMATS.find(({ nests, recognises }) => nests && recognises(node));
    if (other) return void this.others.get(other.kind)?.push(node);

    const lists = this.listsIn(node);
    this.toolLists.push(...lists);
    const taken = lists.length > 0 ? new Set([...claimed, ...lists.map((list) => list.node.value)]) : claimed;
    if (taken.has(node.value)) return;
    if (looksLikeResult(node)) return this.addResult(resultAt(node));
    if (looksLikeFragment(node)) return this.addResult(resultAt(node, { fragment: true }));

    for (const member of node.children()) {
      const label = labelAt(member);
      if (label) this.labels.push(label);
      else if (!NOT_DATA.has(member.name)) this.walk(member, taken);
    }
  }

  /** Reads a message that a transcript keeps as a JSON string. Findings in the message are shown on that string. */
  private walkText(data: Node): void {
    this.walk(inPlaceOf(data, parseJson(data.string ?? "").roots[0]?.value));
  }

  /** Adds a recorded result, if it is that of a tool call. */
  private addAnswer(answer: { result: Node; call?: Recorded } | undefined): boolean {
    if (!answer?.result.object) return false;
    const { result, call: request } = answer;
    const call =
      request?.tool === undefined
        ? undefined
        : { tool: request.tool, serverName: request.server ?? this.serverName, arguments: request.arguments };
    this.addResult(resultAt(result, { call, revision: this.traffic.revision }));
    return true;
  }
}

const knownContents = memoize<Document, Map<Kind | undefined, Contents>>(() => new Map());

export function contentsOf(document: Document, presumed?: Kind): Contents {
  const known = knownContents(document);
  const found = known.get(presumed) ?? new Contents(document, presumed);
  known.set(presumed, found);
  return found;
}

/** The tools of the server that a `.snap` file belongs to. */
export function snapshotTools(document: Document, files: { snapshotsBeside(document: Document): Document[] }): Tool[] {
  return files
    .snapshotsBeside(document)
    .flatMap((snapshot) => contentsOf(snapshot).toolLists.flatMap(({ tools }) => tools));
}
