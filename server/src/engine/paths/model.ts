import type { Decision } from "../flow/decide";
import type { Json, JsonObject } from "../json";
import type { Link, Sentence } from "../preview/model";
import type { Role } from "../review/profile";

/** The paths from untrusted input, through private data, to a sink: plain data, so that whatever draws it decides nothing. */
export interface FlowMap {
  title: string;
  /** False if there is no policy, so that the roles are inferred and every path is open. */
  enforced: boolean;
  links: Link[];
  groups: Group[];
  /** Open ones first. */
  paths: FlowPath[];
  /** The fewest tools whose removal closes every open path. Unless it is `least`, the search was cut short. */
  cut: { tools: string[]; least: boolean };
  /** What a path's session names as its policy: a path, or the policy itself. */
  policy: Json;
}

export type Status = "open" | "asked" | "stopped";

/** Tools of one server that play one role, and that the policy treats alike. */
export interface Group {
  role: Role;
  server: string;
  /** What they have in common, as a phrase. */
  about: string;
  members: Member[];
}

export interface Member {
  ref: string;
  name: string;
  /** A call in which the tool plays the role, and the readers that make it so. */
  step: JsonObject;
  readers: JsonObject;
}

/** Every combination of an input, a read and a sink from these groups, which are given by index. */
export interface FlowPath {
  status: Status;
  inputs: number[];
  reads: number[];
  sinks: number[];
  why: Sentence[];
  /** The read comes first, because the policy would refuse it after the input. */
  readFirst: boolean;
  /** What the policy decides for each call in turn, up to the first denial. Empty if there is no policy. */
  decisions: Decision[];
}
