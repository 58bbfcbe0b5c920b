import isEqual from "fast-deep-equal";
import { unique } from "../../base/collections";
import type { Json } from "../../base/json";
import { compileReaders } from "../../formats/flow/compile";
import type { Session } from "../../formats/session";
import { inCaseOf } from "../../monitor/dialect";
import { Readers } from "../../monitor/readers";
import type { Node } from "../../syntax/document/document";
import { type Operation, set } from "../../syntax/edit/operations";
import { isAboutResource, type WhatIf } from "./model";

function supposedReaders(resource: string, table: Readers, whatIfs: readonly WhatIf[]): Json {
  const own = whatIfs.filter(isAboutResource).filter((whatIf) => whatIf.resource === resource);
  const visibility = own.findLast((whatIf) => whatIf.type === "visibility");
  if (own.some(({ type }) => type === "unreachable")) return "unreachable";
  if (visibility?.public) return "public";
  const { readers } = table.lookUp(resource);
  // An empty reader list would let any data be sent to the resource, so a made-up member stands for its readers.
  const known = visibility && readers === "public" ? [`a member of ${resource}`] : readers;
  if (typeof known === "string") return known;
  return own.reduce(
    (list, whatIf) =>
      whatIf.type !== "reader"
        ? list
        : whatIf.reads
          ? unique([...list, whatIf.reader])
          : list.filter((name) => name !== whatIf.reader),
    [...known],
  );
}

/** The session, and the steps that change its readers. */
function holdersOfReaders(session: Node): Node[] {
  const steps = session.get("steps").items();
  return [session, ...steps.filter((step) => step.has("readers"))];
}

/** Whether a resource has the same readers at every step under two lists of what-ifs. */
export function haveSameReaders(
  { node, policy }: Session,
  resource: string,
  [some, others]: [readonly WhatIf[], readonly WhatIf[]],
): boolean {
  let readers = Readers.of(policy.rules);
  return holdersOfReaders(node).every((holder) => {
    readers = readers.with(compileReaders(holder.get("readers")));
    return isEqual(supposedReaders(resource, readers, some), supposedReaders(resource, readers, others));
  });
}

/** A what-if about readers holds for the whole session, so it changes every place that sets them. */
export function readerChanges({ node: session, policy }: Session, whatIfs: readonly WhatIf[]): Operation[] {
  const resources = unique(whatIfs.filter(isAboutResource).map(({ resource }) => resource));
  const written = new Map<string, Json>();
  let readers = Readers.of(policy.rules);
  return holdersOfReaders(session).flatMap((holder) => {
    const table = holder.get("readers");
    readers = readers.with(compileReaders(table));
    return resources.flatMap((resource) => {
      const value = supposedReaders(resource, readers, whatIfs);
      const entries = table.members().filter(({ name }) => inCaseOf(policy.rules.dialect, name) === resource);
      const needsEntry = entries.length === 0 && !isEqual(written.get(resource), value);
      written.set(resource, value);
      return (needsEntry ? [table.get(resource)] : entries).map((entry) => set(entry, value));
    });
  });
}
