import { unique, uniqueBy } from "../../base/collections";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { pointerOf } from "../../monitor/items/pointer";
import type { Entry } from "../../monitor/policy";
import { pointersIn } from "../../monitor/template";
import type { Node } from "../../syntax/document/document";
import type { Example } from "../calls/space";
import { ToolView } from "../calls/tool-view";
import { carriesTemplate, moveOf, sentFilesOf } from "../draft/arguments";
import { type Found, FurthestCalls } from "./calls";

/** A call that passes a file on to its audience, although no `carries` has the file's readers checked. */
export interface UncheckedFile {
  argument: string;
  found: Found;
  example: Example;
  /** The line that lets the call through: the `carries` that misses the file, or else its `sends` or its entry. */
  at?: Node;
  /** A `carries` that covers all of the tool's files. */
  template: string;
  /** Where that can be written without affecting another tool. */
  place?: Node;
}

/**
 * Whether a template names an argument without braces, as in `file:attachment`. That is one fixed resource, whichever
 * file is sent.
 */
export function lacksBraces(template: string, argument: string): boolean {
  return template === argument || (template.endsWith(`:${argument}`) && !template.includes("{"));
}

/**
 * Whether a `carries` template accounts for the file in an argument: it is a fixed resource, or it is filled from that
 * argument.
 */
function covers(template: string, argument: string): boolean {
  const pointers = pointersIn(template);
  const own = `${pointerOf(argument)}/`;
  if (pointers.length === 0) return !lacksBraces(template, argument);
  return pointers.some((pointer) => own.startsWith(`${pointer}/`) || pointer === `${own}*`);
}

/** Returns nothing for a policy that cannot say what a call carries. */
export function uncheckedFilesOf(policy: FlowPolicy, { ref, definitions }: Target): UncheckedFile[] {
  const [tool] = definitions;
  if (!policy.rules.dialect.hasSafeguards || !tool) return [];
  const move = moveOf(tool);
  const files = move ? [move.from] : unique(definitions.flatMap(sentFilesOf));
  if (files.length === 0) return [];
  const view = new ToolView(policy.compiled(), ref, tool.inputSchema.value);
  const calls = new FurthestCalls(view, files.map(pointerOf));
  const isOwn = (entry?: Entry<Node>): boolean => entry?.match.every(({ value }) => value === ref) ?? false;
  const plain = policy.entriesFor(ref).find((entry) => isOwn(entry) && entry.when.length === 0);

  const unchecked = files.flatMap((argument) =>
    calls
      .forCarryingUnchecked(pointerOf(argument), (template) => covers(template, argument))
      .flatMap((found): UncheckedFile[] => {
        const example = calls.space.exampleOf(found.choice, { carried: [pointerOf(argument)] });
        const [forbidding, sending, carrying] = (["forbidden", "sends", "carries"] as const).map((field) =>
          policy.entryFor(field, ref, example.args),
        );
        if (forbidding?.forbidden?.value || view.reachOf(found.entry) === "none") return [];
        const destination = sending?.sends?.resource?.value;
        // A move can expose a file only if the entry's audience is taken from the move's destination.
        if (move && destination !== undefined && !pointersIn(destination).includes(pointerOf(move.to))) return [];
        const prefix = move && /^([^{]*)\{[^{}]*\}$/.exec(destination ?? "")?.[1];
        const holder = carrying ?? (isOwn(sending) ? sending : plain);
        return [
          {
            argument,
            found,
            example,
            at: carrying?.carries?.at ?? sending?.sends?.at ?? plain?.at.get("match"),
            template: prefix ? `${prefix}{${argument}}` : carriesTemplate(files),
            place: isOwn(holder) ? holder?.at.get("carries") : undefined,
          },
        ];
      }),
  );
  return uniqueBy(unchecked, ({ argument, example }) => JSON.stringify([argument, example]));
}
