import containers from "../../../knowledge/containers-of-data.json";
import { and, type Fact, factsIn, type Meaning } from "../../../source/program/conditions";
import {
  ALL_PRIVATE,
  ALL_PUBLIC,
  argumentsAndItems,
  inScenario,
  type LaxResult,
  laxResultIn,
  privateWhere,
  type Scenario,
} from "../../../source/results/scenarios";
import { type Claims, claimsIn, type Way } from "../../../source/results/summary";
import { blameLabel, type Handler, handlersIn, reportOn } from "../../results/in-source";
import { visibilityIn } from "../../results/visibility";
import type { Rule } from "../../rule";

const onlyPrivate = (one: number): Scenario["values"] => privateWhere(({ item = one }) => item === one);

/**
 * Finds a list that is labelled public although its item number `one` is private. A filter may have dropped that item, so
 * this counts only cases in which the item's visibility is seen to change the label.
 */
function outvoted(ways: Way[], claims: Claims, one: number): LaxResult | undefined {
  const tries = ({ meaning }: Fact): boolean => meaning.role !== "failure";
  const onlyPublic = privateWhere(({ item }) => item !== one);
  const counts = and(
    inScenario(claims.strict, { values: ALL_PRIVATE, tries }),
    inScenario(claims.lax, { values: onlyPublic, tries }),
  );
  return laxResultIn(ways, "private", { values: onlyPrivate(one), tries }, { ...claims, lax: and(claims.lax, counts) });
}

function mistakeIn(handler: Handler): { found: LaxResult; message: string } | undefined {
  const { name, ways } = handler;
  const { tests, items, noun, laxIfPrivate, isInverted } = visibilityIn(handler);
  if (tests.length === 0) return undefined;
  if (laxIfPrivate) {
    const message = isInverted
      ? `${name} labels its result public when the ${noun} is private, and private when it is public. Turn the test around.`
      : `${name} can label its result public although the ${noun} is private. Let the ${noun}'s visibility decide on every path.`;
    return { found: laxIfPrivate, message };
  }
  const claims = claimsIn(ways, "private");
  const laxIf = (values: (meaning: Meaning) => boolean | undefined): LaxResult | undefined =>
    laxResultIn(ways, "private", { values, tries: argumentsAndItems }, claims);
  const tried = items.length === 1 && /list|search/i.test(name) ? [1] : items;
  const [mixed] = tried.flatMap((one) => laxIf(onlyPrivate(one)) ?? outvoted(ways, claims, one) ?? []);
  if (mixed)
    return {
      found: mixed,
      message: `${name} labels a list public when only some of it is from a public ${noun}. One private item makes the whole result private.`,
    };
  const testsLevel =
    containers.haveInternalLevel.includes(noun) &&
    factsIn(claims.lax).some(({ meaning }) => meaning.role === "internal");
  const internal = testsLevel ? laxIf((meaning) => (ALL_PUBLIC(meaning) === undefined ? undefined : true)) : undefined;
  return (
    internal && {
      found: internal,
      message: `${name} labels its result public when the ${noun} is internal, which the world cannot read. Test that the visibility is "public".`,
    }
  );
}

export const invertedLabel: Rule = {
  id: "inverted-label",
  severity: "warning",
  summary: "A handler tests visibility, and still labels something private as public.",
  doc: `The handler is followed along each of its paths, and its label is tried on a private container, an internal one, and a list that mixes public and private.

| Reported | As in |
|---|---|
| a test that is the wrong way round | \`sensitive: !repo.private\` |
| a list that one public item makes public | \`sensitive: hits.every((hit) => hit.repo.private)\` |
| an internal repository that counts as public | \`sensitive: repo.visibility === "private"\` |

Nothing is reported if some other test, which cannot be followed, may make the label private.`,
  example: {
    file: "server.ts",
    bad: `
server.registerTool("get_repository", {}, async ({ name }) => {
  const repo = await getRepo(name);
  return { content: asText(repo), _meta: { "io.modelcontextprotocol/trust-annotations": { sensitive: !repo.private } } };
});`,
    good: `
server.registerTool("get_repository", {}, async ({ name }) => {
  const repo = await getRepo(name);
  return { content: asText(repo), _meta: { "io.modelcontextprotocol/trust-annotations": { sensitive: repo.private } } };
});`,
  },
  checks: {
    *document(contents) {
      for (const handler of handlersIn(contents)) {
        const mistake = mistakeIn(handler);
        if (mistake) yield reportOn(handler, blameLabel(mistake.found, "private"), mistake.message);
      }
    },
  },
};
