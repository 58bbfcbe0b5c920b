import { unique } from "../collections";
import type { Node } from "../document/node";
import { asList, parsePointer, valueAt } from "../json";
import { quote, series } from "../wording";
import { fill } from "./arguments";
import { type Because, because, becauseOfEntry } from "./because";
import type { Call } from "./call";
import { declaredPrivilege, declaredReach, declaredReview, type Reach, REACHES } from "./declared";
import type { Target } from "./policy";

/** Who sees a call's arguments. An unknown audience still has the members that were found. */
export interface Audience {
  kind: Reach | "known";
  members: readonly string[];
  /** The resource whose readers they are. */
  resource?: string;
  why: Because;
}

/** What a call does, apart from returning a result. */
export interface Effect {
  audience: Audience;
  privileged: boolean;
  whyPrivileged: Because;
  /** The line that asks for review, if any. */
  review?: Node;
}

const REACH_WORDS: Record<Reach, string> = { none: "nobody else", unknown: "an unknown audience", public: "anyone" };

function recipients(sends: Node, { args }: Call): Audience {
  const pointers = sends
    .get("recipients")
    .strings()
    .map(({ text }) => text);
  const found = pointers.flatMap((pointer) => asList(valueAt(args, parsePointer(pointer)) ?? undefined));
  const members = unique(found.filter((value) => typeof value === "string"));
  const odd = found.find((value) => typeof value !== "string");
  const where = series(pointers);
  if (odd !== undefined)
    return {
      kind: "unknown",
      members,
      why: becauseOfEntry(sends, `The recipients at ${where} include ${quote(odd)}, which names nobody.`),
    };
  if (members.length === 0)
    return { kind: "unknown", members, why: becauseOfEntry(sends, `The arguments name no recipient at ${where}.`) };
  return { kind: "known", members, why: becauseOfEntry(sends, `The call goes to the recipients at ${where}.`) };
}

function readersOfResource(sends: Node, { args, readers }: Call): Audience {
  const template = sends.get("resource").string;
  const resource = fill(template, args);
  if (resource === undefined)
    return { kind: "unknown", members: [], why: becauseOfEntry(sends, `The arguments do not fill ${template}.`) };
  const found = readers.lookUp(resource).readers;
  const writes = `The call writes to ${resource}`;
  if (found === "public")
    return { kind: "public", members: [], resource, why: becauseOfEntry(sends, `${writes}, which is public.`) };
  if (found === "unreachable")
    return {
      kind: "unknown",
      members: [],
      resource,
      why: becauseOfEntry(sends, `${writes}, whose readers cannot be looked up.`),
    };
  return { kind: "known", members: found, resource, why: becauseOfEntry(sends, `${writes}.`) };
}

/** Why the tool's own word is not taken, as the start of a sentence. */
function unheard({ server, serverName, definitions }: Target, field: string): string | undefined {
  if (!server?.believed) return `The policy has no ${field} for this tool and does not believe ${serverName}`;
  return definitions.length === 0 ? `The policy has no ${field} for this tool and no manifest defines it` : undefined;
}

function audienceOf(call: Call): Audience {
  const { target } = call;
  const sends = call.policy.fieldFor("sends", target.ref, call.args);
  if (sends?.value === "none" || sends?.value === "public")
    return {
      kind: sends.value,
      members: [],
      why: becauseOfEntry(sends, `The policy says that the arguments reach ${REACH_WORDS[sends.value]}.`),
    };
  if (sends) return sends.has("recipients") ? recipients(sends, call) : readersOfResource(sends, call);

  const excuse = unheard(target, "sends");
  const [widest] = target.definitions
    .map(declaredReach)
    .sort((a, b) => REACHES.indexOf(b.reach) - REACHES.indexOf(a.reach));
  if (excuse || !widest) return { kind: "unknown", members: [], why: because("default", `${excuse}.`) };
  const { reach, at } = widest;
  if (at.name === "destination")
    return {
      kind: reach,
      members: [],
      why: because("server", `Its destination, ${quote(at.value)}, means ${REACH_WORDS[reach]}.`, at),
    };
  if (reach === "none")
    return { kind: reach, members: [], why: because("server", "It is read-only and closed-world.", at) };
  return {
    kind: reach,
    members: [],
    why: because(
      "default",
      "The policy has no sends for this tool, and its hints do not say that it is read-only and closed-world.",
      at,
    ),
  };
}

function privilegeOf({ policy, target, args }: Call): [boolean, Because] {
  const stated = policy.fieldFor("privileged", target.ref, args);
  if (stated) return [stated.value !== false, becauseOfEntry(stated, "The policy says so.")];

  const excuse = unheard(target, "privileged");
  const declared = target.definitions.map(declaredPrivilege);
  const strictest = declared.find(({ privileged }) => privileged) ?? declared[0];
  if (excuse || !strictest) return [true, because("default", `${excuse}.`)];
  const { privileged, at } = strictest;
  if (at.name === "outcome") return [privileged, because("server", `Its outcome is ${quote(at.value)}.`, at)];
  return [
    privileged,
    because(
      at.name === "readOnlyHint" ? "server" : "default",
      privileged ? "Its definition does not say that it is read-only." : "Its definition says that it is read-only.",
      at,
    ),
  ];
}

export function effectOf(call: Call): Effect {
  const [privileged, whyPrivileged] = privilegeOf(call);
  return {
    audience: audienceOf(call),
    privileged,
    whyPrivileged,
    review: call.target.definitions.map(declaredReview).find(Boolean),
  };
}
