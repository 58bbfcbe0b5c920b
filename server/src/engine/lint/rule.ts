import type { Trace } from "../analysis/simulation/simulate";
import type { AgentManifest } from "../formats/agents/manifest";
import type { AssayPolicy } from "../formats/assay/policy";
import type { Contents } from "../formats/files/contents";
import type { Files } from "../formats/files/files";
import type { Settings, Severity } from "../formats/files/settings";
import type { FlowPolicy } from "../formats/flow/policy";
import type { Session } from "../formats/session";
import type { LabelSite } from "../mcp/definitions/labels";
import type { ResultSite } from "../mcp/definitions/results";
import type { Tool } from "../mcp/definitions/tool";
import type { ToolList } from "../mcp/definitions/tool-lists";
import type { Evidence } from "../mcp/evidence/evidence";
import type { Part } from "../syntax/document/locate";
import type { Node } from "../syntax/document/document";
import type { Span } from "../syntax/document/syntax";
import type { Fix } from "../syntax/edit/operations";
import type { SchemaName } from "../syntax/validation/schema";
import type { FormatProblem } from "../syntax/validation/validate";
import type { RelatedPlace } from "../source/reading/source-file";

export { type Fix, fix, safeFix, unsafeFix } from "../syntax/edit/operations";
export type { Severity };

export interface Report {
  at: Node;
  part?: Part;
  /** For text that is no value, such as a syntax error. */
  span?: Span;
  /** The part of a string that it is about, which is marked if the string has several lines. */
  words?: string;
  message: string;
  severity?: Severity;
  fixes?: (Fix | false | undefined)[];
  /** The places that lead to it, such as the calls from a handler to a write. */
  related?: RelatedPlace[];
}

export interface RuleContext {
  files: Files;
  settings: Settings;
}

export interface RecordSite {
  node: Node;
  schema?: SchemaName;
}

export interface UnusedSuppression {
  at: Node;
  span?: Span;
  complaint: string;
  removal?: Fix | false;
}

/**
 * What each check is given. `tool`, `formatProblem` and `label` see nothing outside their subject, so their findings can be
 * cached by tool.
 */
export interface Subjects {
  document: [contents: Contents, context: RuleContext];
  formatProblem: [problem: FormatProblem];
  tool: [tool: Tool, settings: Pick<Settings, "clients">];
  /** `served` gives every tool of the same server, if they are all known. */
  toolList: [list: ToolList, served: () => readonly Tool[] | undefined, context: RuleContext];
  label: [label: LabelSite];
  evidence: [evidence: Evidence, label: LabelSite];
  record: [record: RecordSite, context: RuleContext];
  /** `definitions` are those of the tool that returned it, where known. */
  result: [result: ResultSite, definitions: readonly Tool[], context: RuleContext];
  policy: [policy: FlowPolicy, context: RuleContext];
  assay: [policy: AssayPolicy, context: RuleContext];
  agent: [manifest: AgentManifest, context: RuleContext];
  /** The `data` of a decision event. */
  decision: [data: Node];
  session: [session: Session, trace: Trace | undefined];
  config: [config: Node, ruleIds: readonly string[]];
  unusedSuppression: [suppression: UnusedSuppression];
}

export type Checks = { [Subject in keyof Subjects]?: (...subject: Subjects[Subject]) => Iterable<Report> };

export interface Rule {
  id: string;
  /** The severity of a report that names none. */
  severity: Severity;
  summary: string;
  /** Markdown: why it matters, and what the rule leaves alone. */
  doc: string;
  /** The tests check that `bad` is reported and `good` is not. YAML, unless `file` says otherwise; `beside` has other files. */
  example: { file?: string; config?: string; beside?: Record<string, string>; bad: string; good: string };
  /** True if this rule's finding on a member replaces the schema's plainer finding on the same member. */
  replacesFormatProblem?: boolean;
  checks: Checks;
}
