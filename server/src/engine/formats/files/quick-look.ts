import { anyPattern, pattern } from "../../base/patterns";

const OWN_WORD = /labelw|wright/;
const TOOL_WORD = /input_?schema|Hint\b|Metadata\b|modelcontext|\bifc\b|_meta\b|\btools\b/;
const TRAFFIC_WORD = /\barguments\b|\bcontent\b|ToolCalls/;
const RECORD_WORD = /resource_kind|container_visibility/;
const OTHER_FORMATS_WORD = /assay\.tool|agentic.?auth|AgentManifest/;
const ASSAY_KEY = anyPattern([
  /allow|deny|schemas|constraints|enforcement|tool_pins|tool_classes/,
  /max_\w+_total|check_descriptions|on_findings|runtime_monitor|kill_switch/,
]);
const WEAK_SIGN = anyPattern(
  [OWN_WORD, TOOL_WORD, TRAFFIC_WORD, RECORD_WORD, OTHER_FORMATS_WORD, pattern()`\b${ASSAY_KEY}["']?\s*:`],
  "i",
);
const SURE_SIGN = anyPattern([
  /labelwright["']?\s*:/,
  /\binputSchema["']?\s*:/,
  /io\.modelcontextprotocol\//,
  /agentic-auth\/v1/,
  /unconstrained_tools/,
  /"tools\/call"/,
]);

/** False only for text that cannot be ours, so that most of a workspace is never parsed. */
export function mayBeOurs(text: string): boolean {
  return WEAK_SIGN.test(text);
}

/** True only for text that is nearly certain to be ours. */
export function isEvidentlyOurs(text: string): boolean {
  return SURE_SIGN.test(text);
}

/** True for a file whose name or text suggests that it was meant to be ours, so that its damage is worth a note. */
export function resemblesOurs(name: string, text: string): boolean {
  return (
    /(^|[._-])(tools?|policy|session)[._-]/i.test(name) ||
    isEvidentlyOurs(text) ||
    /^[\s{]*["']?(tools["']?\s*:|labelw)/.test(text)
  );
}
