import { asList, child } from "../../base/json";
import { quote } from "../../base/wording";
import { DATA_CLASS_SCHEME, LINEAGE_SCHEME } from "../../knowledge/namespaces";
import type { Evidence } from "../../mcp/evidence/evidence";
import { followLabel, replaceWithFides } from "../../mcp/evidence/remake";
import { recordAxes } from "../../mcp/evidence/result-claims";
import type { Axes } from "../../monitor/claims";
import type { Node } from "../../syntax/document/document";
import { set } from "../../syntax/edit/operations";
import { safeFix, unsafeFix, type Report, type Rule } from "../rule";

function lineageAxes({ match }: Evidence): Axes {
  return asList(child(match?.value, "derivedFrom")).some((ancestor) => child(ancestor, "sensitive") === true)
    ? { private: true }
    : {};
}

function compare(flag: Node, recorded: boolean | undefined, record: string, evidence: Evidence): Report | undefined {
  const { type } = evidence;
  const tighten = safeFix(`Set ${quote(flag.name)} to true`, set(flag, true));
  const remake = followLabel(evidence) ?? replaceWithFides(evidence);
  if (recorded === true && flag.value === false) {
    return {
      at: flag,
      message: `${quote(flag.name)} is false, but ${record}. A host that reads only the booleans would let the data through; set it to true, or remake the evidenceRef if the label is right.`,
      fixes: [tighten, remake],
    };
  }
  if (recorded === false && flag.value === true) {
    const message = `${quote(flag.name)} is true, but ${record}. The stricter one counts; correct whichever is wrong.`;
    return {
      at: flag,
      severity: "warning",
      message,
      fixes: [remake, unsafeFix(`Set ${quote(flag.name)} to false`, set(flag, false))],
    };
  }
  if (recorded !== true || flag.exists || !flag.parent || (type !== DATA_CLASS_SCHEME && type !== LINEAGE_SCHEME))
    return undefined;
  const message = `This label makes no claim, although ${record}. A host that does not fetch the record cannot know; add "sensitive": true.`;
  return {
    at: flag.parent,
    part: "key",
    severity: type === LINEAGE_SCHEME ? "warning" : "info",
    message,
    fixes: [tighten],
  };
}

export const labelContradictsRecord: Rule = {
  id: "label-contradicts-record",
  severity: "error",
  summary: "A label's booleans disagree with the record that it points at.",
  doc: `Most hosts read only \`sensitive\` and \`untrusted\`, so those must be at least as strict as the record. The record counts
once its digest verifies; an \`ifc.fides.v1\` digest identifies its record by itself.

| Boolean | Record | Severity |
|---|---|---|
| false | private, untrusted, or with a sensitive ancestor | error |
| true | public or trusted | warning |
| absent | with a sensitive ancestor | warning |
| absent | of a class other than \`public\` | info |

If the label was changed on purpose, a quick fix remakes the \`evidenceRef\`, and changes a record in the same file with it. That fix is never safe.`,
  example: {
    bad: `
_meta:
  io.modelcontextprotocol/trust-annotations:
    sensitive: false
    evidenceRef:
      type: ifc.fides.v1
      canonicalization: jcs/rfc8785
      digest: sha256:6bb7f67f31e6cfbeccd0543ccc15ab33ea3580c2319fa8c81efe8f67c1419167`,
    good: `
_meta:
  io.modelcontextprotocol/trust-annotations:
    sensitive: true
    evidenceRef:
      type: ifc.fides.v1
      canonicalization: jcs/rfc8785
      digest: sha256:6bb7f67f31e6cfbeccd0543ccc15ab33ea3580c2319fa8c81efe8f67c1419167`,
  },
  checks: {
    *evidence(evidence, { node: label }) {
      const { type, match, verdict } = evidence;
      const axes = type === LINEAGE_SCHEME ? lineageAxes(evidence) : recordAxes(evidence);
      if (verdict !== "verified" || axes.flaw) return;
      const shown =
        type === DATA_CLASS_SCHEME
          ? `has the class ${quote(child(match?.value, "class"))}`
          : `is ${quote(match?.value)}`;
      const record = `its record ${type === LINEAGE_SCHEME ? "lists a sensitive ancestor" : shown}`;
      yield* [
        compare(label.get("sensitive"), axes.private, record, evidence),
        compare(label.get("untrusted"), axes.untrusted, record, evidence),
      ].filter((report) => report !== undefined);
    },
  },
};
