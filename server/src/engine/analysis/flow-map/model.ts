import type { Json, JsonObject } from "../../base/json";
import type { Decision } from "../../monitor/decide";
import type { Role } from "../draft/profile";
import type { Link, Sentence } from "../preview/model";

/** The paths from untrusted input, through private data, to a sink: plain data, so that whatever draws it decides nothing. */
export interface FlowMap {
  title: string;
  /** False if there is no policy, so that the roles are inferred and every path is open. */
  enforced: boolean;
  /** Set if the policy judges by actions, and so lets the agent run code. */
  runsCode?: true;
  links: Link[];
  /** The policy and the manifests that the map was made from. */
  files: string[];
  /** Manifests in the given folder that its policy does not name. Their tools are on no path. */
  leftOut?: string[];
  /** The servers that have no manifest, so that only the tools which an entry names exactly are mapped. */
  withoutManifest?: string[];
  /** A sentence on what could not be read of the tools. */
  caveat?: string;
  /** Whole tools may be among what could not be read, and so paths may be missing. */
  isIncomplete?: boolean;
  groups: Group[];
  /** Worst first: open ones, and among those the ones that rest least on guesses. */
  paths: FlowPath[];
  /** The fewest tools whose removal closes every open path. Unless it is `least`, the search was cut short. */
  cut: { tools: string[]; least: boolean };
  /** How many of the policy's entries still say that `init` guessed them. */
  guesses: number;
  /** If there is no policy: how the paths would fare under the one that `init` drafts. */
  underDraft?: Tally;
  /** Whether that draft also covers the host's own tools, whose paths this map lacks. */
  draftCoversHost?: boolean;
  /** What a path's session names as its policy: a path, or the policy itself. */
  policy: Json;
}

export type Status = "open" | "asked" | "stopped";
/** How many paths have each status. */
export type Tally = Record<Status, number>;

/** Tools of one server that play one role, and that the policy treats alike. */
export interface Group {
  role: Role;
  server: string;
  /** What they have in common, as a phrase. */
  about: string;
  /** They are sinks whose call carries the private data itself. */
  isCarrier?: boolean;
  members: Member[];
}

export interface Member {
  ref: string;
  name: string;
  /** A call in which the tool plays the role, and the readers that make it so. */
  step: JsonObject;
  readers: JsonObject;
  /** Recipients of the call, who are taken to be readers of the private data. */
  insiders?: string[];
  /** What the user must have typed, for its arguments to be vouched for. */
  prompt?: string;
  /** Its name alone tells a reader that it plays the role, so it makes a good example. */
  telling: boolean;
  /** What in its definition makes it a sink, as a clause. Absent if that is no guess. */
  evidence?: string;
  /**
   * True if its manifest was given beside the policy and is not named by it, so that a session under the policy lacks
   * its definition.
   */
  besidePolicy?: boolean;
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
  /** The sink's call carries the private data itself, so the read is no call of its own. */
  isCarried?: boolean;
  /** It counts as open only because the opposite could not be proved. */
  undecided?: boolean;
  /** What the policy decides for each call in turn, up to the first denial. Empty if there is no policy, or if undecided. */
  decisions: Decision[];
  /** An edit that closes the path. Only the first few open paths of a policy have one. */
  change?: Change;
}

/** An edit to the policy that closes a path. The changed policy has been mapped, and the path is not open in it. */
export interface Change {
  /** What the edit does, in the imperative. */
  title: string;
  /** The edit as a person reads it. Each hunk's line counts in the file as the earlier hunks leave it. */
  hunks: Hunk[];
  /** The edit as an editor applies it: `text` replaces what the link spans. */
  edit: { link: number; text: string };
  /** The paths of the changed policy. */
  after: Tally;
}

export interface Hunk {
  /** The first line that is removed, or before which lines are added, from 1. */
  line: number;
  removed: string[];
  added: string[];
}
