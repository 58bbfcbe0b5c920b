import { suggestionFor } from "../../base/spelling";
import { series } from "../../base/wording";
import { manifestWith } from "../../formats/agents/example";
import { type AgentManifest, PRIVILEGED } from "../../formats/agents/manifest";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import { append } from "../../syntax/edit/operations";
import { fix, unsafeFix, type Report, type Rule } from "../rule";

function* unprotected(manifest: AgentManifest): Iterable<Report> {
  const list = manifest.taintList("block_tainted_into");
  const misspelt = list.strings().some(({ text }) => suggestionFor(text, [PRIVILEGED]));
  const exposed = manifest.tools.filter((tool) => {
    const ref = tool.get("ref").string ?? "";
    // A call can name any data class that the agent declares, so blocking by class protects a tool only if every class is
    // blocked.
    return (
      tool.get("privileged").value === true && !manifest.classes.every(({ text }) => manifest.protectionOf(ref, text))
    );
  });
  if (!list.isList || misspelt || exposed.length === 0) return;
  yield {
    at: list,
    part: "key",
    message: `This list replaces the default, ["privileged"], so a tainted context may call ${series(
      exposed.map((tool) => tool.get("ref").string ?? ""),
      "and",
      3,
    )}. Add "privileged" to it.`,
    fixes: [fix('Add "privileged"', { safe: list.items().length > 0 }, ...append(list, [PRIVILEGED]))],
  };
}

function* distrusted(manifest: AgentManifest): Iterable<Report> {
  const list = manifest.taintList("trusted_sources");
  const refs = manifest.edges.map(({ delegate }) => AGENT_PREFIX + delegate);
  const lost = refs.filter((ref) => !manifest.trustOf(ref));
  if (lost.length === 0 || lost.length < refs.length || list.items().length === 0) return;
  const protects = manifest.tools.some((tool) =>
    manifest.protectionOf(tool.get("ref").string ?? "", tool.at(["data_classes", 0]).string),
  );
  yield {
    at: list,
    part: "key",
    severity: protects || manifest.taintList("block_tainted_into").items().length > 0 ? "warning" : "info",
    message: `This list replaces the default, which trusts the downstream agents, so delegating to ${series(lost, "or", 3)} taints ${manifest.name || "this agent"}. If that is not meant, list ${lost.length === 1 ? "it" : "them"} too.`,
    fixes: [unsafeFix(`Trust ${series(lost, "and", 3)}`, ...append(list, lost))],
  };
}

export const replacedDefault: Rule = {
  id: "replaced-default",
  severity: "warning",
  summary: "A list in an agent's `taint_policy` silently replaces its default.",
  doc: `\`block_tainted_into\` defaults to \`[privileged]\`. Written without that keyword, it leaves privileged tools open to a tainted
context. It is not reported if its globs cover every privileged tool.

\`trusted_sources\` defaults to the downstream agents. Written without any of them, it makes each delegation taint the caller. That is
an info if the agent protects nothing. An empty list, and one that picks some of the agents, are taken as deliberate.`,
  example: {
    bad: manifestWith('taint_policy: { block_tainted_into: ["mcp://mail/*"] }'),
    good: manifestWith('taint_policy: { block_tainted_into: [privileged, "mcp://mail/*"] }'),
  },
  checks: { agent: (manifest) => [...unprotected(manifest), ...distrusted(manifest)] },
};
