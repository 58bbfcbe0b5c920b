import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { once } from "../engine/base/collections";
import { OWNER_ONLY, stateFolder } from "../guard/state-folder";

/**
 * An editor deletes an extension's folder when it updates or removes it, so the hook runs a copy of these bundles.
 * Each build has a copy of its own, and an installation for one workspace never changes the hook of another.
 */

function fingerprintOf(bundles: string): string {
  const hash = createHash("sha256");
  for (const name of readdirSync(bundles, { recursive: true, encoding: "utf8" }).sort())
    if (/\.(js|wasm)$/.test(name)) hash.update(name).update(readFileSync(join(bundles, name)));
  return hash.digest("hex").slice(0, 12);
}

const ownFingerprint = once(() => fingerprintOf(__dirname));

const copyFolder = (): string => join(stateFolder(), "programs", ownFingerprint());

/** Where the copy's `labelwright.js` is, or will be. */
export function lastingProgram(): string {
  return join(copyFolder(), "dist", "labelwright.js");
}

/** Makes the copy, or replaces one that is damaged. */
export function makeLastingCopy(): void {
  const folder = copyFolder();
  const bundles = dirname(lastingProgram());
  if (existsSync(bundles) && fingerprintOf(bundles) === ownFingerprint()) return;
  mkdirSync(dirname(folder), { recursive: true, mode: OWNER_ONLY.folder });
  const unfinished = mkdtempSync(`${folder}-`);
  try {
    cpSync(__dirname, join(unfinished, "dist"), { recursive: true });
    // Without this, a package.json further up could make Node read the bundles as ES modules.
    writeFileSync(join(unfinished, "package.json"), '{ "type": "commonjs" }\n');
    rmSync(folder, { recursive: true, force: true });
    renameSync(unfinished, folder);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
}
