import type { Json, JsonObject } from "../../engine/base/json";

export type HostName = "vscode" | "claude" | "codex" | "gemini";

/** The moments of a conversation at which a host runs the hook. */
export type Moment = "start" | "prompt" | "before" | "after";

/** A host's tool that stands for one of the five that policies know: read, write, shell, fetch or search. */
export interface MappedTool {
  is: "read" | "write" | "shell" | "fetch" | "search";
  /** The arguments that hold the value. A `*` between slashes takes each member of a list, and "" the whole input. */
  from: string[];
  /** The value when the call gives none. */
  otherwise?: string;
  /** The argument of a search that holds a glob, which picks files in the folder or elsewhere. */
  narrowedBy?: string;
  /** It shows the names of files, and nothing of their contents. */
  listsNames?: true;
  /** The argument that holds the folder in which it runs. */
  runsIn?: string;
  /** What the host makes of a value, if it does not use it as it stands. `folder` is where the call runs. */
  readAs?(value: Json, folder: string): Json[];
}

/** What one of a host's own tools is to the policy. */
export type OwnTool =
  /** It only keeps notes, plans, talks to the user, or shows the output of a call that was judged when it started. */
  | "passed over"
  /** It hands work to a subagent whose calls fire hooks. */
  | "subagent"
  /** It has the host submit its argument `prompt` later, as if the user had typed it. */
  | "scheduler"
  /** The policy sees it under its own name, like a tool that the table lacks. */
  | "other"
  | MappedTool;

/** A tool of a server that the policy knows, and the name that it would have if the host did not shorten it. */
export interface WholeName {
  server: string;
  tool: string;
  whole: string;
}

/** How a host makes one name out of a server's and a tool's. */
export interface Naming {
  /** The start of every such name, and what stands between its two parts. */
  prefix: string;
  separator: string;
  server(name: string): string;
  tool(name: string): string;
  /** Whether a name is the host's shortened form of a known tool's name. */
  isShortFor?(name: string, known: WholeName): boolean;
  /** The names that the host gives to `count` servers whose names it would spell alike. */
  onClash?(server: string, count: number): string[];
  /** What may stand before a server's name. */
  qualifier?: RegExp;
  /** Picks the server's name out of an unknown tool's, for a host whose separator can also occur within names. */
  unknownServer?: RegExp;
}

/** All that the hook knows about one agent host. What only `install` and `status` need is in `installation/hosts`. */
export interface Host {
  name: HostName;
  title: string;
  /** The project file that `install` edits for one person. */
  settingsFile: string;
  /** The files and folders, in a project or a home, through which hooks can be changed or switched off. */
  controls: string[];
  events: Record<string, Moment>;
  canAsk: boolean;
  /** The permission modes in which it really asks. In any other, a call that it is told to ask about may just run. */
  asksInModes?: string[];
  /** The host sends a subagent's prompt as if the user had typed it. */
  hasUnmarkedSubagents?: boolean;
  /** Two installations can each be handed the same event. */
  repeatsEvents?: boolean;
  /** The first prompt's event can come before that of the start, which then holds the prompt too. */
  mayStartLate?: boolean;
  /** A function stands for a tool that does different things, depending on its input. */
  tools: Record<string, OwnTool | ((input: Json) => OwnTool)>;
  naming: Naming;
  /** The part of a prompt that the user typed. */
  typedText?(prompt: string): string;
  /** Matches the error of a call that really ran. Any other failure may be a refusal by the user or the host. */
  errorOfCallThatRan?: RegExp;
  /** A tool's response, as an MCP result. */
  resultOf(response: Json): JsonObject;
  answer(decision: "deny" | "ask", reason: string): JsonObject;
}

export function each(names: string[], tool: OwnTool): Record<string, OwnTool> {
  return Object.fromEntries(names.map((name) => [name, tool]));
}

/** Makes a `typedText` for a host that submits texts of its own as prompts, or adds them to the user's. */
export function upTo(opening: RegExp): (prompt: string) => string {
  return (prompt) => prompt.split(opening, 1)[0] ?? "";
}
