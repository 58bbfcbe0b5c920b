import type { Document } from "../document/document";
import { lineOf } from "../document/locate";
import type { Node } from "../document/node";
import { type Files, isUnreadable, type Unreadable } from "../files";
import { validate } from "../shape/validate";
import { ownFormatOf } from "../survey/marker";
import { quote } from "../wording";
import { Policy } from "./policy";

/** Something that stops a simulation. Guessing past it could show a flow as safe that is not. */
export interface Blocker {
  /** A sentence without its full stop. */
  text: string;
  at: Node;
  /** The line of the session that leads to the trouble, if no other finding in the session's file shows it. */
  via?: Node;
  /** Whether the trouble is that `via` names nothing. */
  missing?: boolean;
}

export interface Session {
  node: Node;
  files: Files;
  /** Absent if it could not be opened. */
  policy?: Policy;
  blockers: Blocker[];
}

/** The first flaw that keeps a policy or session from loading. */
function flawIn(node: Node, format: "policy" | "session", optional: string[] = []): Blocker | undefined {
  const { document } = node;
  const [syntax] = document.problems;
  if (syntax)
    return {
      text: `${document.name} has a syntax error on line ${document.lines.positionAt(syntax.start).line + 1}`,
      at: node,
    };
  const [shape] = validate(node, format, node.parent ? ["labelwright"] : optional);
  const [duplicate] = document.duplicateKeys(node.rootIndex);
  if (duplicate)
    return {
      text: `${document.name} has the key ${quote(duplicate.node.name)} twice on line ${lineOf(duplicate.node)}`,
      at: duplicate.node,
    };
  if (!shape) return undefined;
  const what = {
    missing: "is missing",
    unknown: "is not a known key",
    type: "has the wrong type",
    value: "has a value that is not allowed",
  }[shape.kind];
  return {
    text: `${quote(shape.node.name || format)} ${what} on line ${lineOf(shape.node)} of ${document.name}`,
    at: shape.node,
  };
}

export function unreadableManifests({ servers }: Policy): Blocker[] {
  return [...servers.values()].flatMap(({ unreadable, node }) => {
    const at = node.get("tools");
    return unreadable
      ? [{ text: `The manifest ${quote(at.value)} ${unreadable.problem}`, at, missing: unreadable.missing }]
      : [];
  });
}

function policyIn(document: Document): Node | Unreadable {
  const roots = document.roots.filter(({ value }) => value !== null);
  const [policy, second] = roots.filter((root) => ownFormatOf(root) === "policy");
  if (second) return { problem: "holds more than one flow policy" };
  const broken = document.problems.length > 0 ? roots[0] : undefined;
  return policy ?? broken ?? { problem: 'is not a flow policy: it lacks "labelwright: policy/v1"' };
}

function openPolicy(entry: Node, files: Files): Node | Unreadable {
  if (entry.string === undefined) return entry;
  const opened = files.open(entry.document, entry.string);
  return isUnreadable(opened) ? opened : policyIn(opened);
}

/** `overrides` stand in for the session's own `policy`. */
export function loadSession(node: Node, files: Files, overrides: readonly Document[] = []): Session {
  const named = node.get("policy");
  const entries =
    overrides.length > 0
      ? overrides.map((document) => ({ via: named, name: document.name, found: policyIn(document) }))
      : named
          .oneOrMany()
          .filter((entry) => entry.string || entry.object)
          .map((entry) => ({ via: entry, name: entry.string, found: openPolicy(entry, files) }));

  const own = flawIn(node, "session", overrides.length > 0 ? ["policy"] : []);
  const blockers: Blocker[] = own ? [own] : [];
  let policy: Policy | undefined;
  for (const { via, name, found } of entries) {
    if ("problem" in found)
      blockers.push({ text: `The policy ${quote(name)} ${found.problem}`, at: via, via, missing: found.missing });
    else if (policy) blockers.push({ text: "A session can have only one flow policy", at: via, via });
    else {
      policy = new Policy(found, files);
      const flaw = flawIn(found, "policy") ?? unreadableManifests(policy)[0];
      if (flaw)
        blockers.push({ text: flaw.text, at: flaw.at, via: found.document === node.document ? undefined : via });
    }
  }
  return { node, files, policy, blockers };
}
