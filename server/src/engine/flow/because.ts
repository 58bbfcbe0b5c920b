import type { Node } from "../document/node";

/** One sentence of an explanation, with the line that is responsible. */
export interface Because {
  from: "policy" | "server" | "session" | "default";
  text: string;
  at?: Node;
}

export function because(from: Because["from"], text: string, at?: Node): Because {
  return { from, text, at: at?.exists ? at : undefined };
}

/** A line of a policy entry, with the entry's own `reason` if it gives one. */
export function becauseOfEntry(field: Node, text: string, at = field): Because {
  const reason = field.sibling("reason").string?.trim();
  return because("policy", reason ? `${text} “${reason}”` : text, at);
}
