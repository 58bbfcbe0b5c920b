import { quote } from "../../../base/wording";
import { kindsUnder } from "../../../formats/flow/known-tools";
import type { FlowPolicy } from "../../../formats/flow/policy";
import { vouchersOf } from "../../../formats/flow/vouchers";
import type { Entry } from "../../../monitor/policy";
import type { Node } from "../../../syntax/document/document";
import type { StringNode } from "../../../syntax/document/string-node";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

/** A domain, with whatever stands before it, and perhaps a star after it. */
const AROUND_DOMAIN = /^(\*|\*\.|[^@]+@(?:\*\.?)?)?((?:[a-z\d][a-z\d-]*\.)+[a-z]{2,})(\*?)$/i;

function reportOn({ node, text }: StringNode, kind: "url" | "address"): Report[] {
  const [, before = "", domain, after] = AROUND_DOMAIN.exec(text) ?? [];
  const isOpenBefore = before.endsWith("*");
  if (!domain || (!isOpenBefore && !after)) return [];
  const local = kind === "url" ? "" : `${/^.+(?=@)/.exec(before)?.[0] ?? "*"}@`;
  const lookalike = isOpenBefore ? `evil-${domain}` : `${domain}.evil.example`;
  const meant = isOpenBefore ? `${local || "*."}${domain}` : `${before}${domain}`;
  return [
    {
      at: node,
      message: `${quote(text)} also admits the domain ${lookalike}, which anyone can register. Did you mean ${quote(meant)}?`,
      fixes: [unsafeFix(`Change to ${quote(meant)}`, set(node, meant))],
    },
  ];
}

/** Whether an entry allows anything. A glob that is too wide does no harm in an entry that only restricts calls. */
function letsThrough({ sends, privileged, forbidden }: Entry<Node>): boolean {
  return sends?.to === "none" || privileged?.value === false || forbidden?.value === false;
}

function admittingLists(policy: FlowPolicy): { entry: Entry<Node>; pointer: string; at: Node }[] {
  return [
    ...vouchersOf(policy).map(({ entry, voucher: { pointer, at } }) => ({ entry, pointer, at: at.get("known") })),
    ...policy.entries
      .filter(letsThrough)
      .flatMap((entry) => entry.when.map(({ pointer, at }) => ({ entry, pointer, at }))),
  ];
}

export const lookalikeDomain: Rule = {
  id: "lookalike-domain",
  severity: "warning",
  summary: "A glob over a domain also admits domains that an attacker can register.",
  doc: `\`*corp.example\` matches \`evil-corp.example\`, and \`corp.example*\` matches \`corp.example.evil.example\`. For hosts, list \`corp.example\` and
\`*.corp.example\`. For addresses, write \`*@corp.example\`.

It covers arguments of the kind \`url\` or \`address\`, in \`known\` and in the \`when\` of an entry that lets calls through, and addresses in the policy's \`readers\`.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - { match: host://fetch, when: { url: "*corp.example" }, sends: none }`,
    good: `
labelwright: policy/v2
tools:
  - { match: host://fetch, when: { url: [corp.example, "*.corp.example"] }, sends: none }`,
  },
  checks: {
    *policy(policy) {
      if (!policy.rules.dialect.readsItems) return;
      for (const { entry, pointer, at } of admittingLists(policy)) {
        const starred = at.strings().filter(({ text }) => text.includes("*"));
        const kind =
          starred.length > 0 && kindsUnder(policy, entry, pointer).find((one) => one === "url" || one === "address");
        if (kind) yield* starred.flatMap((glob) => reportOn(glob, kind));
      }
      for (const list of policy.node.get("readers").members())
        yield* list.strings().flatMap((reader) => reportOn(reader, "address"));
    },
  },
};
