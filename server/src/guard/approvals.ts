import { randomInt } from "node:crypto";

/** Some hosts cannot ask the user. There the guard denies the call with a code, which the user types to approve it. */

/** A call that the user may let through once. */
export interface Offer {
  code: string;
  /** The hash of the tool and all of its input. */
  call: string;
  reasons: string[];
  expires: number;
  isApproved?: boolean;
}

const LIFETIME_MS = 10 * 60 * 1000;
/** No character here can be misread as another. */
const ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";
const CODE_LENGTH = 8;
const CODE = new RegExp(`^[${ALPHABET}]{${CODE_LENGTH}}$`);

export function offerFor(call: string, reasons: string[], now: number): Offer {
  const code = Array.from({ length: CODE_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
  return { code, call, reasons, expires: now + LIFETIME_MS };
}

/**
 * The codes in a prompt such as "approve A, B and C". A prompt that says anything more may be a refusal, so it gives
 * none.
 */
function codesIn(prompt: string): string[] {
  const [first, ...words] = prompt
    .trim()
    .toUpperCase()
    .split(/[\s,]+/);
  const codes = words.filter((word) => word !== "APPROVE" && word !== "AND");
  return first === "APPROVE" && codes.every((word) => CODE.test(word)) ? codes : [];
}

/** The user's next prompt approves the offers whose codes it names, and withdraws all others. */
export function afterPrompt(offers: Offer[], prompt: string): Offer[] {
  const codes = codesIn(prompt);
  return offers
    .filter((offer) => offer.isApproved === true || codes.includes(offer.code))
    .map((offer) => ({ ...offer, isApproved: true }));
}

export function approvalFor(offers: Offer[], call: string, reasons: string[], now: number): Offer | undefined {
  return offers.find(
    (offer) =>
      offer.isApproved &&
      offer.call === call &&
      now <= offer.expires &&
      reasons.every((reason) => offer.reasons.includes(reason)),
  );
}
