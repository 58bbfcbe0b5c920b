import { Component, type VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { CallView, StepView } from "../../server/src/engine/analysis/preview/model";
import { prefixOf } from "../../server/src/engine/analysis/preview/phrases";
import { HostContext } from "./host";
import { DecisionBadge, Icon, Name, Quoted, Was } from "./parts";
import { failedExpectationOf } from "./verdict";

interface RowProps {
  view: StepView;
  selected: boolean;
  /** Whether another server has a tool of the same name. */
  ambiguous: boolean;
}

/** The paths, hosts, addresses or commands of a call, which tell it from other calls to the same tool. */
function subjectOf({ read, gained, subject: given }: CallView): string {
  const items = read.flatMap(({ kind, items }) => (kind ? items : []));
  const subject = items.map((item) => (item.type === "clear" ? item.name : "(unclear)")).join(", ");
  const shown = given ?? subject;
  return gained?.endsWith(shown) ? "" : shown;
}

class Row extends Component<RowProps> {
  /** Moving the selection redraws two rows, not thousands. */
  override shouldComponentUpdate({ view, selected }: RowProps): boolean {
    return view !== this.props.view || selected !== this.props.selected;
  }

  render({ view, selected, ambiguous }: RowProps): VNode {
    const call = view.kind === "call" ? view : undefined;
    const subject = call && subjectOf(call);
    const expectation = failedExpectationOf(view);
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
          {call && ambiguous && (
            <span class="muted">
              {call.server}/<wbr />
            </span>
          )}
          {view.kind === "event" ? view.name : <Name text={view.tool} />}
        </span>
        {call && <DecisionBadge decision={call.decision} />}
        {view.kind === "skipped" && <span class="muted">Skipped</span>}
        {view.prompt && view.kind === "event" && <Icon name="user" />}
        {view.prompt && (
          <q class="detail clamped">
            <Quoted words={view.prompt.words} />
          </q>
        )}
        {view.kind === "event" && view.summary && <span class="detail">{view.summary}</span>}
        <Was decision={call?.was} />
        {call?.reasonsWere && <span class="was">other reasons</span>}
        {subject && <span class="detail clamped">{subject}</span>}
        {call?.gained && (
          <span class="detail">
            <Icon name="rise" /> <span class="unseen">The context gains</span> {call.gained}
          </span>
        )}
        {expectation && (
          <span class="detail unexpected">
            expected {expectation.wanted}, got {expectation.got}
          </span>
        )}
      </li>
    );
  }
}

function toolsOfSeveralServers(steps: StepView[]): Set<string> {
  const calls = steps.filter((view) => view.kind === "call").filter(({ server }) => server);
  const lastServer = new Map(calls.map(({ tool, server }) => [tool, server]));
  return new Set(calls.filter(({ tool, server }) => lastServer.get(tool) !== server).map(({ tool }) => tool));
}

export function Timeline({ steps, selected }: { steps: StepView[]; selected: number }): VNode {
  const { select } = useContext(HostContext);
  const list = useRef<HTMLUListElement>(null);
  const shared = useMemo(() => toolsOfSeveralServers(steps), [steps]);

  // scrollIntoView is not used, because it would also scroll the page away from the explanation.
  useLayoutEffect(() => {
    const box = list.current;
    const row = box?.children[selected - 1];
    if (!box || !(row instanceof HTMLElement)) return;
    const reveal = (): void => {
      const least = row.offsetTop + row.offsetHeight - box.clientHeight;
      box.scrollTop = Math.min(Math.max(box.scrollTop, least), row.offsetTop);
    };
    reveal();
    window.addEventListener("resize", reveal);
    return () => window.removeEventListener("resize", reveal);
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
          <Row
            key={view.step}
            view={view}
            selected={view.step === selected}
            ambiguous={view.kind === "call" && shared.has(view.tool)}
          />
        ))}
      </ul>
    </section>
  );
}
