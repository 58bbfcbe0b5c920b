import type { Connection } from "vscode-languageserver/node";
import { allow } from "./allow";
import { ALLOW_REQUEST } from "./allow-protocol";
import { failingAs } from "./failure";
import { apply, listHosts, listPolicies, plan, workspaceStatus } from "./guard-install";
import {
  GUARD_APPLY_REQUEST,
  GUARD_HOSTS_REQUEST,
  GUARD_PLAN_REQUEST,
  GUARD_POLICIES_REQUEST,
  GUARD_STATUS_REQUEST,
} from "./installation-protocol";
import { CONVERSATION_SESSION_REQUEST, WATCH_REQUEST, type WatchParams } from "./guard-protocol";
import { conversationSession } from "./guard-session";
import { Watcher } from "./guard-watch";
import type { Services } from "./services";

export function answerGuardRequests(connection: Connection, services: Services): void {
  const answer = <Params>(
    method: string,
    failure: string,
    respond: (params: Params, services: Services) => unknown,
  ): void => {
    connection.onRequest(method, (params: Params) => failingAs(failure, () => respond(params, services)));
  };

  const watcher = new Watcher(services);
  connection.onRequest(WATCH_REQUEST, (params: WatchParams) => watcher.look(params));
  connection.onRequest(GUARD_POLICIES_REQUEST, () => listPolicies(services));
  connection.onRequest(GUARD_STATUS_REQUEST, () => workspaceStatus(services));
  answer(GUARD_HOSTS_REQUEST, "Cannot guard with this policy", listHosts);
  answer(GUARD_PLAN_REQUEST, "Cannot change the host's settings", plan);
  answer(GUARD_APPLY_REQUEST, "Cannot change the host's settings", apply);
  answer(ALLOW_REQUEST, "Cannot allow this call", allow);
  answer(CONVERSATION_SESSION_REQUEST, "Cannot save the conversation", ({ conversation }: { conversation: string }) =>
    conversationSession(conversation, services),
  );
}
