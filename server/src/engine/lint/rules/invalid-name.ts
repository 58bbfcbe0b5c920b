import { unique } from "../../base/collections";
import { quote, series } from "../../base/wording";
import { isBefore, NAMES_AND_DIALECTS } from "../../knowledge/protocol";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

const LONGEST = 128;
const DISALLOWED = /[^A-Za-z0-9_.-]/gu;

export const invalidName: Rule = {
  id: "invalid-name",
  severity: "warning",
  summary: "A tool's name is outside MCP's rules for names.",
  doc: `Since revision 2025-11-25, a name should be 1 to 128 characters from \`A-Z a-z 0-9 _ . -\`. Clients pass names on to model
APIs, which refuse others. Put the readable name in \`title\`. Renaming also takes a change to the server's handler.`,
  example: {
    bad: `
name: Summarize Report
inputSchema: { type: object }`,
    good: `
name: summarize_report
title: Summarize Report
inputSchema: { type: object }`,
  },
  checks: {
    *tool({ node, name = "", traits }) {
      if (isBefore(traits.revision, NAMES_AND_DIALECTS)) return;
      const at = node.get("name");
      const characters = unique(name.match(DISALLOWED) ?? []).map((character) =>
        character === " " ? "spaces" : quote(character),
      );
      const renamed = name.trim().replace(DISALLOWED, "_").replace(/_+/g, "_");
      if (characters.length > 0) {
        const message = `The name ${quote(name)} has ${series(characters, "and", 4)}, which many clients refuse. Use only letters, digits, "_", "-" and ".".`;
        yield {
          at,
          message,
          fixes: [/[a-z]/i.test(renamed) && unsafeFix(`Rename to ${quote(renamed)}`, set(at, renamed))],
        };
      } else if (name.length > LONGEST)
        yield {
          at,
          message: `This name has ${name.length} characters, and clients may refuse more than ${LONGEST}. Shorten it.`,
        };
    },
  },
};
