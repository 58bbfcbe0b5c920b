import { lastAtOrBefore } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { suggestionFor } from "../../base/spelling";
import { didYouMean, quote } from "../../base/wording";
import type { Settings, Suppression } from "../../formats/files/settings";
import { type Document, Node } from "../../syntax/document/document";
import { remove, removeAndTidy } from "../../syntax/edit/operations";
import { unsafeFix, type UnusedSuppression } from "../rule";
import { RULES } from "../rules";
import type { Finding } from "./finding";
import { IGNORE_DIRECTIVE, removeComment, suppressionComments } from "./suppression-comments";

/** A syntax error cannot be suppressed, because a file that was not read must never pass as checked. */
const UNSUPPRESSIBLE = "syntax-error";

/** Whether a rule can have findings at all under these settings. */
function isActive(rule: string, { severities, clients }: Settings): boolean {
  return severities.get(rule) !== "off" && (rule !== "client-limit" || clients.length > 0);
}

function unknownRule(rule: string): string | undefined {
  const ids = RULES.map(({ id }) => id);
  return ids.includes(rule)
    ? undefined
    : `There is no rule ${quote(rule)}. ${didYouMean(suggestionFor(rule, ids), "`labelwright explain` lists them.")}`;
}

export function suppresses({ rules, tools }: Suppression, { rule, tool }: Finding): boolean {
  return (
    rule !== UNSUPPRESSIBLE &&
    rules.includes(rule) &&
    (tools.length === 0 || (tool !== undefined && tools.some((glob) => matchesGlob(glob, tool))))
  );
}

/**
 * Splits off the findings that suppression comments hide, and finds the comments that hide none. The findings must be in
 * reading order.
 */
export function applyComments(
  document: Document,
  findings: readonly Finding[],
  settings: Settings,
): { shown: Finding[]; unused: UnusedSuppression[] } {
  const hidden = new Set<Finding>();
  const unused: UnusedSuppression[] = [];
  const at = new Node(document, 0, null);
  for (const { comment, rules, scope } of suppressionComments(document)) {
    const removal = rules.length <= 1 && {
      ...unsafeFix("Remove the comment"),
      edits: [removeComment(document, comment)],
    };
    if (rules.length === 0)
      unused.push({
        at,
        span: comment,
        complaint: `This names no rule, so it hides nothing. Write "${IGNORE_DIRECTIVE} RULE: reason".`,
        removal,
      });
    for (const rule of rules) {
      const from = lastAtOrBefore(findings, scope.start - 1, ({ span }) => span.start) + 1;
      const to = lastAtOrBefore(findings, scope.end, ({ span }) => span.start) + 1;
      const own = findings.slice(from, to).filter((finding) => finding.rule === rule && rule !== UNSUPPRESSIBLE);
      for (const finding of own) hidden.add(finding);
      if (own.length > 0 || !isActive(rule, settings) || document.problems.length > 0) continue;
      unused.push({
        at,
        span: comment,
        complaint:
          unknownRule(rule) ??
          `Nothing here is reported by ${quote(rule)}, and this would hide it if it were. Remove it.`,
        removal,
      });
    }
  }
  return { shown: hidden.size > 0 ? findings.filter((finding) => !hidden.has(finding)) : [...findings], unused };
}

/**
 * The configuration's suppressions that hide nothing. `governed` gives, for each file, its findings before suppression and
 * the suppressions that apply to it.
 */
export function unusedEntries(
  settings: Settings,
  all: readonly Suppression[],
  governed: Iterable<[readonly Finding[], readonly Suppression[]]>,
): UnusedSuppression[] {
  const unused = new Set(
    all.filter(({ rules }) => rules.every((rule) => isActive(rule, settings) && !unknownRule(rule))),
  );
  if (unused.size === 0) return [];
  for (const [findings, applying] of governed) {
    for (const entry of applying) if (findings.some((finding) => suppresses(entry, finding))) unused.delete(entry);
    if (unused.size === 0) break;
  }
  return [...unused].map(({ node }) => ({
    at: node,
    complaint:
      "This entry hides no finding in any file under this folder, and would hide the next real one. Remove it.",
    removal: unsafeFix(
      "Remove the entry",
      node.parent?.items().length === 1 ? removeAndTidy(node.parent) : remove(node),
    ),
  }));
}
