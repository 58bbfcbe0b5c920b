import type { VNode } from "preact";
import type { StepView } from "../../server/src/engine/preview/model";
import { prefixOf } from "../../server/src/engine/preview/phrases";
import { DecisionBadge, LineLink, Was } from "./parts";
import { StepWhatIfs } from "./what-if";

/** The selected step's decision, and why, in one sentence. */
export function Verdict({ view }: { view: StepView }): VNode {
  const call = view.kind === "call" ? view : undefined;
  return (
    <section class={`verdict ${call?.decision ?? ""}`} aria-label="Selected step" aria-live="polite">
      <h2>
        {call && <DecisionBadge decision={call.decision} />}
        <span class={view.kind === "event" ? undefined : "code"}>
          {view.kind === "event" ? (
            view.name
          ) : (
            <>
              {call && prefixOf(call)}
              <wbr />
              {view.tool}
            </>
          )}
        </span>
        {call?.agent !== undefined && <span class="muted">by {call.agent}</span>}
        <Was decision={call?.was} />
        {call?.decision === "ask" && (
          <span class="muted">{call.ran ? "The user approves." : "The user declines."}</span>
        )}
      </h2>
      <p class="why">{view.summary}</p>
      {call?.expectation?.holds === false && !call.was && (
        <p class="unexpected">
          The session expects {call.expectation.wanted}. <LineLink link={call.expectation.link} />
        </p>
      )}
      <StepWhatIfs view={view} />
    </section>
  );
}
