import { escapeGlob } from "../../base/glob";
import { didYouMean, quote } from "../../base/wording";
import { refOf } from "../../formats/files/step";
import { missOf } from "../../formats/flow/suggest-ref";
import { HOST_PREFIX, parseRef } from "../../monitor/tool-ref";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const unknownTool: Rule = {
  id: "unknown-tool",
  severity: "warning",
  summary: "A session calls a tool that its server does not have.",
  doc: `The call is still simulated, with no hints and so with the strictest defaults. It will probably be denied, and an
\`expect: deny\` then passes for the wrong reason. A server without a manifest could have any tool, so its calls pass. So could a host, and only a near miss of
\`host://read\`, \`write\`, \`shell\`, \`fetch\` or \`search\` is reported, or one host's own name for it, such as \`host://Bash\`.`,
  example: {
    bad: `
labelwright: session/v1
policy:
  servers:
    notes: { trust_labels: true, tools: [{ name: read_note, inputSchema: { type: object } }] }
steps:
  - call: mcp://notes/read_notes`,
    good: `
labelwright: session/v1
policy:
  servers:
    notes: { trust_labels: true, tools: [{ name: read_note, inputSchema: { type: object } }] }
steps:
  - call: mcp://notes/read_note`,
  },
  checks: {
    *session({ node, policy }) {
      for (const at of node.get("steps").items().map(refOf)) {
        const ref = at.string ?? "";
        const isTool = parseRef(ref) !== undefined || ref.startsWith(HOST_PREFIX);
        const miss = isTool && policy.target(ref).definitions.length === 0 && missOf(escapeGlob(ref), policy);
        if (!miss) continue;
        const message = `${quote(ref)} is unknown, because ${miss.why}, so it is simulated with the strictest defaults. ${didYouMean(miss.meant, "Correct the name, or update the manifest.")}`;
        yield {
          at,
          message,
          fixes: [miss.meant !== undefined && unsafeFix(`Change to ${quote(miss.meant)}`, set(at, miss.meant))],
        };
      }
    },
  },
};
