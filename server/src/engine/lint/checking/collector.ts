import { groupBy, once } from "../../base/collections";
import type { Path } from "../../base/json";
import { messageOf } from "../../base/wording";
import { LABEL_SCHEMAS, type LabelSite } from "../../mcp/definitions/labels";
import type { Tool } from "../../mcp/definitions/tool";
import type { Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";
import type { SchemaName } from "../../syntax/validation/schema";
import { type FormatProblem, validate } from "../../syntax/validation/validate";
import type { Checks, Fix, Report, Rule, Severity, Subjects } from "../rule";
import { RULES } from "../rules";

/** A report that holds paths instead of nodes, so that it outlives the parse that gave it. */
export interface Raised {
  rule: Rule;
  severity: Severity;
  message: string;
  rootIndex: number;
  path: Path;
  part?: Part;
  span?: Span;
  words?: string;
  fixes: Fix[];
  /** Whether it reports a departure from one of our schemas, which another rule may explain better. */
  fromShape: boolean;
  related?: Report["related"];
  /** The tool that it is about, if checking that tool alone gave it. */
  tool?: Tool;
}

/** More findings than this are not listed. It allows ten for each of 10,000 tools. */
export const MOST_FINDINGS = 100_000;

const rulesBySubject = once(() =>
  groupBy(
    RULES.flatMap((rule) => Object.keys(rule.checks).map((subject) => ({ subject, rule }))),
    ({ subject }) => subject,
  ),
);

/** Shows subjects to every rule, and gathers what they report. */
export class Collector {
  readonly raised: Raised[] = [];

  /**
   * Runs every rule's check for one subject. The failure of a rule that throws, and a finding that lies in another file, are
   * shown at `anchor`.
   */
  run<Subject extends keyof Subjects>(subject: Subject, anchor: Node, ...given: Subjects[Subject]): void {
    if (this.raised.length > MOST_FINDINGS) return;
    for (const { rule } of rulesBySubject().get(subject) ?? []) {
      const check: Checks[Subject] = rule.checks[subject];
      if (!check) continue;
      try {
        for (const report of check(...given)) {
          if (this.raised.length > MOST_FINDINGS) return;
          this.add(rule, relocate(report, anchor), subject);
        }
      } catch (error) {
        const message = `Labelwright failed while checking this, so it is unchecked by this rule: ${messageOf(error)}`;
        this.add(rule, { at: anchor, severity: "error", message });
      }
    }
  }

  formatProblems(problems: FormatProblem[], anchor?: Node): void {
    for (const problem of problems) this.run("formatProblem", anchor ?? problem.node, problem);
  }

  validate(node: Node, schema: SchemaName, optional?: readonly string[]): void {
    this.formatProblems(validate(node, schema, optional));
  }

  label(label: LabelSite, refine = (problem: FormatProblem): FormatProblem => problem): void {
    const schema = LABEL_SCHEMAS[label.form];
    if (schema) this.formatProblems(validate(label.node, schema).map(refine));
    this.run("label", label.node, label);
  }

  private add(
    rule: Rule,
    { at, part, span, words, message, severity = rule.severity, fixes = [], related }: Report,
    subject?: keyof Subjects,
  ): void {
    this.raised.push({
      rule,
      severity,
      message,
      rootIndex: at.rootIndex,
      path: at.path,
      part,
      span,
      words,
      related,
      fixes: fixes.filter((fix) => !!fix),
      fromShape: subject === "formatProblem",
    });
  }
}

function relocate(report: Report, anchor: Node): Report {
  const { at, message, severity } = report;
  return at.document === anchor.document
    ? report
    : { at: anchor, severity, message: `In ${at.document.name}, line ${at.line}: ${message}` };
}
