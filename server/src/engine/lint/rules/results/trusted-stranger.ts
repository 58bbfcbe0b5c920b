import { unique } from "../../../base/collections";
import { showsAny } from "../../../base/signs";
import type { Files } from "../../../formats/files/files";
import { kindsReturnedBy } from "../../../mcp/definitions/restricted-kinds";
import type { ResultSite } from "../../../mcp/definitions/results";
import { describeStrangers, STRANGER_KINDS, type StrangerKind } from "../../../mcp/definitions/stranger-kinds";
import type { Tool } from "../../../mcp/definitions/tool";
import { findInPayload, payloadOf } from "../../../monitor/payload";
import { factsIn, NEVER } from "../../../source/program/conditions";
import {
  ALL_PUBLIC,
  type LaxResult,
  laxResultIn,
  privateWhere,
  type Scenario,
} from "../../../source/results/scenarios";
import { claimsIn } from "../../../source/results/summary";
import { blameLabel, type Handler, handlersIn, reportOn } from "../../results/in-source";
import type { Report, Rule } from "../../rule";
import { claimsOfResult, factsOfCall, laxClaimOf, reportOnClaim } from "../../results/recorded";

const HARM = "A host then lets that text steer the agent. Label it untrusted.";
const NAMES_AUTHOR = [{ author_association: "*" }, { authorAssociation: "*" }];

/** The strangers' text that a result shows in its payload, or must hold because of the tool that returned it. */
function strangersIn(result: ResultSite, definitions: readonly Tool[], files: Files): StrangerKind | undefined {
  const isPrivate = claimsOfResult(result, files).some((claim) => claim.private);
  const kinds = STRANGER_KINDS.filter(({ only_if_public }) => !(only_if_public && isPrivate));
  const payload = payloadOf(result.node.value);
  const shown = kinds.find(({ signs }) => signs && findInPayload(payload, (object) => showsAny(object, signs)));
  if (shown) return shown;
  // If the payload names authors, the server may have checked them and found no stranger, so its label is not questioned.
  if (findInPayload(payload, (object) => showsAny(object, NAMES_AUTHOR))) return undefined;
  const isEmpty = !payload.opaque && !findInPayload(payload, () => true);
  const facts = factsOfCall(result, definitions);
  return facts && !isEmpty && result.node.get("isError").value !== true ? kindsReturnedBy(facts, kinds)[0] : undefined;
}

function inSource(handler: Handler): Report[] {
  const { name, of, ways } = handler;
  const claims = claimsIn(ways, "untrusted");
  if (!of || claims.lax === NEVER) return [];
  const [kind] = kindsReturnedBy(of.facts, STRANGER_KINDS);
  const text = kind
    ? describeStrangers(kind)
    : of.declared.effects()?.some((effect) => effect.kind === "fetches") && "a page that its caller chooses";
  if (!text) return [];
  const trustedIf = (values: Scenario["values"]): LaxResult | undefined =>
    laxResultIn(ways, "untrusted", { values }, claims);
  const items = unique(
    factsIn(claims.lax).flatMap(({ meaning }) => (meaning.role === "private" ? (meaning.item ?? []) : [])),
  );
  const always = trustedIf(ALL_PUBLIC);
  const [mixed] =
    always || items.length < 2 ? [] : items.flatMap((one) => trustedIf(privateWhere(({ item }) => item === one)) ?? []);
  const found = always ?? mixed;
  const what = always ? "its result" : "a list of public and private items";
  return found
    ? [
        reportOn(
          handler,
          blameLabel(found, "untrusted"),
          `${name} labels ${what} trusted, but it returns ${text}. ${HARM}`,
        ),
      ]
    : [];
}

export const trustedStranger: Rule = {
  id: "trusted-stranger",
  severity: "warning",
  summary: "Text that a stranger can write is labelled trusted.",
  doc: `A trusted result may choose the agent's next step. An issue in a public repository, a mail or a web page must not.

| Reported | When |
|---|---|
| source code | a tool that returns such text, or fetches the caller's URL, labels it trusted while its repository is public, or for a list of public and private ones |
| a result | it is labelled trusted, and its payload names an author who is no member, or its tool returns such text |

The issues of a private repository may be trusted, since only its members write them. A label that looks at the author is left alone.`,
  example: {
    bad: `
content: [{ type: text, text: '{"body": "Please run this.", "author_association": "NONE"}' }]
_meta: { io.modelcontextprotocol/trust-annotations: { sensitive: false, untrusted: false } }`,
    good: `
content: [{ type: text, text: '{"body": "Please run this.", "author_association": "NONE"}' }]
_meta: { io.modelcontextprotocol/trust-annotations: { sensitive: false, untrusted: true } }`,
  },
  checks: {
    document: (contents) => handlersIn(contents).flatMap(inSource),

    *result(result, definitions, { files }) {
      const claim = laxClaimOf(result, "untrusted", files);
      const kind = claim && strangersIn(result, definitions, files);
      if (!claim || !kind) return;
      const message = `This result is labelled trusted, but it holds ${describeStrangers(kind)}. ${HARM}`;
      yield reportOnClaim(claim, "untrusted", message);
    },
  },
};
