import { render } from "preact";
import { HostContext } from "../host";
import type { FromMap, ToMap } from "../messages";
import "../styles/index.css";
import { FlowMapView } from "./flow-map";

declare function acquireVsCodeApi(): { postMessage(message: FromMap): void };
const vscode = acquireVsCodeApi();

window.addEventListener("message", ({ data: { map, problem } }: MessageEvent<ToMap>) => {
  render(
    <main>
      {problem !== undefined && (
        <p class="problems" role="alert">
          <strong>{map ? "Out of date: " : "There is no map: "}</strong>
          {problem}
        </p>
      )}
      {map && (
        <HostContext.Provider
          value={{
            links: map.links,
            open: (link) => vscode.postMessage({ type: "open", link }),
            select: () => undefined,
          }}
        >
          <FlowMapView map={map} makeSession={(path, refs) => vscode.postMessage({ type: "session", path, refs })} />
        </HostContext.Provider>
      )}
    </main>,
    document.getElementById("root") ?? document.body,
  );
});
vscode.postMessage({ type: "ready" });
