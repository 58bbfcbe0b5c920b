import type { ComponentChildren, VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { StepView, WhatIfPreview } from "../../server/src/engine/analysis/preview/model";
import { describeWhatIf } from "../../server/src/engine/analysis/what-if/phrases";
import type { WhatIf } from "../../server/src/engine/analysis/what-if/model";
import { count } from "../../server/src/engine/base/wording";
import { type Host, HostContext } from "./host";
import { Icon, LineLink } from "./parts";

/** A key for what a what-if changes. No two what-ifs with the same key hold at once. */
function subjectOf(whatIf: WhatIf): string {
  switch (whatIf.type) {
    case "skip":
    case "answer":
    case "result":
      return JSON.stringify([whatIf.type, whatIf.step]);
    case "disbelieve":
      return JSON.stringify([whatIf.type, whatIf.server]);
    case "visibility":
    case "unreachable":
      return JSON.stringify([whatIf.type, whatIf.resource]);
    case "reader":
      return JSON.stringify([whatIf.type, whatIf.resource, whatIf.reader]);
  }
}

/** Whether a new what-if contradicts an earlier one. */
function overrules(added: WhatIf, earlier: WhatIf): boolean {
  if (added.type !== "visibility" && added.type !== "unreachable") return false;
  const isAboutReaders = earlier.type === "visibility" || earlier.type === "unreachable" || earlier.type === "reader";
  if (!isAboutReaders || added.resource !== earlier.resource) return false;
  if (added.type === "visibility") return added.public || earlier.type === "unreachable";
  return earlier.type === "visibility" && earlier.public;
}

/**
 * The what-ifs after a click. To choose an active one again removes it. To choose its opposite removes it too, unless
 * the files would then not say the opposite.
 */
function toggled({ active, irreversible }: NonNullable<Host["whatIfs"]>, whatIf: WhatIf): WhatIf[] {
  const isAlike = (other: WhatIf): boolean => subjectOf(other) === subjectOf(whatIf);
  const earlier = active.find(isAlike);
  const others = active.filter((other) => other !== earlier);
  const cancels = earlier && (describeWhatIf(earlier) === describeWhatIf(whatIf) || !irreversible.some(isAlike));
  return cancels ? others : [...others.filter((other) => !overrules(whatIf, other)), whatIf];
}

/** A button that adds a what-if. It is not drawn in a standalone page, which cannot simulate. */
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
    <button class={kind} aria-label={label} title={label} onClick={() => whatIfs.set(toggled(whatIfs, whatIf))}>
      {children}
    </button>
  );
}

export function StepWhatIfs({ view }: { view: StepView }): VNode | null {
  const { whatIfs } = useContext(HostContext);
  if (!whatIfs || view.kind === "event") return null;
  const offers: WhatIf[] = view.kind === "call" ? (view.offers ?? []) : [{ type: "skip", step: view.step }];
  return (
    <div class="suppose" role="group" aria-label="What if">
      <span class="muted">What if</span>
      {offers.map((whatIf) => (
        <Suppose key={subjectOf(whatIf)} whatIf={whatIf}>
          {view.kind === "call" ? describeWhatIf(whatIf, { here: true }) : "this step is back"}
        </Suppose>
      ))}
    </div>
  );
}

function describeEffect({ steps }: WhatIfPreview): string {
  const calls = steps.filter((view) => view.kind === "call");
  const decisions = calls.filter(({ was }) => was);
  const reasons = calls.filter(({ reasonsWere }) => reasonsWere);
  const changed =
    decisions.length === 0
      ? "No decision changes."
      : `${count(decisions.length, "decision changes", "decisions change")}.`;
  return reasons.length === 0 ? changed : `${changed} ${count(reasons.length, "has", "have")} other reasons.`;
}

/** Lists the what-ifs and their effect. The list cannot be changed while the preview is out of date. */
export function WhatIfBar({ applied, preview }: { applied: WhatIf[]; preview?: WhatIfPreview }): VNode | null {
  const { whatIfs } = useContext(HostContext);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!list.current?.contains(document.activeElement)) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [applied.length]);

  const setAside = preview?.setAside ?? [];
  if (applied.length + setAside.length === 0) return null;
  return (
    <section class="supposing" aria-label="What is being supposed">
      <div ref={list} class="suppose chips" role="group" aria-label="What-ifs" tabIndex={whatIfs ? undefined : 0}>
        {applied.length > 0 && <strong>What if</strong>}
        {applied.map((whatIf) =>
          whatIfs ? (
            <Suppose
              key={subjectOf(whatIf)}
              whatIf={whatIf}
              kind="chip"
              label={`Stop supposing that ${describeWhatIf(whatIf)}`}
            >
              {describeWhatIf(whatIf)} <Icon name="deny" />
            </Suppose>
          ) : (
            <span class="chip">{describeWhatIf(whatIf)}</span>
          ),
        )}
        {preview?.caveats.map(({ text, link }) => (
          <p class="aside" role="status">
            {text} <LineLink link={link} />
          </p>
        ))}
        {setAside.map((why) => (
          <p class="aside" role="status">
            <strong>Not applied.</strong> {why}
          </p>
        ))}
      </div>
      {whatIfs && preview && (
        <div class="suppose">
          {applied.length > 0 && (
            <>
              <span role="status">
                {applied.length > 1 && `${applied.length} what-ifs. `}
                {describeEffect(preview)}
              </span>
              <button class="link" onClick={whatIfs.save}>
                Save as a new session
              </button>
            </>
          )}
          <button key="reset" class="link" onClick={() => whatIfs.set([])}>
            Reset
          </button>
        </div>
      )}
    </section>
  );
}
