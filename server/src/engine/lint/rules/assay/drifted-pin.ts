import { quote } from "../../../base/wording";
import { driftOf, type Pin, PIN_HASH, pinOf } from "../../../formats/assay/identity";
import type { Files } from "../../../formats/files/files";
import { definitionsAround, isMeantFor } from "../../../formats/files/neighbours";
import { lineOf } from "../../../syntax/document/locate";
import type { Node } from "../../../syntax/document/document";
import { set } from "../../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../../rule";

const PARTS: Record<string, string> = { schema_hash: "input schema", meta_hash: "description" };

function* driftsOf(pin: Node, files: Files): Iterable<Report> {
  const server = pin.get("server_id").string ?? "";
  const definitions = definitionsAround(pin.document, files, pin.name, server);
  const drifts = definitions.map((tool) => ({
    tool,
    members: driftOf(pin, tool, server).filter(({ name, string = "" }) => name in PARTS && PIN_HASH.test(string)),
  }));
  const [nearest] = drifts.sort((a, b) => a.members.length - b.members.length);
  if (!nearest) return;
  const { tool, members } = nearest;
  const actual = pinOf(tool, server);
  for (const at of members) {
    const hash = actual?.[at.name as keyof Pin];
    yield {
      at,
      severity: isMeantFor(pin.document, tool, server, files) ? "warning" : "info",
      message: `The ${PARTS[at.name]} of ${pin.name} in ${tool.node.document.name}, line ${lineOf(tool.written)}, differs from this pin, so Assay would deny that server's calls. Review the definition, then pin it again.`,
      fixes: [
        hash !== undefined && unsafeFix(`Pin the ${PARTS[at.name]} in ${tool.node.document.name}`, set(at, hash)),
      ],
    };
  }
}

export const driftedPin: Rule = {
  id: "drifted-pin",
  severity: "warning",
  summary: "An Assay pin differs from the tool's definition.",
  doc: `Assay denies a pinned tool whose name, description or input schema differs from its pin. The definition is looked for in the
workspace: in a manifest named for the pin's \`server_id\`, or else in the nearest one that has the tool. If that may be
another server's tool of the same name, the finding is an info. Pinning again is never a safe fix.

A pin covers neither annotations nor labels. Before Assay 5.1.0, \`schema_hash\` was made differently.`,
  example: {
    bad: `
tool_pins:
  ping:
    server_id: demo
    tool_name: pong
    schema_hash: 74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b
    meta_hash: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`,
    good: `
tool_pins:
  ping:
    server_id: demo
    tool_name: ping
    schema_hash: 74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b
    meta_hash: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`,
  },
  checks: {
    *assay({ node }, { files }) {
      for (const pin of node.get("tool_pins").members()) {
        const at = pin.get("tool_name");
        if (at.string !== undefined && at.string !== pin.name)
          yield {
            at,
            message: `This pin is for ${quote(pin.name)} but names ${quote(at.string)}, so it never matches and every call is denied. Make the two the same.`,
            fixes: [unsafeFix(`Change to ${quote(pin.name)}`, set(at, pin.name))],
          };
        yield* driftsOf(pin, files);
      }
    },
  },
};
