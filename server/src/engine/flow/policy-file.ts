import { lineOf } from "../document/locate";
import type { Node } from "../document/node";
import type { ShapeProblem } from "../shape/validate";
import { quote } from "../wording";

/** Something that stops a simulation. Guessing past it could show a flow as safe that is not. */
export interface Blocker {
  /** A sentence without its full stop. */
  text: string;
  at: Node;
  /** The line of the session that leads to the trouble, if no other finding in the session's file shows it. */
  via?: Node;
  /** Whether the trouble is that `via` names nothing. */
  missing?: boolean;
  /** Whether the trouble is that no agent can be started from. */
  aboutAgents?: boolean;
}

/** Identifies a policy. It says nothing of whether the policy is correct, safe or approved. */
export interface Snapshot {
  digest: string;
  canonicalization: string;
  schema: string;
}

/** What the three policy formats have in common. */
export interface PolicyFile {
  readonly format: "flow" | "assay" | "agents";
  readonly node: Node;
  /** The first thing that keeps it from loading. */
  flaw(): Blocker | undefined;
  /** Absent if the format has no digest, or this file cannot have one. */
  snapshot(): Snapshot | undefined;
}

const SHAPE_WORDS = {
  missing: "is missing",
  unknown: "is not a known key",
  type: "has the wrong type",
  value: "has a value that is not allowed",
};

/** The first flaw in a document's text or shape. */
export function flawIn(node: Node, [shape]: readonly ShapeProblem[]): Blocker | undefined {
  const { document } = node;
  const [syntax] = document.problems;
  if (syntax)
    return {
      text: `${document.name} has a syntax error on line ${document.lines.positionAt(syntax.start).line + 1}`,
      at: node,
    };
  const [duplicate] = document.duplicateKeys(node.rootIndex);
  if (duplicate)
    return {
      text: `${document.name} has the key ${quote(duplicate.node.name)} twice on line ${lineOf(duplicate.node)}`,
      at: duplicate.node,
    };
  if (!shape) return undefined;
  const subject = shape.node.parent ? quote(shape.node.name) : `The ${shape.schema.title}`;
  return {
    text: `${subject} ${SHAPE_WORDS[shape.kind]} on line ${lineOf(shape.node)} of ${document.name}`,
    at: shape.node,
  };
}
