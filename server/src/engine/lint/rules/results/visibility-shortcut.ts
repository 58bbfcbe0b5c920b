import { followsRepository } from "../../../analysis/draft/preset";
import { closeGaps } from "../../../analysis/visibility-gaps/close-gaps";
import { findGaps, type Gap } from "../../../analysis/visibility-gaps/gaps";
import { groupBy, unique } from "../../../base/collections";
import { showsAny } from "../../../base/signs";
import { quote, series } from "../../../base/wording";
import { declaredReturn } from "../../../mcp/definitions/declared";
import {
  describeKind,
  isConditional,
  kindOfRecord,
  kindsReturnedBy,
  type RestrictedKind,
} from "../../../mcp/definitions/restricted-kinds";
import type { ResultSite } from "../../../mcp/definitions/results";
import type { Tool } from "../../../mcp/definitions/tool";
import { withActionMetadata } from "../../../mcp/definitions/tool-lists";
import { findInPayload, hasMembers, payloadOf } from "../../../monitor/payload";
import { ALL_PUBLIC, laxResultIn } from "../../../source/results/scenarios";
import type { Node } from "../../../syntax/document/document";
import { set } from "../../../syntax/edit/operations";
import { fallbackToPublic } from "../../results/failed-look-up";
import { blameLabel, type Handler, handlersIn, reportOn } from "../../results/in-source";
import { claimsOfResult, factsOfCall, reportOnClaim } from "../../results/recorded";
import { type Exposure, exposureOf } from "../../results/restricted";
import { visibilityIn } from "../../results/visibility";
import { safeFix, unsafeFix, type Report, type Rule } from "../../rule";

const evenIfPublic = ({ forge }: RestrictedKind): string =>
  forge === "github" || forge === "gitlab" ? ", even in a public repository" : "";
const toolsOf = (gaps: Gap[]): string => series(unique(gaps.map(({ target }) => target.name)), "and", 20);

function describeGaps(gaps: [Gap, ...Gap[]]): { message: string; title: string } {
  const { kind, projection, returns } = gaps[0];
  const kinds = [...groupBy(gaps, (gap) => gap.kind)];
  const treats = returns.confidentiality.value === "public" ? "public" : "exactly as public as the repository";
  if (kinds.length > 1) {
    const list = kinds.map(([{ name }, own]) => `${name} (${toolsOf(own)})`).join("; ");
    return {
      message: `This treats results as ${treats}, but the world cannot read ${list}. Give these tools stricter entries.`,
      title: "Add stricter entries for these tools",
    };
  }
  if (gaps.every(({ untested }) => !untested)) {
    const message = `A call to ${toolsOf(gaps)} can use ${quote(projection)} to leave out what the exception tests, and ${kind.name} then count as ${treats}. Add an exception for such calls.`;
    return { message, title: `Add an exception for calls with ${quote(projection)}` };
  }
  const message = `This treats ${toolsOf(gaps)} as ${treats}, but results can hold ${describeKind(kind)}. ${kind.has ? "Add a private_when exception for them." : "Make them private."}`;
  return { message, title: kind.has ? `Add the exception for ${kind.name}` : `Make ${kind.name} private` };
}

/** The restricted kind that a result shows in its payload, or must hold because of the tool that returned it. */
function restrictedIn(
  result: ResultSite,
  definitions: readonly Tool[],
  table: readonly RestrictedKind[],
): { kind: RestrictedKind; part?: Node } | undefined {
  const { node } = result;
  const payload = payloadOf(node.value);
  const facts = factsOfCall(result, definitions);
  const expected = facts && node.get("isError").value !== true ? kindsReturnedBy(facts, table) : [];
  for (const kind of table) {
    const has = expected.includes(kind) ? kind.has : undefined;
    const part = findInPayload(
      payload,
      (object) => showsAny(object, kind.signs) || (has !== undefined && hasMembers(object, has)),
    );
    if (part) return { kind, part: node.at(part) };
  }
  const kind = expected.find((candidate) => !isConditional(candidate));
  return kind && { kind };
}

function describeExposure(handler: Handler, kind: RestrictedKind, { flaw }: Exposure): string {
  const { name } = handler;
  const { tests, noun } = visibilityIn(handler);
  const holding = describeKind(kind);
  const advice = isConditional(kind) ? "Look at what the result holds, too." : "Label it private.";
  if (flaw === "every")
    return `${name} labels a list public although only some of it is. It can hold ${holding}, and one of those makes the whole result private.`;
  if (flaw === "misses")
    return `${name} tests for ${holding}, but still labels some of them public. Check the test, and which way round it is.`;
  return tests.length > 0
    ? `This label depends only on the ${noun}'s visibility, but ${name} can return ${holding}, even in a public ${noun}. ${advice}`
    : `This labels the result public, but ${name} can return ${holding}. ${advice}`;
}

/** Whether a label follows a container's visibility. A gist or a channel has a visibility of its own, and following that is right. */
function followsContainer(handler: Handler): boolean {
  const { tests, items, noun, laxIfPrivate } = visibilityIn(handler);
  return (
    tests.length > 0 && items.length === 0 && !laxIfPrivate && ["repository", "project", "container"].includes(noun)
  );
}

function* inSource(handler: Handler, table: readonly RestrictedKind[]): Iterable<Report> {
  const { name, of, ways } = handler;
  const fallback = fallbackToPublic(handler);
  if (fallback)
    yield reportOn(
      handler,
      fallback,
      `If the look-up of visibility fails, ${name} labels its result public, whatever it holds. Fall back to private.`,
    );
  // inverted-label says what is wrong with such a label.
  if (visibilityIn(handler).isInverted) return;
  const kinds = of ? kindsReturnedBy(of.facts, table) : [];
  for (const kind of kinds) {
    const exposure = exposureOf(handler, kind);
    if (!exposure) continue;
    yield reportOn(handler, blameLabel(exposure, "private"), describeExposure(handler, kind, exposure));
    return;
  }
  const found =
    kinds.length === 0 &&
    !followsRepository(name) &&
    followsContainer(handler) &&
    laxResultIn(ways, "private", { values: ALL_PUBLIC });
  if (!found) return;
  const message = `The label of ${name} depends only on its container's visibility. If the result can hold something narrower, such as a draft or an alert, look at that too.`;
  yield { ...reportOn(handler, blameLabel(found, "private"), message), severity: "info" };
}

export const visibilityShortcut: Rule = {
  id: "visibility-shortcut",
  severity: "warning",
  summary: "Something is called public because its repository is.",
  doc: `A public repository also serves things that the world cannot read: draft releases, unpublished advisories, the list of
collaborators, security alerts, confidential issues. Each resource must be classified for itself, or an agent may publish it.

| Reported | When |
|---|---|
| a policy entry | its \`returns\` is \`container\` or \`public\` for a tool that returns a restricted kind, with no exception for it |
| a tool definition | its \`returnMetadata.sensitivity\` is public, and the tool returns a restricted kind |
| a result | it is labelled public, and its payload shows a restricted kind or its tool returns nothing else |
| source code | a tool that returns a restricted kind can label it public; an info if the tool is not known and its label only follows its container. Also a failed look-up that falls back to public |
| a record | its class is \`public\`, and its \`resource_kind\` is restricted or its container is \`internal\` |

A draft pull request is public, and is not reported. A tool name that other services use too, such as \`list_issues\`, counts
only where the forge is evident from the server's name, the description or the other tools.

The kinds for GitHub, GitLab, Slack, Google Drive and Calendar, Jira, Confluence and Notion are built in; [add your own](../configuration.md#restricted-kinds).`,
  example: {
    bad: `
labelwright: policy/v1
tools:
  - match: mcp://github/list_releases
    returns: { confidentiality: container, resource: "repo:{owner}/{repo}" }`,
    good: `
labelwright: policy/v1
tools:
  - match: mcp://github/list_releases
    returns:
      confidentiality: container
      resource: "repo:{owner}/{repo}"
      private_when:
        - { has: { draft: true }, resource: "repo:{owner}/{repo}#push" }`,
  },
  checks: {
    document: (contents, { settings }) =>
      handlersIn(contents).flatMap((handler) => [...inSource(handler, settings.restrictedKinds)]),

    *policy(policy, { settings }) {
      for (const [entry, gaps] of findGaps(policy, settings.restrictedKinds)) {
        const { message, title } = describeGaps(gaps);
        yield {
          at: gaps[0].returns.confidentiality.at,
          message,
          fixes: [safeFix(title, ...closeGaps(policy, entry, gaps))],
        };
      }
    },

    *toolList({ tools, node: list, container }, served, { settings }) {
      const serverName = container === "policy" ? list.parent?.name : undefined;
      const siblings = (): string[] => (served() ?? tools).flatMap(({ name }) => name ?? []);
      for (const tool of withActionMetadata(tools)) {
        const claim = declaredReturn(tool, "private");
        const [kind] =
          claim.private === false
            ? kindsReturnedBy(
                { name: tool.name ?? "", serverName, definitions: [tool], siblings },
                settings.restrictedKinds,
              )
            : [];
        if (!kind) continue;
        const message = `${quote(claim.at.value)} declares every result of ${tool.name} public, but results can hold ${describeKind(kind)}${evenIfPublic(kind)}. Declare them confidential, or list both values and label each result for itself.`;
        yield {
          at: claim.at,
          message,
          fixes: [safeFix('Change to "confidential"', set(claim.at, "confidential"))],
        };
      }
    },

    *result(result, definitions, { files, settings }) {
      const claims = claimsOfResult(result, files);
      const publicClaims = claims.filter((claim) => claim.private === false);
      const found =
        publicClaims.length > 0 && !claims.some((claim) => claim.private)
          ? restrictedIn(result, definitions, settings.restrictedKinds)
          : undefined;
      const claim =
        found &&
        publicClaims.find(({ onBlock, at }) => !onBlock || at.parent?.parent?.value === found.part?.parent?.value);
      if (!found || !claim) return;
      const message = `This result is labelled public, but it holds ${describeKind(found.kind)}${evenIfPublic(found.kind)}. Label it by what it holds.`;
      yield reportOnClaim(claim, "private", message);
    },

    *record({ node, schema }, { settings }) {
      const at = node.get("class");
      if (schema !== "dataClass" || at.value !== "public") return;
      const resourceKind = node.get("resource_kind").string ?? "";
      const kind = kindOfRecord(resourceKind, settings.restrictedKinds);
      const internal = node.get("container_visibility").value === "internal";
      if (!kind && !internal) return;
      const why = kind
        ? `${quote(resourceKind)} means ${describeKind(kind)}, however visible the container is`
        : "an internal container is closed to the world";
      yield {
        at,
        message: `The class is "public", but ${why}. Classify the resource itself, then recompute the record's digest.`,
        fixes: [unsafeFix('Change to "confidential"', set(at, "confidential"))],
      };
    },
  },
};
