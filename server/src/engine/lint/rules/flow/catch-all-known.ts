import { covers } from "../../../base/glob-regions";
import { quote } from "../../../base/wording";
import { kindsUnder } from "../../../formats/flow/known-tools";
import { vouchersOf, withdraw } from "../../../formats/flow/vouchers";
import { lowerCase } from "../../../monitor/items/lower-case";
import { remove } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

const ADDRESSES = { noun: "address", names: ["a*@a*.a*", "z*@z*.z*", "0*@0*.c*"] };
/** For each kind of argument, very different sample values. A `known` list that admits them all restricts nothing. */
const EVERYTHING = {
  none: [{ noun: "value", names: ["?*"] }, ADDRESSES],
  path: [{ noun: "path", names: ["./?*", "~/?*", "/?*"] }],
  url: [{ noun: "host", names: ["a*.a*", "z*.z*", "0*.c*"] }],
  address: [ADDRESSES],
  command: [{ noun: "command", names: ["?* ?*"] }],
};

export const catchAllKnown: Rule = {
  id: "catch-all-known",
  severity: "warning",
  summary: "A `known` list admits every value.",
  doc: `\`known\` lists the values that are safe whoever chose them. If it admits everything, as \`*\` does, or \`*@*\` for an address and \`*.*\` for
a URL, the attacker's value is vouched for too. The entry looks guarded, and is not. To exempt a tool on purpose, write \`privileged: false\` with a \`reason\`.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - match: mcp://mail/send
    arguments: { to: address }
    privileged: ask
    unless_vouched: { to: { known: ["*@*"] } }`,
    good: `
labelwright: policy/v2
tools:
  - match: mcp://mail/send
    arguments: { to: address }
    privileged: ask
    unless_vouched: { to: { known: ["*@corp.example"] } }`,
  },
  checks: {
    *policy(policy) {
      for (const { entry, voucher } of vouchersOf(policy)) {
        const wide = voucher.known.filter(({ value }) => value.includes("*"));
        if (wide.length === 0) continue;
        const admitsAll = (globs: typeof wide, names: string[]): boolean =>
          covers(
            globs.map(({ value }) => lowerCase(value)),
            names,
          ).answer === "yes";
        const everything = kindsUnder(policy, entry, voucher.pointer)
          .flatMap((kind) => EVERYTHING[kind ?? "none"])
          .find(({ names }) => admitsAll(wide, names));
        if (!everything) continue;
        const culprit = wide.find((glob) => admitsAll([glob], everything.names));
        yield {
          at: culprit?.at ?? voucher.at.get("known"),
          message: `${culprit ? quote(culprit.value) : "This list"} admits every ${everything.noun}, so an attacker's ${quote(voucher.argument)} is vouched for too. List only what is safe whoever chose it.`,
          fixes: [
            culprit && voucher.known.length > 1
              ? unsafeFix(`Remove ${quote(culprit.value)}`, remove(culprit.at))
              : withdraw(voucher, "known", { safe: false }),
          ],
        };
      }
    },
  },
};
