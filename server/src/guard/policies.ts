import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromStored, type Stored, toStored } from "../engine/monitor/dialect";
import type { compile, GuardPolicy } from "./compile";
import { DamagedState, readSealed, writeSealed } from "./sealed-file";
import { areCurrent, type Stamps, stampsOf } from "./stamps";
import { OWNER_ONLY, policyCacheFile } from "./state-folder";

/** Compiled policies on disk: a cache of each policy file, and the copy that an untrusted conversation keeps. */

export type Compiler = () => typeof compile;

type Kept = Omit<GuardPolicy, "compiled"> & { compiled: Stored<GuardPolicy["compiled"]> };

interface Cached {
  stamps: Stamps;
  policy: GuardPolicy;
}

/** The compiled policy, unless one of its files has changed. */
export function cachedPolicy(path: string): GuardPolicy | undefined {
  try {
    const cached = readSealed<Cached>(policyCacheFile(path));
    return cached && __filename in cached.stamps && areCurrent(cached.stamps) ? cached.policy : undefined;
  } catch {
    // Whatever is wrong with the cache, the policy can be compiled again.
    return undefined;
  }
}

/** Compiles the policy as it is on disk now, and caches it. Throws if it has an error. */
export async function compiledPolicy(path: string, compiler: Compiler): Promise<GuardPolicy> {
  const file = policyCacheFile(path);
  const compile = compiler();
  const readAt = Date.now();
  const { policy, read } = await compile(path);
  // Another build of Labelwright may compile the policy differently, so a change to this bundle spoils the cache too.
  const stamps = stampsOf([...read, __filename], readAt);
  if (stamps) {
    mkdirSync(dirname(file), { recursive: true, mode: OWNER_ONLY.folder });
    writeSealed(file, { stamps, policy } satisfies Cached);
  }
  return policy;
}

export function keepPolicy(folder: string, policy: GuardPolicy): void {
  writeSealed(join(folder, "policy"), { ...policy, compiled: toStored(policy.compiled) } satisfies Kept);
}

export function keptPolicy(folder: string): GuardPolicy {
  const path = join(folder, "policy");
  const policy = readSealed<Kept>(path);
  if (!policy) throw new DamagedState(path);
  return { ...policy, compiled: fromStored(policy.compiled) };
}
