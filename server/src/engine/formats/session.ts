import { quote } from "../base/wording";
import type { Document, Node } from "../syntax/document/document";
import { validate } from "../syntax/validation/validate";
import { agentBlocker, agentsOf, type SessionAgents } from "./agents/session";
import { type Files, isUnreadable, type Unreadable } from "./files/files";
import { type Blocker, flawIn, type PolicyFile } from "./files/policy-file";
import { FlowPolicy } from "./flow/policy";
import { openPolicies, roleOf } from "./registry";

export interface Session extends SessionAgents {
  node: Node;
  files: Files;
  /** The session's policies, of every format. */
  opened: PolicyFile[];
  /** The flow policy. If the session has none, this one is empty and its node does not exist. */
  policy: FlowPolicy;
  /** For each policy, the entry of the session's `policy` that names it. */
  entries: ReadonlyMap<PolicyFile, Node>;
  blockers: Blocker[];
}

function open(entry: Node, files: Files): PolicyFile[] | Unreadable {
  if (entry.string === undefined) return [new FlowPolicy(entry, files)];
  const opened = files.open(entry.document, entry.string);
  return isUnreadable(opened) ? opened : openPolicies(opened, files);
}

export function stepsThatExpectLabels(session: Node): Node[] {
  return session
    .get("steps")
    .items()
    .filter((step) => step.has("expect_label"));
}

/** Whether a session only expects labels. It then tests a live server, and has no decisions to simulate. */
export function expectsOnlyLabels(session: Node): boolean {
  const steps = session.get("steps").items();
  return (
    !session.has("policy") && stepsThatExpectLabels(session).length > 0 && !steps.some((step) => step.has("expect"))
  );
}

/** `overrides` stand in for the session's own `policy`. */
export function loadSession(node: Node, files: Files, overrides: readonly Document[] = []): Session {
  const named = node.get("policy");
  const sources =
    overrides.length > 0
      ? overrides.map((document) => ({ via: named, name: document.name, found: openPolicies(document, files) }))
      : named
          .oneOrMany()
          .filter((entry) => entry.string || entry.object)
          .map((entry) => ({ via: entry, name: entry.string, found: open(entry, files) }));

  const own = flawIn(node, validate(node, "session", overrides.length > 0 ? ["policy"] : []));
  const blockers: Blocker[] = own ? [own] : [];
  if (!own && sources.length === 0 && expectsOnlyLabels(node))
    blockers.push({
      text: "This session has no policy to simulate. `labelwright verify` runs it on a server",
      at: node,
      lacksPolicy: true,
    });
  const entries = new Map<PolicyFile, Node>();
  const roles = new Set<string>();
  for (const { via, name, found } of sources) {
    if (isUnreadable(found))
      blockers.push({ text: `The policy ${quote(name)} ${found.problem}`, at: via, via, missing: found.missing });
    for (const policy of isUnreadable(found) ? [] : found) {
      const role = roleOf(policy);
      const flaw = policy.flaw();
      if (flaw)
        blockers.push({
          text: flaw.text,
          cause: flaw.cause,
          at: flaw.at,
          via: policy.node.document === node.document ? undefined : via,
        });
      else if (roles.has(role)) blockers.push({ text: `A session can have only one ${role}`, at: via, via });
      if (!roles.has(role)) entries.set(policy, via);
      roles.add(role);
    }
  }

  const opened = [...entries.keys()];
  const session = {
    node,
    files,
    opened,
    entries,
    policy: opened.find((policy) => policy instanceof FlowPolicy) ?? new FlowPolicy(node.get("flow policy"), files),
    ...agentsOf(node, opened),
  };
  const lastly = blockers.length === 0 ? agentBlocker(node, session, entries) : undefined;
  return { ...session, blockers: lastly ? [lastly] : blockers };
}
