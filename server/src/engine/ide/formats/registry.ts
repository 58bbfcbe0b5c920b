import { contains } from "../../formats/schema-map";
import type { Part } from "../../syntax/document/locate";
import type { Node } from "../../syntax/document/document";
import type { Sources } from "../places/name-source";
import type { Surroundings } from "../places/surroundings";
import { aboutAgentName, AGENT_SOURCES, agentLinesFor, agentOccurrences, agentOutline } from "./agents";
import {
  aboutAssayName,
  aboutEvent,
  ASSAY_SOURCES,
  assayLinesFor,
  assayOccurrences,
  assayOutline,
  digestOccurrence,
} from "./assay";

/** What the editor offers in the policy formats of other programs. */
export const FORMAT_FEATURES = [
  {
    kind: "assay-policy",
    sources: ASSAY_SOURCES,
    occurrences: assayOccurrences,
    linesFor: assayLinesFor,
    outlineOf: assayOutline,
  },
  {
    kind: "agent-manifest",
    sources: AGENT_SOURCES,
    occurrences: agentOccurrences,
    linesFor: agentLinesFor,
    outlineOf: agentOutline,
  },
] as const;

/** Where completion finds names, if the node is in one of these formats. */
export function sourcesInOtherFormat(node: Node, { contents }: Surroundings): Sources | undefined {
  return FORMAT_FEATURES.find(({ kind }) => contents.nodesOf(kind).some((root) => contains(root, node)))?.sources;
}

/** The hover for a name that only one of these formats gives a meaning. */
export function aboutNameInOtherFormat(node: Node, part: Part, around: Surroundings): string | undefined {
  if (part === "key") return aboutAssayName(node, part, around);
  return aboutAgentName(node, around) ?? aboutAssayName(node, part, around) ?? aboutEvent(node, around);
}

/**
 * The occurrence at a place in a decision log. A log can be long, so its occurrences are looked up one at a time and
 * never listed.
 */
export const occurrenceInLog = digestOccurrence;
