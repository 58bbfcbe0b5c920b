import { render, type VNode } from "preact";
import { HostContext } from "../host";
import "../styles/index.css";
import { ComparisonView } from "./comparison";
import { FlowMapView } from "./flow-map";
import type { FromPanel, Subject, ToPanel } from "./messages";

/** The page of the editor's flow map, and of its comparison. */

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void; setState(subject: Subject): void };
const vscode = acquireVsCodeApi();
const send = (message: FromPanel): void => vscode.postMessage(message);
const root = document.getElementById("root") ?? document.body;

function Panel({ subject, content, problem }: ToPanel): VNode {
  const stale = problem !== undefined;
  return (
    <main class="review">
      {stale && (
        <p class="review-problem" role="alert">
          {content && <strong>Out of date. </strong>}
          {problem}{" "}
          <button class="link" onClick={() => send({ type: "problems" })}>
            Show problems
          </button>
        </p>
      )}
      {content && (
        <HostContext.Provider
          key={subject.uris.join()}
          value={{ links: content.links, open: (link) => send({ type: "open", link }), select: () => undefined }}
        >
          {content.type === "map" ? (
            <FlowMapView
              map={content}
              stale={stale}
              makeSession={(path, refs) => send({ type: "session", path, refs })}
              editor={{ send, policies: content.policies.map(({ name }) => name) }}
            />
          ) : (
            <ComparisonView comparison={content} stale={stale} send={send} />
          )}
        </HostContext.Provider>
      )}
    </main>
  );
}

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  vscode.setState(data.subject);
  render(<Panel {...data} />, root);
});
render(<p class="muted">Reading the files…</p>, root);
send({ type: "ready" });
