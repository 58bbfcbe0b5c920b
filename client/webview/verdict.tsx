import type { VNode } from "preact";
import type { CallView, PromptView, StepView } from "../../server/src/engine/analysis/preview/model";
import { describeFailedExpectation, failedChecks, prefixOf } from "../../server/src/engine/analysis/preview/phrases";
import { capitalize, series } from "../../server/src/engine/base/wording";
import { DecisionBadge, LineLink, Name, Quoted, StepLink, Was } from "./parts";
import { StepWhatIfs } from "./what-if";

/** An `expect` is about the session as written, so a verdict that a what-if changed does not fail it. */
export function failedExpectationOf(view: StepView): CallView["expectation"] {
  const failed = view.kind === "call" && view.expectation?.holds === false && !view.was && !view.reasonsWere;
  return failed ? view.expectation : undefined;
}

const MOST_STEPS = 12;

function Prompt({ prompt: { words, vouchesFor } }: { prompt: PromptView }): VNode {
  return (
    <>
      <blockquote aria-label="What the user typed">
        <Quoted words={words} />
      </blockquote>
      {vouchesFor.length > 0 && (
        <p class="muted">
          The marked words vouch for{" "}
          {vouchesFor.slice(0, MOST_STEPS).map((step, index) => (
            <>
              {index > 0 && ", "}
              <StepLink step={step} />
            </>
          ))}
          {vouchesFor.length > MOST_STEPS && ` and ${vouchesFor.length - MOST_STEPS} more`}.
        </p>
      )}
    </>
  );
}

/** The first words that vouch for an allowed call. The explanation has the rest. */
function vouchedIn({ read, decision }: CallView): VNode[] {
  const items = decision === "allow" ? read.flatMap(({ items }) => items) : [];
  const passages = items
    .flatMap((item) => (item.type === "clear" && item.vouching) || [])
    .flatMap((vouching) => (vouching.by === "prompt" || vouching.by === "result" ? vouching : []));
  return passages.slice(0, 1).map(({ words, step }) => (
    <blockquote>
      <Quoted words={words} /> <StepLink step={step} />
    </blockquote>
  ));
}

function outcomeOf({ remark, decision, action, ran }: CallView): string | undefined {
  if (remark !== undefined) return `${capitalize(remark)}.`;
  if (decision !== "ask" || action === "authorize") return undefined;
  return ran ? "The user approves." : "The user declines.";
}

function Why({ view }: { view: StepView }): VNode {
  const failed = view.kind === "call" ? failedChecks(view) : [];
  if (failed.length === 0) return <p class="why">{view.summary}</p>;
  return (
    <ul class="why">
      {failed.map(({ reason, outcome, text }) => (
        <li class={outcome}>
          <strong class="code">{reason}</strong> {text}
        </li>
      ))}
    </ul>
  );
}

/** The selected step's decision, with every reason for it. */
export function Verdict({ view }: { view: StepView }): VNode {
  const call = view.kind === "call" ? view : undefined;
  const expectation = failedExpectationOf(view);
  const outcome = call && outcomeOf(call);
  return (
    <section
      class={`verdict ${call?.decision ?? (view.prompt ? "prompt" : "")}`}
      aria-label="Selected step"
      aria-live="polite"
      tabIndex={-1}
    >
      <h2>
        {call && <DecisionBadge decision={call.decision} />}
        <span class={view.kind === "event" ? undefined : "code"}>
          {view.kind === "event" ? view.name : <Name text={(call ? prefixOf(call) : "") + view.tool} />}
        </span>
        {call?.agent !== undefined && <span class="muted">by {call.agent}</span>}
        <Was decision={call?.was} />
        {outcome && <span class="muted">{outcome}</span>}
      </h2>
      {view.prompt && <Prompt prompt={view.prompt} />}
      {call?.subject && <p class="code subject">{call.subject}</p>}
      {call?.risk && <p class="why">{call.risk}</p>}
      <Why view={view} />
      {call && vouchedIn(call)}
      {call?.reasonsWere && <p class="muted">Without the what-if, it was for {series(call.reasonsWere)}.</p>}
      {view.note && view.note !== view.summary && <p class="note">{view.note}</p>}
      {expectation && (
        <p class="unexpected">
          {describeFailedExpectation(expectation)} <LineLink link={expectation.link} />
        </p>
      )}
      <StepWhatIfs view={view} />
    </section>
  );
}
