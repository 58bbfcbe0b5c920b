import { Document } from "../document/document";
import type { Node } from "../document/node";
import type { Files } from "../files";
import type { Because } from "../flow/because";
import type { Call } from "../flow/call";
import { effectOf } from "../flow/effect";
import { type EntryField, Policy, type Target } from "../flow/policy";
import { Readers } from "../flow/readers";
import { labelResult } from "../flow/result-label";
import type { CallTrace } from "../flow/simulate";
import { toRef } from "../flow/tool-ref";
import { HINT_DEFAULTS } from "../knowledge/protocol";
import { audienceName, labelView } from "../preview/lattice";
import { describeLabelView } from "../preview/phrases";
import type { Tool } from "../survey/tool";
import { count, series } from "../wording";
import { code, excerpt, paragraphs, place, plain } from "./markdown";

function origin({ from, at, text }: Because): string {
  return `${plain(text)} *(${at?.document.path ? place(at) : from === "default" ? "default" : "its definition"})*`;
}

function line(heading: string, value: string, why: Because[]): string {
  return `- **${heading}:** ${plain(value)}. ${why.map(origin).join(" ")}`;
}

function hints(tool: Tool): string {
  const readOnly = tool.hint("readOnlyHint").value === true;
  const rows = HINT_DEFAULTS.map(({ hint, value }) => {
    const stated = tool.hint(hint).value;
    const moot = readOnly && (hint === "destructiveHint" || hint === "idempotentHint");
    return `| ${hint} | ${moot ? "–" : typeof stated === "boolean" ? stated : value} | ${moot ? "no meaning for a read-only tool" : typeof stated === "boolean" ? "stated" : "default"} |`;
  });
  return ["| Hint | Value | From |", "|---|---|---|", ...rows].join("\n");
}

function inWords(field: Node): string {
  const resource = field.get("resource").string;
  const recipients = field.get("recipients").strings();
  const exceptions = field.get("private_when").items().length;
  if (field.name === "privileged") return field.value === false ? "no" : "yes";
  if (field.name === "sends") {
    if (recipients.length > 0) return `the recipients at ${series(recipients.map(({ text }) => code(text)))}`;
    if (resource !== undefined) return `the readers of ${code(resource)}`;
    return field.value === "none" ? "nobody else" : "anyone";
  }
  const level = field.get("confidentiality").value;
  const base =
    level === "public"
      ? "public"
      : level === "container"
        ? `as visible as ${code(resource ?? "")}`
        : `private${resource ? ` to ${code(resource)}` : ""}`;
  return exceptions > 0 ? `${base}, with ${count(exceptions, "exception")}` : base;
}

/** The entries that can govern a field. Their templates and conditions stay as written, since there is no call to fill them. */
function byEntries(
  heading: string,
  field: EntryField,
  policy: Policy,
  ref: string,
): { lines: string[]; complete: boolean } {
  const entries = policy.governingEntries(field, ref);
  const describe = (entry: Node): string => {
    const when = entry.has("when") ? ` when ${code(JSON.stringify(entry.get("when").value))}` : "";
    const reason = entry.get("reason").string;
    return `- **${heading}:** ${inWords(entry.get(field))}${when}. ${reason ? `${plain(reason)} ` : ""}*(${place(entry.get(field))})*`;
  };
  return { lines: entries.map(describe), complete: entries.some((entry) => entry.get("when").keys.length === 0) };
}

function withoutCall(target: Target, policy: Policy, files: Files): string[] {
  const call: Call = {
    number: 0,
    step: policy.node.get("no step"),
    target,
    args: undefined,
    result: policy.node.get("no result"),
    policy,
    readers: new Readers(),
    files,
  };
  const { audience, privileged, whyPrivileged } = effectOf(call);
  const { label, integrity, confidentiality } = labelResult(call);
  const row = (heading: string, field: EntryField, value: string, why: Because[]): string[] => {
    const { lines, complete } = byEntries(heading, field, policy, target.ref);
    return complete ? lines : [...lines, line(lines.length > 0 ? `${heading}, otherwise` : heading, value, why)];
  };
  return [
    line("Integrity, unless a result's resource or label says otherwise", label.integrity, integrity),
    ...row("Confidentiality", "returns", label.sources.length > 0 ? "private" : "public", confidentiality),
    ...row("Audience", "sends", audienceName(audience), [audience.why]),
    ...row("Privileged", "privileged", privileged ? "yes" : "no", [whyPrivileged]),
  ];
}

function forCall({ effect, result }: CallTrace): string[] {
  return [
    line("Result", describeLabelView(labelView(result.label)), [...result.integrity, ...result.confidentiality]),
    line("Audience", audienceName(effect.audience), [effect.audience.why]),
    line("Privileged", effect.privileged ? "yes" : "no", [effect.whyPrivileged]),
  ];
}

/** A policy that believes a tool's server and says nothing else. */
export function barePolicyFor(tool: Tool, files: Files): { policy: Policy; target: Target } | undefined {
  const [root] = new Document(
    "",
    JSON.stringify({ servers: { server: { trust_labels: true, tools: [tool.node.value] } } }),
    "json",
  ).roots;
  const policy = root && new Policy(root, files);
  return policy && { policy, target: policy.target(toRef("server", tool.name ?? "")) };
}

/** A tool's effective hints, label, audience and privilege, and where each comes from. */
export function toolCard(target: Target, policy: Policy, files: Files, call?: CallTrace): string {
  const [tool] = target.definitions;
  const { document } = policy.node;
  const description = tool?.description ?? "";
  const standing = document.path
    ? `Under ${plain(document.name)}, which ${target.server?.believed ? "believes" : "does not believe"} ${plain(target.serverName)}:`
    : "No policy uses this tool. For a host that believes its server:";
  return paragraphs(
    `**${plain(target.name)}**`,
    excerpt(description),
    tool ? hints(tool) : "No manifest defines it, so it has no hints.",
    standing,
    (call ? forCall(call) : withoutCall(target, policy, files)).join("\n"),
  );
}
