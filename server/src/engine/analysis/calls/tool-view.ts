import { unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import type { Json } from "../../base/json";
import type { Place } from "../../base/place";
import { exclusiveArgumentsOf } from "../../formats/flow/host-tools";
import { kindsOf } from "../../monitor/arguments";
import { type Callee, calleeOf } from "../../monitor/call";
import { PRESENT, type Reading } from "../../monitor/condition";
import { entriesFor, governingEntries } from "../../monitor/entries";
import type { ArgumentKind } from "../../monitor/items/item";
import { pointerOf } from "../../monitor/items/pointer";
import {
  type CompiledPolicy,
  type Declaration,
  type Entry,
  type EntryField,
  type Reach,
  REACHES,
  type Sends,
  type Voucher,
} from "../../monitor/policy";
import { pointersIn } from "../../monitor/template";

/** The entry that governs a call. `undefined` stands for what applies without one. */
export type Governing = Entry | undefined;

function banOf(names: string[], at: Place): Entry {
  const when = names.map((argument) => ({ argument, pointer: pointerOf(argument), globs: [PRESENT], at }));
  return { at, match: [], when, arguments: [], forbidden: { at, value: true } };
}

/** One tool as one policy sees it. */
export class ToolView {
  readonly callee: Callee;
  readonly entries: readonly Entry[];
  /** The glob of `block_tainted_into` that matches it. */
  readonly block?: Place;
  /**
   * Entries that forbid the combinations of arguments which the monitor never makes, so that a search does not offer
   * one as an example.
   */
  private readonly impossible: Entry[];
  private readonly kinds: ReadonlyMap<string, ArgumentKind>;

  constructor(
    readonly policy: CompiledPolicy,
    readonly ref: string,
    readonly inputSchema?: Json,
  ) {
    this.callee = calleeOf(ref, policy);
    this.entries = entriesFor(policy.entries, ref);
    this.block = policy.block_tainted_into.find(({ value }) => matchesGlob(value, ref))?.at;
    this.kinds = kindsOf(ref, this.entries);
    const at = policy.byActions;
    this.impossible = at ? exclusiveArgumentsOf(ref).map((names) => banOf(names, at)) : [];
  }

  readingOf(pointer: string): Reading {
    const { dialect } = this.policy;
    return { dialect, kind: dialect.readsItems ? this.kinds.get(pointer) : undefined };
  }

  /** The entries that can decide a field, in order. The last has no condition. */
  governing(field: EntryField): Governing[] {
    const entries = [
      ...(field === "forbidden" ? this.impossible : []),
      ...governingEntries(this.policy.entries, field, this.ref),
    ];
    return entries.at(-1)?.when.length === 0 ? entries : [...entries, undefined];
  }

  /**
   * The tool's own declarations, if the policy believes its server. Without any, a tool is privileged and its audience
   * unknown.
   */
  get believed(): readonly Declaration[] {
    return this.callee.believed ? this.callee.declarations : [];
  }

  /**
   * What an entry decides for a call from an untrusted context whose arguments nobody vouches for. Returns nothing if
   * it allows the call.
   */
  privilegeOf(entry: Governing): { decision: "ask" | "deny"; vouchers?: Voucher[] } | undefined {
    if (this.block) return { decision: "deny" };
    const { believed } = this;
    const value = entry?.privileged?.value ?? (believed.length === 0 || believed.some(({ privileged }) => privileged));
    return value
      ? { decision: value === "ask" ? "ask" : "deny", vouchers: entry?.privileged?.unless_vouched }
      : undefined;
  }

  reachOf(entry: Governing): Reach | Sends["to"] {
    const declared = this.believed.map(({ reach }) => reach);
    return entry?.sends?.to ?? REACHES.findLast((reach) => declared.includes(reach)) ?? "unknown";
  }

  /** How private a result is before any `private_when`. It is taken to have no label of its own, unless it `claimsPublic`. */
  levelOf(entry: Governing, { claimsPublic = false } = {}): "public" | "container" | "private" {
    const { believed, declarations } = this.callee;
    const declared = declarations.map(({ returns }) => returns.private.private);
    const isClaimed = believed && (claimsPublic || (declared.length > 0 && declared.every((claim) => claim === false)));
    if (!isClaimed && declared.includes(true)) return "private";
    return entry?.returns?.confidentiality.value ?? (isClaimed ? "public" : "private");
  }

  /** The arguments that an ordinary call gives: those of the templates, and the first of each list of recipients. */
  get expected(): { inTemplates: string[]; recipients: string[] } {
    const templates = this.entries.flatMap(({ returns, sends }) =>
      [returns, ...(returns?.private_when ?? []), sends].map((holder) => holder?.resource?.value ?? ""),
    );
    return {
      inTemplates: unique(templates.flatMap(pointersIn)),
      recipients: unique(this.entries.flatMap(({ sends }) => sends?.recipients[0]?.pointer ?? [])),
    };
  }
}
