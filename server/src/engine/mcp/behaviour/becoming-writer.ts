import { asList } from "../../base/json";
import type { Tool } from "../definitions/tool";
import { type Operation, set } from "../../syntax/edit/operations";

/** Takes back a tool's claim to be read-only. A "benign" outcome is changed too, or hosts would still run the tool without asking. */
export function becomeWriter(tool: Tool): Operation[] {
  const outcome = tool.actionMetadata.get("outcome");
  const mended = tool.hint("destructiveHint").value === false ? "consequential" : "irreversible";
  return [
    set(tool.hint("readOnlyHint"), false),
    ...(asList(outcome.value).includes("benign") ? [set(outcome, mended)] : []),
  ];
}
