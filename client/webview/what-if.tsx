import type { ComponentChildren, VNode } from "preact";
import { useContext } from "preact/hooks";
import type { WhatIf } from "../../server/src/engine/flow/what-if";
import type { Preview, StepView } from "../../server/src/engine/preview/model";
import { count, visible } from "../../server/src/engine/wording";
import { HostContext } from "./host";
import { Icon } from "./parts";

/** Two suppositions about the same thing undo each other. */
function subjectOf(whatIf: WhatIf): string {
  return JSON.stringify({ ...whatIf, approve: undefined, reads: undefined });
}

function toggled(whatIfs: readonly WhatIf[], whatIf: WhatIf): WhatIf[] {
  const others = whatIfs.filter((other) => subjectOf(other) !== subjectOf(whatIf));
  return others.length < whatIfs.length ? others : [...others, whatIf];
}

function describe(whatIf: WhatIf): string {
  if (whatIf.type === "skip") return `step ${whatIf.step} is skipped`;
  if (whatIf.type === "answer") return `the user ${whatIf.approve ? "approves" : "declines"} step ${whatIf.step}`;
  if (whatIf.type === "disbelieve") return `${whatIf.server} is not believed`;
  if (whatIf.type === "unreachable") return `${whatIf.resource} is unreachable`;
  return `${whatIf.reader} ${whatIf.reads ? "may" : "may not"} read ${whatIf.resource}`;
}

/** Absent where nothing can be simulated again. */
export function Suppose({
  whatIf,
  label,
  kind,
  children,
}: {
  whatIf: WhatIf;
  label?: string;
  kind?: string;
  children: ComponentChildren;
}): VNode | null {
  const { whatIfs } = useContext(HostContext);
  if (!whatIfs) return null;
  return (
    <button class={kind} aria-label={label} title={label} onClick={() => whatIfs.set(toggled(whatIfs.active, whatIf))}>
      {children}
    </button>
  );
}

export function StepWhatIfs({ view }: { view: StepView }): VNode | null {
  const { whatIfs } = useContext(HostContext);
  const { step } = view;
  if (!whatIfs || view.kind === "event") return null;
  const call = view.kind === "call" ? view : undefined;
  return (
    <div class="suppose" role="group" aria-label="What if">
      <span class="muted">What if</span>
      <Suppose whatIf={{ type: "skip", step }}>{call ? "this step is skipped" : "this step is back"}</Suppose>
      {call?.decision === "ask" && (
        <Suppose whatIf={{ type: "answer", step, approve: !call.ran }}>
          the user {call.ran ? "declines" : "approves"}
        </Suppose>
      )}
      {call?.believed !== undefined && (
        <Suppose whatIf={{ type: "disbelieve", server: call.believed }}>{call.server} is not believed</Suppose>
      )}
    </div>
  );
}

/** What is being supposed, and what comes of it. */
export function WhatIfBar({ preview }: { preview: Preview }): VNode | null {
  const { whatIfs } = useContext(HostContext);
  if (!whatIfs || whatIfs.active.length === 0) return null;
  const changed = preview.steps.filter((view) => view.kind === "call" && view.was).length;
  return (
    <section class="supposing" aria-label="What is being supposed">
      <div class="suppose">
        <strong>What if</strong>
        {whatIfs.active.map((whatIf) => (
          <Suppose whatIf={whatIf} kind="chip" label={`Stop supposing that ${visible(describe(whatIf))}`}>
            {visible(describe(whatIf))} <Icon name="deny" />
          </Suppose>
        ))}
      </div>
      <div class="suppose">
        <span role="status">
          {changed === 0 ? "No decision changes." : `${count(changed, "decision changes", "decisions change")}.`}
        </span>
        <button class="link" onClick={whatIfs.save}>
          Save as a new session
        </button>
        <button class="link" onClick={() => whatIfs.set([])}>
          Reset
        </button>
      </div>
    </section>
  );
}
