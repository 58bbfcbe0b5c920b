import { quote, series, visible } from "../../base/wording";
import type { Contents } from "../../formats/files/contents";
import { refOf } from "../../formats/files/step";
import type { Node } from "../../syntax/document/document";
import { FORMAT_FEATURES } from "../formats/registry";
import { group, type Landmark, shown } from "../places/landmark";

function ofReaders(policy: Node): Landmark[] {
  const table = policy.get("readers");
  const entries = table.members().map((node): Landmark => ({
    name: shown(node.name, "resource"),
    detail: shown(
      series(
        node.strings().map(({ text }) => text),
        "and",
        2,
      ),
      "nobody",
    ),
    kind: "record",
    node,
  }));
  return group(table, entries);
}

function ofPolicy(policy: Node): Landmark[] {
  const servers = policy
    .get("servers")
    .members()
    .map((node): Landmark => ({
      name: shown(node.name, "server"),
      detail: node.get("trust_labels").value === true ? "believed" : "not believed",
      kind: "server",
      node,
    }));
  const entries = policy
    .get("tools")
    .items()
    .map((node): Landmark => ({
      name: shown(
        series(
          node
            .get("match")
            .strings()
            .map(({ text }) => text.replace("mcp://", "")),
          "and",
          2,
        ),
        "entry",
      ),
      detail: visible(node.keys.filter((key) => key !== "match" && key !== "reason").join(", ")),
      kind: "entry",
      node,
    }));
  return [...ofReaders(policy), ...group(policy.get("servers"), servers), ...group(policy.get("tools"), entries)];
}

function nameOfStep(step: Node): string {
  const prompt = step.get("prompt").string;
  const otherwise = prompt === undefined ? step.keys.find((key) => key !== "note") : `prompt ${quote(prompt.trim())}`;
  return shown(refOf(step).string?.replace("mcp://", ""), otherwise ?? "note");
}

function ofSession(session: Node): Landmark[] {
  const records = session
    .get("records")
    .members()
    .map((node): Landmark => ({ name: shown(node.name, "record"), kind: "record", node }));
  const steps = session
    .get("steps")
    .items()
    .map((node, index): Landmark => ({
      name: `${index + 1}. ${nameOfStep(node)}`,
      detail: visible(
        node
          .get("expect")
          .strings()
          .map(({ text }) => text)
          .join(", "),
      ),
      kind: "step",
      node,
    }));
  return [...group(session.get("records"), records), ...group(session.get("steps"), steps)];
}

export function outline(contents: Contents): Landmark[] {
  const { kind, policies, sessions, toolLists, results } = contents;
  const tools = toolLists
    .flatMap((list) => list.tools)
    .map((tool): Landmark => ({
      name: shown(tool.name, "tool"),
      detail: tool.hint("readOnlyHint").value === true ? "read-only" : undefined,
      kind: "tool",
      node: tool.written,
    }));
  const answers =
    kind === "session"
      ? []
      : results.map(({ node, call }): Landmark => ({
          name: call ? `result of ${shown(call.tool, "a tool")}` : "result",
          kind: "result",
          node,
        }));
  return [
    ...policies.flatMap(ofPolicy),
    ...sessions.flatMap(ofSession),
    ...FORMAT_FEATURES.flatMap(({ kind: other, outlineOf }) => contents.nodesOf(other).flatMap(outlineOf)),
    ...tools,
    ...answers,
  ];
}
