import { type JSONRPCMessage, parseJSONRPCMessage } from "@modelcontextprotocol/client";
import { anyPattern } from "../engine/base/patterns";

const MOST_MEGABYTES = 32;
const RESULT_AFTER_ENVELOPE = /^\s*\{\s*("(jsonrpc|id)"\s*:[^,]*,\s*){1,2}"result"\s*:/;
const RESULT_FIRST = /^\s*\{"result":.*"jsonrpc"/;
/** Text that starts like this is a JSON-RPC answer, even if malformed. Other text is the server's log. */
const MEANT_AS_ANSWER = anyPattern([RESULT_AFTER_ENVELOPE, RESULT_FIRST]);

export interface Listener {
  log: (text: string) => void;
  /** Receives each line that the server prints beside its messages. */
  onRemark: (line: string) => void;
}

/** What passes over one connection, as text, before the MCP client parses it. */
export class Wire {
  /** The last HTTP 401, whose headers say where to sign in. */
  challenge?: Response;
  /** Rejects on a failure that the MCP client would only notice by timing out. */
  readonly failure: Promise<never>;
  fail: (cause: string) => void = () => undefined;
  /** Whether the server has sent text that is not JSON-RPC, and no message so far. */
  spokeOnlyText = false;
  /** What the server has yet to do, as the end of "it ended before it …". */
  awaitedDeed = "listed its tools";
  /** Whether the last request has got a result or an error. */
  isAnswered = false;
  /** The text of each message, in both directions, on one line. */
  readonly traffic: string[] = [];
  private hasSpoken = false;
  private received = 0;
  private awaitedId?: string;
  private answer?: string;

  constructor(private readonly listener: Listener) {
    this.failure = new Promise((_, reject) => (this.fail = (cause) => reject(new Error(cause))));
  }

  log(text: string): void {
    this.listener.log(text);
  }

  remark(line: string): void {
    if (line.trim()) this.listener.onRemark(line.trimEnd());
  }

  /** Counts what arrives, so that a server that never stops cannot exhaust memory. */
  admits(text: string): boolean {
    this.received += Buffer.byteLength(text);
    if (this.received <= MOST_MEGABYTES * 2 ** 20) return true;
    this.fail(`the server sent more than ${MOST_MEGABYTES} MB, which is the limit of a capture`);
    return false;
  }

  sent(message: JSONRPCMessage): void {
    this.traffic.push(JSON.stringify(message));
    if (!("method" in message)) return;
    this.log(`sent ${message.method}`);
    if (!("id" in message)) return;
    this.awaitedId = String(message.id);
    this.answer = undefined;
    this.isAnswered = false;
  }

  /** Records received text, and returns the JSON-RPC message in it, if any. */
  hear(text: string): JSONRPCMessage | undefined {
    let messages;
    try {
      messages = [JSON.parse(text.trim())].flat().map(parseJSONRPCMessage);
    } catch (error) {
      if (MEANT_AS_ANSWER.test(text))
        this.fail(`the server's answer is not ${error instanceof SyntaxError ? "JSON" : "a JSON-RPC message"}`);
      if (text.trim()) this.spokeOnlyText = !this.hasSpoken;
      this.remark(text);
      return undefined;
    }
    this.hasSpoken = true;
    this.spokeOnlyText = false;
    // A line break in JSON is only white space, so removing it changes nothing in the message.
    this.traffic.push(text.trim().replace(/[\r\n]+/g, " "));
    this.isAnswered ||= messages.some((message) => !("method" in message) && String(message.id) === this.awaitedId);
    const answer = messages.find((message) => "result" in message && String(message.id) === this.awaitedId);
    if (answer) this.answer ??= text.trim();
    return answer ?? messages[0];
  }

  /** The text of the answer to the last request. */
  get lastAnswer(): string | undefined {
    return this.answer;
  }
}
