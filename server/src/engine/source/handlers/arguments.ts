import { anyPattern } from "../../base/patterns";
import { nameIn, type Parameter } from "../lowering/terms";
import type { Evaluator } from "../program/evaluator";
import {
  type Arguments,
  type Call,
  type Closure,
  inputOf,
  partsOf,
  positional,
  scalar,
  stringIn,
  type Unknown,
  type Value,
} from "../program/values";
import { isInjected } from "../schemas/types";

/** The values that stand for a tool's arguments while its handler is followed. */

const GIVEN_BY_SDK = /^_*(ctx|context|extra|session|server|response)$/;
const GIVEN_BY_PROJECT = /^_*(deps|config|tab|page|env|api|db|logger)$|(client|context|service)$/;
const NOT_ARGUMENTS = anyPattern([GIVEN_BY_SDK, GIVEN_BY_PROJECT], "i");
const READS_ARGUMENT = /^(get|(get|require)_?(string|str|int|bool|float|array)\w*|pop)$/i;
const PARSES_ARGUMENTS = /^(parse|parseAsync|safeParse|model_validate|from_value|URL|Uri|Parse)$/;

export const argument = (input: string): Unknown => ({ kind: "unknown", path: input, input, verbatim: true });
const unknownFor = ({ target }: Parameter): Unknown => ({ kind: "unknown", path: nameIn(target) ?? "" });
const isContext = (parameter: Parameter): boolean =>
  NOT_ARGUMENTS.test(nameIn(parameter.target) ?? "") ||
  (isInjected(parameter) && !/CallToolRequest/.test(parameter.typeText ?? ""));

/** What a handler is given when a client calls its tool. */
export function argumentsFor({ term, scope }: Closure): Arguments {
  const { arguments: place } = scope.module.lowering.conventions;
  const holder = term.parameters.find((parameter) => !isContext(parameter));
  const valueOf = (parameter: Parameter): Value => {
    const name = nameIn(parameter.target) ?? "";
    if (isContext(parameter)) return unknownFor(parameter);
    if (place === "parameters") return argument(/^(arguments|params|request|input)$/.test(name) ? "" : name);
    return parameter === holder || place !== "first" ? argument("") : unknownFor(parameter);
  };
  return positional(...term.parameters.map(valueOf));
}

/** What the function that answers every call is given for one tool. */
export function requestFor(name: string, { term }: Closure, { heap }: Evaluator): Arguments {
  const members: [string, Value][] = [
    ["name", scalar(name)],
    ["Name", scalar(name)],
    ["arguments", argument("")],
    ["Arguments", argument("")],
  ];
  const params = heap.object(members);
  const request = heap.object([...members, ["params", params], ["Params", params]]);
  const valueOf = (parameter: Parameter, index: number): Value => {
    const own = nameIn(parameter.target) ?? "";
    return /name$/i.test(own)
      ? scalar(name)
      : /^arg/i.test(own)
        ? argument("")
        : index === 0 || /^(req|params)/.test(own)
          ? request
          : unknownFor(parameter);
  };
  return positional(...term.parameters.map(valueOf));
}

/** Returns the argument, or all of them, that a library's call only reads or parses. */
export function argumentReadBy({ callee, method, args: [first] }: Call): Value | undefined {
  const receiver = callee.owner;
  const key = stringIn(first);
  const isOnArguments = receiver?.kind === "unknown" && receiver.verbatim && receiver.input === "";
  if (isOnArguments && key && READS_ARGUMENT.test(method)) return argument(key);
  if (!first || !PARSES_ARGUMENTS.test(method)) return undefined;
  if (first.kind === "unknown" && first.verbatim) return first;
  const holdsAll = partsOf(first, "", 1).some(([, value]) => inputOf([value]) === "");
  return holdsAll && !callee.path.startsWith("JSON") ? argument("") : undefined;
}
