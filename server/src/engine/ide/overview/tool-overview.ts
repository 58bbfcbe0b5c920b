import { groupBy } from "../../base/collections";
import { asList } from "../../base/json";
import { quote, series } from "../../base/wording";
import type { Checked } from "../../lint/checking/check";
import { declaredReview } from "../../mcp/definitions/declared";
import type { Hint, Tool } from "../../mcp/definitions/tool";
import { lacksHint, toolsDeclaredIn } from "../../source/labelling/label-tools";
import type { DeclaredTool } from "../../source/reading/server-code";
import { resultLabelInWords } from "../../source/results/words";
import { spanOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Span } from "../../syntax/document/syntax";

/** Each tool of a file with all of its labels in words, for a list that shows a whole server at once. */

/**
 * From best to worst. `unstated` is not a gap: it means that the label is optional, or that this kind of file cannot
 * show it.
 */
export const STANDINGS = ["stated", "unstated", "gap", "warning", "error"] as const;
export type Standing = (typeof STANDINGS)[number];

export interface Row {
  heading: string;
  text: string;
  standing: Standing;
  span: Span;
}

export interface ToolOverview {
  name: string;
  span: Span;
  summary: string;
  rows: Row[];
}

interface Subject {
  tool: Tool;
  /** Present for a tool in source code. */
  declared?: DeclaredTool;
  span: Span;
}

const HINT_WORDS: Record<Hint, { ifTrue: string; ifFalse: string }> = {
  readOnlyHint: { ifTrue: "read-only", ifFalse: "writes" },
  destructiveHint: { ifTrue: "destructive", ifFalse: "not destructive" },
  idempotentHint: { ifTrue: "idempotent", ifFalse: "not idempotent" },
  openWorldHint: { ifTrue: "open world", ifFalse: "closed world" },
};

/**
 * Where a row leads. A value that is computed, or comes from another file, has no place in the declaration, so its row
 * leads to the tool.
 */
function placeOf(node: Node, { declared, span }: Subject): Span {
  if (!node.exists) return span;
  const own = spanOf(node, "key");
  return declared && (own.start < declared.syntax.start || own.end > declared.syntax.end) ? span : own;
}

function hintsRow(subject: Subject): Row {
  const { tool, declared } = subject;
  const hints: Hint[] =
    tool.hint("readOnlyHint").value === true ? ["readOnlyHint", "openWorldHint"] : (Object.keys(HINT_WORDS) as Hint[]);
  const stated = hints.filter((hint) => typeof tool.hint(hint).value === "boolean");
  // A missing idempotentHint is no gap, as in the rule absent-hints, because its default is the strict value.
  const others = hints.filter((hint) => !stated.includes(hint) && hint !== "idempotentHint");
  const absent = others.filter((hint) => !declared || lacksHint(declared, hint));
  const computed = others.filter((hint) => !absent.includes(hint));
  const parts = [
    stated.map((hint) => HINT_WORDS[hint][tool.hint(hint).value ? "ifTrue" : "ifFalse"]).join(", "),
    absent.length > 0 && `no ${series(absent, "or")}`,
    computed.length > 0 && `${series(computed)} known only when the code runs`,
  ];
  const mayBeDropped = tool.traits.omitsFalseHints || (tool.traits.summary && !tool.annotations.exists);
  // Most real tools leave the other hints to their strict defaults, and to mark them all would hide the gaps that matter.
  const isGap = absent.includes("readOnlyHint") && !mayBeDropped;
  return {
    heading: "Hints",
    text: absent.length === others.length && stated.length === 0 ? "none" : parts.filter(Boolean).join("; "),
    standing: isGap ? "gap" : stated.length > 0 ? "stated" : "unstated",
    span: placeOf(tool.annotations, subject),
  };
}

function wordsOf({ value }: Node): string {
  return asList(value)
    .map((word) => (typeof word === "string" ? word : quote(word)))
    .join(" or ");
}

function phrase(lead: string, node: Node): string[] {
  return node.exists ? [`${lead} ${wordsOf(node)}`.trim()] : [];
}

function declaredResults({ actionMetadata }: Tool): string[] {
  const declared = actionMetadata.get("returnMetadata");
  return [...phrase("", declared.get("sensitivity")), ...phrase("from", declared.get("source"))];
}

function actionRow(subject: Subject, { isUsedByServer }: { isUsedByServer: boolean }): Row {
  const { tool } = subject;
  const metadata = tool.actionMetadata;
  const returns = declaredResults(tool);
  const parts = [
    ...phrase("", metadata.get("outcome")),
    ...phrase("destination", metadata.at(["inputMetadata", "destination"])),
    ...(returns.length > 0 ? [`returns ${returns.join(" ")}`] : []),
    ...(declaredReview(tool) ? ["needs review"] : []),
    ...phrase("undone by", metadata.at(["undo", "tool"])),
  ];
  const absence = isUsedByServer ? "gap" : "unstated";
  return {
    heading: "Action",
    text: parts.join("; ") || (metadata.exists ? "nothing that can be read" : "no metadata"),
    standing: parts.length > 0 ? "stated" : metadata.exists ? "unstated" : absence,
    span: placeOf(metadata, subject),
  };
}

function resultRow({ declared, span }: Subject): Row {
  if (!declared) return { heading: "Result", text: "not shown by a list of tools", standing: "unstated", span };
  const { text, isGap } = resultLabelInWords(declared);
  return { heading: "Result", text, standing: isGap ? "gap" : "stated", span };
}

function subjectsOf({ document, contents }: Checked): Subject[] {
  if (document.lifted)
    return toolsDeclaredIn(document).map(({ tool, declared }) => ({ tool, declared, span: declared.anchor }));
  return contents.toolLists
    .flatMap(({ tools }) => tools)
    .map((tool) => ({ tool, span: spanOf(tool.written.get("name")) }));
}

/** `server` is every file that holds tools of one server. Returns each file's tools. */
export function overviewOf(server: readonly Checked[]): Map<Checked, ToolOverview[]> {
  const files = server.map((file) => ({ file, subjects: subjectsOf(file) }));
  // Action metadata is optional, so its absence is a gap only beside tools that have it.
  const isUsedByServer = files.some(({ subjects }) => subjects.some(({ tool }) => tool.actionMetadata.exists));
  return new Map(
    files.map(({ file, subjects }) => {
      const findings = groupBy(file.findings, ({ tool }) => tool);
      const tools = subjects.map((subject): ToolOverview => {
        const { tool, declared, span } = subject;
        const result = resultRow(subject);
        const hints = hintsRow(subject);
        const complaints = ((tool.name !== undefined && findings.get(tool.name)) || []).flatMap(
          ({ rule, message, severity, span: at }): Row[] =>
            severity === "info" ? [] : [{ heading: rule, text: message, standing: severity, span: at }],
        );
        return {
          name: tool.name ?? (declared ? "(named when the code runs)" : "(no name)"),
          span,
          summary: declared ? result.text : hints.text === "none" ? "no hints" : hints.text,
          rows: [result, hints, actionRow(subject, { isUsedByServer }), ...complaints],
        };
      });
      return [file, tools];
    }),
  );
}
