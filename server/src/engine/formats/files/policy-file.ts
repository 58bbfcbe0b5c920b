import { quote } from "../../base/wording";
import { lineOf } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import { sentences, typeNames, valueComplaint } from "../../syntax/validation/phrases";
import type { FormatProblem } from "../../syntax/validation/validate";

/** A fault that stops a simulation. Guessing past it could show an unsafe flow as safe. */
export interface Blocker {
  /** A sentence without its full stop. */
  text: string;
  /** The same sentence without its file and line, for showing beside a link to them. */
  cause?: string;
  at: Node;
  /** The session's line that refers to the faulty file. It is absent if another finding in the session already shows the fault. */
  via?: Node;
  /** True if the fault is that the file named at `via` does not exist. */
  missing?: boolean;
  /** True if the fault is that the session has no agent to start from. */
  aboutAgents?: boolean;
  /** Whether the session is sound, and has no policy because it only expects labels. */
  lacksPolicy?: boolean;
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

const PROBLEM_WORDS = {
  missing: "is missing",
  unknown: "is not a known key",
  type: "has the wrong type",
  value: "has a value that is not allowed",
};

const isStep = ({ path }: Node): boolean => path.length === 2 && path[0] === "steps" && typeof path[1] === "number";

/** How a message names the member at fault. Items count from 1, as the preview's steps do. */
function nameOf({ node, schema }: FormatProblem): string {
  const { parent, key } = node;
  if (!parent) return `The ${schema.title}`;
  if (typeof key !== "number") return quote(node.name);
  return isStep(node) ? `Step ${key + 1}` : `Item ${key + 1} of ${quote(parent.name)}`;
}

function typeComplaint(problem: FormatProblem): string | undefined {
  const { node, schema } = problem;
  if (isStep(node)) return `${nameOf(problem)} is unfinished. It needs a key, such as "call:" or "prompt:".`;
  if (!schema.type) return undefined;
  return `${nameOf(problem)} ${node.value === null ? "is empty, and must" : "must"} be ${typeNames(schema.type)}.`;
}

/** The first flaw in a document's syntax or format. */
export function flawIn(node: Node, [problem]: readonly FormatProblem[]): Blocker | undefined {
  const { document } = node;
  const [syntax] = document.problems;
  if (syntax)
    return {
      text: `${document.name} has a syntax error on line ${document.lines.positionAt(syntax.start).line + 1}`,
      cause: "There is a syntax error",
      at: node,
    };
  const [duplicate] = document.duplicateKeys(node.rootIndex);
  if (duplicate)
    return {
      text: `${document.name} has the key ${quote(duplicate.node.name)} twice on line ${lineOf(duplicate.node)}`,
      cause: `The key ${quote(duplicate.node.name)} is there twice`,
      at: duplicate.node,
    };
  if (!problem) return undefined;
  const said = `${nameOf(problem)} ${PROBLEM_WORDS[problem.kind]}`;
  const finding =
    (problem.kind === "value" && sentences(valueComplaint(problem), problem.schema["x-ifInvalid"])) ||
    (problem.kind === "type" && typeComplaint(problem));
  return {
    text: `${said} on line ${lineOf(problem.node)} of ${document.name}`,
    cause: finding ? finding.replace(/\.$/, "") : said,
    at: problem.node,
  };
}
