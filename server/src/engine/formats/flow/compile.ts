import { memoize } from "../../base/collections";
import { asList, type Json, toPointer } from "../../base/json";
import type { Written } from "../../base/place";
import { quote } from "../../base/wording";
import { declaredPrivilege, declaredReach, declaredReturn, declaredReview } from "../../mcp/definitions/declared";
import type { Tool } from "../../mcp/definitions/tool";
import type { NamedArgument } from "../../monitor/arguments";
import { REACH_WORDS } from "../../monitor/audience";
import { type Because, because } from "../../monitor/because";
import type { Condition } from "../../monitor/condition";
import { type Dialect, DIALECTS } from "../../monitor/dialect";
import { ARGUMENT_KINDS } from "../../monitor/items/item";
import { pointerOf } from "../../monitor/items/pointer";
import type {
  CompiledPolicy,
  CompiledServer,
  Declaration,
  Entry,
  EntryField,
  Exception,
  Field,
  Voucher,
} from "../../monitor/policy";
import type { Lookup } from "../../monitor/readers";
import type { Node } from "../../syntax/document/document";
import { programsIn } from "./programs";
import type { Server } from "./servers";

/**
 * Turns the syntax tree of a flow policy into the model that everything else reads. It takes whatever is there, so
 * that rules can work on a policy that is half typed. A value that is not allowed is read as the strictest one.
 */

export function writtenStrings(node: Node): Written<string, Node>[] {
  return node.strings().map(({ node: at, text: value }) => ({ value, at }));
}

function writtenString(at: Node): Written<string, Node> | undefined {
  return at.string === undefined ? undefined : { value: at.string, at };
}

/** Reads a member that must be one of some words. The first word is the default. */
function oneOf<Word extends string>(at: Node, ...words: [Word, ...Word[]]): Written<Word, Node> {
  return { value: words.find((word) => word === at.value) ?? words[0], at };
}

/** The globs of one member of a `when`, as text. YAML reads some of them as numbers or booleans. */
export function globsOf(value: Json | undefined): string[] {
  return asList(value).flatMap((glob) => (typeof glob === "object" ? [] : [String(glob)]));
}

/** A policy with no marker is `policy/v1`. A marker with a slip in it is an error, but still tells which was meant. */
export function versionOf(policy: Node): 1 | 2 {
  return policy.get("labelwright").string?.endsWith("2") ? 2 : 1;
}

export function policySchemaOf(policy: Node): "policy" | "policyV1" {
  return versionOf(policy) === 1 ? "policyV1" : "policy";
}

function named(argument: string, at: Node): NamedArgument<Node> {
  return { argument, pointer: argument === "" ? "" : pointerOf(argument), at };
}

function compileCondition(when: Node, dialect: Dialect): Condition<Node> {
  return when.members().map((at) => ({
    argument: at.name,
    // Under policy/v1 a key is always the name of a top-level argument, even if it starts with a slash.
    pointer: dialect.readsItems ? pointerOf(at.name) : toPointer([at.name]),
    globs: globsOf(at.value),
    at,
  }));
}

function compileVoucher(at: Node): Voucher<Node> {
  return {
    ...named(at.name, at),
    by: at.has("by") ? oneOf(at.get("by"), "user", "trusted") : undefined,
    known: at
      .get("known")
      .oneOrMany()
      .flatMap((glob) => globsOf(glob.value).map((value) => ({ value, at: glob }))),
  };
}

function compileException(at: Node, dialect: Dialect): Exception<Node> {
  const has = at.get("has");
  return {
    at,
    when: compileCondition(at.get("when"), dialect),
    has: has.object && { value: has.object, at: has },
    resource: writtenString(at.get("resource")),
  };
}

function compileEntry(entry: Node, dialect: Dialect, declared: () => string[]): Entry<Node> {
  const reason = entry.get("reason").string?.trim();
  const field = <Rest>(name: EntryField, compile: (at: Node) => Rest): (Field<Node> & Rest) | undefined =>
    entry.has(name) ? { at: entry.get(name), reason, ...compile(entry.get(name)) } : undefined;
  return {
    at: entry,
    match: writtenStrings(entry.get("match")),
    unlisted: entry.get("unlisted").value === true ? { declared: declared() } : undefined,
    when: compileCondition(entry.get("when"), dialect),
    arguments: entry
      .get("arguments")
      .members()
      .flatMap((at) =>
        ARGUMENT_KINDS.filter((kind) => kind === at.value).map((kind) => ({ ...named(at.name, at), kind })),
      ),
    returns: field("returns", (at) => ({
      confidentiality: oneOf(at.get("confidentiality"), "private", "container", "public"),
      resource: writtenString(at.get("resource")),
      private_when: at
        .get("private_when")
        .items()
        .map((exception) => compileException(exception, dialect)),
    })),
    sends: field("sends", (at) => ({
      to: at.has("recipients") ? ("recipients" as const) : oneOf(at, "resource", "none", "public").value,
      resource: writtenString(at.get("resource")),
      recipients: at
        .get("recipients")
        .strings()
        .map(({ text, node }) => named(text, node)),
    })),
    carries: field("carries", (at) => ({ value: at.string ?? "" })),
    privileged: field("privileged", (at) => ({
      value: at.value === "ask" ? ("ask" as const) : at.value !== false,
      unless_vouched: dialect.hasSafeguards ? entry.get("unless_vouched").members().map(compileVoucher) : [],
    })),
    forbidden: field("forbidden", (at) => ({ value: at.value !== false })),
    instead: entry.get("instead").string?.trim(),
    ask: field("ask", (at) => ({
      value: oneOf(at, "always", "once", "never").value,
      remember: entry.has("remember")
        ? entry
            .get("remember")
            .strings()
            .map(({ text, node }) => named(text, node))
        : undefined,
    })),
    binding_params: field("binding_params", (at) => ({ pointers: writtenStrings(at) })),
  };
}

export function compileReaders(table: Node): Lookup<Node>[] {
  return table.members().map((at) => ({
    resource: at.name,
    readers: at.isList ? at.strings().map(({ text }) => text) : oneOf(at, "unreachable", "public").value,
    at,
  }));
}

export type Rules = Omit<CompiledPolicy<Node>, "servers">;

/**
 * Compiles all of a policy but its servers, which take longer and which most rules do not need. `declared` gives the tools
 * that the manifests of believed servers describe.
 */
export function compileRules(policy: Node, declared: () => string[] = () => []): Rules {
  const taint = policy.get("taint_policy");
  const flow = policy.get("flow");
  const dialect = DIALECTS[versionOf(policy)];
  return {
    decides: policy.exists,
    dialect,
    readers: compileReaders(policy.get("readers")),
    entries: policy
      .get("tools")
      .items()
      .map((entry) => compileEntry(entry, dialect, declared)),
    trusted_sources: writtenStrings(taint.get("trusted_sources")),
    untrusted_sources: writtenStrings(taint.get("untrusted_sources")),
    block_tainted_into: writtenStrings(taint.get("block_tainted_into")),
    own_sources: writtenStrings(taint.get("own_sources")),
    byActions: policy.get("judge").value === "actions" ? policy.get("judge") : undefined,
    programs: policy.has("programs") ? [programsIn(policy)] : [],
    on_leak: oneOf(flow.get("on_leak"), "deny", "ask"),
    on_unresolved: oneOf(flow.get("on_unresolved"), "deny", "ask"),
    declassify: oneOf(flow.get("declassify"), "never", "trusted_context"),
  };
}

function explainReach({ reach, at }: ReturnType<typeof declaredReach>): Because {
  if (at.name === "destination")
    return because("server", `Its destination, ${quote(at.value)}, means ${REACH_WORDS[reach]}.`, at);
  if (reach === "none") return because("server", "It is read-only and closed-world.", at);
  const text = "The policy has no sends for this tool, and its hints do not say that it is read-only and closed-world.";
  return because("default", text, at);
}

function explainPrivilege({ privileged, at }: ReturnType<typeof declaredPrivilege>): Because {
  if (at.name === "outcome") return because("server", `Its outcome is ${quote(at.value)}.`, at);
  const text = `Its definition ${privileged ? "does not say" : "says"} that it is read-only.`;
  return because(at.name === "readOnlyHint" ? "server" : "default", text, at);
}

const compileDeclaration = memoize((tool: Tool): Declaration => {
  const reach = declaredReach(tool);
  const privilege = declaredPrivilege(tool);
  return {
    reach: reach.reach,
    whyReach: explainReach(reach),
    privileged: privilege.privileged,
    whyPrivileged: explainPrivilege(privilege),
    review: declaredReview(tool),
    returns: { private: declaredReturn(tool, "private"), untrusted: declaredReturn(tool, "untrusted") },
  };
});

export function compileServer({ name, node, believed, tools }: Server): CompiledServer {
  return {
    name,
    aliases: node
      .get("aliases")
      .strings()
      .map(({ text }) => text),
    believed,
    tools: Array.from(tools, ([tool, definitions]) => ({
      name: tool,
      declarations: definitions.map(compileDeclaration),
    })),
  };
}
