import { quote } from "../../../base/wording";
import { ASSAY_CANONICALIZATION, ASSAY_SNAPSHOT_SCHEMA } from "../../../formats/assay/policy";
import { FLOW_SNAPSHOT_SCHEMA } from "../../../formats/flow/policy";
import { JCS, WELL_FORMED_DIGEST } from "../../../mcp/evidence/digest";
import type { Rule } from "../../rule";

const CANONICALIZATIONS_BY_SCHEMA = new Map([
  [ASSAY_SNAPSHOT_SCHEMA, ASSAY_CANONICALIZATION],
  [FLOW_SNAPSHOT_SCHEMA, JCS],
]);
const WAY_OUT = "Mend whatever wrote it: evidence cannot be corrected afterwards.";

const event = (digit: string): string => `
specversion: "1.0"
id: evt_decision_1
type: assay.tool.decision
source: assay://demo
data:
  tool: read_file
  decision: allow
  policy_digest: sha256:${"1".repeat(64)}
  policy_snapshot_digest: sha256:${digit.repeat(64)}
  policy_snapshot_digest_alg: sha256
  policy_snapshot_canonicalization: jcs:mcp_policy
  policy_snapshot_schema: assay.mcp.policy.snapshot.v1`;

export const snapshotMismatch: Rule = {
  id: "snapshot-mismatch",
  severity: "error",
  summary: "A decision event contradicts itself about its policy.",
  doc: `\`policy_snapshot_digest\` repeats \`policy_digest\`, and each kind of snapshot has one canonicalization. An event that breaks
either does not say which policy decided. There is no fix, because an event records what happened.

An older event with \`policy_digest\` alone is valid. One with no digest is valid too: it does not say which policy decided, so
it is no evidence that the call was safe.`,
  example: { bad: event("2"), good: event("1") },
  checks: {
    *decision(data) {
      const digest = data.get("policy_digest").string ?? "";
      const at = data.get("policy_snapshot_digest");
      if (WELL_FORMED_DIGEST.test(digest) && WELL_FORMED_DIGEST.test(at.string ?? "") && at.string !== digest)
        yield { at, message: `This differs from "policy_digest", so the event names two policies. ${WAY_OUT}` };

      const schema = data.get("policy_snapshot_schema").string ?? "";
      const named = data.get("policy_snapshot_canonicalization");
      const wanted = CANONICALIZATIONS_BY_SCHEMA.get(schema);
      if (wanted && named.string !== wanted && [...CANONICALIZATIONS_BY_SCHEMA.values()].includes(named.string ?? ""))
        yield {
          at: named,
          message: `A snapshot of ${schema} is made under ${quote(wanted)}, not ${quote(named.value)}, so nobody can reproduce this digest. ${WAY_OUT}`,
        };
    },
  },
};
