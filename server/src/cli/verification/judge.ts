import { judgeLabel } from "../../engine/analysis/verification/expected-label";
import type { LiveCall } from "../../engine/analysis/verification/live-calls";
import type { VerifiedStep } from "../../engine/analysis/verification/model";
import { groupBy } from "../../engine/base/collections";
import { quote } from "../../engine/base/wording";
import { contentsOf } from "../../engine/formats/files/contents";
import type { Files } from "../../engine/formats/files/files";
import { checkTraffic } from "../../engine/lint/checking/check";
import { blocksOf } from "../../engine/mcp/definitions/results";
import { toRef } from "../../engine/monitor/tool-ref";
import type { Document, Node } from "../../engine/syntax/document/document";

/** The lines of the traffic, from 0, that run from a call's request to its answer. */
export interface Exchange {
  start: number;
  end: number;
}

const LONGEST_REMARK = 300;

function excerpt(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > LONGEST_REMARK ? `${line.slice(0, LONGEST_REMARK)}…` : line;
}

function whyNoResult(messages: readonly Node[]): string {
  const error = messages.findLast((message) => message.has("error"))?.get("error");
  return error
    ? `The server answers with error ${quote(error.get("code").value)}: ${excerpt(error.get("message").string ?? "")}`
    : "The server asks for input or starts a task, and verify follows neither.";
}

function errorText(result: Node): string | undefined {
  const text = blocksOf(result)
    .flatMap((block) => block.get("text").string ?? [])
    .join(" ");
  return text ? `It says: ${excerpt(text)}` : undefined;
}

/** Runs the recording rules once over all of the traffic, and returns what judges each call by them and by its step. */
export function judgeOf(traffic: Document, files: Files): (call: LiveCall, exchange: Exchange) => VerifiedStep {
  const [problem] = traffic.problems;
  if (problem) throw new Error(`the server's answers cannot be checked: ${problem.message}`);
  const requests = new Map(contentsOf(traffic).traffic.requests.map((request) => [request.node.rootIndex, request]));
  const findingsByLine = groupBy(checkTraffic(traffic, files), ({ rootIndex }) => rootIndex);
  return (call, { start, end }) => {
    const lines = traffic.roots.slice(start, end);
    const result = lines.map(({ rootIndex }) => requests.get(rootIndex)).find((request) => request?.tool)?.result;
    const judged = judgeLabel(call.step, result?.value, files);
    const findings = lines
      .filter((line) => !line.has("method"))
      .flatMap(({ rootIndex }) => findingsByLine.get(rootIndex) ?? [])
      .map(({ rule, severity, message }) => ({ rule, severity, message }));
    const isError = result?.get("isError").value === true;
    const hasFailed = judged.expect_label?.holds === false || findings.some(({ severity }) => severity !== "info");
    return {
      ...headingOf(call),
      status: hasFailed ? "failed" : "passed",
      ...judged,
      ...(isError && { isError }),
      // An error can hold private data, so it stays out of the logs unless it helps to explain a failure.
      ...(isError && hasFailed && { remark: errorText(result) }),
      ...(!result && { remark: whyNoResult(lines.flatMap((line) => line.oneOrMany())) }),
      findings,
    };
  };
}

function headingOf({ step, server, tool }: LiveCall): Pick<VerifiedStep, "step" | "line" | "call"> {
  return { step: Number(step.key) + 1, line: step.get("call").line, call: toRef(server, tool) };
}

export function skipped(call: LiveCall, remark: string): VerifiedStep {
  return { ...headingOf(call), status: "skipped", remark, findings: [] };
}
