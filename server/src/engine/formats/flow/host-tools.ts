import { unique } from "../../base/collections";
import { child, type Json, type JsonObject } from "../../base/json";
import { bareSpelling, suggestionFor } from "../../base/spelling";
import data from "../../knowledge/host-tools.json";
import type { CompiledPolicy } from "../../monitor/policy";
import { HOST_PREFIX } from "../../monitor/tool-ref";

/** A row of the tables of host tools, which describe each argument in a sentence. */
interface Row {
  description: string;
  otherNames?: string[];
  /** True for an action that no host offers as a tool, and that only a shell line performs. */
  isAction?: boolean;
  arguments: Record<string, string>;
  /** The arguments that the monitor adds under a policy that judges by actions. */
  ofAction?: Record<string, string>;
  /** The combinations of those added arguments that one action can have. */
  forms?: string[][];
}

type Judging = Pick<CompiledPolicy<unknown>, "byActions">;

const TABLE: Record<string, Row> = data;
const COMMAND = { command: "The simple command that does it." };

const ALL = Object.entries(TABLE).map(([name, row]) => ({ name, ref: HOST_PREFIX + name, ...row }));

/** The five tools that every host's own are mapped to and, for a policy that judges by actions, the other actions. */
export function hostToolsOf({ byActions }: Judging): typeof ALL {
  return ALL.filter(({ isAction }) => byActions !== undefined || !isAction);
}

export function isActionOnly(ref: string): boolean {
  return ALL.some((tool) => tool.ref === ref && tool.isAction);
}

/** The argument that a call to one of the five tools must give. */
export function hostArgumentOf(ref: string): string | undefined {
  return Object.keys(hostToolsOf({}).find((tool) => tool.ref === ref)?.arguments ?? {})[0];
}

/** The schema of a host tool's arguments. It only helps in writing a policy: no decision rests on it. */
export function hostSchemaOf(ref: string, judging: Judging): JsonObject | undefined {
  const tool = hostToolsOf(judging).find((each) => each.ref === ref);
  if (!tool) return undefined;
  const more = judging.byActions ? { ...tool.ofAction, ...(tool.name !== "search" && COMMAND) } : undefined;
  const properties = Object.entries({ ...tool.arguments, ...more, ...tool.arguments }).map(([name, description]) => [
    name,
    { description },
  ]);
  return { type: "object", properties: Object.fromEntries(properties) as JsonObject };
}

/** The pairs of arguments that no action of this kind has together. */
export function exclusiveArgumentsOf(ref: string): string[][] {
  const forms = ALL.find((tool) => tool.ref === ref)?.forms ?? [];
  const names = unique(forms.flat());
  const pairs = names.flatMap((name, index) => names.slice(index + 1).map((other) => [name, other]));
  return pairs.filter((pair) => !forms.some((form) => pair.every((name) => form.includes(name))));
}

/** Whether a call has an argument that only the monitor gives, so that it must be meant as an action. */
export function isWrittenAsAction(ref: string, args: Json | undefined): boolean {
  const facts = Object.keys(ALL.find((tool) => tool.ref === ref)?.ofAction ?? {});
  return facts.some((name) => child(args, name) !== undefined);
}

/** The ref of the host tool that a name most likely means, allowing for typos and for one host's own name, such as `Bash`. */
export function intendedHostTool(written: string, judging: Judging): string | undefined {
  const tools = hostToolsOf(judging);
  const nearest = suggestionFor(
    written,
    tools.map(({ name }) => name),
  );
  const isWritten = (name: string): boolean => bareSpelling(name) === bareSpelling(written);
  return tools.find(({ name, otherNames = [] }) => name === nearest || [name, ...otherNames].some(isWritten))?.ref;
}
