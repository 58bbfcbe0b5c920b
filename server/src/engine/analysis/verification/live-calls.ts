import { distance } from "fastest-levenshtein";
import { unique } from "../../base/collections";
import type { JsonObject } from "../../base/json";
import { bareSpelling, isShuffle, suggestionFor } from "../../base/spelling";
import { choices, quote, series } from "../../base/wording";
import { flawIn } from "../../formats/files/policy-file";
import { stepsThatExpectLabels } from "../../formats/session";
import type { Tool } from "../../mcp/definitions/tool";
import { parseRef } from "../../monitor/tool-ref";
import { sourceOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { validate } from "../../syntax/validation/validate";

/** Works out which calls `verify` makes. Each function throws, with the cause, so that a doubt stops it before any call. */

/** A step that calls a tool of an MCP server. */
export interface LiveCall {
  step: Node;
  server: string;
  tool: string;
  arguments: JsonObject;
}

export function placeOf(node: Node): string {
  return `${node.document.name}:${node.line}`;
}

/** The call that a step makes, if any. A retry is left out, because it needs an answer that only a real host has. */
function callOf(step: Node): LiveCall | undefined {
  const ref = step.get("retry").value === true ? undefined : parseRef(step.get("call").string ?? "");
  return ref && { step, ...ref, arguments: step.get("arguments").object ?? {} };
}

function isInexact({ value }: Node): boolean {
  return typeof value === "number" && (!Number.isFinite(value) || Math.abs(value) > Number.MAX_SAFE_INTEGER);
}

export function liveCallsOf(session: Node): LiveCall[] {
  const flaw = flawIn(session, validate(session, "session", ["policy"]));
  if (flaw) throw new Error(`${flaw.text}. \`labelwright check\` says more`);
  const unreachable = stepsThatExpectLabels(session).find((step) => !callOf(step));
  if (unreachable)
    throw new Error(`${placeOf(unreachable)}: only a call to mcp://SERVER/TOOL that is no retry can expect a label`);
  const calls = session
    .get("steps")
    .items()
    .flatMap((step) => callOf(step) ?? []);
  const inexact = calls.flatMap(({ step }) => [...step.get("arguments").descendants()]).find(isInexact);
  if (inexact)
    throw new Error(`${placeOf(inexact)}: ${sourceOf(inexact)} cannot be sent exactly as a number; put it in quotes`);
  return calls;
}

/** Numbered servers, such as db1 and db2, are as alike as a misspelling is. */
const withoutDigits = (name: string): string => name.replace(/\d/g, "");

/** Case and separators aside: one letter wrong, or two swapped. Two wrong letters would take gitlab for github. */
function differsByOneSlip(one: string, other: string): boolean {
  const edits = distance(bareSpelling(one), bareSpelling(other));
  const isLongEnough = Math.max(one.length, other.length) > 2;
  return isLongEnough && (edits <= 1 || (edits === 2 && isShuffle(bareSpelling(one), bareSpelling(other))));
}

/** A call to any other server is skipped, so a slip in the live server's name would leave its step unchecked. */
function refuseMisspelt(server: string, calls: readonly LiveCall[]): void {
  const isSlip = (name: string): boolean =>
    withoutDigits(name) !== withoutDigits(server) && differsByOneSlip(name, server);
  const slip = calls.find((call) => isSlip(call.server));
  if (slip)
    throw new Error(
      `${placeOf(slip.step)}: ${quote(slip.server)} is so like ${quote(server)} that one of them looks misspelt, so no call was made; spell them the same, or name two servers less alike`,
    );
}

/** The sessions' name for the live server. `chosen` need not be theirs if they call only one. */
export function serverUnderTest(calls: readonly LiveCall[], chosen: string | undefined): string {
  const servers = unique(calls.map(({ server }) => server));
  const server = servers.length === 1 ? servers[0] : servers.find((name) => name === chosen);
  if (servers.length === 0) throw new Error("no step calls a tool as mcp://SERVER/TOOL, so there is nothing to verify");
  if (server === undefined)
    throw new Error(`the sessions call several servers; say which this is with --as: ${choices(servers)}`);
  refuseMisspelt(server, calls);
  return server;
}

/** The tools among those called that the server does not hint read-only. */
export function writersAmong(calls: readonly LiveCall[], listed: readonly Tool[]): string[] {
  const names = listed.flatMap(({ name }) => name ?? []);
  const unlisted = calls.filter(({ tool }) => !names.includes(tool));
  if (unlisted[0]) {
    const meant = suggestionFor(unlisted[0].tool, names);
    const tools = series(unique(unlisted.map(({ tool }) => quote(tool))), "or");
    throw new Error(
      `${placeOf(unlisted[0].step)}: the server lists no tool ${tools}, so no call was made${meant ? `; did you mean ${quote(meant)}?` : ""}`,
    );
  }
  return unique(calls.map(({ tool }) => tool)).filter((name) =>
    listed.some((tool) => tool.name === name && tool.hint("readOnlyHint").value !== true),
  );
}
