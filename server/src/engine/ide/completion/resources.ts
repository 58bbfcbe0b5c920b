import { foldersOf } from "../../analysis/simulation/simulate";
import { refOf } from "../../formats/files/step";
import { templatesIn } from "../../formats/flow/mentions";
import type { FlowPolicy } from "../../formats/flow/policy";
import type { Session } from "../../formats/session";
import { argumentsOf } from "../../monitor/entries";
import { fill } from "../../monitor/template";
import { named, type Source, textsOf } from "../places/name-source";

/** The resources and principals that can be written in a `readers` table. */

export function templatesOf(policy: FlowPolicy | undefined): string[] {
  return policy?.entries.flatMap(templatesIn).map(({ value }) => value) ?? [];
}

/** For each of a policy's templates, a glob over all that it can give. */
export function resourceGlobsOf(policy: FlowPolicy | undefined): string[] {
  return templatesOf(policy).map((template) => template.replace(/\{.*\}/s, "*"));
}

/** What a session's calls read, write or carry. */
function resourcesOf({ node, policy }: Session): string[] {
  return node
    .get("steps")
    .items()
    .flatMap((step) => {
      const ref = refOf(step).string ?? "";
      const args = argumentsOf(policy.rules, ref, step.get("arguments").value, foldersOf(node));
      return policy
        .entriesFor(ref)
        .flatMap(templatesIn)
        .flatMap(({ value }) => fill(value, args) ?? []);
    });
}

export const resources: Source = ({ node }, around) => {
  const session = around.sessionAt(node);
  const policy = around.policyAt(node);
  const isPolicyTable = policy?.node.document === node.document && policy.node.id === node.parent?.parent?.id;
  const general = isPolicyTable ? resourceGlobsOf(policy) : (policy?.node.get("readers").keys ?? []);
  return named([...(session ? resourcesOf(session) : []), ...general]);
};

export const principals: Source = ({ node }, around) => {
  const session = around.sessionAt(node)?.node;
  const holders = [around.policyAt(node)?.node, session, ...(session?.get("steps").items() ?? [])];
  const lists = holders.flatMap((holder) => holder?.get("readers").members() ?? []).filter(({ isList }) => isList);
  return textsOf(lists.flatMap((list) => list.strings()));
};
