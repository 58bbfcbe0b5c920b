import { isAbsolute, sep } from "node:path";
import { unique } from "../engine/base/collections";
import { child, isObject, type Json, type JsonObject } from "../engine/base/json";
import { valuesAt } from "../engine/monitor/items/pointer";
import type { ToolUse } from "./event";
import type { Host, MappedTool, OwnTool } from "./hosts/host";
import { ofText, unclear, wholeAndSplit } from "./hosts/values";

/** The names of actions. A host's tool that happens to have one must not get the policy's entries for that action. */
const ACTIONS = ["read", "write", "shell", "fetch", "search", "send", "run", "install", "destroy", "reveal"];

const isGiven = (value: Json): boolean => typeof value !== "string" || value.trim() !== "";

function valuesOf(tool: MappedTool, input: Json, folder: string): Json[] {
  const given = tool.from.flatMap((path) => valuesAt(input, path.split("/").filter(Boolean))).filter(isGiven);
  // A command that is given as a list of words is unclear, or else each word would be judged as a command of its own.
  if (tool.is === "shell" && given.length > 1) return [unclear(given)];
  const values = unique(given.flatMap((value) => tool.readAs?.(value, folder) ?? [value])).filter(isGiven);
  if (values.length > 0) return values;
  // The host may have renamed an argument, and a call with no value at all would slip past every `when`.
  return [tool.otherwise !== undefined && isObject(input) ? tool.otherwise : unclear("not found in the call")];
}

/**
 * Most hosts' file tools take `~` for an ordinary folder, so `~/../a` may also be the project's `a`. Both are judged.
 */
const withTildeAsName = ofText((path) => (/^~.*\.\./s.test(path) ? [path, `./${path}`] : [path]));

/** A list of one is written as its member. */
const oneOrList = (values: Json[]): Json => (values.length === 1 ? (values[0] ?? null) : values);

/** The folder in which a call runs. It is not tidied, since a `..` after a link leads elsewhere than it seems to. */
function folderOf({ runsIn }: MappedTool, input: Json, outer: string): Json {
  const own = (runsIn && child(input, runsIn)) ?? "";
  if (typeof own !== "string") return unclear(own);
  if (own === "" || own === ".") return outer;
  return isAbsolute(own) ? own : outer + sep + own;
}

function argumentsOf(tool: MappedTool, { input, cwd: given }: ToolUse, root: string): JsonObject {
  const outer = given ?? root;
  const values = valuesOf(tool, input, outer);
  const folder = folderOf(tool, input, outer);
  const cwd: JsonObject = folder === root ? {} : { cwd: folder };
  const path = (): Json => oneOrList(values.flatMap((value) => withTildeAsName(value, outer)));
  switch (tool.is) {
    case "read": {
      const patterns = tool.narrowedBy ? valuesAt(input, [tool.narrowedBy]) : [];
      const globs = unique(patterns.flatMap((pattern) => wholeAndSplit(pattern, outer))).filter(isGiven);
      return {
        path: path(),
        ...(globs.length > 0 && { glob: oneOrList(globs) }),
        ...(tool.listsNames && { names_only: true }),
        ...cwd,
      };
    }
    case "write":
      return { path: path(), ...cwd };
    case "shell":
      return { command: oneOrList(values), ...cwd };
    case "fetch":
      return { url: oneOrList(values) };
    case "search":
      return { query: oneOrList(values) };
  }
}

export function ownToolOf({ name, input }: ToolUse, { tools }: Host): OwnTool {
  const tool = (Object.hasOwn(tools, name) ? tools[name] : undefined) ?? "other";
  return typeof tool === "function" ? tool(input) : tool;
}

/** What one of a host's own tools is to the policy. The monitor makes its paths absolute, and follows their links. */
export function ownCallOf(
  use: ToolUse,
  host: Host,
  root: string,
): "passed over" | "subagent" | { ref: string; args: JsonObject } {
  const { name, input } = use;
  const tool = ownToolOf(use, host);
  if (tool === "scheduler") return "passed over";
  if (tool === "other")
    return {
      ref: `host://${ACTIONS.includes(name) ? "other-" : ""}${name}`,
      args: isObject(input) ? input : { input },
    };
  return typeof tool === "string" ? tool : { ref: `host://${tool.is}`, args: argumentsOf(tool, use, root) };
}
