import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hashOf, OWNER_ONLY, STATE_VERSION } from "./state-folder";

/** JSON after a line with the state's version and a checksum, so that damage which still parses is noticed too. */

export class DamagedState extends Error {
  constructor(readonly path: string) {
    super(`${path} is damaged`);
  }
}

export class OtherVersion extends Error {
  constructor(version: unknown) {
    super(
      `this conversation's state has format ${String(version)}, and this Labelwright reads format ${STATE_VERSION}`,
    );
  }
}

/** The size of a file of the state, if it exists. Reading anything but a regular file could block for ever. */
export function sizeOf(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new DamagedState(path);
  return stats?.size;
}

export function writeSealed(path: string, value: object): void {
  const body = JSON.stringify(value);
  const seal = JSON.stringify({ version: STATE_VERSION, checksum: hashOf(body) });
  // A hook that is killed, or a disk that is full, must leave the old file whole.
  const temporary = `${path}.${process.pid}`;
  try {
    writeFileSync(temporary, `${seal}\n${body}`, { mode: OWNER_ONLY.file });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

export function readSealed<Value>(path: string): Value | undefined {
  if (sizeOf(path) === undefined) return undefined;
  const text = readFileSync(path, "utf8");
  const [seal, version, checksum] = /^\{"version":(\d+),"checksum":"(\w+)"\}\n/.exec(text) ?? [];
  if (seal === undefined) throw new DamagedState(path);
  if (Number(version) !== STATE_VERSION) throw new OtherVersion(version);
  const body = text.slice(seal.length);
  if (hashOf(body) !== checksum) throw new DamagedState(path);
  return JSON.parse(body) as Value;
}
