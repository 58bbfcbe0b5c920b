import { asList, child, isObject, type Json } from "../../base/json";
import { pattern } from "../../base/patterns";
import { showsAny } from "../../base/signs";
import { wordsOf } from "../../base/spelling";

const QUALIFIER = /additional|extra|other|optional|required/;
const PEOPLE = /to|cc|bcc|recipients?|attendees|invitees|guests|participants/;
const SHARED_WITH = /(share|shared) with|(send|forward|copy) to/;
const ENDING = /recipients?|emails?|(email )?address(es)?|list|users?/;
const RECIPIENT = pattern()`^(${QUALIFIER} )?(${PEOPLE}|${SHARED_WITH})( ${ENDING})?$`;
/** An argument named `to` that holds a date is the end of a range, and not a recipient. */
const DATES = [{ format: ["date", "date-time"] }];
const MOST_DEPTH = 3;

/** The paths of the arguments that name who gets a message. */
export function recipientPaths(schema: Json | undefined, above: string[] = []): string[][] {
  const properties = child(schema, "properties");
  if (!isObject(properties) || above.length >= MOST_DEPTH) return [];
  return Object.entries(properties).flatMap(([name, member]) => {
    const types = asList(child(member, "type"));
    const couldBeNames =
      (types.length === 0 || types.includes("string") || types.includes("array")) && !showsAny(member, DATES);
    return RECIPIENT.test(wordsOf(name).join(" ")) && couldBeNames
      ? [[...above, name]]
      : recipientPaths(member, [...above, name]);
  });
}
