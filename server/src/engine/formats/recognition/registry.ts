import type { Node } from "../../syntax/document/document";
import type { SchemaName } from "../../syntax/validation/schema";
import { isAgentManifest } from "./agents";
import { isAssayPolicy, isDecisionEvent } from "./assay";

export type OtherKind = "assay-policy" | "agent-manifest" | "decisions";

/** How to recognise a file format that belongs to another program. */
export interface OtherFormat {
  kind: OtherKind;
  schema: SchemaName;
  recognises: (node: Node) => boolean;
  /** Whether it is also looked for below a document's root, such as in a list. */
  nests: boolean;
  /** Text that identifies a file with a syntax error, or one that is too large to parse. */
  sign?: RegExp;
  /** Text that identifies only a file that is too large to parse. */
  weakSign?: RegExp;
}

/** A file that holds several of these gets the kind that is listed first. */
export const OTHER_FORMATS: readonly OtherFormat[] = [
  {
    kind: "assay-policy",
    schema: "assayPolicy",
    recognises: isAssayPolicy,
    nests: false,
    sign: /\b(unconstrained_tools|tool_pins|tool_classes)["']?\s*:/,
  },
  {
    kind: "agent-manifest",
    schema: "agentManifest",
    recognises: isAgentManifest,
    nests: true,
    sign: /\bapiVersion\W{1,6}agentic-auth\/v1/,
  },
  {
    kind: "decisions",
    schema: "decisionEvent",
    recognises: isDecisionEvent,
    nests: true,
    weakSign: /assay\.tool\.decision/,
  },
];
