import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Flow } from "./flow";
import { HostContext } from "./host";
import type { FromWebview, SavedState, Shown, ToWebview } from "./messages";
import { Problems } from "./problems";
import "./styles/index.css";

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  getState(): SavedState | undefined;
  setState(state: SavedState): void;
};

const vscode = acquireVsCodeApi();
const save = (change: SavedState): void => vscode.setState({ ...vscode.getState(), ...change });

function App(): VNode | null {
  const [shown, setShown] = useState<Shown>();
  const [whatIfs, setWhatIfs] = useState(vscode.getState()?.whatIfs ?? []);
  const [step, setStep] = useState(vscode.getState()?.step);

  useEffect(() => {
    window.addEventListener("message", ({ data: message }: MessageEvent<ToWebview>) => {
      if (message.type === "select") setStep(message.step);
      if (message.type !== "show") return;
      save({ session: message.session });
      setShown(message);
    });
  }, []);
  useEffect(() => save({ step }), [step]);
  useEffect(() => {
    save({ whatIfs });
    vscode.postMessage({ type: "suppose", whatIfs });
  }, [whatIfs]);

  if (!shown) return null;
  const { preview, problems, problemLinks } = shown;
  const select = (chosen: number): void => {
    setStep(chosen);
    const link = preview?.steps[chosen - 1]?.link;
    if (link !== undefined && problems.length === 0) vscode.postMessage({ type: "follow", link });
  };
  return (
    <main>
      <HostContext.Provider
        value={{ links: problemLinks, open: (link) => vscode.postMessage({ type: "openProblem", link }), select }}
      >
        <Problems problems={problems} hasPicture={preview !== undefined} />
      </HostContext.Provider>
      {preview && (
        <HostContext.Provider
          value={{
            links: preview.links,
            open: (link) => vscode.postMessage({ type: "open", link }),
            select,
            whatIfs:
              problems.length > 0
                ? undefined
                : { active: whatIfs, set: setWhatIfs, save: () => vscode.postMessage({ type: "save" }) },
          }}
        >
          <Flow preview={preview} step={step} />
        </HostContext.Provider>
      )}
    </main>
  );
}

render(<App />, document.getElementById("root") ?? document.body);
