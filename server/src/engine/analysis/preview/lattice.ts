import { count, series, visible } from "../../base/wording";
import type { Session } from "../../formats/session";
import type { Audience } from "../../monitor/audience";
import type { Context, Rise } from "../../monitor/context";
import { BOTTOM, flowsTo, isAnonymous, join, type Label } from "../../monitor/label";
import type { CallTrace } from "../simulation/simulate";
import type { LabelsUsed, LabelView, Rung } from "./model";

const MOST_SOURCES = 2;

export function displayName(source: string): string {
  return isAnonymous(source) ? `result of ${source.replace(":", " ")}` : visible(source);
}

export function audienceName({ kind, members }: Audience): string {
  if (kind === "known") return members.length === 0 ? "nobody" : visible(series(members, "and", 2));
  return { none: "nobody else", unknown: "unknown", public: "anyone" }[kind];
}

export function shortAudienceName(audience: Audience): string {
  const name = audienceName(audience);
  const fits = name.length <= 16 && !/\S{9}/.test(name);
  if (fits) return name;
  const isGroup = audience.resource !== undefined && audience.members.some((member) => member.includes("*"));
  return isGroup ? "a group" : count(audience.members.length, "person", "people");
}

export function labelsUsedBy({ policy, agents }: Session): LabelsUsed {
  if (policy.node.exists) return "both";
  return agents.size > 0 ? "integrity" : "none";
}

export function labelView({ integrity, sources }: Label, labels: LabelsUsed = "both"): LabelView {
  if (labels !== "both") return { integrity, sources: [], more: 0, integrityOnly: true };
  return {
    integrity,
    sources: sources.slice(-MOST_SOURCES).map(displayName),
    more: Math.max(sources.length - MOST_SOURCES, 0),
  };
}

/** The part of the lattice that a session visits: a ladder of contexts, each the join of the one below and one new thing. */
class Ladder {
  constructor(
    private readonly labels: LabelsUsed,
    readonly rungs: Rung[] = [{ context: labelView(BOTTOM, labels) }],
  ) {}

  get top(): number {
    return this.rungs.length - 1;
  }

  climb({ step, result: { label } }: CallTrace, { before, after }: Rise): void {
    const { labels } = this;
    if (labels === "integrity" && before.integrity !== after.integrity)
      this.rungs.push({ context: labelView(after, labels), step });
    if (labels !== "both") return;
    // A result with two new sources climbs two rungs, so that each source is a node under their join.
    const added = after.sources.slice(before.sources.length);
    const parts = added.length > 0 ? added.map((source) => ({ ...label, sources: [source] })) : [label];
    let context = before;
    for (const part of parts) {
      const joined = flowsTo(context, part) ? undefined : labelView(part, labels);
      context = join(context, part);
      this.rungs.push({ context: labelView(context, labels), step, joined });
    }
  }
}

/** A ladder for each context of a session. */
export class Ladders {
  private readonly known = new Map<Context, { index: number; ladder: Ladder }>();

  constructor(readonly labels: LabelsUsed) {}

  get rungs(): Rung[][] {
    return this.known.size === 0
      ? [new Ladder(this.labels).rungs]
      : [...this.known.values()].map(({ ladder }) => ladder.rungs);
  }

  /**
   * The ladder and rung at which a context stands now. Before any call there is no context, which is drawn at the
   * bottom of the first ladder.
   */
  placeOf(context: Context | undefined): { ladder: number; rung: number } {
    const found = context && this.entryOf(context);
    return { ladder: found?.index ?? 0, rung: found?.ladder.top ?? 0 };
  }

  take(call: CallTrace): void {
    if (call.began) this.entryOf(call.began, new Ladder(this.labels, [...this.entryOf(call.context).ladder.rungs]));
    for (const rise of call.rises) this.entryOf(rise.context).ladder.climb(call, rise);
  }

  private entryOf(context: Context, ladder = new Ladder(this.labels)): { index: number; ladder: Ladder } {
    const entry = this.known.get(context) ?? { index: this.known.size, ladder };
    this.known.set(context, entry);
    return entry;
  }
}
