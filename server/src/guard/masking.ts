import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { type Fingerprint, Masks } from "../masking/masks";
import type { Entry } from "./conversation";
import { appendItems, itemsIn } from "./side-file";

/** Keeps keys and passwords out of a conversation's files, and out of all that is made from them. */

interface Batch {
  salt: string;
  fingerprints: Fingerprint[];
}

const FILE = "masks.jsonl";
/**
 * Older fingerprints are dropped. Such a credential is still hidden where its look gives it away, but no longer
 * vouches.
 */
const MOST_KEPT = 1024;
/** The members of a judgement or of a label's reasons that can quote a call. The others hold the guard's own words. */
const QUOTING = new Set([
  ...["text", "does", "risk", "instead", "explanation", "whyUnvouched", "doubt"],
  ...["name", "resource", "source"],
]);

/** The salt of a conversation's stand-ins, if it has any yet, and the credentials that it has met. */
export function fingerprintsIn(folder: string): Partial<Batch> & Pick<Batch, "fingerprints"> {
  const batches = itemsIn<Batch>(join(folder, FILE));
  return {
    salt: batches[0]?.salt,
    fingerprints: batches.flatMap(({ fingerprints }) => fingerprints).slice(-MOST_KEPT),
  };
}

function givenIn(entry: Entry): unknown {
  if (entry.type === "prompt") return entry.text;
  if (entry.type === "call") return entry.args;
  return entry.type === "result" ? entry.recorded : undefined;
}

/**
 * Hides the credentials in an entry. A label's sources stay as they are, since later decisions look them up by name.
 */
export function masked<Given extends Entry>(entry: Given, masks: Masks): Given {
  const given = givenIn(entry);
  masks.learn(given);
  const hidden = masks.hideIn(given);
  const quoted = <Data>(data: Data): Data => masks.hideQuoted(data, (key) => QUOTING.has(key));
  if (entry.type === "prompt") return { ...entry, text: hidden };
  if (entry.type === "call")
    return { ...entry, args: hidden, judgement: quoted(entry.judgement), result: quoted(entry.result) };
  return entry.type === "result" ? { ...entry, recorded: hidden, result: quoted(entry.result) } : entry;
}

/** The masks of one hook's run. */
export class KeptMasks extends Masks {
  private saved = 0;

  private constructor(
    private readonly folder: string,
    private readonly batch: Batch,
  ) {
    super(batch.salt, batch.fingerprints, process.env);
  }

  static in(folder: string): KeptMasks {
    const { salt = randomBytes(16).toString("hex"), fingerprints } = fingerprintsIn(folder);
    return new KeptMasks(folder, { salt, fingerprints });
  }

  /**
   * Stores the new fingerprints. Call it before writing their stand-ins, or a killed hook would leave those
   * unexplained.
   */
  save(): void {
    const fingerprints = this.added.slice(this.saved);
    if (fingerprints.length > 0) appendItems(join(this.folder, FILE), [{ salt: this.batch.salt, fingerprints }]);
    this.saved = this.added.length;
  }
}
