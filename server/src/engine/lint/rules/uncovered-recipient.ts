import { memoize, unique } from "../../base/collections";
import { parsePointer, startsWith, toPointer } from "../../base/json";
import { quote, series } from "../../base/wording";
import { toolsUnder } from "../../formats/flow/known-tools";
import type { FlowPolicy } from "../../formats/flow/policy";
import { recipientPaths } from "../../mcp/behaviour/recipients";
import { type NamedArgument, nameOfArgument } from "../../monitor/arguments";
import { evaluate, PRESENT } from "../../monitor/condition";
import { argumentsOf, governingEntries } from "../../monitor/entries";
import type { Entry, EntryField } from "../../monitor/policy";
import type { Node } from "../../syntax/document/document";
import { append, nest, set } from "../../syntax/edit/operations";
import { safeFix, unsafeFix, type Report, type Rule } from "../rule";

/** A pointer may reach into each member of a list of recipients. */
function isListed(path: string[], named: readonly NamedArgument<Node>[], { rules }: FlowPolicy): boolean {
  return named
    .map(({ pointer }) => parsePointer(pointer))
    .some(
      (listed) =>
        (listed.length > 0 && startsWith(path, listed)) ||
        (rules.dialect.readsItems && startsWith(listed, path) && !/^\d+$/.test(listed[path.length] ?? "")),
    );
}

/** The entries whose `when` tests only that arguments are present. Only those can cover every call that passes an argument. */
const withoutValueTests = memoize((entries: readonly Entry<Node>[]) =>
  entries.filter(({ when }) => when.every(({ globs }) => globs.includes(PRESENT))),
);

/** The recipient arguments of an entry's tools that are not among those `named`. */
function gapsIn(
  policy: FlowPolicy,
  entry: Entry<Node>,
  field: EntryField,
  named: readonly NamedArgument<Node>[],
): { name: string; pointer: string }[] {
  return toolsUnder(policy, entry).flatMap(({ ref, name, definitions }) => {
    const paths = [
      ...definitions.flatMap(({ inputSchema }) => recipientPaths(inputSchema.value)),
      ...(entry.sends?.recipients ?? []).map(({ pointer }) => parsePointer(pointer)),
    ].filter((path) => path.length > 0 && !isListed(path, named, policy));
    if (paths.length === 0) return [];
    const entries = policy.entriesFor(ref);
    // Another entry may already govern or forbid every call that passes the argument.
    const others = withoutValueTests(entries).filter(
      (other) =>
        (other[field] && entries.indexOf(other) < entries.indexOf(entry)) ||
        (other.forbidden?.value && governingEntries(policy.entries, "forbidden", ref).includes(other)),
    );
    const isHandled = (path: string[]): boolean => {
      if (others.length === 0) return false;
      const args = argumentsOf(policy.rules, ref, nest(path, null));
      return others.some(({ when }) => evaluate(when, args) === "holds");
    };
    return paths.filter((path) => !isHandled(path)).map((path) => ({ name, pointer: toPointer(path) }));
  });
}

function spelledLike(named: readonly NamedArgument<Node>[], pointer: string): string {
  return named.some(({ argument }) => /^[^/]/.test(argument)) ? nameOfArgument(pointer) : pointer;
}

/** Vouching for `to` alone lifts the privilege whatever is in `bcc`. */
function* unvouchedRecipients(policy: FlowPolicy, entry: Entry<Node>): Iterable<Report> {
  const vouchers = entry.privileged?.unless_vouched ?? [];
  if (vouchers.length === 0) return;
  const recipients = gapsIn(policy, entry, "privileged", []).map(({ pointer }) => parsePointer(pointer));
  const model = vouchers.find((voucher) => recipients.some((path) => isListed(path, [voucher], policy)));
  const names = unique(
    gapsIn(policy, entry, "privileged", vouchers).map(({ pointer }) => spelledLike(vouchers, pointer)),
  );
  if (!model || names.length === 0) return;
  const missing = series(names.map(quote));
  yield {
    at: entry.at.get("unless_vouched"),
    part: "key",
    message: `This vouches for ${quote(model.argument)} but not for ${missing}, so injected text can add a recipient there and the privilege is still lifted. Add ${names.length === 1 ? "it" : "them"}.`,
    fixes: [
      unsafeFix(
        `Vouch for ${missing} in the same way`,
        ...names.map((name) => set(model.at.sibling(name), model.at.value ?? null)),
      ),
    ],
  };
}

export const uncoveredRecipient: Rule = {
  id: "uncovered-recipient",
  severity: "warning",
  summary: "A tool has a recipient argument that `sends` or `unless_vouched` leaves out.",
  doc: `Only the pointers under \`recipients\` are checked against the readers. An injected prompt can put an allowed name in
\`to\` and its own in \`bcc\`. Recipient arguments are recognised by name: \`to\`, \`cc\`, \`bcc\`, \`recipients\`, \`attendees\` and the like.

The fix is safe: it adds names to the check. One case can become allowed: a call that passes only \`bcc\` had an unknown
audience before the fix, and is now decided by whether that recipient may read the context.

Likewise, an \`unless_vouched\` that names one recipient argument must name them all. That fix is not applied unasked.`,
  example: {
    bad: `
labelwright: policy/v1
servers:
  mail:
    trust_labels: false
    tools: [{ name: send, inputSchema: { type: object, properties: { to: {}, bcc: {} } } }]
tools:
  - { match: mcp://mail/send, sends: { recipients: [/to] } }`,
    good: `
labelwright: policy/v1
servers:
  mail:
    trust_labels: false
    tools: [{ name: send, inputSchema: { type: object, properties: { to: {}, bcc: {} } } }]
tools:
  - { match: mcp://mail/send, sends: { recipients: [/to, /bcc] } }`,
  },
  checks: {
    *policy(policy) {
      for (const entry of policy.entries) {
        yield* unvouchedRecipients(policy, entry);
        const list = entry.sends?.at.get("recipients");
        if (!entry.sends || !list?.isList) continue;
        const gaps = gapsIn(policy, entry, "sends", entry.sends.recipients);
        const pointers = unique(gaps.map(({ pointer }) => spelledLike(entry.sends?.recipients ?? [], pointer)));
        if (pointers.length === 0) continue;
        const missing = series(pointers.map(quote));
        const tools = series(unique(gaps.map(({ name }) => name)), "and", 3);
        yield {
          at: list,
          message: `These recipients leave out ${missing} of ${tools}, so private data could go to anyone named there, unchecked. Add ${pointers.length === 1 ? "it" : "them"}.`,
          fixes: [safeFix(`Add ${missing}`, ...append(list, pointers))],
        };
      }
    },
  },
};
