import { nameOfPlace } from "../engine/base/place";
import { messageOf, visible } from "../engine/base/wording";
import { isUnclear } from "../engine/monitor/items/item";
import { Lookups } from "../engine/monitor/lookups";
import type { CallEntry } from "./conversation";
import { type HookEvent, readEvent } from "./event";
import { Guard, type Supplies, Wanted } from "./guard";
import { HOSTS } from "./hosts";
import { withJournal } from "./journal";
import type { Judgement } from "./judgement";
import { lookUp, PATIENCE_FOR_ALL_MS } from "./lookup";
import { markLostResult } from "./lost-result";
import { fromArguments, type GuardOptions } from "./options";
import { cachedPolicy, compiledPolicy, type Compiler } from "./policies";
import { traced } from "./provenance";
import { DamagedState, OtherVersion } from "./sealed-file";
import { clearOldState, conversationFolder, stateFolder } from "./state-folder";

/** From one event to the hook's answer. Whatever goes wrong on the way, a call is not let through by accident. */

export interface Response {
  status: 0 | 2;
  stdout: string;
  stderr: string;
}

/** How a call is allowed. Answering "allow" would also skip the host's own permission prompts. */
const SILENCE: Response = { status: 0, stdout: "", stderr: "" };

const saying = (answer: object): Response => ({ ...SILENCE, stdout: `${JSON.stringify(answer)}\n` });

/** What the agent should do after a denial that cannot be approved. */
function adviceOn({ arguments: read, verdict, isUnlisted, instead }: Judgement): string {
  const denials = verdict.failures.filter(({ decision }) => decision === "deny");
  const hasUnclearPath = read.some(({ kind, items }) => kind === "path" && items.some(isUnclear));
  if (hasUnclearPath && denials.every(({ reason }) => reason === "FORBIDDEN"))
    return "You may make the call again with each path written out, so that it can be judged. If that is denied too, tell the user.";
  if (instead !== undefined) return `${instead} Do not try to get around this denial.`;
  const stop = "Do not try another way to do this. Tell the user what was denied.";
  return isUnlisted && denials.every(({ reason }) => reason !== "FORBIDDEN")
    ? `${stop} The policy does not know this tool. The user can give it an entry, or list this server's name under aliases, and then start a new conversation.`
    : stop;
}

function answerTo({ host }: HookEvent, { ref, judgement, runs, remark, offer }: CallEntry): Response {
  const { verdict, risk, instead } = judgement;
  const { decision, failures } = verdict;
  if (runs && remark !== "left to the host") return SILENCE;
  const causes = failures.map(
    ({ reason, ruling, at }) => `${reason}: ${ruling?.text}${at ? ` (${nameOfPlace(at)})` : ""}`,
  );
  const say = (opening: string, ...closing: string[]): string =>
    [opening, ...causes, ...closing].map(visible).join("\n");
  if (runs)
    return saying(
      host.answer("ask", say(risk ? `Labelwright asks: this call ${risk}.` : `Labelwright asks before ${ref}.`)),
    );
  const wayOn = offer
    ? `Stop, and tell the user about this call. If their whole next message is "approve ${offer.code}", the very same call will run once.`
    : decision === "ask"
      ? "This call would need the user's approval, but its input is too large or inexact to be approved."
      : adviceOn(judgement);
  return saying(
    host.answer(
      "deny",
      say(
        risk ? `Labelwright denied this call: it ${risk}.` : `Labelwright denied ${ref}.`,
        ...(offer && instead ? [instead] : []),
        wayOn,
      ),
    ),
  );
}

/** What went wrong, and how to mend it. */
function describe(error: unknown): string {
  const cause = messageOf(error);
  if (error instanceof DamagedState || error instanceof OtherVersion) return `${cause}; start a new conversation`;
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code === "MODULE_NOT_FOUND") return "a file of Labelwright is missing; install Labelwright again";
  if (code === "ENOSPC" || code === "EDQUOT") return `the disk is full; make room for ${stateFolder()}`;
  return syscall ? `${cause}; set LABELWRIGHT_STATE to a folder that can be written` : cause;
}

function noteLostResult({ conversation }: HookEvent): boolean {
  try {
    markLostResult(conversation);
    return true;
  } catch {
    return false;
  }
}

export function onFault(error: unknown, args: string[], event?: HookEvent): Response {
  const cause = visible(describe(error)).replace(/\.$/, "");
  const isSafe = event?.moment === "after" ? noteLostResult(event) : event?.moment !== "before" && event !== undefined;
  const message = `The Labelwright guard failed: ${cause}.`;
  if (args.includes("--observe")) return { ...SILENCE, stderr: `${message}\n` };
  if (event?.moment === "before")
    return saying(event.host.answer("deny", `${message} The call is denied. Tell the user.`));
  // If a result could not be recorded at all, status 2 makes Gemini CLI keep it from the model.
  return isSafe ? saying({ systemMessage: message }) : { status: 2, stdout: "", stderr: `${message}\n` };
}

async function handle(event: HookEvent, options: GuardOptions, compiler: Compiler): Promise<CallEntry | undefined> {
  const supplies: Supplies = { lookups: new Lookups() };
  const end = Date.now() + PATIENCE_FOR_ALL_MS;
  for (;;) {
    try {
      return await withJournal(conversationFolder(event.conversation), (journal) =>
        new Guard(event, journal, options, supplies).handle(),
      );
    } catch (error) {
      if (!(error instanceof Wanted)) throw error;
      if (error.what === "policy") supplies.policy = await compiledPolicy(options.policy, compiler);
      else
        await supplies.lookups.askFor(async (resources) => [
          ...(await lookUp(options.lookup ?? "", resources, end)).values(),
        ]);
    }
  }
}

/** `onEvent` hears of the event as soon as it has been read. */
export async function respond(
  args: string[],
  input: Promise<string>,
  compiler: Compiler,
  onEvent?: (event: HookEvent) => void,
): Promise<Response> {
  let event: HookEvent | undefined;
  try {
    const text = await input;
    const options = fromArguments(args);
    event = readEvent(text, HOSTS[options.host]);
    // `event` is set before it is traced, so that a fault in tracing is answered in this host's own format.
    event &&= traced(event);
    if (!event) return SILENCE;
    onEvent?.(event);
    const entry = await handle(event, options, compiler);
    if (event.moment === "start") {
      clearOldState();
      // Compiling at the start tells the user of a broken policy at once, and saves parallel calls from each compiling
      // it.
      if (!cachedPolicy(options.policy)) await compiledPolicy(options.policy, compiler);
    }
    return entry ? answerTo(event, entry) : SILENCE;
  } catch (error) {
    return onFault(error, args, event);
  }
}
