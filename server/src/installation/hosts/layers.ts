import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { type Json, type Path, valueAt } from "../../engine/base/json";
import { messageOf } from "../../engine/base/wording";
import { Document } from "../../engine/syntax/document/document";
import { readUtf8 } from "../../workspace/disk";
import { upwardsFrom } from "../../workspace/paths";
import type { Obstacle } from "./setup";

/** A host's settings come in layers, each a file that may be missing. */

/** Returns nothing where there is no file, and throws if there is one that cannot be read. */
export function textAt(path: string): string | undefined {
  const text = readUtf8(path);
  if (typeof text === "string") return text;
  if (text.missing) return undefined;
  throw new Error(`${path} ${text.problem}`);
}

export function dataAt(path: string): Json | undefined {
  const text = textAt(path);
  if (text === undefined) return undefined;
  if (!path.endsWith(".toml")) return new Document(path, text, "json").roots[0]?.value;
  try {
    return parseToml(text) as Json;
  } catch (error) {
    // The rest of the message quotes the file, which may hold a key.
    throw new Error(`${path} is not valid TOML: ${messageOf(error).split("\n")[0]}`, { cause: error });
  }
}

/** A setting from the first of these files that has it. */
export function settingIn(files: string[], key: Path): { path: string; value: Json } | undefined {
  for (const path of files) {
    const value = valueAt(dataAt(path), key);
    if (value !== undefined) return { path, value };
  }
  return undefined;
}

/** An obstacle if a setting has the value `when`, under which the host runs none of a project's hooks. */
export function switchedOff(files: string[], key: Path, { when }: { when: Json }): Obstacle[] {
  const setting = settingIn(files, key);
  if (setting?.value !== when) return [];
  return [{ text: `${setting.path} switches the hook off with ${key.join(".")}. Remove that.`, path: setting.path }];
}

/** The top of the git checkout that holds a folder. */
export function checkoutOf(folder: string): string | undefined {
  return [...upwardsFrom(folder)].find((above) => existsSync(join(above, ".git")));
}

/** Where an administrator puts a host's settings on this platform. */
export function systemFolder(folders: { linux: string; darwin: string; win32: string }): string {
  return process.platform === "darwin" || process.platform === "win32" ? folders[process.platform] : folders.linux;
}
