import parseAddresses from "email-addresses";
import { isUnclear, type Item, type UnclearItem } from "./item";
import { lowerCase } from "./lower-case";

/** The longest line of RFC 5322. The parser takes much time and memory for each character. */
const LONGEST_MAILBOX = 998;
const MOST_MAILBOXES = 1000;
const MALFORMED = "it does not parse as a list of addresses";

/** These are refused before parsing, because nested comments would overflow the parser's stack. */
const UNCLEAR_OUTSIDE_QUOTES: Record<string, string> = {
  "(": "it holds a comment",
  ":": "it holds a group or a route",
  "[": "it holds a domain literal",
};

function mailboxItem(member: string): Item {
  if (member.length > LONGEST_MAILBOX) return { unclear: "it holds an address that is too long" };
  // `strict` refuses the obsolete forms, and `rfc6532` lets a display name be in any script.
  const mailbox = parseAddresses({ input: member, startAt: "mailbox", strict: true, rfc6532: true })?.addresses[0];
  if (mailbox?.type !== "mailbox") return { unclear: MALFORMED };
  if (mailbox.parts.local.tokens.includes('"')) return { unclear: "it holds a quoted local part" };
  // A mail server may pass `x%evil.example@corp.example` or `evil.example!x@corp.example` on to the other domain.
  if (/[%!]/.test(mailbox.local)) return { unclear: "it holds a route" };
  // Some mail libraries decode an encoded word before they split the list, so it can hide a comma and another address.
  if (/=\?.*\?=/.test(mailbox.parts.address.tokens)) return { unclear: "it holds an encoded word in an address" };
  // This comes before lower-casing, which turns the Kelvin sign into an ASCII letter.
  if (/\P{ASCII}/u.test(mailbox.parts.address.tokens)) return { unclear: "it holds an address that is not ASCII" };
  const name = lowerCase(`${mailbox.local}@${mailbox.domain}`);
  return { name, text: name };
}

/** The parser allows empty members only together with every obsolete form, so the list is split here. */
function splitMembers(list: string): string[] | UnclearItem {
  const members: string[] = [];
  let start = 0;
  let quoted = false;
  for (const { 0: sign, index } of list.matchAll(/\\[^]|[",(:[]/g)) {
    if (sign === '"') quoted = !quoted;
    if (quoted) continue;
    const unclear = UNCLEAR_OUTSIDE_QUOTES[sign];
    if (unclear) return { unclear };
    if (sign !== ",") continue;
    members.push(list.slice(start, index));
    start = index + 1;
  }
  return [...members, list.slice(start)].filter((member) => /[^ \t]/.test(member));
}

export function addressItems(value: string): Item[] {
  if (/[\n\v\f\r\u0085\u2028\u2029]/.test(value)) return [{ unclear: "it holds a line break" }];
  const members = splitMembers(value);
  if (!Array.isArray(members)) return [members];
  if (members.length > MOST_MAILBOXES) return [{ unclear: "it holds too many addresses" }];
  const items = members.map(mailboxItem);
  const unclear = items.find(isUnclear);
  return unclear ? [unclear] : items;
}
