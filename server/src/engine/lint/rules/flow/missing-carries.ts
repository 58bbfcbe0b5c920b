import { lacksBraces, uncheckedFilesOf } from "../../../analysis/flow-map/unchecked-files";
import { uniqueBy } from "../../../base/collections";
import { quote } from "../../../base/wording";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../../rule";

export const missingCarries: Rule = {
  id: "missing-carries",
  severity: "warning",
  summary: "A tool attaches, uploads or moves a file, and the policy does not say that it carries it.",
  doc: `An attached or moved file never enters the context, so \`sends\` alone does not protect it: an agent that has read nothing private can mail any file.
\`carries\` has the file's readers checked against the audience.

It covers tools whose definition has the path of an attachment or an upload, or a source and a destination. It is reported if some call that is
not forbidden gives that path, and no \`carries\` for that call names it. Every \`policy/v1\` is left alone.

A template names one resource, so for a tool with several such arguments the fix writes one that no \`readers\` key has. Any of its files then counts as private and unknown.`,
  example: {
    bad: `
labelwright: policy/v2
servers:
  mail:
    trust_labels: false
    tools: [{ name: send, inputSchema: { type: object, properties: { attachment_path: { type: string } } } }]
tools:
  - match: mcp://mail/send
    arguments: { attachment_path: path }
    sends: public`,
    good: `
labelwright: policy/v2
servers:
  mail:
    trust_labels: false
    tools: [{ name: send, inputSchema: { type: object, properties: { attachment_path: { type: string } } } }]
tools:
  - match: mcp://mail/send
    arguments: { attachment_path: path }
    sends: public
    carries: "file:{attachment_path}"`,
  },
  checks: {
    *policy(policy) {
      for (const target of policy.targets)
        for (const { argument, at, template, place } of uniqueBy(
          uncheckedFilesOf(policy, target),
          (file) => file.at?.id ?? "",
        )) {
          if (!at) continue;
          const fact = `${target.name} passes on the file that ${quote(argument)} names, and nothing checks who may read that file.`;
          const advice =
            at.name !== "carries"
              ? `Add "carries", such as ${quote(template)}.`
              : lacksBraces(at.string ?? "", argument)
                ? `Without braces this is one fixed resource; write ${quote(template)}.`
                : `This "carries" leaves it out; write ${quote(template)}.`;
          const title = place?.exists ? `Change to ${quote(template)}` : `Add carries: ${quote(template)}`;
          yield { at, message: `${fact} ${advice}`, fixes: [place && unsafeFix(title, set(place, template))] };
        }
    },
  },
};
