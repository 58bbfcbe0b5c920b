import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Offer } from "../../server/src/engine/analysis/allowance/offer";
import type { StepView } from "../../server/src/engine/analysis/preview/model";
import { series } from "../../server/src/engine/base/wording";
import type { AllowAnswer } from "../../server/src/lsp/allow-protocol";
import type { AllowMessage, AllowQuestion, AllowReply } from "./allow-messages";

let tickets = 0;

function ask(post: (message: AllowMessage) => void, question: AllowQuestion): Promise<AllowAnswer> {
  const ticket = ++tickets;
  return new Promise((resolve) => {
    const listen = ({ data }: MessageEvent<Partial<AllowReply>>): void => {
      if (data.type !== "allow" || data.ticket !== ticket || !data.answer) return;
      window.removeEventListener("message", listen);
      resolve(data.answer);
    };
    window.addEventListener("message", listen);
    post({ type: "allow", ticket, ...question });
  });
}

function Consequences({ alsoAllows }: Pick<Offer, "alsoAllows">): VNode {
  if (alsoAllows.length === 0)
    return <p class="muted">Comparing the two policies shows nothing else that it allows.</p>;
  return (
    <>
      <h3>What changes, by diff</h3>
      <ul>
        {alsoAllows.map(({ subjects, text, examples: [example] }) => (
          <li>
            <span class="code">{series(subjects)}</span> {text}
            {example && <div class="muted">For example, {example}</div>}
          </li>
        ))}
      </ul>
    </>
  );
}

interface AllowThisProps {
  view: StepView | undefined;
  post: (message: AllowMessage) => void;
}

/** Offers the narrowest edit that lets a stopped call through. Give it a `key` for each step. */
export function AllowThis({ view, post }: AllowThisProps): VNode | null {
  const [answer, setAnswer] = useState<AllowAnswer>();
  const [isWaiting, setWaiting] = useState(false);
  const card = useRef<HTMLElement>(null);
  // The answer replaces the button that had the focus. The card takes the focus, so that a second key press cannot
  // accept an edit unread.
  useEffect(() => void (answer && card.current?.focus()), [answer]);
  if (view?.kind !== "call" || (view.decision === "allow" && answer?.outcome !== "applied")) return null;

  async function send(question: AllowQuestion): Promise<void> {
    if (isWaiting) return;
    setWaiting(true);
    setAnswer(await ask(post, question));
    setWaiting(false);
  }
  const { step } = view;
  if (!answer)
    return (
      <p class="allow-this">
        <button aria-busy={isWaiting} onClick={() => void send({ step })}>
          {isWaiting ? "Finding the narrowest edit…" : "Allow This…"}
        </button>
      </p>
    );
  return (
    <section class={`allow-this offer ${answer.outcome}`} aria-label="Allow this" tabIndex={-1} ref={card}>
      {answer.outcome === "offer" ? (
        <>
          {answer.edits.map(({ title, covers, adds }) => (
            <>
              <h2>{title}</h2>
              <p>{covers}</p>
              <pre class="code">{adds}</pre>
            </>
          ))}
          <Consequences alsoAllows={answer.alsoAllows} />
          {answer.liftsTaint && (
            <p class="ask">
              <strong>It can lift TAINTED_INTO_PRIVILEGED,</strong> so no conversation that is already untrusted gets
              it.
            </p>
          )}
          <p class="buttons">
            <button class="primary" aria-busy={isWaiting} onClick={() => void send({ step, agreed: answer.id })}>
              Add to {answer.policy}
            </button>
            <button onClick={() => setAnswer(undefined)}>Cancel</button>
          </p>
        </>
      ) : (
        <p>
          <strong>{answer.outcome === "applied" ? "Done." : "Nothing was changed."}</strong> {answer.text}{" "}
          <button class="link" onClick={() => setAnswer(undefined)}>
            Close
          </button>
        </p>
      )}
    </section>
  );
}
