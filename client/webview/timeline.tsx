import { Component, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { StepView } from "../../server/src/engine/preview/model";
import { prefixOf } from "../../server/src/engine/preview/phrases";
import { HostContext } from "./host";
import { DecisionBadge, Icon, Was } from "./parts";

interface RowProps {
  view: StepView;
  selected: boolean;
}

class Row extends Component<RowProps> {
  /** Moving the selection redraws two rows, not thousands. */
  override shouldComponentUpdate({ view, selected }: RowProps): boolean {
    return view !== this.props.view || selected !== this.props.selected;
  }

  render({ view, selected }: RowProps): VNode {
    const call = view.kind === "call" ? view : undefined;
    return (
      <li
        id={`step-${view.step}`}
        role="option"
        aria-selected={selected}
        data-step={view.step}
        class={call?.decision ?? view.kind}
      >
        <span class="number">{view.step}</span>
        <span class="name" title={call && prefixOf(call) + call.tool}>
          {call && call.action !== "call" && (
            <span class="muted">{call.action === "delegate" ? "to" : "authorize"} </span>
          )}
          {view.kind === "event" ? view.name : view.tool}
        </span>
        {call && <DecisionBadge decision={call.decision} />}
        {view.kind === "skipped" && <span class="muted">Skipped</span>}
        {view.kind === "event" && <span class="detail">{view.summary}</span>}
        <Was decision={call?.was} />
        {call?.gained && (
          <span class="detail">
            <Icon name="rise" /> <span class="unseen">The context gains</span> {call.gained}
          </span>
        )}
        {call?.expectation?.holds === false && !call.was && (
          <span class="detail unexpected">expected {call.expectation.wanted}</span>
        )}
      </li>
    );
  }
}

export function Timeline({ steps, selected }: { steps: StepView[]; selected: number }): VNode {
  const { select } = useContext(HostContext);
  const list = useRef<HTMLUListElement>(null);

  // Not scrollIntoView, which would also scroll the page away from the explanation.
  useLayoutEffect(() => {
    const box = list.current;
    const row = box?.children[selected - 1];
    if (!box || !(row instanceof HTMLElement)) return;
    box.scrollTop = Math.min(
      Math.max(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight),
      row.offsetTop,
    );
  }, [selected]);

  const onClick = ({ target }: MouseEvent): void => {
    const step = target instanceof Element && target.closest<HTMLElement>("[data-step]")?.dataset.step;
    if (step) select(Number(step));
  };
  return (
    <section class="timeline" aria-labelledby="timeline-heading">
      <h2 id="timeline-heading">Steps</h2>
      <ul
        ref={list}
        role="listbox"
        tabIndex={0}
        aria-labelledby="timeline-heading"
        aria-activedescendant={`step-${selected}`}
        onClick={onClick}
      >
        {steps.map((view) => (
          <Row key={view.step} view={view} selected={view.step === selected} />
        ))}
      </ul>
    </section>
  );
}
