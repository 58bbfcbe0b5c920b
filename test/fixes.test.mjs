import isEqual from "fast-deep-equal";
import { describe, expect, test } from "vitest";
import { Document } from "../server/src/engine/document/document";
import { applyChanges } from "../server/src/engine/edit/apply";
import { survey } from "../server/src/engine/survey/survey";
import { fixAll } from "../server/src/engine/lint/fix-all";
import { BAD_EXAMPLES, CASES } from "./support/cases.mjs";
import { findingsIn } from "./support/engine.mjs";
import { commentsOf, FORMATS } from "./support/formats.mjs";

const identity = ({ rule, message }) => `${rule}: ${message.replace(/line \d+/g, "")}`;

/** The case as written and, if its data says all there is to say about it, in every other format. */
function writings(document, files) {
  const [root, second] = document.roots;
  const rewritable =
    root &&
    !second &&
    document.comments.length === 0 &&
    /\.(json|yaml)$/.test(document.name) &&
    !document.name.startsWith(".");
  const written = rewritable
    ? Object.values(FORMATS)
        .map((write) => write(root.value))
        .map(([extension, text]) => new Document(`file.${extension}`, text))
    : [];
  // Assay reads JSON as YAML, which has no such comments.
  const others = written.filter(
    (other) => survey(document).kind !== "assay-policy" || other.format === "yaml" || other.comments.length === 0,
  );
  const rulesOf = (version) => findingsIn(version, files).map(({ rule }) => rule);
  const textual = ["syntax-error", "duplicate-key", "lossy-canonicalization", "unsupported-yaml", "ignored-merge-key"];
  if (rulesOf(document).some((rule) => textual.includes(rule))) return [document];
  for (const other of others)
    expect(findingsIn(other, files).map(identity).sort(), other.text).toEqual(
      findingsIn(document, files).map(identity).sort(),
    );
  return [document, ...others];
}

describe.each([...CASES, ...BAD_EXAMPLES])("$rule: $title", ({ document: original, files }) => {
  test("every format has the same findings; each fix parses, mends its finding and keeps comments; fixing settles", () => {
    for (const document of writings(original, files)) {
      const findings = findingsIn(document, files);
      const occurrences = (all, finding) => all.filter((other) => identity(other) === identity(finding)).length;
      for (const finding of findings) {
        for (const { title, operations, edits } of finding.fixes) {
          const fixed = applyChanges(document, [{ rootIndex: finding.rootIndex, operations, edits }]);
          const about = `${title} in\n${document.text}\ngave\n${fixed?.text}`;
          expect(fixed?.problems.length, about).toBe(document.problems.length);
          expect(occurrences(findingsIn(fixed, files), finding), about).toBeLessThan(occurrences(findings, finding));
          if (!edits) expect(commentsOf(fixed), about).toEqual(expect.arrayContaining(commentsOf(document)));
          expect([fixed.byteOrderMark, /(?<!\r)\n/.test(fixed.text) && document.lines.eol === "\r\n"], about).toEqual([
            document.byteOrderMark,
            false,
          ]);
        }
      }

      const settled = fixAll(document, (current) => findingsIn(current, files));
      const left = findingsIn(settled, files).filter(({ fixes }) => fixes.some(({ safe }) => safe));
      expect(document.problems.length > 0 ? [] : left, settled.text).toEqual([]);
      const expected = fixAll(original, (current) => findingsIn(current, files));
      expect(isEqual(settled.roots[0]?.value, expected.roots[0]?.value), settled.text).toBe(true);
    }
  });
});
