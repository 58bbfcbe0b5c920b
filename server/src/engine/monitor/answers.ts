import { unique } from "../base/collections";
import { shortDigestOf } from "../base/hash";
import { asList, type Json, parsePointer, valueAt } from "../base/json";
import { fieldsFor, type ResolvedCall } from "./call";
import { arrivalOf, type Context } from "./context";
import type { Effect } from "./effect";
import { namesOf } from "./items/item";
import { isAnonymous } from "./label";
import type { Entry } from "./policy";
import { listedReaders, type Lookup } from "./readers";
import { targetArgumentsOf } from "./tool-ref";

/**
 * What the user is asked about one call. Their yes is stored as digests: one for each reason to ask, and one for the
 * readers of each private source. So it cannot cover another reason later, or a source with other readers.
 */
export interface Question {
  ofReason(reason: string): string;
  ofSource(lookup: Lookup): string;
}

/**
 * The arguments that a later call must repeat for the user's yes to cover it. Returns nothing if one of these `ask`
 * fields does not let a yes be remembered.
 */
export function rememberedBy(ref: string, asks: readonly Entry["ask"][]): string[] | undefined {
  if (!asks.every((ask) => ask?.value === "once" || (ask?.value === "never" && ask.remember))) return undefined;
  return unique(asks.flatMap((ask) => ask?.remember?.map(({ pointer }) => pointer) ?? targetArgumentsOf(ref)));
}

function targetOf(call: ResolvedCall): Json[] | undefined {
  const pointers = rememberedBy(call.ref, fieldsFor(call, "ask"));
  if (!pointers) return undefined;
  const target: Json[] = [];
  for (const pointer of pointers) {
    const { items, kind } = call.arguments.read(pointer);
    // A URL can carry data in any part, even in its capitals, so a yes covers only the value exactly as it was written.
    const written = kind === "path" ? undefined : valueAt(call.args, parsePointer(pointer));
    if (written === undefined && namesOf(items).length < items.length) return undefined;
    target.push([pointer, written === undefined ? namesOf(items) : asList(written)]);
  }
  return target;
}

/** Returns nothing if the policy does not let a yes to this call be remembered. */
export function questionOf(call: ResolvedCall, context: Context, { audiences }: Effect): Question | undefined {
  const target = targetOf(call);
  if (!target) return undefined;
  const digest = (...parts: Json[]): string => shortDigestOf([call.ref, target, ...parts]);
  const audience = audiences.map(({ kind, members }) => [kind, ...members.toSorted()]);
  return {
    ofReason: (reason) => digest(reason),
    ofSource(lookup) {
      const { resource } = lookup;
      // An anonymous source gets a new name at each step, so a yes knows it by the tool that returned it.
      const name = isAnonymous(resource) ? { tool: arrivalOf(context, resource)?.name ?? call.callee.name } : resource;
      const readers = listedReaders(lookup);
      return digest(audience, readers?.length ? readers.toSorted() : name);
    },
  };
}
