import { quote } from "../../../base/wording";
import { kindsUnder } from "../../../formats/flow/known-tools";
import { vouchersOf, withdraw } from "../../../formats/flow/vouchers";
import type { Rule } from "../../rule";

export const vouchedCommand: Rule = {
  id: "vouched-command",
  severity: "error",
  summary: "`by` is asked to vouch for a shell command.",
  doc: `\`by\` looks for a value in what the user typed. A part of a command is another command: \`rm -r ~\` occurs in
\`rm -r ~/.cache\`. So \`by\` never vouches for an argument of the kind \`command\`. List the commands that may run under \`known\`.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - match: host://shell
    privileged: ask
    unless_vouched: { command: { by: user } }`,
    good: `
labelwright: policy/v2
tools:
  - match: host://shell
    privileged: ask
    unless_vouched: { command: { known: [git status, npm test] } }`,
  },
  checks: {
    *policy(policy) {
      for (const { entry, voucher } of vouchersOf(policy)) {
        if (!voucher.by || !kindsUnder(policy, entry, voucher.pointer).includes("command")) continue;
        yield {
          at: voucher.by.at,
          message: `${quote(voucher.argument)} is a command, and "by" cannot vouch for one: "rm -r ~" occurs in "rm -r ~/.cache". List the commands under "known".`,
          fixes: [withdraw(voucher, "by", { safe: voucher.known.length > 0 })],
        };
      }
    },
  },
};
