import type { Direction } from "../engine/analysis/diff/difference";
import type { FlowMap } from "../engine/analysis/flow-map/model";
import type { Link, Sentence } from "../engine/analysis/preview/model";
import type { Kind } from "../engine/formats/files/contents";

export const FILES_REQUEST = "labelwright/files";
export interface FileEntry {
  uri: string;
  kind: Kind | "recording";
}

/** The requests below do what their commands do, and fail with the cause. Paths in an answer are relative to `folder`. */
export interface ReviewParams {
  uris: string[];
  folder?: string;
}
/** Takes manifests, and returns the text of a draft policy. */
export const DRAFT_REQUEST = "labelwright/init";
/** Takes a policy or manifests, and returns an EditorMap. */
export const FLOWS_REQUEST = "labelwright/flows";
/** A map whose links and files are URIs. */
export interface EditorMap extends FlowMap {
  type: "map";
  /** If the map has no policy: the workspace's policies that name some of its manifests. */
  policies: { uri: string; name: string }[];
}
/** Takes a policy or manifests, and returns the map as a standalone HTML page. */
export const MAP_PAGE_REQUEST = "labelwright/flowsPage";
/** Takes a policy or manifests and one path of their map, and returns the text of a session. */
export const PATH_SESSION_REQUEST = "labelwright/pathSession";
export interface PathSessionParams extends ReviewParams {
  path: number;
  refs: string[];
}
/** Takes two versions, and returns their differences as Markdown. */
export const DIFF_REQUEST = "labelwright/diff";
/** Takes two versions, and returns a Comparison. */
export const COMPARISON_REQUEST = "labelwright/comparison";
export interface Comparison {
  type: "comparison";
  title: string;
  summary: string;
  notes: string[];
  sections: {
    direction: Direction;
    heading: string;
    /** `texts` are the old and the new wording, where a reader has to compare them. Each example is a call, and the rest of its sentence. */
    rows: { subjects: string[]; sentence: Sentence; texts?: string[]; examples?: string[][] }[];
  }[];
  links: Link[];
}
/** Takes a recording and any policies, and returns the text of a session. */
export const REPLAY_REQUEST = "labelwright/replay";
