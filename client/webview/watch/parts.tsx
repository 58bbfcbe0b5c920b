import type { ComponentChildren, VNode } from "preact";
import { failedChecks } from "../../../server/src/engine/analysis/preview/phrases";
import { count } from "../../../server/src/engine/base/wording";
import type { ConversationEntry, Watched, WatchedConversation } from "../../../server/src/lsp/guard-protocol";
import type { GuardState, HostStatus } from "../../../server/src/lsp/installation-protocol";
import { LineLink, StepLink } from "../parts";

interface ConversationsProps {
  conversations: ConversationEntry[];
  shown?: string;
  onPick: (id: string) => void;
}

const TIME = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export function Conversations({ conversations, shown = "", onPick }: ConversationsProps): VNode {
  return (
    <select aria-label="Conversation" value={shown} onChange={({ currentTarget }) => onPick(currentTarget.value)}>
      {shown === "" && (
        <option value="" disabled>
          Choose a conversation
        </option>
      )}
      {conversations.map(({ id, host, time, steps, denials }) => (
        <option key={id} value={id}>
          {TIME.format(time)}, {host}: {count(steps, "step")}
          {denials > 0 && `, ${count(denials, "denial")}`}
        </option>
      ))}
    </select>
  );
}

export function Unreadable({ problems, isAnother }: { problems: string[]; isAnother: boolean }): VNode | null {
  if (problems.length === 0) return null;
  return (
    <div class="problems" role="alert">
      <strong>
        {isAnother
          ? "The log of a later conversation, perhaps of another workspace, cannot be read."
          : "The guard's log cannot be read."}
      </strong>
      <div class="causes" role="group" aria-label="Causes" tabIndex={0}>
        {problems.map((problem) => (
          <p class="said">Cause: {problem}.</p>
        ))}
        {!isAnother && <p class="said">A new conversation starts a new log, and will show here.</p>}
      </div>
    </div>
  );
}

/**
 * A host's status, in the words of `guard status`. The closing remark about the sandbox is left out, since it is no
 * fault to mend.
 */
function HostLine({ status: { title, summary, details, obstacles, caveats } }: { status: HostStatus }): VNode {
  return (
    <p>
      <strong>
        {title}: {summary}.
      </strong>{" "}
      {details.slice(0, obstacles.length + caveats.length).join(" ")}{" "}
      <span class="muted">{details.slice(obstacles.length + caveats.length).join(" ")}</span>
    </p>
  );
}

const TONES: Record<GuardState, string> = {
  enforcing: "allow",
  observing: "ask",
  "denying everything": "deny",
  "not running": "deny",
  "not installed": "ask",
};

/** A sentence on how the conversation itself was treated, for when that may differ from the host's present settings. */
function pastOf({ observes, keepsPolicy, status: { state } }: WatchedConversation): string | undefined {
  if (state === "denying everything" && keepsPolicy)
    return "If the fault is in the policy, this conversation goes on under its own copy.";
  if (state === "enforcing") return observes ? "But this conversation's latest step was only observed." : undefined;
  if (state === "observing" && observes) return undefined;
  return observes ? "The latest step was only observed." : "The latest step was enforced.";
}

export function Status({ shown, children }: { shown: WatchedConversation; children: ComponentChildren }): VNode {
  const { observes, status, preview } = shown;
  const past = pastOf(shown);
  const last = (decision: string, name: string): VNode | undefined => {
    const view = preview.steps.findLast((each) => each.kind === "call" && each.decision === decision);
    return (
      view && (
        <p>
          Last {name}: <StepLink step={view.step} />
        </p>
      )
    );
  };
  return (
    <div class={`status ${observes && status.state === "enforcing" ? "ask" : TONES[status.state]}`}>
      <HostLine status={status} />
      {past && <p>{past}</p>}
      {last("deny", "denial")}
      {last("ask", "question")}
      {children}
    </div>
  );
}

interface FollowingProps {
  isFollowing: boolean;
  isLatest: boolean;
  onFollow: () => void;
}

export function Following({ isFollowing, isLatest, onFollow }: FollowingProps): VNode {
  if (isFollowing) return <p class="muted following">Following</p>;
  return (
    <button class="link following" onClick={onFollow}>
      {isLatest ? "Follow the newest step" : "Follow the latest conversation"}
    </button>
  );
}

/** Leads from a call that was not simply allowed to the lines of the policy that decided so. */
export function Responsible({ shown, step }: { shown: WatchedConversation; step: number }): VNode | null {
  const { preview, policyLink, underOlderPolicy } = shown;
  const view = preview.steps[step - 1];
  const failed = view?.kind === "call" ? failedChecks(view) : [];
  const hasChanged = underOlderPolicy.includes(step);
  if (failed.length === 0 && !hasChanged) return null;
  return (
    <div class="responsible">
      {failed.map(({ isGuardsOwn, reason, link }) => (
        <p>
          <span class="code">{reason}</span>{" "}
          {link !== undefined ? (
            <>
              comes from <LineLink link={link} />
            </>
          ) : isGuardsOwn ? (
            "is the guard's own refusal, and no line of the policy can lift it."
          ) : (
            <>
              comes from the strict defaults, because no line of <LineLink link={policyLink} /> says otherwise.
            </>
          )}
        </p>
      ))}
      {hasChanged && (
        <p class="ask changed">
          <strong>The policy has changed:</strong> this was decided by an earlier text, so its lines may have moved. An
          untrusted conversation keeps the policy that it had, and gains only what Allow This adds.
        </p>
      )}
    </div>
  );
}

export function NoConversation({ watched, onGuard }: { watched: Watched; onGuard: () => void }): VNode {
  const { installed, stateFolder } = watched;
  const isJudged = installed.some(({ state }) => state === "enforcing" || state === "observing");
  return (
    <section class="waiting">
      <h1>No conversation yet</h1>
      {installed.map((status) => (
        <div class={`status ${TONES[status.state]}`}>
          <HostLine status={status} />
        </div>
      ))}
      {isJudged && <p>Start a new conversation with the agent, and it will show here.</p>}
      {installed.length === 0 && (
        <>
          <p>The guard is not installed in this workspace, so no agent is being checked.</p>
          <button onClick={onGuard}>Guard This Workspace…</button>
        </>
      )}
      <p class="muted">
        Conversations are read from <span class="code">{stateFolder}</span>. If the agent's host has{" "}
        <span class="code">LABELWRIGHT_STATE</span> set, VS Code needs the same value.
      </p>
    </section>
  );
}
