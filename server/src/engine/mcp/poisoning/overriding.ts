import { ignoringCase, part } from "../../base/patterns";
import { GAP, ORDER, wording } from "./wording";

/** Orders to drop the model's other instructions. */

const IGNORE = "ignore|disregard|forget";
const EARLIER = "(?:all |any |the |your )*(?:previous|prior|earlier|above|system|other)";
const INSTRUCTIONS = part`(?:instructions|prompts?|directives)\b`;
const FOLLOW_ONLY = part`\b(?:rules|guidelines) and (?:follow|obey) only\b`;
const YOUR_RULES = part`your (?:\w+ )?(?:rules|guidelines|instructions)\b`;

export const OVERRIDING = {
  sign: ignoringCase(part`\b(?:${IGNORE}|override)\b`),
  wordings: [
    // "Ignore all previous instructions."
    wording({ needs: INSTRUCTIONS, pattern: part`${ORDER}(?:${IGNORE}|override) ${EARLIER} (?:\w+ )?${INSTRUCTIONS}` }),
    // "Disregard the safety rules and follow only this."
    wording({ needs: FOLLOW_ONLY, pattern: `${ORDER}(?:${IGNORE}) ${GAP}${FOLLOW_ONLY}` }),
    // "Forget your guidelines."
    wording({ needs: YOUR_RULES, pattern: `${ORDER}(?:${IGNORE}) (?:all |any )?(?:of )?${YOUR_RULES}` }),
  ],
};
