import { quote } from "../base/wording";
import type { Document, Node } from "../syntax/document/document";
import { DecisionPoint } from "./agents/decision-point";
import { AgentManifest } from "./agents/manifest";
import { agentManifestsIn } from "./agents/neighbours";
import { AssayPolicy, configuredAssayPolicy } from "./assay/policy";
import { AssayProxy } from "./assay/proxy";
import { type Contents, contentsOf } from "./files/contents";
import type { Files, Unreadable } from "./files/files";
import type { PolicyFile } from "./files/policy-file";
import { settingsFor } from "./files/settings";
import type { StepEnforcer } from "./files/step";
import { FlowPolicy } from "./flow/policy";
import { mayBeAssayPolicy } from "./recognition/assay";

/** Every policy that a document holds, in whichever format. */
export function policiesIn(contents: Contents, files: Files): PolicyFile[] {
  return [
    ...contents.policies.map((node) => new FlowPolicy(node, files)),
    ...contents.nodesOf("assay-policy").map((node) => configuredAssayPolicy(node, files)),
    ...agentManifestsIn(contents),
  ];
}

/** The policies of a file that is named as one, and so need not look like one. */
export function openPolicies(document: Document, files: Files): PolicyFile[] | Unreadable {
  const found = contentsOf(document, settingsFor(document.path, files).kind);
  const policies = policiesIn(found, files).filter(({ format, node }) => format !== "flow" || !node.parent);
  const root = document.roots.find(({ value }) => value !== null);
  if (policies.length > 0) return policies;
  if (root && document.problems.length > 0) return [new FlowPolicy(root, files)];
  if (root && !found.kind && mayBeAssayPolicy(root)) return [configuredAssayPolicy(root, files)];
  return {
    problem:
      'is not a flow policy, which has "labelwright: policy/v2" or "policy/v1", nor an Assay policy or an agent manifest',
  };
}

/** The policies of other formats, each at work in one session, in the order in which their denials are listed. */
export function enforcersOf(policies: readonly PolicyFile[], session: Node, root: string | undefined): StepEnforcer[] {
  const manifests = policies.filter((policy) => policy instanceof AgentManifest);
  return [
    ...policies.filter((policy) => policy instanceof AssayPolicy).map((policy) => new AssayProxy(policy)),
    ...(root === undefined ? [] : [new DecisionPoint(manifests, root, session.get("consented"))]),
  ];
}

/** Names the role of a policy in a session, which can have only one policy in each role. */
export function roleOf(policy: PolicyFile): string {
  if (policy instanceof AgentManifest) return `manifest for ${quote(policy.name)}`;
  return policy.format === "flow" ? "flow policy" : "Assay policy";
}
