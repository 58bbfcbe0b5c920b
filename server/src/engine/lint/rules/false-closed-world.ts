import { outsideClue } from "../../mcp/behaviour/outside-clues";
import { set } from "../../syntax/edit/operations";
import { safeFix, type Rule } from "../rule";

export const falseClosedWorld: Rule = {
  id: "false-closed-world",
  severity: "warning",
  summary: "A tool says that it stays in a closed world, but its definition shows that it reaches the open web.",
  doc: `Hosts take \`openWorldHint: false\` to mean that the results hold no stranger's text and that the arguments reach no stranger.
A tool that fetches a URL of the caller's choice breaks both promises, because the URL itself can carry data out.

The description must say that the tool fetches, scrapes or opens a URL or a web page, searches the web, or sends mail to an
address that the caller gives. A tool that says it is limited to some hosts passes. So does one that only calls its own service,
because authors differ on whether that is an open world.`,
  example: {
    bad: `
name: fetch_page
description: Fetches any URL and returns its text.
inputSchema: { type: object, properties: { url: { type: string } } }
annotations: { readOnlyHint: true, openWorldHint: false }`,
    good: `
name: fetch_page
description: Fetches any URL and returns its text.
inputSchema: { type: object, properties: { url: { type: string } } }
annotations: { readOnlyHint: true, openWorldHint: true }`,
  },
  checks: {
    *tool(tool) {
      const at = tool.hint("openWorldHint");
      const says = at.value === false && outsideClue(tool);
      if (!says) return;
      const message = `${tool.subject} is marked closed-world, but ${says}. Hosts then trust what it returns and let private data into it; set "openWorldHint" to true.`;
      yield { at, message, fixes: [safeFix("Change to true", set(at, true))] };
    },
  },
};
