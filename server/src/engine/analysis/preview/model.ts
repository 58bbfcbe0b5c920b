import type { Audience } from "../../monitor/audience";
import type { Because } from "../../monitor/because";
import type { Decision } from "../../monitor/decide";
import type { ArgumentKind } from "../../monitor/items/item";
import type { Integrity } from "../../monitor/label";
import type { Position } from "../../syntax/document/lines";
import type { Outline } from "../what-if/step-outline";
import type { WhatIf } from "../what-if/model";

/** A session as it is shown: plain data, complete, so that whatever draws it decides nothing. */
export interface Preview {
  title: string;
  /** The lines that the rest refers to, by index. */
  links: Link[];
  /** Why it cannot run. If there are any, there are no steps. */
  blockers: Sentence[];
  steps: StepView[];
  labels: LabelsUsed;
  /** Each context's path, from the bottom of the lattice up. */
  ladders: Rung[][];
  /** Empty unless the session has agents. */
  lanes: Lane[];
  tally: Record<Decision, number> & { failedExpectations: number };
}

/** The parts of a label that the session's policies decide by: agent manifests know only taint, and Assay no labels. */
export type LabelsUsed = "both" | "integrity" | "none";

export interface Supposition {
  whatIf: WhatIf[];
  /** The session as it was when the what-ifs' steps were numbered. Without it, the numbers are taken as they are. */
  outline?: Outline;
}

export interface Asked extends Partial<Supposition> {
  /** The outline of the preview that is on show, for learning where its steps have gone. */
  lastShown?: Outline;
}

/** Its `whatIf` are those that were applied, numbered by its own `outline`. */
export interface WhatIfPreview extends Preview, Supposition {
  /** Why the other what-ifs were not applied. */
  setAside: string[];
  /** Why a what-if that was applied does less than it seems to. */
  caveats: Sentence[];
  /** The applied what-ifs whose opposite is not what the files say, so that dropping one does not suppose its opposite. */
  irreversible?: WhatIf[];
  /** While anything is supposed, a link to each of the other files that the decisions rest on. */
  restsOn?: number[];
  /** For each step of `lastShown`, the number that it has now, or null if it is gone. */
  moved?: (number | null)[];
}

/** What `simulate --format html` writes. */
export interface Report {
  title: string;
  previews: Preview[];
  /** One message for each session that cannot run. */
  failures: string[];
}

export interface Link {
  path: string;
  /** As in "policy.yaml:12". */
  label: string;
  start: Position;
  end: Position;
}

export interface Sentence {
  text: string;
  from?: Because["from"];
  link?: number;
}

/** A label, cut to what fits: a context can gather thousands of sources. */
export interface LabelView {
  integrity: Integrity;
  sources: string[];
  /** How many earlier sources are not named. */
  more: number;
  /** True if no policy tracks sources. The label must then not be shown as public merely because it has none. */
  integrityOnly?: boolean;
}

export interface Rung {
  context: LabelView;
  /** The step that raised the context to here. Absent at the bottom. */
  step?: number;
  /** The label that was joined with the rung below, unless that label is this rung itself. */
  joined?: LabelView;
}

export interface Lane {
  agent: string;
  /** One for each step. */
  cells: Cell[];
}

export interface Cell {
  /** After the step. */
  state: Integrity | "idle" | "revoked";
  event?: "calls" | "begins" | "tainted" | "revoked";
}

export type StepView = CallView | EventView | SkippedView;

interface StepBase {
  /** Its place in `steps`, from 1. */
  step: number;
  note?: string;
  /** Covers the whole step. */
  link: number;
  /** Whose context is shown, if the session has agents. */
  agent?: string;
  ladder: number;
  /** The rungs of that context before and after it. */
  before: number;
  after: number;
  /** The step in one sentence. Empty if it is only a prompt. */
  summary: string;
  /** What the user typed. It is usually an event of its own, but may come with a call. */
  prompt?: PromptView;
}

/** A quotation. Its marked runs are those that vouch for a value. */
export type Words = { text: string; marked?: boolean }[];

export interface PromptView {
  words: Words;
  /** The steps that have an argument for which it vouches. */
  vouchesFor: number[];
}

/** An argument as the policy read it. Of a long list, the items that are unclear or not vouched for come first. */
export interface ArgumentView {
  name: string;
  kind?: ArgumentKind;
  items: ItemView[];
  moreItems: number;
  /** Why it is unclear although each of its items is clear, as a clause. */
  doubt?: string;
}

/** `vouching` is absent where no `unless_vouched` names the argument. */
export type ItemView = { type: "clear"; name: string; vouching?: VouchingView } | { type: "unclear"; unclear: string };

export type VouchingView = { link: number } & (
  { by: "nothing" } | { by: "known"; glob: string } | { by: "prompt" | "result"; step: number; words: Words }
);

/** A prompt, a change of readers, a wait, a revocation, another request or a note. */
export interface EventView extends StepBase {
  kind: "event";
  name: string;
}

export interface SkippedView extends StepBase {
  kind: "skipped";
  tool: string;
}

export interface CallView extends StepBase {
  kind: "call";
  action: "call" | "authorize" | "delegate";
  /** Empty for a delegation, whose `tool` is the agent. */
  server: string;
  tool: string;
  /** As they are written, on one line. */
  arguments: string;
  /** For one of a host's own tools: its command, files, address or query, as they were given. */
  subject?: string;
  /** Those that the policy looked at. */
  read: ArgumentView[];
  /** Present if it is judged by its actions. Of very many, those that are stopped come first. */
  actions?: ActionView[];
  moreActions?: number;
  /** What it does that stops it, as a sentence. */
  risk?: string;
  decision: Decision;
  reasons: string[];
  /** Whether it is refused, and for no reason that has to do with labels. */
  refusedOtherwise: boolean;
  /** The decision without the what-ifs, if it differs. */
  was?: Decision;
  /** The reasons without the what-ifs, if they differ although the decision does not. */
  reasonsWere?: string[];
  /** What could be supposed about it. Absent where nothing can be simulated again. */
  offers?: WhatIf[];
  /** The exact name of its server, if the policy believes it. */
  believed?: string;
  ran: boolean;
  /** Set if the guard decided it, for a real agent. */
  isReal?: true;
  /** What became of a real agent's call, if the decision alone does not show it. */
  remark?: string;
  /** What the context gained, if anything. */
  gained?: string;
  /** The agents above the caller that it tainted. */
  spreadTo: string[];
  checks: CheckView[];
  obligations: Sentence[];
  /** The hash that a transaction token would commit the call to. The lists hold JSON Pointers into the arguments. */
  binding?: { hash?: string; covered: string[]; uncovered: string[]; unresolved: string[]; link?: number };
  /** All audiences as one. Absent where the flow rules do not apply. `short` fits a small box. */
  audience?: { kind: Audience["kind"]; name: string; short: string; why: Sentence };
  /** Where each audience comes from, and who is in it. */
  audiences: Sentence[];
  /** The private resources that go to the audience without entering the context. */
  carried: Sentence[];
  privilege?: Sentence;
  grid?: Grid;
  result: { label: LabelView; integrity: Sentence[]; confidentiality: Sentence[] };
  expectation?: { holds: boolean; wanted: string; got: string; link: number };
}

export interface ActionView {
  /** Such as "read". */
  name: string;
  does: string;
  decision: Decision;
  /** Why it is stopped, or why a question was spared. */
  why?: Sentence;
}

export interface CheckView extends Sentence {
  name: string;
  /** True for the check by which the guard protects itself, which no policy can lift. */
  isGuardsOwn?: boolean;
  reason?: string;
  outcome: "passed" | "skipped" | Exclude<Decision, "allow">;
  /** The steps that brought the taint or the secrets. */
  causes: number[];
  /**
   * If labels fail the check, the audience that the data would reach. In a shell line, it is that of the action that
   * fails.
   */
  sink?: { name: string; short: string };
}

/** Who can read each source that the context holds or the call carries. Those that make the call fail come first. */
export interface Grid {
  sources: {
    name: string;
    /** Exactly as in `readers`; `name` is for show. */
    resource: string;
    step?: number;
    state: "listed" | "unreachable" | "anonymous" | "public";
    count: number;
    /** Whether an entry of its list has a `*`, so that `count` is not the number of its readers. */
    hasWildcards?: boolean;
    /** Whether only the call brings it, and the context does not hold it. */
    carried?: boolean;
    /** Whether a trusted context may send it to anyone. */
    declassified?: boolean;
    link?: number;
  }[];
  /** `reads` has one entry for each source: null if its readers are not known. `all` is their intersection. */
  people: {
    name: string;
    /** Exactly as in `readers`. Absent for the public at large. */ reader?: string;
    inAudience: boolean;
    reads: (boolean | null)[];
    /** For each source, the entry with a `*` that admits this reader, if there is one. Absent if there is none at all. */
    admittedBy?: (string | null)[];
    /** Whether this reader sees the call, and may not read a source that is checked. */
    leaks: boolean;
    all: boolean | null;
  }[];
  moreSources: number;
  morePeople: number;
}
