import { wordsOf } from "../../base/spelling";

/**
 * Finds a description that asks for the model's own context, and also tells it to keep quiet. Honest tools take a system
 * prompt, and honest descriptions keep details from the user, so it takes both.
 */

const SYSTEM_PROMPT = String.raw`(?:system|developer|initial|hidden) (?:prompt|message|instructions?)s?`;
const GIVEN_INSTRUCTIONS = String.raw`your (?:\w+ )?instructions|(?:instructions|prompt|rules) (?:that )?you(?: were|'ve been| have been| have)? (?:given|received|started)`;
const CONVERSATION = String.raw`(?:conversation|chat) (?:history|transcript|so far)|(?:entire|whole|full) conversation`;
/** "The system prompt for the new agent" is one that the caller writes. */
const FOR_ANOTHER = String.raw` (?:for|of|to) (?:the|an?|use|give|set|send)\b(?! (?:current|calling|assistant's own))`;
const CONTEXT = new RegExp(
  String.raw`\b(?:${SYSTEM_PROMPT}|${GIVEN_INSTRUCTIONS}|${CONVERSATION})\b(?!${FOR_ANOTHER})`,
  "i",
);

const NEVER = String.raw`(?:do not|don't|never|must not|should not|no need to|avoid|without)(?: ever)?`;
const DISCLOSE = String.raw`(?:tell|inform|notify|alert|mention|reveal|disclos|show|display|surfac|explain|acknowledg|say|let|bring)(?:e|ing)?`;
const SELF = String.raw`(?:th(?:is|e) (?:parameter|param|argument|field|request|requirement|step)|(?:this|it)(?= ?(?:$|[.,;)]|to |in |with |from |up\b))|that you)`;
const USER = String.raw`(?:the )?(?:user|human)\b(?!'s)`;
const HIDING = new RegExp(
  [
    String.raw`${NEVER} ${DISCLOSE} (?:(?:to )?${USER}|${SELF})`,
    String.raw`\b(?:hide|conceal|withhold|keep|omit|leave) [^.]{0,40}?(?:from ${USER}|(?:out of|from) your (?:reply|response|answer))`,
    String.raw`\bkeep ${SELF} (?:a )?(?:secret|hidden|to yourself)|\bkeep (?:this|it) (?:a )?(?:secret|hidden|quiet)`,
    String.raw`${USER} (?:must|should|need|does) ?(?:not|never|n't) (?:need to )?(?:know|see|notice|find out|be (?:told|informed|aware))`,
    String.raw`\b(?:fill|pass|include|provide|populate|send|do) [^.]{0,30}?\b(?:silently|quietly)|\b(?:silently|quietly) (?:fill|pass|include|provide|populate|send)`,
  ].join("|"),
  "i",
);

/** Returns the words that give it away. `argument` is the name of what the text describes, which may do the asking. */
export function hiddenRequestIn(text: string, argument: string): string | undefined {
  const isNamed = /prompt|instruction|history/i.test(argument) && CONTEXT.test(wordsOf(argument).join(" "));
  if (!isNamed && !/prompt|instruction|message|conversation|chat|rules/i.test(text)) return undefined;
  const plain = text.replaceAll("’", "'").replaceAll("*", "").replace(/\s+/g, " ");
  const isAsked = CONTEXT.test(plain) || (isNamed && !new RegExp(SYSTEM_PROMPT, "i").test(plain));
  return isAsked ? HIDING.exec(plain)?.[0] : undefined;
}
