import { failingFirst } from "../../analysis/preview/grid";
import { audienceName, displayName, labelView } from "../../analysis/preview/lattice";
import { describeLabelView, VOUCHING_WORDS } from "../../analysis/preview/phrases";
import type { CallTrace } from "../../analysis/simulation/simulate";
import { code, excerpt, paragraphs, place, plain } from "../../base/markdown";
import { count, series } from "../../base/wording";
import type { Files } from "../../formats/files/files";
import { FlowPolicy, type Target } from "../../formats/flow/policy";
import { HINT_DEFAULTS } from "../../knowledge/protocol";
import type { Tool } from "../../mcp/definitions/tool";
import { kindsOf, nameOfArgument } from "../../monitor/arguments";
import { REACH_WORDS } from "../../monitor/audience";
import type { Because } from "../../monitor/because";
import { asWritten } from "../../monitor/condition";
import { governingEntries } from "../../monitor/entries";
import { explainDoubts } from "../../monitor/explain";
import { isClear } from "../../monitor/items/item";
import { pointerOf } from "../../monitor/items/pointer";
import { Monitor } from "../../monitor/monitor";
import type { Entry, EntryField, Privileged, Returns, Sends, Voucher } from "../../monitor/policy";
import { HOST_PREFIX, toRef } from "../../monitor/tool-ref";
import type { VouchedItem } from "../../monitor/vouching";
import { Document } from "../../syntax/document/document";
import { hostToolsMatching } from "../places/host-tools";

const MOST_LISTED = 6;

function origin({ from, at, text }: Because): string {
  return `${plain(text)} *(${at?.file ? place(at) : from === "default" ? "default" : "its definition"})*`;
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

function describeReturns({ confidentiality: { value: level }, resource, private_when }: Returns): string {
  const template = resource && code(resource.value);
  const base = {
    public: "public",
    container: `as visible as ${template}`,
    private: template ? `private to ${template}` : "private",
  }[level];
  return private_when.length > 0 ? `${base}, with ${count(private_when.length, "exception")}` : base;
}

function describeSends({ to, resource, recipients }: Sends): string {
  if (to === "recipients") return `the recipients at ${series(recipients.map(({ argument }) => code(argument)))}`;
  return to === "resource" ? `the readers of ${code(resource?.value ?? "")}` : REACH_WORDS[to];
}

function describeVoucher({ argument, by, known }: Voucher): string {
  const words = { user: "typed by the user", trusted: "in a prompt or an early result" };
  const globs =
    known.length > 0
      ? `known as ${series(
          known.map(({ value }) => code(value)),
          "or",
          4,
        )}`
      : [];
  return `${code(argument)} is ${[by ? words[by.value] : [], globs].flat().join(" or ")}`;
}

function describePrivileged({ value, unless_vouched: vouchers }: Privileged): string {
  const word = privilegeWord({ privileged: value !== false, onlyAsks: value === "ask" });
  return vouchers.length > 0 && value !== false
    ? `${word}, unless ${vouchers.map(describeVoucher).join(", and ")}`
    : word;
}

function privilegeWord({ privileged, onlyAsks }: { privileged: boolean; onlyAsks?: boolean }): string {
  return onlyAsks ? "ask" : privileged ? "yes" : "no";
}

function kinds({ ref }: Target, policy: FlowPolicy): string[] {
  if (!policy.rules.dialect.readsItems) return [];
  const [ofHost] = hostToolsMatching(ref, policy);
  // The monitor gives every host tool the same list of kinds, so those for arguments that this tool lacks are left out.
  const unused = [...kindsOf(ref, []).keys()].filter(
    (pointer) => ofHost && !ofHost.tool.arguments.some(({ name }) => pointerOf(name) === pointer),
  );
  const listed = [...kindsOf(ref, policy.entriesFor(ref))]
    .filter(([pointer]) => !unused.includes(pointer))
    .map(([pointer, kind]) => `${code(nameOfArgument(pointer))} (${kind})`)
    .sort();
  return listed.length > 0 ? [`- **Kinds:** ${listed.join(", ")}.`] : [];
}

/** Shortens a condition, because a preset's list can have a hundred globs. The link beside it leads to all of them. */
function conditionInBrief(when: Entry["when"]): string {
  const cut = when.map((test) =>
    test.globs.length > 2 * MOST_LISTED ? { ...test, globs: [...test.globs.slice(0, MOST_LISTED), "…"] } : test,
  );
  return JSON.stringify(asWritten(cut));
}

function withoutCall({ ref }: Target, policy: FlowPolicy): string[] {
  const monitor = new Monitor(policy.compiled());
  const { audience, privileged, whyPrivileged } = monitor.decide({ step: 0, ref, isAction: true }).effect;
  const { label, integrity, confidentiality } = monitor.labelOf({ step: 0, ref, isAction: true });

  /** The entries that can govern a field stay as written, since there is no call to fill their templates. */
  function rows<Name extends EntryField>(
    heading: string,
    name: Name,
    describe: (field: NonNullable<Entry[Name]>) => string,
    otherwise?: [value: string, why: Because[]],
  ): string[] {
    const entries: Entry[] = governingEntries(policy.rules.entries, name, ref);
    const lines = entries.flatMap(({ when, [name]: field }) => {
      if (!field) return [];
      const condition = when.length > 0 ? ` when ${code(conditionInBrief(when))}` : "";
      return `- **${heading}:** ${describe(field)}${condition}. ${field.reason ? `${plain(field.reason)} ` : ""}*(${place(field.at)})*`;
    });
    if (!otherwise || entries.some(({ when }) => when.length === 0)) return lines;
    return [...lines, line(lines.length > 0 ? `${heading}, otherwise` : heading, ...otherwise)];
  }
  return [
    ...rows("Forbidden", "forbidden", ({ value }) => (value ? "yes" : "no")),
    ...rows("Asks", "ask", ({ value }) => value),
    line("Integrity, unless a result's resource or label says otherwise", label.integrity, integrity),
    ...rows("Confidentiality", "returns", describeReturns, [
      label.sources.length > 0 ? "private" : "public",
      confidentiality,
    ]),
    ...rows("Audience", "sends", describeSends, [audienceName(audience), [audience.why]]),
    ...rows("Carries", "carries", ({ value }) => code(value)),
    ...rows("Privileged", "privileged", describePrivileged, [privilegeWord({ privileged }), [whyPrivileged]]),
  ];
}

function describeVouching({ voucher, item, support }: VouchedItem): string {
  const subject = isClear(item) ? `${code(item.name)} in ${code(voucher.argument)}` : code(voucher.argument);
  if (!support) return `- **Not vouched for:** ${subject}.`;
  const source = support.by === "known" ? code(support.glob.value) : `step ${support.passage.step}`;
  return `- **Vouched for:** ${subject}: ${VOUCHING_WORDS[support.by]} ${source}.`;
}

function forCall(call: CallTrace): string[] {
  const { effect, result } = call;
  const { audience, audiences, carried, forbidden, vouching } = effect;
  const carries = series(
    carried.map(({ source }) => displayName(source)),
    "and",
    MOST_LISTED,
  );
  return [
    ...(call.actions ?? []).slice(0, MOST_LISTED).map(({ does, decision }) => `- **${decision}:** ${plain(does)}.`),
    ...(forbidden ? [line("Forbidden", "yes", [forbidden])] : []),
    ...explainDoubts(call).map((doubt) => `- ${plain(doubt)}`),
    line("Result", describeLabelView(labelView(result.label)), [...result.integrity, ...result.confidentiality]),
    line(
      "Audience",
      audienceName(audience),
      audiences.slice(0, MOST_LISTED).map(({ why }) => why),
    ),
    ...(carried[0]
      ? [`- **Carries:** ${plain(carries)}.${carried[0].why.at ? ` *(${place(carried[0].why.at)})*` : ""}`]
      : []),
    line("Privileged", privilegeWord(effect), [effect.whyPrivileged]),
    ...failingFirst(vouching, ({ support }) => !support, MOST_LISTED).map(describeVouching),
  ];
}

/** A policy that believes a tool's server and says nothing else. */
export function barePolicyFor(tool: Tool, files: Files): { policy: FlowPolicy; target: Target } | undefined {
  const [root] = new Document(
    "",
    JSON.stringify({ servers: { server: { trust_labels: true, tools: [tool.node.value] } } }),
    "json",
  ).roots;
  const policy = root && new FlowPolicy(root, files);
  return policy && { policy, target: policy.target(toRef("server", tool.name ?? "")) };
}

/** A tool's effective hints, label, audience and privilege, and where each comes from. */
export function toolCard(target: Target, policy: FlowPolicy, call?: CallTrace): string {
  const [tool] = target.definitions;
  const { document } = policy.node;
  const isOfHost = target.ref.startsWith(HOST_PREFIX);
  const description = (tool ?? hostToolsMatching(target.ref, policy)[0]?.tool)?.description ?? "";
  const belief = `, which ${target.server?.believed ? "believes" : "does not believe"} ${plain(target.serverName)}`;
  const standing = document.path
    ? `Under ${plain(document.name)}${isOfHost ? "" : belief}:`
    : "No policy uses this tool. For a host that believes its server:";
  return paragraphs(
    `**${plain(isOfHost ? target.ref : target.name)}**`,
    excerpt(description),
    tool
      ? hints(tool)
      : `${isOfHost ? "It is one of the host's own tools" : "No manifest defines it"}, so it has no hints.`,
    standing,
    [...kinds(target, policy), ...(call ? forCall(call) : withoutCall(target, policy))].join("\n"),
  );
}
