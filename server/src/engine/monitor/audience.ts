import { unique } from "../base/collections";
import { asList, parsePointer, valueAt } from "../base/json";
import { quote, series } from "../base/wording";
import type { Arguments } from "./arguments";
import { type Because, becauseOfField } from "./because";
import { type Callee, fieldsFor, type ResolvedCall, whyUndeclared } from "./call";
import { isUnclear, namesOf } from "./items/item";
import { type Reach, REACHES, type Sends } from "./policy";
import type { Readers } from "./readers";
import { fill } from "./template";

/** Who sees a call's arguments. An unknown audience still has the members that were found. */
export interface Audience {
  kind: Reach | "known";
  members: readonly string[];
  /** Set if the audience is the readers of this resource. */
  resource?: string;
  why: Because;
}

export const REACH_WORDS: Record<Reach, string> = {
  none: "nobody else",
  unknown: "an unknown audience",
  public: "anyone",
};

const WIDTHS: Audience["kind"][] = ["none", "known", "unknown", "public"];

/** The recipients that a call names. `odd` describes any value among them that names nobody, and ends a sentence. */
function findRecipients({ recipients }: Sends, args: Arguments): [members: string[], odd?: string] {
  if (args.dialect.readsItems) {
    const items = recipients.flatMap(({ pointer }) => args.read(pointer).items);
    const doubt = items.find(isUnclear)?.unclear;
    return [namesOf(items), doubt && `something unclear, because ${doubt}`];
  }
  const found = recipients.flatMap(({ pointer }) => asList(valueAt(args.values, parsePointer(pointer)) ?? undefined));
  const odd = found.find((value) => typeof value !== "string");
  return [
    found.filter((value) => typeof value === "string"),
    odd === undefined ? undefined : `${quote(odd)}, which names nobody`,
  ];
}

function recipientsOf(sends: Sends, args: Arguments): Audience {
  const [found, odd] = findRecipients(sends, args);
  const where = series(sends.recipients.map(({ argument }) => argument));
  const audience = (kind: Audience["kind"], text: string): Audience => ({
    kind,
    members: unique(found),
    why: becauseOfField(sends, text),
  });
  if (odd) return audience("unknown", `The recipients at ${where} include ${odd}.`);
  if (found.length === 0) return audience("unknown", `The arguments name no recipient at ${where}.`);
  return audience("known", `The call goes to the recipients at ${where}.`);
}

function readersOf(resource: string, sends: Sends, readers: Readers): Audience {
  const found = readers.lookUp(resource).readers;
  const why = (ending: string): Because => becauseOfField(sends, `The call writes to ${resource}${ending}.`);
  if (found === "public") return { kind: "public", members: [], resource, why: why(", which is public") };
  if (found === "unreachable")
    return { kind: "unknown", members: [], resource, why: why(", whose readers cannot be looked up") };
  return { kind: "known", members: found, resource, why: why("") };
}

function declaredAudience(callee: Callee): Audience {
  const why = whyUndeclared(callee, "sends");
  if (why) return { kind: "unknown", members: [], why };
  const widest = callee.declarations.reduce((a, b) => (REACHES.indexOf(b.reach) > REACHES.indexOf(a.reach) ? b : a));
  return { kind: widest.reach, members: [], why: widest.whyReach };
}

/** A call has several audiences if a template gives several resources, or if a condition is unclear. */
export function audiencesOf(call: ResolvedCall): Audience[] {
  return fieldsFor(call, "sends").flatMap((sends): Audience | Audience[] => {
    if (!sends) return declaredAudience(call.callee);
    if (sends.to === "recipients") return recipientsOf(sends, call.arguments);
    if (sends.to !== "resource")
      return {
        kind: sends.to,
        members: [],
        why: becauseOfField(sends, `The policy says that the arguments reach ${REACH_WORDS[sends.to]}.`),
      };
    const template = sends.resource?.value;
    return (
      fill(template, call.arguments)?.map((resource) => readersOf(resource, sends, call.readers)) ?? {
        kind: "unknown",
        members: [],
        why: becauseOfField(sends, `The arguments do not fill ${template}.`),
      }
    );
  });
}

/** The widest of several audiences, with the members of them all. */
export function widestOf(audiences: readonly Audience[]): Audience {
  const widest = audiences.reduce((a, b) => (WIDTHS.indexOf(b.kind) > WIDTHS.indexOf(a.kind) ? b : a));
  return audiences.length === 1 ? widest : { ...widest, members: unique(audiences.flatMap(({ members }) => members)) };
}
