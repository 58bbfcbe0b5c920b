import { count, series, visible } from "../../base/wording";
import type { Ruling } from "../../monitor/enforcer";
import { AGENT_PREFIX } from "../../monitor/tool-ref";
import type { Node } from "../../syntax/document/document";
import type { EventView } from "./model";

/** Steps that are not calls, in words. */

function readerChanges(changes: Node): string | undefined {
  const clauses = changes.members().map((entry) => {
    const names = entry.strings().map(({ text }) => text);
    return `${entry.name} ${entry.isList ? `can be read by ${series(names) || "nobody"}` : `is ${entry.string}`}`;
  });
  return clauses.length > 0 ? `From here on, ${series(clauses)}.` : undefined;
}

export function describeEvent(
  step: Node,
  note: string | undefined,
  request: Ruling | undefined,
): Pick<EventView, "name" | "summary"> {
  const wait = step.get("wait").value;
  const revoked = step.get("revoke").string;
  const method = step.get("request").string;
  const events = [
    ["Revoke", revoked && `From here on, ${revoked.slice(AGENT_PREFIX.length)} is revoked.`],
    [
      "Request",
      method && `The client sends ${method}${request ? `. ${request.text}` : ", which only Assay would see."}`,
    ],
    ["Wait", typeof wait === "number" && `${count(wait, "second passes", "seconds pass")}.`],
    ["Readers", readerChanges(step.get("readers"))],
  ].filter(([, text]) => text);
  // The words of a prompt are quoted beside the summary.
  if (step.has("prompt")) return { name: "Prompt", summary: visible(events.map(([, text]) => text).join(" ")) };
  if (events.length === 0) return { name: "Note", summary: note || "Nothing changes." };
  return { name: String(events[0]?.[0]), summary: visible(events.map(([, text]) => text).join(" ")) };
}
