import { asList, type Json } from "../../base/json";
import type { Axis, Claim } from "../../monitor/claims";
import type { Reach } from "../../monitor/policy";
import type { Node } from "../../syntax/document/document";
import type { Tool } from "./tool";

/** What a tool's definition says of itself. A list counts as its strictest member, and an empty one as unknown. */

const NOWHERE: readonly Json[] = ["local", "ephemeral", "system", "user"];
const ANYWHERE: readonly Json[] = ["external", "public"];
const PUBLIC_DATA: readonly Json[] = ["public", "none"];
const UNTRUSTED_SOURCES: readonly Json[] = ["open-world", "untrustedPublic"];
const TRUSTED_SOURCES: readonly Json[] = ["first-party", "system", "user", "trustedPublic"];

function allOf(node: Node, words: readonly Json[]): boolean {
  const values = asList(node.value);
  return values.length > 0 && values.every((value) => words.includes(value));
}

function anyOf(node: Node, words: readonly Json[]): boolean {
  return asList(node.value).some((value) => words.includes(value));
}

/** A field of the action metadata. If one of its parents is not an object, returns that parent, so that a finding can point at it. */
function field(tool: Tool, ...path: string[]): Node {
  return path.reduce((node, key) => (node.exists && !node.object ? node : node.get(key)), tool.actionMetadata);
}

export function declaredReach(tool: Tool): { reach: Reach; at: Node } {
  const destination = field(tool, "inputMetadata", "destination");
  if (destination.exists) {
    const nowhere = destination.name === "destination" && allOf(destination, NOWHERE);
    return { reach: anyOf(destination, ANYWHERE) ? "public" : nowhere ? "none" : "unknown", at: destination };
  }
  const closed = tool.hint("readOnlyHint").value === true && tool.hint("openWorldHint").value === false;
  return { reach: closed ? "none" : "unknown", at: tool.annotations.exists ? tool.annotations : tool.node };
}

export function declaredPrivilege(tool: Tool): { privileged: boolean; at: Node } {
  const outcome = field(tool, "outcome");
  if (outcome.exists) return { privileged: outcome.name !== "outcome" || !allOf(outcome, ["benign"]), at: outcome };
  const readOnly = tool.hint("readOnlyHint");
  return { privileged: readOnly.value !== true, at: readOnly.exists ? readOnly : tool.node };
}

/** Every value but false and null asks for review, since a mistyped `"true"` does not mean no. */
export function declaredReview(tool: Tool): Node | undefined {
  const review = tool.actionMetadata.get("requiresReview");
  return review.exists && review.value !== false && review.value !== null ? review : undefined;
}

/**
 * The member of `returnMetadata` that promises every result to be private, or untrusted. A list that also holds a lax value
 * promises nothing.
 */
export function declaredAlwaysStrict(tool: Tool, axis: Axis): Node | undefined {
  const { at, flaw, ...claim } = declaredReturn(tool, axis);
  const isStrict = axis === "private" ? claim.private && !anyOf(at, PUBLIC_DATA) : allOf(at, UNTRUSTED_SOURCES);
  return isStrict && !flaw ? at : undefined;
}

export function declaredReturn(tool: Tool, axis: Axis): Claim<Node> {
  const name = axis === "private" ? "sensitivity" : "source";
  const node = field(tool, "returnMetadata", name);
  const claim = { at: node, speaker: "The tool's returnMetadata", onBlock: false };
  if (!node.exists) return claim;
  if (node.name !== name) return { ...claim, [axis]: true, flaw: `${node.name} is not an object` };
  if (axis === "private") return { ...claim, private: !allOf(node, PUBLIC_DATA) };
  return {
    ...claim,
    untrusted: anyOf(node, UNTRUSTED_SOURCES) ? true : allOf(node, TRUSTED_SOURCES) ? false : undefined,
  };
}
