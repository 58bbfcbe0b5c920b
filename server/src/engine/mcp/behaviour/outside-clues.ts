import { anyPattern, pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { quote } from "../../base/wording";
import type { Tool } from "../definitions/tool";
import { recipientPaths } from "./recipients";
import { firstSentence } from "./words";

const FETCH_STEM = anyPattern([
  /fetch|download|scrap|crawl|retriev|read|load|open|visit|brows|navigat|extract|get/,
  /request|call|post|send|mak|convert|screenshot|captur|summari[sz]|perform/,
]);
const FETCH = pattern()`\b${FETCH_STEM}(?:e|es|s|ing)?\b`;
const PAGE = /(?:urls?|web ?pages?|web ?sites?|http (?:endpoints?|requests?|get|post))\b/;
const ANY = /(?:any|arbitrary|whatever) (?:public |external |remote |given |https? )*/;
const ANY_PAGE = pattern()`${ANY}(?:${PAGE}|sites?\b|hosts?\b|(?:rss|atom) feeds?\b)`;
const THE_WEB = /(?:from|on) the (?:public |open )?(?:web|internet)/;
const NOT_A_WEB_APP = /(?! ?[a-z]*(?:ui|app|server|console|interface))/;
const FETCHES_ANY = pattern("i")`${FETCH}.{0,50}?\b(?:${ANY_PAGE}|${THE_WEB}${NOT_A_WEB_APP})`;

/** "Gets the URL of a file" fetches nothing, so "the" counts only before a word such as "given". */
const ARTICLE = /(?:an?|one|multiple|the (?=given|specified|provided|web)) ?/;
const GIVEN = /(?:given|specified|provided|single|remote|external|public) /;
const GIVEN_PAGE = pattern()`${ARTICLE}?${GIVEN}*${PAGE}(?! (?:for|of|to)\b)`;
/** A match counts only if the tool has an argument for the address. */
const FETCHES_GIVEN = pattern("i")`^\W*${FETCH}(?:.{0,50}? (?:from|to|of|at))? ${GIVEN_PAGE}`;

/** Rules out "the web server's logs" and "the web pages of this site", where "web" does not mean the open web. */
const NOT_A_QUALIFIER = /(?![ -](?:page|site|server|app|ui|console|log|histor|archive|component|project|root))/;
const SEARCH_THE_WEB = /search(?:es)? (?:on |across )?the (?:\w+ )?(?:web|internet)\b/;
const RUN_A_WEB_SEARCH = /(?:perform|run|do|execute)e?s? (?:an? )?(?:\w+ )?(?:web|internet|google) search/;
const SEARCHES_WEB = pattern("i")`^\W*(?:${SEARCH_THE_WEB}${NOT_A_QUALIFIER}|${RUN_A_WEB_SEARCH})`;
const SENDS_MAIL = /^\W*sends? (?:an? )?(?:new )?(?:e-?mail|sms|text message)/i;
const FETCHING_WORDS = anyPattern([
  /(fetch|scrape|crawl) (url|web ?page|website)/,
  /(web|url) (fetch|search|scrape)/,
  /search web|http request/,
]);
const FETCHING_NAME = pattern()`\b${FETCHING_WORDS}$`;

const HOST = /hosts?|domains?|urls?|sites?|[a-z]+\.(com|org|net|io|dev|gov|edu)/;
const LIMIT = anyPattern([
  /allow-?list\w*|white-?list\w*|allowed (hosts|domains)/,
  pattern()`(only|limited to|restricted to) .{0,30}\b${HOST}`,
  /must (be (on|under|within)|belong to)/,
  /localhost|intranet|internal|same[- ]origin|offline|cached?|no network/,
  /(does not|doesn't|never|without) (fetch|contact|access|mak)\w*/,
]);
const LIMITED = pattern("i")`\b${LIMIT}\b`;

/** Something in a definition that shows that the tool reaches the open web, as a clause. */
export function outsideClue(tool: Tool): string | undefined {
  const { name = "", description } = tool;
  const sentence = firstSentence(description);
  const takesAddress = (): boolean =>
    tool.arguments.some((argument) => /^((target|start|page|site|website)_?)?ur[li]s?$/i.test(argument.name));
  const given = FETCHES_GIVEN.exec(sentence)?.[0];
  const mail = SENDS_MAIL.exec(sentence)?.[0];
  const words =
    (FETCHES_ANY.exec(sentence) ?? SEARCHES_WEB.exec(sentence))?.[0] ??
    (given && takesAddress() ? given : undefined) ??
    (mail && recipientPaths(tool.inputSchema.value).length > 0 ? mail : undefined);
  const anyAddress = tool.arguments.find(({ schema }) =>
    /^(any|an arbitrary) (\w+ )?url\b|\burl to (fetch|scrape|crawl)\b/i.test(schema.get("description").string ?? ""),
  );
  const clue =
    (words && `its description says ${quote(words.trim())}`) ??
    (anyAddress && `it fetches the URL in ${quote(anyAddress.name)}`) ??
    (FETCHING_NAME.test(wordsOf(name).join(" ")) ? `its name is ${quote(name)}` : undefined);
  return clue && !LIMITED.test(description) ? clue : undefined;
}
