import isEqual from "fast-deep-equal";
import { parseAllDocuments, visit } from "yaml";
import type { FlowPolicy } from "../../formats/flow/policy";
import { loadSession, type Session } from "../../formats/session";
import type { Document, Node } from "../../syntax/document/document";
import { childAt } from "../../syntax/document/locate";
import { applyChanges } from "../../syntax/edit/apply";
import { hoist, type Operation, set } from "../../syntax/edit/operations";
import { renderBlock, renderExpanded } from "../../syntax/edit/render";
import { printYaml } from "../../syntax/edit/yaml-text";
import { expectationFor } from "../simulation/expectation";
import { simulate, type Trace } from "../simulation/simulate";
import { titleSupposing } from "./phrases";
import type { WhatIf } from "./model";
import { changed, suppose } from "./what-if";

/** A policy from another file is copied in, with its manifests' paths made relative to the session. */
function copyPolicy(entry: Node, supposed: FlowPolicy): Operation {
  const folder = entry.string?.replace(/[^\\/]*$/, "") ?? "";
  const paths = [...supposed.servers.values()].flatMap(({ node }) =>
    node.get("tools").isList ? [] : node.get("tools").strings(),
  );
  const rebased = paths
    .filter(({ text }) => !/^([\\/]|\w:)/.test(text))
    .map(({ node, text }) => set(node, folder + text));
  return set(entry, changed(supposed.node, rebased).value ?? null);
}

/** Spreads a copied policy over several lines. It replaced a path, so it was first written on one line. */
function withPolicyLaidOut(document: Document): Document | undefined {
  const [root] = document.roots;
  const { keySpan, syntax } = root ? childAt(root.get("policy")) : {};
  if (!root || !keySpan || !syntax) return undefined;
  const { lines } = document;
  const { value: policy, start, end } = syntax;
  const edit = childAt(root).syntax.block
    ? { start: keySpan.start, end, text: renderBlock(document, { policy }, lines.positionAt(keySpan.start).character) }
    : { start, end, text: renderExpanded(document, policy, lines.indentAt(start)) };
  return applyChanges(document, [{ rootIndex: 0, operations: [], edits: [edit] }]);
}

/** The session in a document of its own, in which no value is shared. YAML keeps its comments. */
function standingAlone(session: Node): Document {
  const { document } = session;
  const { start } = childAt(session).syntax;
  const yaml =
    document.format === "yaml" &&
    parseAllDocuments(document.text, { merge: true }).find(({ range }) => start < range[2]);
  if (!yaml) return document.withText(`${JSON.stringify(session.value)}\n`);
  visit(yaml, {
    Alias: (_, alias) =>
      Object.assign(yaml.createNode(alias.toJS(yaml), { flow: true, aliasDuplicateObjects: false }), {
        comment: alias.comment,
        commentBefore: alias.commentBefore,
      }),
  });
  visit(yaml, { Value: (_, node) => void delete node.anchor });
  return document.withText(printYaml(yaml).replace(/\r?\n/g, document.lines.eol));
}

/** Moves the title to the top, because a newly added key is written last. */
function withTitleFirst(document: Document): Document | undefined {
  const [root] = document.roots;
  if (!root || !childAt(root).syntax.block) return document;
  return applyChanges(document, [{ rootIndex: 0, operations: [hoist(root.get("title"), 1)] }]);
}

const verdictsOf = (trace: Trace | undefined): unknown =>
  trace?.calls.map(({ step, verdict, ran, result }) => [step, expectationFor(verdict), ran, result.label]);

/**
 * Writes the session with its what-ifs applied and each `expect` updated, to be saved in the same folder.
 * Returns nothing unless the text, simulated afresh, decides as the what-ifs do.
 */
export function writeSupposed(session: Session, whatIfs: readonly WhatIf[]): Document | undefined {
  const { node, files } = session;
  const { session: supposed, trace, changes, stillUntrusted } = suppose(session, whatIfs);
  if (!trace) return undefined;
  const applied = whatIfs.filter(
    (whatIf) => whatIf.type !== "result" || !stillUntrusted.some(({ step }) => step === whatIf.step),
  );
  const title = node.get("title");
  const entry = session.entries.get(session.policy);
  const copied = entry?.string !== undefined && changes.policy.length > 0;
  const operations = [
    ...(applied.length > 0 ? [set(title, titleSupposing(applied, title.string))] : []),
    ...changes.session,
    ...(copied ? [copyPolicy(entry, supposed.policy)] : changes.policy),
  ];
  const expectations = trace.calls
    .filter(({ expectation }) => expectation?.holds === false)
    .map((call) => set(call.node.get("expect"), expectationFor(call.verdict)));
  const wanted = changed(node, [...operations, ...expectations]).value;

  function writtenIn(document: Document): Document | undefined {
    let saved = applyChanges(document, [{ rootIndex: 0, operations }]);
    if (saved && copied) saved = withPolicyLaidOut(saved);
    if (saved && applied.length > 0 && !title.exists) saved = withTitleFirst(saved);
    saved &&= applyChanges(
      saved,
      expectations.map((operation) => ({ rootIndex: 0, operations: [operation] })),
    );
    const root = saved?.roots[0];
    // An edit inside a YAML anchor also changes each alias of it, which the what-if does not.
    if (!root || !isEqual(root.value, wanted)) return undefined;
    return isEqual(verdictsOf(simulate(loadSession(root, files))), verdictsOf(trace)) ? saved : undefined;
  }
  return (node.document.roots.length === 1 ? writtenIn(node.document) : undefined) ?? writtenIn(standingAlone(node));
}
