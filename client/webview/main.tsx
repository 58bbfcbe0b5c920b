import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { WhatIf } from "../../server/src/engine/analysis/what-if/model";
import { AllowThis } from "./allow";
import { firstRefusal, Flow } from "./flow";
import { keepFocus } from "./focus";
import { type Host, HostContext } from "./host";
import type { FromWebview, SavedState, Shown, ToWebview } from "./messages";
import { Notices } from "./notices";
import { Problems } from "./problems";
import "./styles/index.css";
import { WhatIfBar } from "./what-if";

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  getState(): SavedState | undefined;
  setState(state: SavedState): void;
};

const vscode = acquireVsCodeApi();
const save = (change: SavedState): void => vscode.setState({ ...vscode.getState(), ...change });

function App(): VNode | null {
  const [shown, setShown] = useState<Shown>();
  /** What-ifs that were requested but are not shown yet. A quick second click adds to these. */
  const [pending, setPending] = useState<WhatIf[]>();
  const [step, setStep] = useState(vscode.getState()?.step);

  useEffect(() => {
    window.addEventListener("message", ({ data: message }: MessageEvent<ToWebview>) => {
      if (message.type === "select") setStep(message.step);
      if (message.type !== "show") return;
      const { session, supposition, preview } = message;
      save({ session, whatIfs: supposition.whatIf, outline: supposition.outline });
      setShown(message);
      setPending(undefined);
      // While there are problems, the old preview is sent again. Its `moved` was applied the first time, and would move
      // the selection twice.
      const moved = message.problems.length === 0 ? preview?.moved : undefined;
      if (preview) setStep((chosen) => (chosen ? (moved?.[chosen - 1] ?? chosen) : firstRefusal(preview)));
    });
    const { whatIfs = [], outline } = vscode.getState() ?? {};
    vscode.postMessage({ type: "suppose", supposition: { whatIf: whatIfs, outline } });
  }, []);
  useEffect(() => save({ step }), [step]);

  if (!shown) return null;
  const { preview, supposition, problems, problemLinks } = shown;
  const stale = problems.length > 0;
  const applied = (preview ?? supposition).whatIf;
  const host: Host = {
    links: preview?.links ?? [],
    // Links are off while the preview is out of date, because their lines may have moved.
    open: stale ? undefined : (link) => vscode.postMessage({ type: "open", link }),
    select(chosen, { byPlay = false } = {}) {
      setStep(chosen);
      const link = preview?.steps[chosen - 1]?.link;
      if (link !== undefined && !stale && !byPlay) vscode.postMessage({ type: "follow", link });
    },
    whatIfs: stale
      ? undefined
      : {
          active: pending ?? applied,
          irreversible: preview?.irreversible ?? [],
          set(whatIf) {
            setPending(whatIf);
            vscode.postMessage({ type: "suppose", supposition: { whatIf, outline: preview?.outline } });
          },
          save: () => vscode.postMessage({ type: "save" }),
        },
  };
  return (
    <main class={stale ? "stale" : undefined}>
      <HostContext.Provider value={host}>
        <Notices>
          <HostContext.Provider
            value={{ ...host, links: problemLinks, open: (link) => vscode.postMessage({ type: "openProblem", link }) }}
          >
            <Problems problems={problems} hasPicture={preview !== undefined} />
          </HostContext.Provider>
          <WhatIfBar applied={applied} preview={preview} />
        </Notices>
        {preview && (
          <Flow preview={preview} step={step} stale={stale}>
            {/* Allow This is hidden during a what-if, because its edit is worked out for the session as it is written. */}
            {!stale && applied.length === 0 && (
              <AllowThis
                key={step}
                view={preview.steps[(step ?? 1) - 1]}
                post={(message) => vscode.postMessage(message)}
              />
            )}
          </Flow>
        )}
      </HostContext.Provider>
    </main>
  );
}

keepFocus();
render(<App />, document.getElementById("root") ?? document.body);
