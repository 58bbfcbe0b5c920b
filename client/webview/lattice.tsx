import type { ComponentChildren, VNode } from "preact";
import type { CallView, Rung, StepView } from "../../server/src/engine/analysis/preview/model";
import { describeLabelView } from "../../server/src/engine/analysis/preview/phrases";
import { series } from "../../server/src/engine/base/wording";
import { Icon, LabelText } from "./parts";

/** Horizontal positions are percentages, so that text does not scale with the panel. Vertical ones are pixels. */
const PITCH = 96;
const MOST_RUNGS = 5;
const COLUMNS = { sink: { x: 9.5, width: 19 }, context: { x: 42.5, width: 36 }, joined: { x: 80.5, width: 35 } };
const RAIL_X = 99.4;

interface Frame {
  lowest: number;
  highest: number;
  y: (rung: number) => number;
}

/** Chooses the few rungs around the selected step that are drawn. */
function frameAround(rungs: Rung[], { after }: StepView): Frame {
  const lowest = Math.max(Math.min(after + 2, rungs.length) - MOST_RUNGS, 0);
  const highest = Math.min(lowest + MOST_RUNGS, rungs.length) - 1;
  return { lowest, highest, y: (rung) => (highest - rung + 0.5) * PITCH };
}

/** Whether to draw the call's sink. It is left out if labels played no part in a refusal. */
function hasSink(view: StepView, { lowest }: Frame): view is CallView {
  return view.kind === "call" && !view.refusedOtherwise && view.before >= lowest;
}

function Box({
  column,
  y,
  state,
  tag,
  children,
}: {
  column: keyof typeof COLUMNS;
  y: number;
  state: string;
  tag?: string;
  children: ComponentChildren;
}): VNode {
  const { x, width } = COLUMNS[column];
  return (
    <div class={`node ${column} ${state}`} style={{ left: `${x}%`, top: `${y}px`, width: `${width}%` }}>
      {tag && <span class="tag">{tag}</span>}
      {children}
    </div>
  );
}

function Edges({ rungs, view, frame }: { rungs: Rung[]; view: StepView; frame: Frame }): VNode {
  const { lowest, highest, y } = frame;
  const { context, joined, sink } = COLUMNS;
  const lines: VNode[] = [];
  for (let index = Math.max(lowest, 1); index <= Math.min(highest + 1, rungs.length - 1); index++) {
    const state = index > view.after ? "ahead" : index > view.before ? "now" : "past";
    lines.push(<path class={`path ${state}`} d={`M${context.x} ${y(index - 1)}V${y(index)}`} />);
    if (!rungs[index]?.joined || index === lowest) continue;
    // Edges from the bottom node run along the side, so that they cross no other node.
    const fromBottom =
      index === 2
        ? `M${context.x} ${y(0)}L${joined.x} ${y(1)}`
        : `M${context.x} ${y(0)}H${RAIL_X}V${y(index - 1)}H${joined.x}`;
    lines.push(
      <path class={`order ${state}`} d={fromBottom} />,
      <path class={`join ${state}`} d={`M${joined.x} ${y(index - 1)}L${context.x} ${y(index)}`} />,
    );
  }
  if (hasSink(view, frame))
    lines.push(<path class={`outflow ${view.decision}`} d={`M${context.x} ${y(view.before)}H${sink.x}`} />);
  return (
    <svg class="edges" viewBox={`0 0 100 ${(highest - lowest + 1) * PITCH}`} preserveAspectRatio="none">
      {lines}
    </svg>
  );
}

function Sink({ view, y }: { view: CallView; y: number }): VNode {
  const { decision, checks } = view;
  const failed = checks.filter(({ outcome, sink }) => sink && outcome === decision);
  // Several actions of a shell line can fail. A certain leak is the one to draw, because it tells the user most.
  const worst = failed.find(({ reason }) => reason === "CONFIDENTIALITY_LEAK") ?? failed.at(-1);
  const audience = worst?.sink ?? view.audience;
  return (
    <Box column="sink" y={y} state={decision} tag={audience ? "sink" : "call"}>
      <Icon name={decision} />
      {audience && <span title={audience.name}>{audience.short}</span>}
    </Box>
  );
}

function whyNoSink({ decision, checks }: CallView): string {
  const reasons = series(checks.flatMap(({ outcome, reason }) => (outcome === decision && reason ? [reason] : [])));
  return decision === "deny"
    ? `Labels did not deny this call. It is denied for ${reasons}.`
    : `Labels did not make this call ask. The reason is ${reasons}.`;
}

function tagOf(index: number, { before, after }: StepView, { joined }: Rung): string | undefined {
  if (index === before) return "context";
  if (index === after) return joined ? "join" : "result = join";
  return undefined;
}

function describe(rungs: Rung[], { before, after }: StepView): string {
  const [from, to] = [before, after]
    .map((index) => rungs[index]?.context)
    .map((label) => label && describeLabelView(label));
  return after === before ? `The context stays ${from}.` : `The context rises from ${from} to ${to}.`;
}

/** The part of the lattice that the session visits, drawn upwards, with the context's path through it. */
export function Lattice({ rungs, view }: { rungs: Rung[]; view: StepView }): VNode {
  const frame = frameAround(rungs, view);
  const { lowest, highest, y } = frame;
  const stateOf = (index: number): string =>
    index > view.after ? "ahead" : index === view.after ? "current" : index >= view.before ? "now" : "past";
  const sources = rungs.slice(lowest, highest + 2).flatMap(({ context }) => context.sources);
  const above = rungs.length - 1 - highest;
  return (
    <section class="lattice" aria-labelledby="lattice-heading">
      <h2 id="lattice-heading">Lattice{view.agent !== undefined && ` of ${view.agent}`}</h2>
      {above > 0 && <p class="beyond">{above} more above</p>}
      <div
        class="drawing"
        role="img"
        aria-label={describe(rungs, view)}
        style={{ height: `${(highest - lowest + 1) * PITCH}px` }}
      >
        <Edges rungs={rungs} view={view} frame={frame} />
        {rungs.slice(lowest, highest + 1).map((rung, offset) => {
          const index = lowest + offset;
          const next = rungs[index + 1];
          const arriving = index >= view.before && index < view.after;
          return (
            <>
              <Box column="context" y={y(index)} state={stateOf(index)} tag={tagOf(index, view, rung)}>
                <LabelText label={rung.context} among={sources} />
              </Box>
              {next?.joined && (
                <Box
                  column="joined"
                  y={y(index)}
                  state={arriving ? "now" : index < view.after ? "past" : "ahead"}
                  tag={arriving ? "result" : `step ${next.step}`}
                >
                  <LabelText label={next.joined} among={sources} />
                </Box>
              )}
            </>
          );
        })}
        {hasSink(view, frame) && <Sink view={view} y={y(view.before)} />}
      </div>
      {lowest > 0 && <p class="beyond">{lowest} more below</p>}
      {view.kind === "call" && view.refusedOtherwise && <p class="muted hint">{whyNoSink(view)}</p>}
    </section>
  );
}
