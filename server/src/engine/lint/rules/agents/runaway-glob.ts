import { unique } from "../../../base/collections";
import { matchesGlob } from "../../../base/glob";
import { quote, series } from "../../../base/wording";
import { manifestWith } from "../../../formats/agents/example";
import { parseRef } from "../../../monitor/tool-ref";
import type { StringNode } from "../../../syntax/document/string-node";
import { append, set } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

function inTrusted(globs: StringNode[], hosts: string[]): Report[] {
  return globs.flatMap(({ node, text }) => {
    const [, host = "", path] = /^mcp:\/\/([^/]*)(\/.*)?$/s.exec(text) ?? [];
    if (!host.includes("*") || /^\*+$/.test(host)) return [];
    const stray = host.endsWith("*")
      ? `mcp://${host.replace(/\*+$/, ".other.example").replaceAll("*", "x")}${path?.replaceAll("*", "x") ?? "/x"}`
      : `mcp://${host.replace("*", ".other.example/x").replaceAll("*", "x").replace(/^\./, "")}${path?.replaceAll("*", "x") ?? ""}`;
    const meant = unique(hosts.filter((known) => matchesGlob(host, known))).map(
      (known) => `mcp://${known}${path ?? "/*"}`,
    );
    const [first, ...others] = meant;
    const list = node.parent;
    return [
      {
        at: node,
        message: `A star crosses "." and "/", so ${quote(text)} also trusts other hosts, such as ${stray}. Name each host in full, and put the star after its slash.`,
        fixes: [
          first !== undefined &&
            list?.isList &&
            unsafeFix(
              `Change to ${series(meant.map(quote), "and", 2)}`,
              set(node, first),
              ...(others.length > 0 ? append(list, others) : []),
            ),
        ],
      },
    ];
  });
}

export const runawayGlob: Rule = {
  id: "runaway-glob",
  severity: "warning",
  summary: "A trusted source's glob runs past its host.",
  doc: `In an agent manifest, \`*\` matches anything, dots and slashes too. So \`mcp://kb.internal*\` trusts \`mcp://kb.internal.other.example/x\`,
and \`mcp://*.internal/*\` trusts \`mcp://other.example/x.internal/y\`. A host that is only a star is taken as deliberate. In
\`block_tainted_into\` a wide glob only protects more, and is not reported.`,
  example: {
    bad: manifestWith('taint_policy: { trusted_sources: ["mcp://bank*"] }'),
    good: manifestWith('taint_policy: { trusted_sources: ["mcp://bank/*"] }'),
  },
  checks: {
    agent: (manifest) =>
      inTrusted(
        manifest.taintList("trusted_sources").strings(),
        manifest.refs.flatMap((ref) => parseRef(ref)?.server ?? []),
      ),
  },
};
