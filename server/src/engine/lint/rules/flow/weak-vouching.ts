import { asList, child, type Json, parsePointer } from "../../../base/json";
import { wordsOf } from "../../../base/spelling";
import { quote } from "../../../base/wording";
import { kindOfArgument, mayHaveArgument, resolveArgument, toolsUnder } from "../../../formats/flow/known-tools";
import type { FlowPolicy, Target } from "../../../formats/flow/policy";
import { vouchersOf, withdraw } from "../../../formats/flow/vouchers";
import { globsFor, PRESENT } from "../../../monitor/condition";
import type { Rule } from "../../rule";

/** A value of this many characters is unlikely to be in a prompt by chance. */
const LONG = 6;
const SHORT_NAME = /\b(ids?|numbers?|num|index|count|amount|quantity|price)$/;
const LONG_NAME = /\b(phone|mobile|account|card|iban|routing|tracking|passport|serial)\b/;

function isLong(schema: Json | undefined): boolean {
  const examples = asList(child(schema, "examples"));
  return (
    Number(child(schema, "minLength")) >= LONG ||
    Number(child(schema, "minimum")) >= 10 ** (LONG - 1) ||
    /^(uuid|email|uri|url)$/.test(JSON.stringify(child(schema, "format") ?? "").slice(1, -1)) ||
    /\b(uuid|guid|e-?mail address)\b/i.test(JSON.stringify(child(schema, "description") ?? "")) ||
    (examples.length > 0 && examples.every((example) => JSON.stringify(example).replaceAll('"', "").length >= LONG)) ||
    refusesShortNumbers(child(schema, "pattern"))
  );
}

/**
 * Whether a pattern plainly rules out short numbers, by starting with a letter or demanding a length. It is read and not
 * run, since a user's pattern could backtrack for ever.
 */
function refusesShortNumbers(pattern: Json | undefined): boolean {
  return typeof pattern === "string" && /^\^\(?([A-Za-z]|\[[A-Z-]+\])|\{([6-9]|\d\d)/.test(pattern);
}

function mayBeShort(policy: FlowPolicy, target: Target, pointer: string): boolean {
  if (kindOfArgument(policy, target.ref, pointer) || !mayHaveArgument(policy, target, pointer)) return false;
  const path = parsePointer(pointer);
  const name = wordsOf(path.findLast((segment) => segment !== "*") ?? "").join(" ");
  const schemas = resolveArgument(policy, target, path).flatMap((resolved) =>
    resolved.found ? [child(resolved.schema, "items") ?? resolved.schema] : [],
  );
  if (LONG_NAME.test(name) || (schemas.length > 0 && schemas.every(isLong))) return false;
  const types = schemas.flatMap((schema) => asList(child(schema, "type")));
  return SHORT_NAME.test(name) || types.includes("integer") || types.includes("number");
}

export const weakVouching: Rule = {
  id: "weak-vouching",
  severity: "warning",
  summary: "`by` vouches for a short number or id, which a prompt may hold by chance.",
  doc: `\`by\` vouches for any value that the user typed, for whatever purpose. After "What is on for June 13?", injected text can have
the agent delete file 13. Vouch by something longer, such as a name or an address, or list the values under \`known\`.

An argument is reported if its schema says that it is a number, or if its name ends in \`id\`, \`number\`, \`amount\` or the like. It is left alone
if its \`format\`, \`pattern\`, \`minLength\`, \`minimum\` or \`examples\` show that it is long, if it is a phone or account number, or if the entry's \`when\` limits it.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - match: mcp://drive/delete_file
    privileged: ask
    unless_vouched: { file_id: { by: user } }`,
    good: `
labelwright: policy/v2
tools:
  - match: mcp://drive/delete_file
    privileged: ask`,
  },
  checks: {
    *policy(policy) {
      for (const { entry, voucher } of vouchersOf(policy)) {
        const { by, argument, pointer } = voucher;
        if (!by || globsFor(entry.when, pointer)?.includes(PRESENT) === false) continue;
        if (!toolsUnder(policy, entry).some((target) => mayBeShort(policy, target, pointer))) continue;
        yield {
          at: by.at,
          message: `${quote(argument)} may be a short number or id, and any "June 13" in a prompt vouches for 13. Vouch by a longer argument, or list the values under "known".`,
          fixes: [withdraw(voucher, "by", { safe: false })],
        };
      }
    },
  },
};
