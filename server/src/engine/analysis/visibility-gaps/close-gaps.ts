import { groupBy, uniqueBy } from "../../base/collections";
import { escapeGlob, isWildcard } from "../../base/glob";
import { asList, type JsonObject } from "../../base/json";
import type { FlowPolicy } from "../../formats/flow/policy";
import { resolvePath } from "../../mcp/json-schema/members";
import { governingEntries } from "../../monitor/entries";
import { type Entry, ENTRY_FIELDS } from "../../monitor/policy";
import { placeholderPath, placeholdersOf } from "../../monitor/template";
import type { Node } from "../../syntax/document/document";
import { append, insertBefore, type Operation, remove, set } from "../../syntax/edit/operations";
import type { Gap } from "./gaps";

/** How to close some tools' gaps. `exceptions` pick out the restricted results; without them, all become private. */
interface Remedy {
  refs: string[];
  exceptions?: JsonObject[];
  /** Whether the tools have the arguments that the entry's `resource` template names. */
  fills: boolean;
}

function canFill({ returns, target }: Gap): boolean {
  const paths = placeholdersOf(returns.resource?.value ?? "").map(placeholderPath);
  return (
    target.definitions.length === 0 ||
    target.definitions.some(({ inputSchema }) =>
      paths.every(
        (path) =>
          resolvePath(
            inputSchema.value,
            path.map((segment) => (segment === "*" ? 0 : segment)),
          ).found !== false,
      ),
    )
  );
}

function exceptionsFor({ kind, untested, projection, returns }: Gap): JsonObject[] {
  const container = returns.resource?.value;
  const resource: JsonObject = container && kind.resource_suffix ? { resource: container + kind.resource_suffix } : {};
  return [
    ...(untested && kind.has ? [{ has: kind.has, ...resource }] : []),
    ...(projection ? [{ when: { [projection]: "*" }, ...resource }] : []),
  ];
}

function remediesFor(gaps: Gap[]): Remedy[] {
  const byTool = [...groupBy(gaps, ({ target }) => target.ref).values()];
  const alike = groupBy(
    byTool,
    (own) => `${canFill(own[0])} ${own.every(({ kind }) => kind.has) ? own.map(({ kind }) => kind.name).join() : ""}`,
  );
  return [...alike.values()].map((tools) => ({
    fills: canFill(tools[0][0]),
    refs: tools.map(([{ target }]) => target.ref),
    exceptions:
      !canFill(tools[0][0]) || tools[0].some(({ kind }) => !kind.has)
        ? undefined
        : uniqueBy(tools.flat().flatMap(exceptionsFor), (exception) => JSON.stringify(exception)),
  }));
}

function inPlace(returns: Node, { exceptions }: Remedy): Operation[] {
  return exceptions
    ? append(returns.get("private_when"), exceptions)
    : [set(returns.get("confidentiality"), "private")];
}

function ownEntry(entry: Node, { refs, exceptions, fills }: Remedy): JsonObject {
  const returns = entry.get("returns");
  const globs = refs.map(escapeGlob);
  const when = entry.get("when").object;
  // Keep the resource, because `untrusted_sources` may match it.
  const change: JsonObject = exceptions
    ? { private_when: [...asList(returns.get("private_when").value), ...exceptions] }
    : { confidentiality: "private" };
  return {
    match: globs.length === 1 ? (globs[0] ?? "") : globs,
    ...(when && { when }),
    returns: fills ? { ...returns.object, ...change } : change,
  };
}

/**
 * Tightens an entry for the tools that need it, and only for them: an exception for draft releases on an entry
 * that also covers pull requests would make draft pull requests private.
 */
export function closeGaps(policy: FlowPolicy, compiled: Entry<Node>, gaps: Gap[]): Operation[] {
  const entry = compiled.at;
  const remedies = remediesFor(gaps);
  const globs = entry.get("match").strings();
  const servesOthers = globs.some(
    ({ text }) =>
      isWildcard(text) ||
      (!gaps.some(({ target }) => target.ref === text) &&
        governingEntries(policy.entries, "returns", text).includes(compiled)),
  );
  const kept = servesOthers ? undefined : remedies.pop();
  const onlyReturns =
    !entry.has("arguments") && ENTRY_FIELDS.every((field) => field === "returns" || !entry.has(field));
  const moved = onlyReturns ? globs.filter(({ text }) => remedies.some(({ refs }) => refs.includes(text))) : [];
  return [
    ...(kept ? inPlace(entry.get("returns"), kept) : []),
    ...moved.toReversed().map(({ node }) => remove(node)),
    ...remedies.toReversed().map((remedy) => insertBefore(entry, ownEntry(entry, remedy))),
  ];
}
