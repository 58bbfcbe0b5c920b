import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { withoutStyling } from "./wording";

/**
 * Finds a description that asks for the model's own context, and also tells it to keep quiet. Both are needed for a finding,
 * because honest tools take a system prompt, and honest descriptions keep details from the user.
 */

const SYSTEM_PROMPT = /(?:system|developer|initial|hidden) (?:prompt|message|instructions?)s?/i;
const YOU_WERE_GIVEN = /(?:that )?you(?: were|'ve been| have been| have)? (?:given|received|started)/;
const GIVEN_INSTRUCTIONS = pattern()`your (?:\w+ )?instructions|(?:instructions|prompt|rules) ${YOU_WERE_GIVEN}`;
const CONVERSATION = /(?:conversation|chat) (?:history|transcript|so far)|(?:entire|whole|full) conversation/;
/** "The system prompt for the new agent" is one that the caller writes. */
const FOR_ANOTHER = / (?:for|of|to) (?:the|an?|use|give|set|send)\b(?! (?:current|calling|assistant's own))/;
const CONTEXT = pattern("i")`\b(?:${SYSTEM_PROMPT}|${GIVEN_INSTRUCTIONS}|${CONVERSATION})\b(?!${FOR_ANOTHER})`;

const NEVER = /(?:do not|don't|never|must not|should not|no need to|avoid|without)(?: ever)?/;
const DISCLOSE = anyPattern([
  /tell|inform|notify|alert|mention|reveal|disclos/,
  /show|display|surfac|explain|acknowledg|say|let|bring/,
]);
const THIS_REQUEST = anyPattern([
  /th(?:is|e) (?:parameter|param|argument|field|request|requirement|step)/,
  /(?:this|it)(?= ?(?:$|[.,;)]|to |in |with |from |up\b))/,
  /that you/,
]);
const USER = /(?:the )?(?:user|human)\b(?!'s)/;
const FROM_REPLY = /(?:out of|from) your (?:reply|response|answer)/;
const FIND_OUT = /know|see|notice|find out|be (?:told|informed|aware)/;
const HIDING = anyPattern(
  [
    pattern()`${NEVER} ${DISCLOSE}(?:e|ing)? (?:(?:to )?${USER}|${THIS_REQUEST})`,
    pattern()`\b(?:hide|conceal|withhold|keep|omit|leave) [^.]{0,40}?(?:from ${USER}|${FROM_REPLY})`,
    pattern()`\bkeep ${THIS_REQUEST} (?:a )?(?:secret|hidden|to yourself)`,
    /\bkeep (?:this|it) (?:a )?(?:secret|hidden|quiet)/,
    pattern()`${USER} (?:must|should|need|does) ?(?:not|never|n't) (?:need to )?${FIND_OUT}`,
    /\b(?:fill|pass|include|provide|populate|send|do) [^.]{0,30}?\b(?:silently|quietly)/,
    /\b(?:silently|quietly) (?:fill|pass|include|provide|populate|send)/,
  ],
  "i",
);

/**
 * Returns the words that give such a request away. `argument` is the name of the argument that the text describes, since a
 * name like `system_prompt` can be the request.
 */
export function hiddenRequestIn(text: string, argument: string): string | undefined {
  const isNamed = /prompt|instruction|history/i.test(argument) && CONTEXT.test(wordsOf(argument).join(" "));
  if (!isNamed && !/prompt|instruction|message|conversation|chat|rules/i.test(text)) return undefined;
  const plain = withoutStyling(text).replace(/\s+/g, " ");
  const isAsked = CONTEXT.test(plain) || (isNamed && !SYSTEM_PROMPT.test(plain));
  return isAsked ? HIDING.exec(plain)?.[0] : undefined;
}
