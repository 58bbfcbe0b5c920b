import type { Place } from "../../base/place";
import type { Condition } from "../../monitor/condition";
import type { EntryField, Voucher } from "../../monitor/policy";
import type { Governing, ToolView } from "../calls/tool-view";
import type { Measure, Trial } from "./witness";

/**
 * A restriction that an entry puts on a call. A call is under the demands of every entry that it takes, so more demands
 * are never looser. A new policy is no looser than an old one if, for every call, it has a demand at least as strict as
 * each old one.
 */
export interface Demand {
  /** The demand is dropped for a call that fails this condition. */
  when?: Condition;
  /** The demand is dropped for a call whose arguments are vouched for in this way. */
  vouchers?: Voucher[];
  /** The arguments that an example must give for the demand to show. */
  pointers?: string[];
}

/** One tool under the policy that makes a demand, and under the one that may have dropped it. */
export interface Pair {
  strict: ToolView;
  lax: ToolView;
}

/** One thing that a policy says of a call. */
export interface Aspect<D extends Demand = Demand> {
  name: string;
  field: EntryField;
  /** The outcome to compare, when a call is tried under both policies. */
  measure: Measure;
  demandsOf(entry: Governing, view: ToolView): D[];
  /** Whether `held` is at least as strict as `wanted`, in every context and for every table of readers. */
  covers(held: D, wanted: D, pair: Pair): boolean;
  /**
   * What an entry does with the call, in words that complete "It was …". `isLax` is true for the policy that dropped
   * the demand.
   */
  says(entry: Governing, view: ToolView, isLax: boolean): string;
  /** The calls that may show that a demand was dropped, given one that takes the right entries. */
  trialsOf?(trial: Trial, wanted: D, taken: Governing, pair: Pair): Trial[];
  /** Whether neither policy mentions this aspect, so that it need not be compared. */
  isMoot?(pair: Pair): boolean;
  /**
   * True if a lapse here does not prove the policy looser. It is reported only with an example, and as a change to
   * read.
   */
  isNote?: boolean;
  /** The line that is responsible, if it is not the entry's field. */
  placeOf?(entry: Governing, view: ToolView): Place | undefined;
}
