import type { VNode } from "preact";
import type { Preview } from "../../server/src/engine/preview/model";
import { describeTally } from "../../server/src/engine/preview/phrases";
import { Controls } from "./controls";
import { Explanation } from "./explanation";
import { Lanes } from "./lanes";
import { Lattice } from "./lattice";
import { ReadersGrid } from "./readers-grid";
import { Timeline } from "./timeline";
import { Verdict } from "./verdict";
import { WhatIfBar } from "./what-if";

/** The whole picture of one session. Until a step is chosen, it shows the first. */
export function Flow({ preview, step = 1 }: { preview: Preview; step?: number }): VNode {
  const { title, steps, ladders, lanes, tally } = preview;
  const selected = steps[Math.min(step, steps.length) - 1];
  const rungs = ladders[selected?.ladder ?? 0] ?? [];
  return (
    <article class="flow">
      <header>
        <div>
          <h1>{title}</h1>
          <p class="tally">{describeTally(tally)}</p>
        </div>
        {selected && <Controls step={selected.step} count={steps.length} />}
      </header>
      <WhatIfBar preview={preview} />
      {selected ? (
        <>
          <Verdict view={selected} />
          {lanes.length > 0 && <Lanes lanes={lanes} steps={steps} selected={selected.step} />}
          <div class="panes">
            <Timeline steps={steps} selected={selected.step} />
            <Lattice rungs={rungs} view={selected} />
            {selected.kind === "call" && selected.grid && <ReadersGrid grid={selected.grid} />}
            {selected.kind === "call" && <Explanation view={selected} rungs={rungs} />}
          </div>
        </>
      ) : (
        <p>This session has no steps yet.</p>
      )}
    </article>
  );
}
