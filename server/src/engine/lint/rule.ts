import type { AgentManifest } from "../agents/manifest";
import type { AssayPolicy } from "../assay/policy";
import type { Part } from "../document/locate";
import type { Node } from "../document/node";
import type { Span } from "../document/syntax";
import type { Operation } from "../edit/operations";
import type { TextEdit } from "../edit/text-edit";
import type { Evidence } from "../evidence/evidence";
import type { Files } from "../files";
import type { Policy } from "../flow/policy";
import type { Session } from "../flow/session";
import type { Trace } from "../flow/simulate";
import type { Settings } from "../settings";
import type { SchemaName } from "../shape/schema";
import type { ShapeProblem } from "../shape/validate";
import type { ToolList } from "../survey/containers";
import type { LabelSite } from "../survey/labels";
import type { ResultSite } from "../survey/results";
import type { Survey } from "../survey/survey";
import type { Tool } from "../survey/tool";
import type { UnusedSuppression } from "./suppress";

export type Severity = "error" | "warning" | "info";

export interface Fix {
  title: string;
  /** It keeps the meaning or tightens it, so it may be applied without asking. */
  safe: boolean;
  operations: Operation[];
  /** For text that is not data, such as a comment. Never part of a safe fix. */
  edits?: TextEdit[];
}

export interface Report {
  at: Node;
  part?: Part;
  /** For text that is no value, such as a syntax error. */
  span?: Span;
  message: string;
  severity?: Severity;
  fixes?: (Fix | false | undefined)[];
}

export interface Context {
  files: Files;
  settings: Settings;
}

export interface RecordSite {
  node: Node;
  schema?: SchemaName;
}

/** What each check is given. `tool`, `shape` and `label` see nothing else, so their findings can be cached by tool. */
export interface Subjects {
  document: [survey: Survey, context: Context];
  shape: [problem: ShapeProblem];
  tool: [tool: Tool, settings: Pick<Settings, "clients">];
  /** `served` gives every tool of the same server, if they are all known. */
  toolList: [list: ToolList, served: () => readonly Tool[] | undefined, context: Context];
  label: [label: LabelSite];
  evidence: [evidence: Evidence, label: LabelSite];
  record: [record: RecordSite, context: Context];
  /** `definitions` are those of the tool that returned it, where known. */
  result: [result: ResultSite, definitions: readonly Tool[], context: Context];
  policy: [policy: Policy, context: Context];
  assay: [policy: AssayPolicy, context: Context];
  agent: [manifest: AgentManifest, context: Context];
  /** The `data` of a decision event. */
  decision: [data: Node];
  session: [session: Session, trace: Trace | undefined];
  config: [config: Node, ruleIds: readonly string[]];
  unusedSuppression: [suppression: UnusedSuppression];
}

export type Checks = { [Subject in keyof Subjects]?: (...subject: Subjects[Subject]) => Iterable<Report> };

export interface Rule {
  id: string;
  /** That of a report which names none. */
  severity: Severity;
  summary: string;
  /** Markdown: why it matters, and what the rule leaves alone. */
  doc: string;
  /** The tests check that `bad` is reported and `good` is not. YAML, unless `file` says otherwise; `beside` has other files. */
  example: { file?: string; config?: string; beside?: Record<string, string>; bad: string; good: string };
  /** Its findings say better what a schema would say about the same member. */
  replacesShape?: boolean;
  checks: Checks;
}

export function fix(title: string, safe: boolean, ...operations: Operation[]): Fix {
  return { title, safe, operations };
}
