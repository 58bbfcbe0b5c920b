import type { Files } from "../../formats/files/files";
import { isRead, type Recorded } from "../../mcp/definitions/traffic";
import { claimsAt } from "../../mcp/evidence/result-claims";
import { toRef } from "../../monitor/tool-ref";
import { ComposedNode, inPlaceOf } from "../../syntax/document/composed-node";
import type { Node } from "../../syntax/document/document";

/** A step has only one result, so a strict label on an interim answer is added to it as a content block. */
function resultOf({ node, result, interim }: Recorded, files: Files): Node | undefined {
  const blocks = interim
    .flatMap((answer) => [answer, ...answer.get("content").items()])
    .filter((part) =>
      claimsAt(part.get("_meta"), { onBlock: true }, files).some((claim) => claim.private || claim.untrusted),
    )
    .map((part) => {
      const type = inPlaceOf(part, "text");
      const text = inPlaceOf(part, "");
      return new ComposedNode(part, { type, text, _meta: part.get("_meta") });
    });
  if (blocks.length === 0) return result;
  const final = result ?? node.get("result");
  return new ComposedNode(final, {
    ...Object.fromEntries(final.members().map((member) => [member.name, member])),
    content: new ComposedNode(final, [...final.get("content").items(), ...blocks]),
  });
}

/** A recorded request as a step of a session. Every part keeps its line in the recording. */
export function stepOf(request: Recorded & { server: string }, files: Files): Node {
  const { node, method, tool, server, arguments: given, retryOf } = request;
  const result = resultOf(request, files);
  if (tool === undefined)
    return new ComposedNode(node, {
      request: inPlaceOf(node.get("request"), method),
      ...(isRead(request) && result && { server: inPlaceOf(node.get("server"), server), result }),
    });
  return new ComposedNode(node, {
    call: inPlaceOf(node.get("call"), toRef(server, tool)),
    ...(given.value !== null && { arguments: given }),
    ...(retryOf && { retry: inPlaceOf(node.get("retry"), true) }),
    ...(result && { result }),
  });
}
