import { groupBy, memoize, once, unique, uniqueBy } from "../../../base/collections";
import { child, type Json, valueAt } from "../../../base/json";
import { count, series } from "../../../base/wording";
import type { Contents } from "../../../formats/files/contents";
import type { Files } from "../../../formats/files/files";
import { verbInName, writes } from "../../../mcp/behaviour/words";
import { blocksOf, type ResultSite } from "../../../mcp/definitions/results";
import { findInPayload, payloadOf } from "../../../monitor/payload";
import { toolsDeclaredIn } from "../../../source/labelling/label-tools";
import { ADD_LABEL, labelEdits } from "../../../source/labelling/result-edits";
import type { DeclaredTool, ServerFacts } from "../../../source/reading/server-code";
import { hasLabel, isUnread, labelsErrors, lacksLabel, type Way } from "../../../source/results/summary";
import { type Handler, handlerOf, reportOn } from "../../results/in-source";
import { unsafeFix, type Report, type Rule } from "../../rule";
import { claimsOfResult, recordedResults } from "../../results/recorded";

const HARM = "A host that takes no label for public lets the data out, and any other has to assume the worst.";
/** The SDKs answer a malformed call themselves, so no author can label that error. */
const SDK_ERROR = /^(MCP error -32\d+|Input validation error|Error executing tool|Unknown tool|validating )/;

function isWriter(name: string, readOnlyHint: Json | undefined): boolean {
  return typeof readOnlyHint === "boolean" ? !readOnlyHint : writes(verbInName(name));
}

const isError = ({ node }: ResultSite): boolean => node.get("isError").value === true;

function* inRecording(contents: Contents, files: Files): Iterable<Report> {
  for (const results of groupBy(recordedResults(contents), ({ call }) => call?.serverName).values()) {
    const labelled = new Set(results.filter((result) => claimsOfResult(result, files).length > 0));
    if (labelled.size === 0) continue;
    const isOfWriter = ({ call }: ResultSite): boolean =>
      isWriter(call?.tool ?? "", contents.toolsNamed(call?.tool ?? "")[0]?.hint("readOnlyHint").value);
    const errorsAreLabelled = [...labelled].some(isError);
    const labelsWriters = [...labelled].some(isOfWriter);
    const isGap = (result: ResultSite): boolean => {
      const { node } = result;
      const blocks = blocksOf(node);
      if (labelled.has(result) || (blocks.length === 0 && !node.has("structuredContent"))) return false;
      if (!isError(result)) return true;
      if (SDK_ERROR.test(blocks[0]?.get("text").string ?? "")) return false;
      return errorsAreLabelled || findInPayload(payloadOf(node.value), () => true) !== undefined;
    };
    const gaps = groupBy(results.filter(isGap), (result) => `${isError(result)} ${result.call?.tool}`);
    for (const [first, ...others] of gaps.values()) {
      const more =
        others.length > 0
          ? `, and nor ${others.length === 1 ? "has" : "have"} ${count(others.length, "more", "more")}`
          : "";
      yield {
        at: first.node,
        part: "key",
        severity: isOfWriter(first) && !labelsWriters ? "info" : "warning",
        message: `This ${isError(first) ? "error" : "result"} of ${first.call?.tool} has no label${more}, although the server labels others. ${HARM}`,
      };
    }
  }
}

/** Which kinds of results a server labels anywhere. It is then expected to label those kinds everywhere. */
const habitsOf = memoize((server: ServerFacts) => {
  const some = (test: (tool: DeclaredTool) => boolean): (() => boolean) =>
    once(() => server.tools().some((tool) => tool.mayLabel() && test(tool)));
  const isOfWriter = ({ syntax: { value } }: DeclaredTool): boolean => {
    const name = child(value, "name");
    return isWriter(typeof name === "string" ? name : "", valueAt(value, ["annotations", "readOnlyHint"]));
  };
  return {
    labels: some((tool) => hasLabel(tool.results())),
    labelsWriters: some((tool) => isOfWriter(tool) && hasLabel(tool.results())),
    // Only the first unlabelled writer gets advice, so the other tools' handlers need not be analysed.
    firstUnlabelledWriter: once(() => {
      const hasGap = (tool: DeclaredTool): boolean =>
        tool.results()?.ways.some((way) => way.holds === "data" && lacksLabel(way)) ?? false;
      return child(server.tools().find((tool) => isOfWriter(tool) && hasGap(tool))?.syntax.value, "name");
    }),
    labelsErrors: some((tool) => labelsErrors(tool.results())),
  };
});

/** The ways in which a handler returns content without ever labelling it. */
function gapsOf({ summary }: Handler, server: ServerFacts): Way[] {
  const isExpected = ({ holds }: Way): boolean =>
    holds === "data" || (holds === "failure" && habitsOf(server).labelsErrors());
  return uniqueBy(
    summary.ways.filter((way) => way.holds !== "message" && lacksLabel(way) && isExpected(way)),
    ({ at }) => `${at.path} ${at.start}`,
  );
}

function reportOnGap(handler: Handler, way: Way, subject: string): Report {
  const report = reportOn(
    handler,
    { chain: [{ ...way.at, message: "returns it" }] },
    `${subject} of ${handler.name} has no label, although the server labels other results. ${HARM}`,
  );
  const edits = handler.of && labelEdits(handler.document, handler.of.declared, way);
  return { ...report, fixes: [edits && { ...unsafeFix(ADD_LABEL), edits, purpose: "label a result" }] };
}

type Declared = ReturnType<typeof toolsDeclaredIn>[number];

/** Gives one finding for all these tools, so that a file does not fill with the same advice. */
function adviceOn(tools: Declared[], sentence: (names: string) => string): Report[] {
  const [first] = tools;
  const message = sentence(series(unique(tools.map(({ tool }) => tool.subject))));
  return first ? [{ at: first.tool.node, span: first.declared.anchor, severity: "info", message }] : [];
}

function reportsOnGaps(handler: Handler, gaps: Way[]): Report[] {
  if (hasLabel(handler.summary))
    return gaps.map((way) => reportOnGap(handler, way, `This ${way.isError ? "error" : "result"}`));
  const main = gaps.find(({ isError }) => !isError) ?? gaps[0];
  return main ? [reportOnGap(handler, main, "The result")] : [];
}

function inSource({ document }: Contents): Report[] {
  const reports: Report[] = [];
  const advised: Declared[] = [];
  const unread: Declared[] = [];
  for (const { tool, declared } of toolsDeclaredIn(document)) {
    const { server } = declared;
    const isLabelled = declared.mayLabel() && hasLabel(declared.results());
    const isServerLabelled = isLabelled || (server.mayLabel && habitsOf(server).labels());
    if (!isServerLabelled && !declared.mayLabel()) continue;
    const isExcused =
      !isLabelled && isWriter(tool.subject, tool.hint("readOnlyHint").value) && !habitsOf(server).labelsWriters();
    if (isExcused && habitsOf(server).firstUnlabelledWriter() !== tool.name) continue;
    const handler = handlerOf(tool, declared);
    if (handler ? isUnread(handler.summary) : isServerLabelled) unread.push({ tool, declared });
    const gaps = handler && isServerLabelled ? gapsOf(handler, server) : [];
    if (!handler || gaps.length === 0) continue;
    if (isExcused || server.mayLabelLater) advised.push({ tool, declared });
    else reports.push(...reportsOnGaps(handler, gaps));
  }
  return [
    ...reports,
    ...adviceOn(
      advised.slice(0, 1),
      (name) => `The result of ${name} has no label, although the server labels others. ${HARM}`,
    ),
    ...adviceOn(
      unread,
      (names) =>
        `The result labels of ${names} cannot be read in full, so they are only partly checked. \`labelwright verify\` checks the running server.`,
    ),
  ];
}

export const unlabelledResult: Rule = {
  id: "unlabelled-result",
  severity: "warning",
  summary: "A server that labels its results leaves one without a label.",
  doc: `Hosts come to rely on a server's labels, and some take a missing one for public. A server that labels nothing is not reported.

| Without a label | Is |
|---|---|
| a tool that reads, or one of its returns that holds data | a warning |
| a tool that writes | one info for the server, unless the server labels other tools that write |
| an error that holds fetched data | a warning |
| an error that quotes a failure | a warning if the server labels other errors |
| a fixed message, or a return whose label is left out only when a look-up fails or a setting is off | not reported |

A label that is set by code which cannot be followed gets an info, since no rule can check it.`,
  example: {
    file: "calls.jsonl",
    bad: `
{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_salary"}}
{"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "90000"}], "_meta": {"io.modelcontextprotocol/trust-annotations": {"sensitive": true}}}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "get_bonus"}}
{"jsonrpc": "2.0", "id": 2, "result": {"content": [{"type": "text", "text": "5000"}]}}`,
    good: `
{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_salary"}}
{"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "90000"}], "_meta": {"io.modelcontextprotocol/trust-annotations": {"sensitive": true}}}}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "get_bonus"}}
{"jsonrpc": "2.0", "id": 2, "result": {"content": [{"type": "text", "text": "5000"}], "_meta": {"io.modelcontextprotocol/trust-annotations": {"sensitive": true}}}}`,
  },
  checks: {
    document: (contents, { files }) => [...inSource(contents), ...inRecording(contents, files)],
  },
};
