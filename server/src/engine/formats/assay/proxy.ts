import { isObject } from "../../base/json";
import { count, quote } from "../../base/wording";
import { conformanceOf } from "../../mcp/json-schema/conformance";
import { type Because, because } from "../../monitor/because";
import type { ResolvedCall } from "../../monitor/call";
import type { Ruling } from "../../monitor/enforcer";
import type { Node } from "../../syntax/document/document";
import type { StepCall, StepEnforcer } from "../files/step";
import { driftOf } from "./identity";
import { type Obligation, obligationFault } from "./obligations";
import { type AssayPolicy, type Listing, OBLIGATIONS } from "./policy";
import { rustRegExp } from "./regex";
import { faultOf, toolSchemasOf } from "./schemas";

type AssayReason =
  | "E_TOOL_DRIFT"
  | "E_RATE_LIMIT"
  | "E_TOOL_DENIED"
  | "E_TOOL_NOT_ALLOWED"
  | "E_SCHEMA_COMPILE"
  | "E_ARG_SCHEMA"
  | "E_TOOL_UNCONSTRAINED"
  | "P_TOOL_UNOBSERVED"
  | "P_APPROVAL_REQUIRED"
  | "P_RESTRICT_SCOPE"
  | "P_REDACT_ARGS";

/** What a decision event says beyond the decision. */
export interface AssayDetail {
  matched?: { list: "allow" | "deny" } & Listing;
  obligations: Obligation[];
  /** True if the call is allowed with a warning, because the tool has no schema. */
  warned?: boolean;
}

export interface AssayRuling extends Ruling {
  assay?: AssayDetail;
}

export const ASSAY = { id: "assay", title: "Assay" };
const DRIFTS: Record<string, string> = { tool_name: "name", schema_hash: "input schema", meta_hash: "description" };
const DUTIES: Record<Obligation, { duty: string; reason: AssayReason; ifMet: string }> = {
  approval_required: {
    duty: "an approval",
    reason: "P_APPROVAL_REQUIRED",
    ifMet:
      "The arguments carry an approval for this call. Assay also checks that it has not expired, which a session cannot show.",
  },
  restrict_scope: {
    duty: "a restricted scope",
    reason: "P_RESTRICT_SCOPE",
    ifMet: "The call is within the restricted scope.",
  },
  redact_args: {
    duty: "redacted arguments",
    reason: "P_REDACT_ARGS",
    ifMet: "Assay redacts the arguments before it forwards them.",
  },
};

function denial(reason: AssayReason, text: string, at?: Node, detail?: AssayDetail): AssayRuling {
  return { by: ASSAY, denial: reason, text, at, assay: detail, obligations: detail?.obligations };
}

const lineOf = (listing?: Listing): Node | undefined => (listing?.byName ?? listing?.byClass[0])?.node;

function asListed({ byName, byClass }: Listing, tool: string): string {
  if (!byName) return `${tool} by its class ${byClass[0]?.text}`;
  return byName.text === tool ? tool : `${tool} by the pattern ${byName.text}`;
}

/**
 * Simulates one run of `assay mcp wrap`: its checks in their order, and its counters of requests and of tool calls, which
 * always rise together.
 */
export class AssayProxy implements StepEnforcer {
  private counted = 0;

  constructor(private readonly policy: AssayPolicy) {}

  /** Rules on a step that is a request and not a tool call. A request that returns content reaches `rule` as a call instead. */
  take(step: Node): AssayRuling | undefined {
    return step.has("request") && !step.has("server") ? this.request(step) : undefined;
  }

  rule(call: StepCall & ResolvedCall): AssayRuling | undefined {
    const { callee, definitions } = call;
    const { name } = callee;
    // Neither a delegation nor one of the host's own tools goes through the proxy.
    if (callee.serverName === "") return undefined;
    if (call.exempt === "read") return this.request(call.node);
    const ruling =
      this.drift(call) ?? this.limit({ counts: !call.onlyAuthorizes }) ?? this.decide(name, call.node.get("arguments"));
    const pin = this.policy.node.at(["tool_pins", name]);
    if (!pin.exists || definitions.length > 0 || ruling.denial) return ruling;
    const skipped = because(
      "policy",
      "Its pin is skipped, because no flow policy of this session names a manifest that defines it.",
      pin,
    );
    return { ...ruling, notes: [skipped, ...(ruling.notes ?? [])] };
  }

  /** Assay 5 decides a request that is not a tool call as a call to the tool with no name. */
  private request(step: Node): AssayRuling {
    if (this.policy.version === 6) return { by: ASSAY, text: "Assay 6 neither counts nor checks it." };
    const ruling = this.limit({ counts: true }) ?? this.decide("", step.get("arguments"));
    return { ...ruling, text: `It counts towards Assay's limits. ${ruling.text}` };
  }

  private drift({ callee: { name, serverName }, definitions }: StepCall & ResolvedCall): AssayRuling | undefined {
    const pin = this.policy.node.at(["tool_pins", name]);
    if (pin.exists && definitions.length === 0 && this.policy.version === 6)
      return denial(
        "P_TOOL_UNOBSERVED",
        `Assay denies a pinned tool until it has seen its definition, and no flow policy of this session names a manifest that defines ${name}.`,
        pin,
      );
    const [at] = pin.exists ? definitions.flatMap((tool) => driftOf(pin, tool, serverName)) : [];
    if (!at) return undefined;
    return denial(
      "E_TOOL_DRIFT",
      at.name === "server_id"
        ? `${name} is pinned to the server ${quote(at.value)}, and this call goes to ${quote(serverName)}.`
        : `The ${DRIFTS[at.name]} of ${name} differs from its pin.`,
      at,
    );
  }

  private limit({ counts }: { counts: boolean }): AssayRuling | undefined {
    const place = this.counted + 1;
    if (counts) this.counted = place;
    const at = ["max_requests_total", "max_tool_calls_total"]
      .map((key) => this.policy.node.at(["limits", key]))
      .find(({ value }) => typeof value === "number" && place > value);
    return (
      at &&
      denial(
        "E_RATE_LIMIT",
        `Assay allows ${count(Number(at.value), "request")} under ${at.name}, denied ones included, and this is number ${place}.`,
        at,
      )
    );
  }

  private decide(tool: string, given: Node): AssayRuling {
    const { policy } = this;
    const name = tool || "a request that names no tool";
    const denied = policy.listing("deny", tool);
    if (denied)
      return denial("E_TOOL_DENIED", `Assay denies ${asListed(denied, name)}.`, lineOf(denied), {
        matched: { list: "deny", ...denied },
        obligations: [],
      });
    const allowed = policy.listing("allow", tool);
    const [list] = policy.allowLists;
    if (list && !allowed)
      return denial("E_TOOL_NOT_ALLOWED", `Assay has an allow list, and ${name} is not on it.`, list);

    const detail: AssayDetail = { matched: allowed && { list: "allow", ...allowed }, obligations: [] };
    const schema = toolSchemasOf(policy).get(tool);
    const mode = policy.node.at(["enforcement", "unconstrained_tools"]);
    if (!schema && mode.value === "deny")
      return denial("E_TOOL_UNCONSTRAINED", `Assay has no schema for ${name}, and denies such tools.`, mode, detail);
    const refused = this.checkArguments(tool, given);
    if (refused) return { ...refused, assay: detail, obligations: [] };

    const notes: Because[] = [];
    const enforces = policy.version === 6;
    detail.obligations = OBLIGATIONS.filter((obligation) => policy.listing(obligation, tool));
    for (const obligation of detail.obligations) {
      const { duty, reason, ifMet } = DUTIES[obligation];
      const at = lineOf(policy.listing(obligation, tool));
      const fault = enforces && obligationFault(policy, obligation, tool, given);
      if (fault) return denial(reason, `Assay requires ${duty} for ${name}, and ${fault}.`, at, detail);
      const recorded = `Assay records an obligation, ${duty}, and its proxy forwards the call unchanged.`;
      notes.push(because("policy", enforces ? ifMet : recorded, at));
    }
    const warned = !schema && mode.value !== "allow";
    const ending = schema
      ? ", and the arguments fit its schema"
      : warned
        ? ", with a warning that it has no schema"
        : "";
    const text = `Assay ${allowed ? `allows ${asListed(allowed, name)}` : `has no allow list, so it allows ${name}`}${ending}.`;
    return {
      by: ASSAY,
      text,
      at: allowed ? lineOf(allowed) : schema?.at,
      notes,
      obligations: detail.obligations,
      assay: { ...detail, warned },
    };
  }

  private checkArguments(tool: string, given: Node): AssayRuling | undefined {
    const schema = toolSchemasOf(this.policy).get(tool);
    if (!schema) return undefined;
    const { at, value } = schema;
    const fault = faultOf(schema, this.policy);
    if (fault)
      return denial("E_SCHEMA_COMPILE", `Assay's schema for ${tool} does not compile, because ${fault.why}.`, fault.at);
    if (!isObject(value))
      return value ? undefined : denial("E_ARG_SCHEMA", `Assay's schema for ${tool} is false, which nothing fits.`, at);

    const {
      violations: [violation],
      undecided,
    } = conformanceOf(given, value, given.value ?? null, rustRegExp);
    if (undecided)
      return {
        ...denial(
          "E_ARG_SCHEMA",
          `The arguments count as breaking Assay's schema for ${tool}, because ${undecided}.`,
          at,
        ),
        undecided: true,
      };
    if (!violation) return undefined;
    const path = violation.node.path.slice(given.path.length);
    const what =
      path.length > 0
        ? `${quote(path.join("/"))} ${violation.what}`
        : given.exists
          ? `the object ${violation.what}`
          : "there are none, which Assay validates as null";
    return denial("E_ARG_SCHEMA", `The arguments break Assay's schema for ${tool}: ${what}.`, at);
  }
}
