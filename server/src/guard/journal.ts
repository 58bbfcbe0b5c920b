import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { advance, type Conversation, type TimedEntry } from "./conversation";
import { tryLock, unlock } from "./lock";
import { DamagedState, readSealed, sizeOf, writeSealed } from "./sealed-file";
import { OWNER_ONLY } from "./state-folder";

/**
 * A conversation is a journal that only grows, and a checkpoint that sums up its first bytes. A hook reads the checkpoint
 * and whatever follows, so its time does not depend on the journal's length, and it may be killed between the two writes.
 *
 * The lock lets hooks take turns, but two of them can each take over the lock of one that was killed. So every line says
 * at which offset its writer expected it. A line that landed anywhere else does not count, and its writer starts again.
 */

interface Checkpoint {
  length: number;
  conversation: Conversation;
}

type Line = TimedEntry & { offset: number; pid: number };

class Overtaken extends Error {}

const JOURNAL = "journal.jsonl";
const CHECKPOINT = "checkpoint";
/** A line that is still unfinished after this long has no writer any more. */
const LONGEST_WRITE_MS = 1000;

function bytesFrom(path: string, start: number): Buffer {
  const size = sizeOf(path) ?? 0;
  if (size < start) throw new DamagedState(path);
  const bytes = Buffer.alloc(size - start);
  if (bytes.length === 0) return bytes;
  const file = openSync(path, "r");
  const length = readSync(file, bytes, { position: start });
  closeSync(file);
  return bytes.subarray(0, length);
}

function parseLine(text: string, path: string): Line {
  try {
    const line = JSON.parse(text) as Line;
    if (typeof line.offset === "number") return line;
  } catch {
    // A line that does not parse is damage too, and is thrown as that below.
  }
  throw new DamagedState(path);
}

/**
 * Reads the valid lines from `start` on. `end` is where the last whole line ends, and `isTorn` says that half a line
 * follows.
 */
function linesFrom(path: string, start: number): { lines: Line[]; end: number; isTorn: boolean } {
  const bytes = bytesFrom(path, start);
  const lines: Line[] = [];
  let offset = 0;
  for (let end = bytes.indexOf("\n"); end >= 0; offset = end + 1, end = bytes.indexOf("\n", offset)) {
    const line = parseLine(bytes.toString("utf8", offset, end), path);
    // A race between hooks can only push a line further on. One that stands before its offset shows that text was
    // deleted.
    if (line.offset > start + offset) throw new DamagedState(path);
    if (line.offset === start + offset) lines.push(line);
  }
  return { lines, end: start + offset, isTorn: offset < bytes.length };
}

export function journalIn(folder: string): string {
  return join(folder, JOURNAL);
}

export function entriesIn(folder: string): TimedEntry[] {
  return linesFrom(journalIn(folder), 0).lines;
}

export class Journal {
  /** Absent until the first entry is written. */
  conversation?: Conversation;
  /** Whether it ends in the middle of a line. */
  readonly isTorn: boolean;
  private length: number;
  private readonly path: string;

  constructor(readonly folder: string) {
    this.path = journalIn(folder);
    const checkpoint = readSealed<Checkpoint>(join(folder, CHECKPOINT));
    const { lines, end, isTorn } = linesFrom(this.path, checkpoint?.length ?? 0);
    this.conversation = checkpoint?.conversation;
    this.length = end;
    this.isTorn = isTorn;
    for (const line of lines) this.conversation = this.after(line);
  }

  /**
   * Cuts off half a line. `noteLoss` is called first, so that the loss is on record even if this hook is killed too.
   */
  dropTornLine(noteLoss: () => void): void {
    if (Math.abs(Date.now() - statSync(this.path).mtimeMs) < LONGEST_WRITE_MS) throw new Overtaken();
    noteLoss();
    truncateSync(this.path, this.length);
  }

  append(entry: TimedEntry): Conversation {
    const text = `${JSON.stringify({ ...entry, offset: this.length, pid: process.pid } satisfies Line)}\n`;
    const bytes = Buffer.from(text);
    const conversation = this.after(entry);
    const length = this.length + bytes.length;
    try {
      appendFileSync(this.path, bytes, { mode: OWNER_ONLY.file });
      if (!bytesFrom(this.path, this.length).subarray(0, bytes.length).equals(bytes)) throw new Overtaken();
      writeSealed(join(this.folder, CHECKPOINT), { length, conversation } satisfies Checkpoint);
    } catch (error) {
      // The call is about to be denied, so whatever part of its line was written must go.
      const written = bytesFrom(this.path, this.length);
      if (written.length > 0 && written.equals(bytes.subarray(0, written.length))) truncateSync(this.path, this.length);
      throw error;
    }
    this.length = length;
    return (this.conversation = conversation);
  }

  private after(entry: TimedEntry): Conversation {
    const conversation = advance(this.conversation, entry);
    if (!conversation) throw new DamagedState(this.path);
    return conversation;
  }
}

/**
 * Gives `work` the journal in a folder, again and again until no other hook gets in its way. The hook's time limit ends
 * the wait.
 */
export async function withJournal<Result>(folder: string, work: (journal: Journal) => Result): Promise<Result> {
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY.folder });
  const lock = join(folder, "lock");
  for (let pause = 4; ; pause = Math.min(pause * 2, 100)) {
    if (tryLock(lock))
      try {
        return work(new Journal(folder));
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
      } finally {
        unlock(lock);
      }
    await new Promise((resolve) => setTimeout(resolve, pause * (1 + Math.random())));
  }
}
