import { applyAllowance, newErrorIn } from "../allowing/apply";
import { stoppedCallsIn, suggestForLogged } from "../allowing/logged-calls";
import { type Suggestion, suggestFor } from "../engine/analysis/allowance/allowance";
import { offerOf } from "../engine/analysis/allowance/offer";
import { trialOfStep } from "../engine/analysis/allowance/session-trial";
import { visible } from "../engine/base/wording";
import type { Files } from "../engine/formats/files/files";
import type { FlowPolicy } from "../engine/formats/flow/policy";
import { loadSession } from "../engine/formats/session";
import { hashOf } from "../guard/state-folder";
import { loadPolicyFile } from "../workspace/load-policy";
import type { AllowAnswer, AllowParams } from "./allow-protocol";
import { toPath } from "./convert";
import { conversationNamed } from "./guard-watch";
import type { SessionId } from "./protocol";
import type { Services } from "./services";

interface Found {
  policy: FlowPolicy;
  suggestion: Suggestion;
}

async function inConversation(id: string, step: number, { project }: Services): Promise<Found> {
  const call = stoppedCallsIn(conversationNamed(id).folder).find((each) => each.step === step);
  if (!call) throw new Error(`step ${step} was not stopped`);
  const { path } = call.entry.policy;
  await project.workspace.loadGrammarsFor([path]);
  const policy = loadPolicyFile(path, project.workspace);
  return { policy, suggestion: suggestForLogged(call, policy, project.workspace.files()) };
}

function inSession({ uri, index }: SessionId, step: number, { project }: Services, files: Files): Found {
  const node = project.current(toPath(uri))?.contents.sessions[index];
  const session = node && loadSession(node, files);
  if (!session || session.blockers.length > 0) throw new Error("the session does not run");
  return { policy: session.policy, suggestion: suggestFor(trialOfStep(session, step), session.policy, files) };
}

const ALLOWED_ALREADY =
  "The policy allows this call by now. An untrusted conversation gets only the edits that Allow This makes, so after any other, start a new one.";

export async function allow(params: AllowParams, services: Services): Promise<AllowAnswer> {
  const files = services.project.workspace.files();
  const { policy, suggestion } =
    params.in === "conversation"
      ? await inConversation(params.conversation, params.step, services)
      : await services.project.withGrammars(() => inSession(params.session, params.step, services, files));
  const none = (text: string): AllowAnswer => ({ outcome: "none", text: visible(text) });
  if (suggestion.outcome !== "edit") return none(suggestion.outcome === "no edit" ? suggestion.why : ALLOWED_ALREADY);
  const error = newErrorIn(suggestion, policy, files);
  if (error) return none(`The edit would give the policy an error: ${error}`);

  const name = visible(policy.node.document.name);
  const id = hashOf(JSON.stringify([policy.node.document.text, suggestion.edits]));
  if (params.agreed === undefined) return { outcome: "offer", id, policy: name, ...offerOf(suggestion, policy, files) };
  if (params.agreed !== id) throw new Error(`${name} has changed since the edit was offered`);

  const { missed } = await applyAllowance(suggestion, policy, files);
  if (params.in === "session") return { outcome: "applied", text: `Saved ${name}.` };
  const why = suggestion.liftsTaint ? "no answer clears TAINTED_INTO_PRIVILEGED" : missed.get(params.conversation);
  const reach =
    why === undefined
      ? "It holds in this conversation too, so the agent can make the call again."
      : `It holds in new conversations. This one goes on without it: ${visible(why)}.`;
  return { outcome: "applied", text: `Saved ${name}. ${reach}` };
}
