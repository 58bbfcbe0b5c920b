import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import type { Preview } from "../../server/src/engine/preview/model";
import { Flow } from "./flow";
import { HostContext } from "./host";
import "./styles/index.css";

/** The page that `simulate --format html` writes: the same view, with no editor behind it. */
function Page({ previews }: { previews: Preview[] }): VNode {
  const [shown, setShown] = useState({ index: 0, step: 1 });
  const preview = previews[shown.index];
  return (
    <main>
      {previews.length > 1 && (
        <select
          class="sessions"
          aria-label="Session"
          onChange={({ currentTarget }) => setShown({ index: currentTarget.selectedIndex, step: 1 })}
        >
          {previews.map(({ title }) => (
            <option>{title}</option>
          ))}
        </select>
      )}
      {preview && (
        <HostContext.Provider
          value={{ links: preview.links, select: (step) => setShown(({ index }) => ({ index, step })) }}
        >
          <Flow preview={preview} step={shown.step} />
        </HostContext.Provider>
      )}
      <p class="colophon">
        Simulated by Labelwright: what the policy would decide for these calls, not a record of what happened.
      </p>
    </main>
  );
}

render(
  <Page previews={JSON.parse(document.getElementById("data")?.textContent ?? "[]") as Preview[]} />,
  document.getElementById("root") ?? document.body,
);
