import { unique } from "../base/collections";
import type { Place } from "../base/place";
import { quote, series } from "../base/wording";
import type { Arguments } from "./arguments";
import { type Audience, audiencesOf, widestOf } from "./audience";
import { type Because, becauseOfField } from "./because";
import { type Callee, entriesTakenBy, fieldsFor, type ResolvedCall, whyUndeclared } from "./call";
import { PRESENT } from "./condition";
import { namesOf } from "./items/item";
import { anonymousSource } from "./label";
import type { Entry, Privileged } from "./policy";
import { fill, pointersIn } from "./template";
import { isMet, type Passages, vouch, type VouchedItem, whyUnmet } from "./vouching";

/** What a call does, apart from returning a result. */
export interface Effect {
  audiences: Audience[];
  /** The `audiences` joined into one, for display. */
  audience: Audience;
  /** The private resources that go to the audience without entering the context. */
  carried: { source: string; why: Because }[];
  /** True for `privileged: ask` as well as for `privileged: true`. */
  privileged: boolean;
  onlyAsks: boolean;
  whyPrivileged: Because;
  /** Why the `unless_vouched` that could have lifted the privilege is not met. */
  whyUnvouched?: string;
  /** The items of every `unless_vouched` that applies. */
  vouching: VouchedItem[];
  forbidden?: Because;
  /** A safer way than a forbidden call, for the agent. */
  instead?: string;
  /** Why the user is asked whatever the context holds, if they are. */
  asks?: Because;
  /** The line that asks for review, if any. */
  review?: Place;
}

type OnePrivilege = Pick<Effect, "whyPrivileged" | "whyUnvouched" | "vouching"> & { value: Privileged["value"] };

const STRICTNESS: Privileged["value"][] = [false, "ask", true];

function privilegeByDefinition(callee: Callee): OnePrivilege {
  const why = whyUndeclared(callee, "privileged");
  if (why) return { value: true, whyPrivileged: why, vouching: [] };
  const strictest = callee.declarations.reduce((a, b) => (b.privileged && !a.privileged ? b : a));
  return { value: strictest.privileged, whyPrivileged: strictest.whyPrivileged, vouching: [] };
}

function statedPrivilege(stated: Privileged, args: Arguments, passages: Passages): OnePrivilege {
  const { value, unless_vouched: vouchers } = stated;
  const says = value === "ask" ? "The policy says to ask once the context is untrusted." : "The policy says so.";
  if (vouchers.length === 0 || value === false)
    return { value, whyPrivileged: becauseOfField(stated, says), vouching: [] };
  const vouching = vouch(vouchers, args, passages);
  if (isMet(vouching)) {
    const names = series(unique(vouching.map(({ voucher }) => voucher.argument)));
    return { value: false, whyPrivileged: becauseOfField(stated, `Every item of ${names} is vouched for.`), vouching };
  }
  const whyUnvouched = whyUnmet(vouchers, vouching);
  return { value, whyPrivileged: becauseOfField(stated, `${says} ${whyUnvouched}.`), whyUnvouched, vouching };
}

function privilegeOf(
  call: ResolvedCall,
  passages: Passages,
): Omit<OnePrivilege, "value"> & Pick<Effect, "privileged" | "onlyAsks"> {
  const all = fieldsFor(call, "privileged").map((stated) =>
    stated ? statedPrivilege(stated, call.arguments, passages) : privilegeByDefinition(call.callee),
  );
  const { value, ...strictest } = all.reduce((a, b) =>
    STRICTNESS.indexOf(b.value) > STRICTNESS.indexOf(a.value) ? b : a,
  );
  return {
    ...strictest,
    privileged: value !== false,
    onlyAsks: value === "ask",
    vouching: all.flatMap(({ vouching }) => vouching),
  };
}

function carriedBy(call: ResolvedCall): Effect["carried"] {
  return fieldsFor(call, "carries").flatMap((carries) => {
    if (!carries) return [];
    const pointers = pointersIn(carries.value);
    if (pointers.length > 0 && pointers.every((pointer) => call.arguments.read(pointer).items.length === 0)) return [];
    const resources = fill(carries.value, call.arguments);
    if (!resources) {
      const why = becauseOfField(
        carries,
        `The arguments do not fill ${carries.value}, so it is not known what the call carries.`,
      );
      return [{ source: anonymousSource(call.step), why }];
    }
    return resources
      .filter((resource) => call.readers.lookUp(resource).readers !== "public")
      .map((source) => ({ source, why: becauseOfField(carries, `The call carries ${source}.`) }));
  });
}

/** Says which of the call's values an entry's `when` matches, and with which glob. */
function whyPicked({ when }: Entry, args: Arguments): string | undefined {
  for (const { argument, pointer, globs } of when) {
    const read = args.read(pointer);
    for (const name of globs.includes(PRESENT) ? [] : namesOf(read.items)) {
      const glob = globs.find((each) => args.matches(read, each, name));
      if (glob !== undefined) return `its ${argument} ${quote(name)} matches ${quote(glob)}`;
    }
  }
  return undefined;
}

function banOf(call: ResolvedCall): Pick<Effect, "forbidden" | "instead"> {
  const entry = entriesTakenBy(call, "forbidden").find((each) => each?.forbidden?.value);
  if (!entry?.forbidden) return {};
  const picked = whyPicked(entry, call.arguments);
  const text = `The policy forbids this call to ${call.callee.name}${picked ? `: ${picked}` : ""}.`;
  return { forbidden: becauseOfField(entry.forbidden, text), instead: entry.instead };
}

function questionIn(call: ResolvedCall): Because | undefined {
  const asks = fieldsFor(call, "ask");
  const ask = asks.find((each) => each?.value === "always") ?? asks.find((each) => each?.value === "once");
  return ask && becauseOfField(ask, `The policy asks ${ask.value === "once" ? "once" : "every time"}.`);
}

export function effectOf(call: ResolvedCall, passages: Passages): Effect {
  const audiences = audiencesOf(call);
  return {
    audiences,
    audience: widestOf(audiences),
    carried: carriedBy(call),
    ...privilegeOf(call, passages),
    ...banOf(call),
    asks: questionIn(call),
    review: call.callee.declarations.find((declaration) => declaration.review)?.review,
  };
}
