import isEqual from "fast-deep-equal";
import { unique } from "../../base/collections";
import { quote, series } from "../../base/wording";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import { set } from "../../syntax/edit/operations";
import { unsafeFix, type Rule } from "../rule";

export const conflictingActionMetadata: Rule = {
  id: "conflicting-action-metadata",
  severity: "warning",
  summary: "The action metadata in `annotations` and its copy in `_meta` differ.",
  doc: `Both places are in use: the draft names \`annotations\`, and the TypeScript client keeps only \`_meta\`. A host reads one
copy whole, so two that differ give different decisions in different hosts. A simulation reads the one in \`annotations\`.`,
  example: {
    bad: `
name: pay
inputSchema: { type: object }
annotations: { io.modelcontextprotocol/action-metadata: { requiresReview: true } }
_meta: { io.modelcontextprotocol/action-metadata: { requiresReview: false } }`,
    good: `
name: pay
inputSchema: { type: object }
annotations: { io.modelcontextprotocol/action-metadata: { requiresReview: true } }
_meta: { io.modelcontextprotocol/action-metadata: { requiresReview: true } }`,
  },
  checks: {
    *tool({ node, annotations }) {
      const drafted = annotations.get(ACTION_METADATA);
      const copy = node.at(["_meta", ACTION_METADATA]);
      if (!drafted.object || !copy.object) return;
      const differing = unique([...drafted.keys, ...copy.keys]).filter(
        (key) => !isEqual(drafted.get(key).value, copy.get(key).value),
      );
      if (differing.length === 0) return;
      yield {
        at: copy,
        part: "key",
        message: `This copy differs from the one in "annotations" in ${series(differing.map(quote))}, so hosts will disagree about the tool. Make them equal.`,
        fixes: [
          unsafeFix('Copy from "annotations"', set(copy, drafted.object)),
          unsafeFix('Copy to "annotations"', set(drafted, copy.object)),
        ],
      };
    },
  },
};
