import { quote } from "../../base/wording";
import type { Node } from "../../syntax/document/document";
import { knownWords, schemaAt } from "../../syntax/validation/schema";
import { schemaNamed } from "../../syntax/validation/validate";
import type { AssayPolicy, OBLIGATIONS } from "./policy";

/** How Assay 6 enforces approval, scope and redaction before it forwards a call. */

export type Obligation = (typeof OBLIGATIONS)[number];

/** Gives the reason why a call does not meet an obligation, as a clause. */
type Test = (policy: AssayPolicy, tool: string, args: Node) => string | undefined;

const APPROVAL_MEMBERS = [
  "approval_id",
  "approver",
  "issued_at",
  "expires_at",
  "scope",
  "bound_tool",
  "bound_resource",
];
const RFC_3339 = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;
const NO_RESOURCE = 'the call names no "resource", or two that differ';

/** Assay reads a contract's words without regard to case and surrounding spaces. */
export function contractWord(member: Node): string | undefined {
  return member.string?.trim().toLowerCase();
}

/** The words that Assay supports for a member of a contract. There are none for free text. */
export function supportedWords({ path }: Node): string[] {
  return knownWords(schemaAt(schemaNamed("assayPolicy"), path) ?? {});
}

export function unsupportedMembers(contract: Node): Node[] {
  return contract.members().filter((member) => {
    const word = contractWord(member);
    const words = supportedWords(member);
    return word !== undefined && words.length > 0 && !words.includes(word);
  });
}

export function contractOf({ node }: AssayPolicy, obligation: Obligation): Node {
  return node.at(["tools", `${obligation}_contract`]);
}

function resourceOf(args: Node): string | undefined {
  const inMeta = args.at(["_meta", "resource"]).string;
  const plain = args.get("resource").string;
  return inMeta !== undefined && plain !== undefined && inMeta !== plain ? undefined : (inMeta ?? plain);
}

/**
 * Why a call's approval is not valid. A session has no date, so expiry is not judged, only that the approval's times are in
 * order.
 */
const approvalFault: Test = (_, tool, args) => {
  const approval = args.at(["_meta", "approval"]);
  if (!approval.object) return 'the arguments have no "_meta.approval"';
  const missing = APPROVAL_MEMBERS.find((key) => approval.get(key).string === undefined);
  if (missing) return `the approval has no ${quote(missing)}`;
  const timeOf = ({ string = "" }: Node): number => (RFC_3339.test(string) ? Date.parse(string) : NaN);
  if (!(timeOf(approval.get("issued_at")) <= timeOf(approval.get("expires_at"))))
    return "the approval's times are not RFC 3339, or it expires before it is issued";
  const boundTool = approval.get("bound_tool").string;
  const boundResource = approval.get("bound_resource").string;
  if (boundTool !== tool) return `the approval is for the tool ${quote(boundTool)}`;
  const resource = resourceOf(args);
  if (resource === undefined) return NO_RESOURCE;
  return boundResource === resource ? undefined : `the approval is for the resource ${quote(boundResource)}`;
};

/** Whether a resource could lead out of its scope. Assay also refuses an encoded percent sign, which could hide a second encoding. */
function mayClimbOut(resource: string): boolean {
  return /%25/.test(resource) || resource.split(/[\\/]|%2f|%5c/i).some((segment) => /^(\.|%2e){2}$/i.test(segment));
}

function isInScope(actual: string, scope: string, mode: string, isResource: boolean): boolean {
  if (mode === "any") return true;
  if (isResource && scope === "") return false;
  if (mode === "exact") return actual === scope;
  if (isResource && mayClimbOut(actual)) return false;
  if (mode === "contains") return actual.includes(scope);
  // A resource's prefix ends at a slash, so /work does not cover /workshop.
  return actual === scope || actual.startsWith(isResource && !scope.endsWith("/") ? `${scope}/` : scope);
}

const scopeFault: Test = (policy, tool, args) => {
  const contract = contractOf(policy, "restrict_scope");
  const type = contractWord(contract.get("scope_type")) ?? "resource";
  const mode = contractWord(contract.get("scope_match_mode")) ?? "exact";
  const scope = contract.get("scope_value").string ?? "*";
  const isResource = type === "resource";
  const actual = isResource ? resourceOf(args) : type === "tool" ? tool : policy.classesOf(tool)[0];
  if (actual === undefined) return isResource ? NO_RESOURCE : "the tool has no class";
  return isInScope(actual, scope, mode, isResource)
    ? undefined
    : `the ${type} ${quote(actual)} is outside the ${mode} scope ${quote(scope)}`;
};

const redactionFault: Test = (policy, _, args) => {
  const contract = contractOf(policy, "redact_args");
  const name = contractWord(contract.get("redaction_target")) ?? "body";
  const target = name === "args" ? args : args.get(name === "metadata" ? "_meta" : name);
  if (!target.exists) return `the call has no ${quote(target.name)} to redact`;
  return contractWord(contract.get("redaction_mode")) === "partial" && target.string === undefined
    ? `only a string can be partly redacted, and ${quote(target.name)} is none`
    : undefined;
};

const TESTS: Record<Obligation, Test> = {
  approval_required: approvalFault,
  restrict_scope: scopeFault,
  redact_args: redactionFault,
};

/** Why a call does not meet an obligation, as a clause. */
export function obligationFault(
  policy: AssayPolicy,
  obligation: Obligation,
  tool: string,
  args: Node,
): string | undefined {
  const [unsupported] = unsupportedMembers(contractOf(policy, obligation));
  return unsupported
    ? `it does not support the ${unsupported.name} ${quote(unsupported.value)}`
    : TESTS[obligation](policy, tool, args);
}
