import { memoize } from "../../../base/collections";
import { isShuffle, suggestionFor } from "../../../base/spelling";
import { quote } from "../../../base/wording";
import { kindsUnder } from "../../../formats/flow/known-tools";
import { templatesIn } from "../../../formats/flow/mentions";
import type { FlowPolicy } from "../../../formats/flow/policy";
import { lowerCase } from "../../../monitor/items/lower-case";
import type { Node } from "../../../syntax/document/document";
import { rename, set } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

const BARE_DOMAIN = /^@([\w-]+\.)+[a-z]{2,}$/i;

const prefixOf = (resource: string): string | undefined => /^([a-z][\w-]*):/.exec(lowerCase(resource))?.[1];

/**
 * The prefixes, such as `repo`, of all the resources that a policy's entries can name. The list is empty if an argument
 * supplies a prefix, which could then be anything.
 */
function prefixesIn({ rules: { entries } }: FlowPolicy): string[] {
  const templates = entries.flatMap(templatesIn).map(({ value }) => value);
  return templates.some((template) => /^[^:]*\{/.test(template))
    ? []
    : templates.flatMap((template) => prefixOf(template) ?? []);
}

function* misspeltKeys(policy: FlowPolicy): Iterable<Report> {
  const prefixes = prefixesIn(policy);
  for (const at of policy.node.get("readers").members()) {
    const prefix = prefixOf(at.name);
    if (prefix === undefined || prefixes.includes(prefix)) continue;
    // Servers' labels can name other resources, so `docs:` beside `doc:` may be right. Only swapped letters count as a typo.
    const meant = suggestionFor(
      prefix,
      prefixes.filter((other) => isShuffle(other, prefix)),
    );
    if (meant === undefined) continue;
    const key = meant + at.name.slice(prefix.length);
    yield {
      at,
      part: "key",
      message: `No entry of this policy names a resource that starts with ${quote(`${prefix}:`)}. Did you mean ${quote(key)}?`,
      fixes: [!at.sibling(key).exists && unsafeFix(`Rename the key to ${quote(key)}`, rename(at, key))],
    };
  }
}

/** A handle such as `@ana.example` looks like a domain, so the two can be told apart only if every recipient is an address. */
const sendsOnlyToAddresses = memoize((policy: FlowPolicy): boolean => {
  const kinds = policy.entries.flatMap((entry) =>
    (entry.sends?.recipients ?? []).flatMap(({ pointer }) => kindsUnder(policy, entry, pointer)),
  );
  return kinds.length > 0 && kinds.every((kind) => kind === "address");
});

function* mistakenPrincipals(holder: Node, policy: FlowPolicy): Iterable<Report> {
  for (const list of holder.get("readers").members())
    for (const { node, text } of list.isList ? list.strings() : []) {
      const word = lowerCase(text);
      if (word === "public" || word === "unreachable")
        yield {
          at: node,
          message: `In a list, ${quote(text)} is the name of one reader. If that is not meant, write it without a list.`,
          fixes: [list.items().length === 1 && unsafeFix(`Change the list to ${quote(word)}`, set(list, word))],
        };
      else if (BARE_DOMAIN.test(text) && sendsOnlyToAddresses(policy))
        yield {
          at: node,
          message: `No address is ${quote(text)}, and a recipient must match it whole. For everyone in that domain, write ${quote(`*${text}`)}.`,
          fixes: [unsafeFix(`Change to ${quote(`*${text}`)}`, set(node, `*${text}`))],
        };
    }
}

export const mistakenReaders: Rule = {
  id: "mistaken-readers",
  severity: "warning",
  summary: "A `readers` entry is valid, but does not say what it seems to.",
  doc: `Three slips make a policy refuse ordinary work, or use a wider entry than was meant:

- \`[public]\` is one reader whose name is "public". Write \`public\`.
- \`"@corp.example"\` is no address. Write \`"*@corp.example"\`. It could be a chat handle, so it is reported only if all of the policy's recipients are of the kind \`address\`.
- A policy's key such as \`"fiel:./*"\` swaps two letters at the start of its resources, and so never applies.

Each fix can let more through, so \`--fix\` applies none.`,
  example: {
    bad: `
labelwright: policy/v2
readers:
  repo:acme/site: [public]`,
    good: `
labelwright: policy/v2
readers:
  repo:acme/site: public`,
  },
  checks: {
    policy: (policy) => [...misspeltKeys(policy), ...mistakenPrincipals(policy.node, policy)],
    session: ({ node, policy }) =>
      [node, ...node.get("steps").items()].flatMap((holder) => [...mistakenPrincipals(holder, policy)]),
  },
};
