import { suggestionFor } from "../../../base/spelling";
import { choices, didYouMean, quote } from "../../../base/wording";
import { contractOf, contractWord, supportedWords, unsupportedMembers } from "../../../formats/assay/obligations";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

const DEFAULT_CONTRACTS = {
  restrict_scope: 'the resource must be exactly "*", which no real call passes',
  redact_args: 'the argument "body" is masked, and a call without one fails',
};

export const unsupportedObligation: Rule = {
  id: "unsupported-obligation",
  severity: "warning",
  summary: "An Assay contract has a value that Assay does not support.",
  doc: `Contracts are not checked on loading. Assay 6 then denies every call that carries the obligation, while the
proxy of Assay 5 records the obligation and forwards the call unchanged. Case and surrounding spaces do not matter.
An obligation without a contract is an info, since the default is rarely what is wanted.`,
  example: {
    bad: `
tools:
  restrict_scope: [read_file]
  restrict_scope_contract: { scope_type: path_prefix, scope_value: /app/, scope_match_mode: prefix }`,
    good: `
tools:
  restrict_scope: [read_file]
  restrict_scope_contract: { scope_type: resource, scope_value: /app/, scope_match_mode: prefix }`,
  },
  checks: {
    *assay(policy) {
      for (const obligation of ["restrict_scope", "redact_args"] as const) {
        const contract = contractOf(policy, obligation);
        const user = [...policy.nameLists(obligation), policy.classList(obligation)].find(
          (list) => list.items().length > 0,
        );
        if (user && (contract.value ?? null) === null)
          yield {
            at: user,
            part: "key",
            severity: "info",
            message: `Without ${quote(contract.name)}, ${DEFAULT_CONTRACTS[obligation]}. Add the contract.`,
          };

        for (const at of unsupportedMembers(contract)) {
          const words = supportedWords(at);
          const meant = suggestionFor(contractWord(at) ?? "", words);
          yield {
            at,
            message: `${quote(at.value)} is not a ${at.name} that Assay supports, so wherever this obligation is enforced the call is denied. ${didYouMean(meant, `Use ${choices(words)}.`)}`,
            fixes: (meant ? [meant] : words).map((value) => unsafeFix(`Change to ${quote(value)}`, set(at, value))),
          };
        }

        const value = contract.get("scope_value");
        if (value.string?.includes("*") && contractWord(contract.get("scope_match_mode")) !== "any")
          yield {
            at: value,
            message: `A scope_value has no wildcards, so ${quote(value.value)} matches only a literal star. Use the scope_match_mode "prefix", "contains" or "any".`,
          };
      }
    },
  },
};
