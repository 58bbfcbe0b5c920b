import type { JsonObject } from "../base/json";
import type { Place, Written } from "../base/place";
import type { Description, Table } from "../shell/description";
import type { NamedArgument } from "./arguments";
import type { Because } from "./because";
import type { Axis, Claim } from "./claims";
import type { Condition } from "./condition";
import type { Dialect } from "./dialect";
import type { ArgumentKind } from "./items/item";
import type { Lookup } from "./readers";

/**
 * A flow policy as the monitor reads it. It is plain data, so it can be saved as JSON and used without a parser.
 * `At` is the type of its places: the compiler gives syntax nodes, at which a rule can point.
 */
export interface CompiledPolicy<At = Place> {
  /** False for the empty stand-in of a session that has no flow policy. It labels results, and decides nothing. */
  decides: boolean;
  dialect: Dialect;
  readers: Lookup<At>[];
  servers: CompiledServer[];
  entries: readonly Entry<At>[];
  trusted_sources: Written<string, At>[];
  untrusted_sources: Written<string, At>[];
  block_tainted_into: Written<string, At>[];
  /** The sources whose results are untrusted, but count as the project's own and not as outside text. */
  own_sources?: Written<string, At>[];
  /** Present if the host's tools are judged by their actions. */
  byActions?: At;
  /** The policy's own descriptions of programs, and then its preset's. */
  programs?: Table<Description>[];
  on_leak: Written<"deny" | "ask", At>;
  on_unresolved: Written<"deny" | "ask", At>;
  declassify: Written<"never" | "trusted_context", At>;
}

export interface CompiledServer {
  name: string;
  /** Other names that a host gives it. */
  aliases: string[];
  /** Whether its hints and labels may loosen a decision. */
  believed: boolean;
  /** A tool can have several definitions, as with one snapshot for each feature flag. */
  tools: { name: string; declarations: Declaration[] }[];
}

/** How far a call's arguments go, by its definition, from the narrowest to the widest. */
export const REACHES = ["none", "unknown", "public"] as const;
export type Reach = (typeof REACHES)[number];

/** What one definition says of its tool. */
export interface Declaration {
  reach: Reach;
  whyReach: Because;
  privileged: boolean;
  whyPrivileged: Because;
  /** The line that asks for review, if any. */
  review?: Place;
  returns: Record<Axis, Claim>;
}

/** The fields of an entry. Each is looked up on its own, in the first matching entry that has it. */
export const ENTRY_FIELDS = [
  "returns",
  "sends",
  "carries",
  "privileged",
  "forbidden",
  "ask",
  "binding_params",
] as const;
export type EntryField = (typeof ENTRY_FIELDS)[number];

export interface Entry<At = Place> {
  at: At;
  match: Written<string, At>[];
  /**
   * With `unlisted`, the entry covers only tools that are not in `declared`, and have no earlier `privileged` or `ask`.
   */
  unlisted?: { declared: string[] };
  when: Condition<At>;
  arguments: (NamedArgument<At> & { kind: ArgumentKind })[];
  returns?: Returns<At>;
  sends?: Sends<At>;
  /** A template, such as `file:{attachment}`. */
  carries?: Field<At> & { value: string };
  privileged?: Privileged<At>;
  forbidden?: Field<At> & { value: boolean };
  /** What a denial by `forbidden` tells the agent to do. */
  instead?: string;
  ask?: Field<At> & { value: "always" | "once" | "never"; remember?: NamedArgument<At>[] };
  binding_params?: Field<At> & { pointers: Written<string, At>[] };
}

export interface Field<At = Place> {
  at: At;
  /** The free text of its entry's `reason`. */
  reason?: string;
}

export interface Returns<At = Place> extends Field<At> {
  confidentiality: Written<"public" | "private" | "container", At>;
  /** A template, such as `repo:{owner}/{repo}`. */
  resource?: Written<string, At>;
  private_when: Exception<At>[];
}

/** A case in which a result is private although `confidentiality` may say otherwise. */
export interface Exception<At = Place> {
  at: At;
  when: Condition<At>;
  has?: Written<JsonObject, At>;
  resource?: Written<string, At>;
}

export interface Sends<At = Place> extends Field<At> {
  to: "none" | "public" | "resource" | "recipients";
  resource?: Written<string, At>;
  recipients: NamedArgument<At>[];
}

export interface Privileged<At = Place> extends Field<At> {
  value: boolean | "ask";
  unless_vouched: Voucher<At>[];
}

/** What can vouch for the items of one argument. */
export interface Voucher<At = Place> extends NamedArgument<At> {
  by?: Written<"user" | "trusted", At>;
  /** Globs over the names of items. */
  known: Written<string, At>[];
}
