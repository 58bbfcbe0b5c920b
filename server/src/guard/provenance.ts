import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { child } from "../engine/base/json";
import type { HookEvent } from "./event";
import { ownToolOf } from "./own-tools";
import { readSealed, writeSealed } from "./sealed-file";
import { conversationFolder, noteFile, OWNER_ONLY } from "./state-folder";

/** Works out which conversation an event belongs to, and whether the user really typed a prompt. */

function writeNote(path: string, conversation: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: OWNER_ONLY.folder });
  writeSealed(path, { conversation });
}

const subagentNote = (agent: string): string => noteFile("subagent", agent);
const scheduleNote = (conversation: string, prompt: string): string =>
  noteFile("scheduled", conversation, prompt.trim());

/**
 * A subagent's event names only its parent, which may be a subagent too. So each one's top conversation is kept in a
 * note.
 */
function conversationOf({ conversation: agent, parent }: HookEvent): string {
  if (parent === undefined || parent === agent) return agent;
  const conversation = readSealed<{ conversation: string }>(subagentNote(parent))?.conversation ?? parent;
  if (!existsSync(subagentNote(agent))) writeNote(subagentNote(agent), conversation);
  return conversation;
}

/** The event with the id of the user's own conversation. Returns nothing for a prompt that must be ignored. */
export function traced(given: HookEvent): HookEvent | undefined {
  const event = { ...given, conversation: conversationOf(given) };
  const { host, conversation } = event;
  if (event.moment === "before" && ownToolOf(event.use, host) === "scheduler") {
    const prompt = child(event.use.input, "prompt");
    // Some versions later send a scheduled prompt as if the user had typed it. The agent could then vouch for its own
    // values, or approve its own call, so the text is noted in order to be ignored.
    if (typeof prompt === "string") writeNote(scheduleNote(conversation, prompt), conversation);
  }
  if (event.moment !== "prompt") return event;
  // A prompt that comes before the start would make the conversation look resumed, and so untrusted. The start repeats
  // it.
  const isEarly = host.mayStartLate && !existsSync(conversationFolder(conversation));
  return isEarly || existsSync(scheduleNote(conversation, event.text)) ? undefined : event;
}
