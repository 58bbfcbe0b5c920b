import { simulate } from "../../analysis/simulation/simulate";
import { once } from "../../base/collections";
import { type Contents, snapshotTools } from "../../formats/files/contents";
import { FlowPolicy } from "../../formats/flow/policy";
import { loadSession, type Session } from "../../formats/session";
import type { ResultSite } from "../../mcp/definitions/results";
import type { Tool } from "../../mcp/definitions/tool";
import type { ToolList } from "../../mcp/definitions/tool-lists";
import { toRef } from "../../monitor/tool-ref";
import { Node } from "../../syntax/document/document";
import { validate } from "../../syntax/validation/validate";
import type { RuleContext } from "../rule";
import { RULES } from "../rules";
import { checkTools } from "./check-tool";
import { Collector, MOST_FINDINGS, type Raised } from "./collector";
import { inspectLabels } from "./inspect-labels";
import type { Inspector } from "./inspector";
import { inspectOtherFormats } from "./registry";

/** Every tool of the server that a list belongs to, if they are all known. */
function servedWith(list: ToolList, contents: Contents, context: RuleContext): readonly Tool[] | undefined {
  const { document, toolLists } = contents;
  const pages = list.node.parent?.parent?.has("jsonrpc") ? toolLists : [list];
  if (document.name.endsWith(".snap")) return snapshotTools(document, context.files);
  if (pages.every(({ partial }) => partial)) return undefined;
  return pages.length === 1 ? list.tools : pages.flatMap(({ tools }) => tools);
}

function inspectResult(
  result: ResultSite,
  definitions: readonly Tool[],
  context: RuleContext,
  collector: Collector,
): void {
  const problems = validate(result.node, "result", result.fragment ? ["content"] : []);
  collector.formatProblems(
    result.dumped ? problems.filter(({ node }) => node.value !== null && node.name !== "meta") : problems,
  );
  collector.run("result", result.node, result, definitions, context);
}

/** The definitions of the tool that returned a result: those in the same file, or in the manifests of its session's policy. */
function definitionsFor({ call, node }: ResultSite, contents: Contents, sessions: readonly Session[]): readonly Tool[] {
  if (!call) return [];
  if (call.server === undefined) return contents.toolsNamed(call.tool);
  const policy = sessions.find((session) => session.node.rootIndex === node.rootIndex)?.policy;
  return policy?.target(toRef(call.server, call.tool)).definitions ?? [];
}

const inspectTools: Inspector = (contents, context, collector) => {
  for (const list of contents.toolLists) {
    checkTools(list, context.settings).forEach((found) => collector.raised.push(found));
    collector.run(
      "toolList",
      list.node,
      list,
      once(() => servedWith(list, contents, context)),
      context,
    );
  }
};

const inspectConfigs: Inspector = ({ configs }, _, collector) => {
  for (const node of configs) {
    collector.validate(node, "config");
    collector.run(
      "config",
      node,
      node,
      RULES.map(({ id }) => id),
    );
  }
};

const inspectPolicies: Inspector = ({ policies }, context, collector) => {
  for (const node of policies) {
    const policy = new FlowPolicy(node, context.files);
    collector.formatProblems(policy.formatProblems);
    collector.run("policy", node, policy, context);
  }
};

/** Results and sessions are inspected together, because a session's policy tells which tool returned each of its results. */
const inspectResultsAndSessions: Inspector = (contents, context, collector) => {
  const sessions = contents.sessions.map((node) => loadSession(node, context.files));
  for (const result of contents.results) {
    const revision = result.revision ?? context.settings.revision;
    inspectResult({ ...result, revision }, definitionsFor(result, contents, sessions), context, collector);
  }
  for (const session of sessions) {
    collector.validate(session.node, "session");
    collector.run("session", session.node, session, simulate(session));
  }
};

const INSPECTORS = [
  inspectTools,
  inspectResultsAndSessions,
  inspectLabels,
  inspectConfigs,
  inspectPolicies,
  inspectOtherFormats,
];

/** Runs every rule over the contents of a document. */
export function inspect(contents: Contents, context: RuleContext): Raised[] {
  const collector = new Collector();
  const { document } = contents;
  collector.run("document", document.roots[0] ?? new Node(document, 0, null), contents, context);
  for (const inspector of INSPECTORS) inspector(contents, context, collector);
  const { raised } = collector;
  const first = raised.find(({ severity }) => severity !== "info") ?? raised[0];
  if (!first || raised.length <= MOST_FINDINGS) return raised;
  return [
    {
      ...first,
      severity: "error",
      fixes: [],
      message: `${first.message} The file has more than ${MOST_FINDINGS.toLocaleString("en")} findings, so no other is listed.`,
    },
  ];
}
