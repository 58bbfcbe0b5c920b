import type { Contents } from "../../formats/files/contents";
import type { Files } from "../../formats/files/files";
import type { ToolFacts } from "../../mcp/definitions/restricted-kinds";
import { blocksOf, metaOf, type ResultSite } from "../../mcp/definitions/results";
import { statementsOf } from "../../mcp/definitions/statements";
import type { Tool } from "../../mcp/definitions/tool";
import { claimsAt } from "../../mcp/evidence/result-claims";
import type { Axis, Claim } from "../../monitor/claims";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { safeFix, type Report } from "../rule";

/** What the rules about results read in a result that is written down. */

export function claimsOfResult({ node }: ResultSite, files: Files): Claim<Node>[] {
  return [node, ...blocksOf(node)].flatMap((holder, index) => claimsAt(metaOf(holder), { onBlock: index > 0 }, files));
}

/** The claim by which a host takes a whole result for public, or for trusted. */
export function laxClaimOf(result: ResultSite, axis: Axis, files: Files): Claim<Node> | undefined {
  const claims = claimsOfResult(result, files);
  if (claims.some((claim) => claim[axis])) return undefined;
  return claims.find((claim) => claim[axis] === false && !claim.onBlock);
}

/** Points at the member that makes a lax claim, and offers to make it strict. */
export function reportOnClaim({ at }: Claim<Node>, axis: Axis, message: string): Report {
  const statements = at.parent ? statementsOf(at.parent).filter((statement) => statement.axis === axis) : [];
  const tighten = statements.map(({ node, strictValue }) => set(node, strictValue));
  return {
    at: statements[0]?.node ?? at,
    message,
    fixes: [tighten.length > 0 && safeFix(`Label it ${axis}`, ...tighten)],
  };
}

export function factsOfCall({ call }: ResultSite, definitions: readonly Tool[]): ToolFacts | undefined {
  return call && { name: call.tool, serverName: call.server ?? call.serverName, definitions };
}

/** The results that a server really sent. Those of a session are examples, and may be cut down. */
export function recordedResults({ results }: Contents): ResultSite[] {
  return results.filter(({ call, fragment }) => call && !fragment);
}
